#pragma once

#include "core/linear_algebra.hpp"
#include "core/pack.hpp"
#include "fem/layout.hpp"

namespace larmor {

/// The vectors that a sweep can read.
enum Input : int { state = 0, direction = 1 };

/// Which factor of an Instant a node is multiplied by.
enum class Weighing : int { term, mass, constraint };

/// The time at which a form is evaluated, and the factors on its parts.
struct Instant {
  static constexpr int no_parameter = -1;

  double time = 0;
  double weight = 1;  ///< Of the terms.
  double mass = 1;
  double constraint = -1;
  /// Derivatives are by this too. The direction then holds what it does to the unknowns that are held fixed.
  int parameter = no_parameter;

  KOKKOS_INLINE_FUNCTION double factor(Weighing weighing) const {
    return weighing == Weighing::term ? weight : weighing == Weighing::mass ? mass : constraint;
  }
  Instant varying(int number) const { return {time, weight, mass, constraint, number}; }
};

/// What changes from one run of a program to the next.
struct Arguments {
  Ghosted inputs[2];
  double* output = nullptr;
  MatrixEntries matrix{};
  Instant instant{};
};

/// A few cells that one team takes through a program together, one in each lane.
/// Scratch and stored data are counted in rows; a row is a Pack.
struct Batch {
  const Team& team;
  const Arguments& arguments;
  Pack* scratch;
  Pack* stored;  ///< The batch's own part of main memory, which outlasts the kernel.
  int cells[lanes];
  int count;       ///< Lanes from here on repeat the last cell, and must not write.
  int repetition;  ///< A program can be run several times over.
};

template <class Body>
KOKKOS_FORCEINLINE_FUNCTION void for_each(const Team& team, int outer, int inner, const Body& body) {
  if constexpr (on_gpu) {
    for_each(team, outer * inner, [&](unsigned n) { body(int(n / unsigned(inner)), int(n % unsigned(inner))); });
  } else {
    for (int i = 0; i < outer; ++i) {
      for (int j = 0; j < inner; ++j) body(i, j);
    }
  }
}

template <class Body>
KOKKOS_FORCEINLINE_FUNCTION void for_each(const Team& team, int outer, int middle, int inner, const Body& body) {
  if constexpr (on_gpu) {
    for_each(team, outer * middle, inner,
             [&](unsigned n, int k) { body(int(n / unsigned(middle)), int(n % unsigned(middle)), k); });
  } else {
    for (int i = 0; i < outer; ++i) for_each(team, middle, inner, [&](int j, int k) { body(i, j, k); });
  }
}

}  // namespace larmor
