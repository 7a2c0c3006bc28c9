#pragma once

// Steps that move a field's coefficients between scratch, where they lie [component][coefficient], and Tpetra's
// objects.

#include <algorithm>

#include "larmor/detail/assembly/plan/batch.hpp"
#include "larmor/detail/core/transpose.hpp"
#include "larmor/detail/fem/quadrature.hpp"

namespace larmor::step {

/// Finds the unknowns of a cell, or those of its neighbour across a face once that is turned to match.
struct Locator {
  const Dof* table;  ///< Null for L2.
  int per_cell;
  FieldIndices indices;
  int face, faces;
  const FaceLink* links;
  const int* node_orders;

  KOKKOS_INLINE_FUNCTION bool is_own() const { return face == Quadrature::no_face; }
  KOKKOS_INLINE_FUNCTION FaceLink link(int cell) const {
    return is_own() ? FaceLink{cell, 0, true} : links[std::size_t(cell) * faces + face];
  }

  KOKKOS_INLINE_FUNCTION Dof dof(int cell, int number) const {
    if (!is_own()) {
      number = node_orders[link(cell).node_order * per_cell + number];
      cell = link(cell).cell;
    }
    if (table != nullptr) return table[std::size_t(cell) * per_cell + number];
    return {(cell * per_cell + number) << Dof::flag_bits | Dof::home};
  }

  /// Whether this cell adds to the unknown's equation. A strong one is given whole by its home cell.
  KOKKOS_INLINE_FUNCTION bool writes(Dof dof, bool strong) const {
    return dof.index() < indices.owned && !dof.is_dirichlet() && (!strong || dof.is_home());
  }
};

/// Of a field whose unknowns cells share, and that has one component.
struct Gather {
  Locator locator;
  Input input;
  int row;

  KOKKOS_FUNCTION void operator()(const Batch& batch) const {
    const Ghosted from = batch.arguments->inputs[input];
    const bool takes_dirichlet = input == state || batch.arguments->instant.parameter != Instant::no_parameter;
    const int left_out = takes_dirichlet ? 0 : Dof::dirichlet;
    const Dof* dofs[lanes];
    const int* order[lanes];
    for (int lane = 0; lane < lanes; ++lane) {
      const FaceLink link = locator.link(batch.cell(lane));
      dofs[lane] = locator.table + std::size_t(link.cell) * locator.per_cell;
      order[lane] = locator.node_orders + std::ptrdiff_t{link.node_order} * locator.per_cell;
    }
    const FieldIndices indices = locator.indices;
    const double* owned = from.owned + indices.first_owned;
    const double* ghosts = from.at(indices.first_ghost) - indices.owned;
    const auto coefficient = [&](Dof dof) {
      const double value = (dof.index() < indices.owned ? owned : ghosts)[dof.index()];
      if ((dof.code & (left_out | Dof::negated)) == 0) return value;
      return (dof.code & left_out) != 0 ? 0.0 : -value;
    };
    const auto fetch = [&](int number) {
      return make_pack(
          [&](int lane) { return coefficient(dofs[lane][locator.is_own() ? number : order[lane][number]]); });
    };
    fetch_each(batch.crew, locator.per_cell, fetch,
               [&](int number, const Pack& x) { batch.scratch[row + number] = x; });
  }
};

/// An L2 field's unknowns lie together in each cell, [coefficient][component].
struct GatherL2 {
  Locator locator;
  Input input;
  int row;
  const int* places;  ///< [node order][coefficient][component]: the rows, from `row` on, of the unknowns as they lie.

  KOKKOS_FUNCTION void operator()(const Batch& batch) const {
    const int nodes = locator.per_cell;
    const int components = locator.indices.components;
    const bool own = locator.is_own();
    const double* first[lanes];
    const int* order[lanes];
    for (int lane = 0; lane < lanes; ++lane) {
      const FaceLink link = locator.link(batch.cell(lane));
      first[lane] = batch.arguments->inputs[input].at(locator.indices(link.cell * nodes));
      order[lane] = locator.node_orders + std::ptrdiff_t{link.node_order} * nodes;
    }
    Pack* to = batch.scratch + row;
    if constexpr (!on_gpu) {
      if (nodes * components >= lanes && std::count(order, order + lanes, order[0]) == lanes) {
        const int* place = places + (order[0] - locator.node_orders) * components;
        return read_runs(first, nodes * components, [&](const Pack& x) { to[*place++] = x; });
      }
    }
    for_each(batch.crew, nodes, [&](int node) {
      const double* from[lanes];
      for (int lane = 0; lane < lanes; ++lane) {
        from[lane] = first[lane] + std::ptrdiff_t{own ? node : order[lane][node]} * components;
      }
      for (int component = 0; component < components; ++component) {
        to[component * nodes + node] = make_pack([&](int lane) { return from[lane][component]; });
      }
    });
  }
};

/// Adds to the output vector, for a field of one component.
struct Scatter {
  Locator locator;
  bool strong;
  int row;
  int first_sum_for_others;

