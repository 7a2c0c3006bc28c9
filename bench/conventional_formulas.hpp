#pragma once

// The evaluators of the conventional method. Each gives one entry of its field.

#include "conventional_graph.hpp"
#include "larmor/detail/core/linear_algebra.hpp"

namespace larmor::benchmarks {

/// [cell][unknown of the cell], the place in the vector.
using Unknowns = Kokkos::View<int**, ExecutionSpace>;
/// [cell][function][point][component], in physical space and with the function's sign.
using Basis = Kokkos::View<double****, ExecutionSpace>;

struct GatherAndSeed {
  Unknowns unknowns;
  const double* state;
  int first;

  template <class Result, class Inputs>
  KOKKOS_FUNCTION void operator()(Result& result, FieldEntry at, const Inputs& /*none*/) const {
    result = state[unknowns(at.cell, first + at.item)];
    result.fastAccessDx(first + at.item) = 1;
  }
};

struct Interpolate {
  Basis basis;

  template <class Result, class Inputs>
  KOKKOS_FUNCTION void operator()(Result& result, FieldEntry at, const Inputs& inputs) const {
    result = 0.0;
    for (int b = 0; b < basis.extent_int(1); ++b)
      result += inputs[0](at.in_workset, b, 0) * basis(at.cell, b, at.item, at.component);
  }
};

struct Integrate {
  Basis weighted;

  template <class Result, class Inputs>
  KOKKOS_FUNCTION void operator()(Result& result, FieldEntry at, const Inputs& inputs) const {
    result = 0.0;
    for (int q = 0; q < weighted.extent_int(2); ++q) {
      for (int c = 0; c < weighted.extent_int(3); ++c)
        result += inputs[0](at.in_workset, q, c) * weighted(at.cell, at.item, q, c);
    }
  }
};

/// -(1 + u^2) grad u
struct DiffusiveFlux {
  template <class Result, class Inputs>
  KOKKOS_FUNCTION void operator()(Result& result, FieldEntry at, const Inputs& inputs) const {
    const auto u = inputs[0](at.in_workset, at.item, 0);
    result = -(1.0 + u * u) * inputs[1](at.in_workset, at.item, at.component);
  }
};

/// 1 - u^3
struct Reaction {
  template <class Result, class Inputs>
  KOKKOS_FUNCTION void operator()(Result& result, FieldEntry at, const Inputs& inputs) const {
    const auto u = inputs[0](at.in_workset, at.item, 0);
    result = 1.0 - u * u * u;
  }
};

/// -(q + grad phi)
struct FluxMisfit {
  template <class Result, class Inputs>
  KOKKOS_FUNCTION void operator()(Result& result, FieldEntry at, const Inputs& inputs) const {
    result = -(inputs[0](at.in_workset, at.item, at.component) + inputs[1](at.in_workset, at.item, at.component));
  }
};

/// 1 - div q
struct DivergenceMisfit {
  template <class Result, class Inputs>
  KOKKOS_FUNCTION void operator()(Result& result, FieldEntry at, const Inputs& inputs) const {
    result = 1.0 - inputs[0](at.in_workset, at.item, 0);
  }
};

/// Adds the sum of some integrals to the residual, and its derivatives to the matrix. Rows and columns that are held
/// fixed are left out.
struct ScatterRow {
  Unknowns free;  ///< -1 for what is fixed.
  double* residual;
  MatrixEntries matrix;
  int first, integrals;

  template <class Result, class Inputs>
  KOKKOS_FUNCTION void operator()(Result& sum, FieldEntry at, const Inputs& inputs) const {
    sum = inputs[0](at.in_workset, at.item, 0);
    for (int i = 1; i < integrals; ++i) sum += inputs[i](at.in_workset, at.item, 0);
    const int row = free(at.cell, first + at.item);
    if (row < 0) return;
    add_shared(residual[row], sum.val());
    for (int j = 0; j < free.extent_int(1); ++j) {
      if (free(at.cell, j) >= 0) add_shared(*matrix.find(row, free(at.cell, j)), sum.fastAccessDx(j));
    }
  }
};

}  // namespace larmor::benchmarks
