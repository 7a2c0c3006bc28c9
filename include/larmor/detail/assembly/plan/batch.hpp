#pragma once

#include "larmor/detail/assembly/graph/node.hpp"
#include "larmor/detail/core/crew.hpp"
#include "larmor/detail/core/linear_algebra.hpp"
#include "larmor/detail/core/pack.hpp"
#include "larmor/detail/fem/layout.hpp"

namespace larmor {

/// A distance within scratch, in the type that addresses it fastest.
using Offset = std::conditional_t<on_gpu, int, std::ptrdiff_t>;

/// The vectors that a sweep can read.
enum Input : int { state = 0, direction = 1 };

/// The time at which a form is evaluated, and the factors on its parts.
struct Instant {
  static constexpr int no_parameter = -1;

  double time = 0;
  double weight = 1;  ///< Of the terms.
  double mass = 1;
  double constraint = -1;
  /// Derivatives are by this too. The direction then holds what it does to the Dirichlet unknowns.
  int parameter = no_parameter;
  double extra_mass = 0;  ///< Of what a steady search adds to the mass.

  KOKKOS_INLINE_FUNCTION double factor(Weighing weighing) const {
    return weighing == Weighing::term         ? weight
           : weighing == Weighing::mass       ? mass
           : weighing == Weighing::constraint ? constraint
                                              : extra_mass;
  }
  Instant varying(int number) const { return {time, weight, mass, constraint, number, extra_mass}; }
};

/// What changes from one run of a program to the next.
struct Arguments {
  Ghosted inputs[2];
  double* output = nullptr;  ///< A vector, or the values of a sparse matrix.
  Instant instant{};
  double* sums_for_others = nullptr;  ///< If given, it takes what cells add to the unknowns of other ranks.
  bool is_in_order = false;           ///< Whether one team takes all cells by their numbers. The interpreter sets it.
};

/// A few cells that one crew takes through a program together, one in each lane.
/// Scratch and stored data are counted in rows; a row is a Pack.
struct Batch {
  Crew crew;
  const Arguments* arguments;
  Pack* scratch;
  Pack* stored = nullptr;  ///< The batch's own part of main memory, which outlasts the kernel.
  int stored_rows = 0;     ///< The size of that. The next batch's follows.
  int number = 0;
  int cells[lanes] = {};
  int count = 0;       ///< Lanes from here on repeat the last cell, and must not write.
  int repetition = 0;  ///< A program can be run several times over.

  /// An index that is not known when compiling would keep the batch out of a GPU's registers.
  KOKKOS_FORCEINLINE_FUNCTION int cell(int lane) const { return cells[lanes == 1 ? 0 : lane]; }
};

/// A step that has been chosen or written for one plan on a CPU.
struct HostStep {
  void (*run)(const void* data, const Batch& batch);
  const void* data;
};

}  // namespace larmor