  KOKKOS_FUNCTION void operator()(const Batch& batch) const {
    double* output = batch.arguments->output + locator.indices.first_owned;
    double* for_others = strong ? nullptr : batch.arguments->sums_for_others;
    for (int lane = 0; lane < batch.count; ++lane) {
      const Dof* dofs = locator.table + std::size_t(batch.cell(lane)) * locator.per_cell;
      const auto add = [&](int number, Dof dof) {
        const int ghost = dof.index() - locator.indices.owned;
        if (ghost < 0 ? !locator.writes(dof, strong) : for_others == nullptr || dof.is_dirichlet()) return;
        const double value = numbers(batch.scratch + (row + number))[lane];
        add_shared(ghost < 0 ? output[dof.index()] : for_others[first_sum_for_others + ghost],
                   (dof.code & Dof::negated) != 0 ? -value : value);
      };
      fetch_each(
          batch.crew, locator.per_cell, [&](int number) { return dofs[number]; }, add);
    }
  }
};

struct ScatterL2 {
  Locator locator;
  int row;
  const int* places;  ///< As for GatherL2.

  KOKKOS_FUNCTION void operator()(const Batch& batch) const {
    const int nodes = locator.per_cell;
    const int components = locator.indices.components;
    if constexpr (!on_gpu) {
      const int last = *std::max_element(batch.cells, batch.cells + lanes);
      if (nodes * components >= lanes && batch.count == lanes && last * nodes < locator.indices.owned) {
        double* to[lanes];
        for (int lane = 0; lane < lanes; ++lane)
          to[lane] = batch.arguments->output + locator.indices(batch.cell(lane) * nodes);
        const Pack* from = batch.scratch + row;
        const int* place = places;
        return add_to_runs(to, nodes * components, [&] { return from[*place++]; });
      }
    }
    for (int lane = 0; lane < batch.count; ++lane) {
      if (batch.cell(lane) * nodes >= locator.indices.owned) continue;
      double* to = batch.arguments->output + locator.indices(batch.cell(lane) * nodes);
      const Pack* from = batch.scratch + row;
      // A GPU does not wait for an atomic addition, as it would for a load.
      for_each(batch.crew, nodes, components, [&](int node, int component) {
        add_shared(to[node * components + component], numbers(from + (component * nodes + node))[lane]);
      });
    }
  }
};

/// Stands in for a gather: on repetition j it gives the j-th unit vector, so the program makes a matrix's column j.
struct Seed {
  int row, rows;

  KOKKOS_FUNCTION void operator()(const Batch& batch) const {
    for_each(batch.crew, rows, [&](int i) { batch.scratch[row + i] = Pack{} + (i == batch.repetition ? 1.0 : 0.0); });
  }
};

/// Where an entry of a cell's matrix goes among the values of the sparse one, packed into an int.
struct MatrixPlace {
  static constexpr unsigned nowhere = ~0U;
  unsigned code;

  KOKKOS_INLINE_FUNCTION static MatrixPlace of(std::size_t index, bool negated) {
    return {unsigned(2 * index + negated)};
  }
  KOKKOS_INLINE_FUNCTION unsigned index() const { return code / 2; }
  KOKKOS_INLINE_FUNCTION bool is_negated() const { return code % 2 != 0; }
};

/// Stands in for a scatter: adds entries of the cell's matrix to the sparse one.
struct Insert {
  const int* offsets;         ///< Where the entries of each repetition start.
  const int* rows;            ///< Of each entry.
  const MatrixPlace* places;  ///< [batch][entry][lane]
  int entries;

  KOKKOS_FUNCTION void operator()(const Batch& batch) const {
    struct Entry {
      int row;
      MatrixPlace places[lanes];
    };
    const int first = offsets[batch.repetition];
    const int count = offsets[batch.repetition + 1] - first;
    const MatrixPlace* own = places + (std::size_t(batch.number) * entries + first) * lanes;
    double* matrix = batch.arguments->output;
    const auto fetch = [&](int k) {
      Entry entry{rows[first + k], {}};
      for (int lane = 0; lane < lanes; ++lane) entry.places[lane] = own[k * lanes + lane];
      return entry;
    };
    fetch_each(batch.crew, count, fetch, [&](int, const Entry& entry) {
      const Pack values = batch.scratch[entry.row];
      for (int lane = 0; lane < lanes; ++lane) {
        const MatrixPlace place = entry.places[lane];
        const double value = numbers(&values)[lane];
        if (place.code != MatrixPlace::nowhere) add_shared(matrix[place.index()], place.is_negated() ? -value : value);
      }
    });
  }
};

}  // namespace larmor::step
