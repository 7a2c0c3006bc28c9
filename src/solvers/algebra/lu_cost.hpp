#pragma once

#include "larmor/detail/fem/layout.hpp"

namespace larmor {

/// What it takes to factor a matrix on a mesh, from the size of the cut that halves it.
struct LuCost {
  /// For a matrix that couples the unknowns of each cell, and of the cells across its faces. Collective.
  explicit LuCost(const Layout& layout);

  double unknowns;
  int dimension;
  double separator;      ///< The unknowns in one layer of cells.
  bool has_fast_solves;  ///< Those of the multifrontal method.

  /// Whether KLU2 is the faster library.
  bool is_narrow() const;
  /// Whether the factors cost about what a few multigrid solves do.
  bool is_cheap() const;
  /// Whether they are still worth finding where iterations stall.
  bool is_affordable() const;
  /// The time to assemble and factor, in iterations of GMRES.
  double solves_per_factorisation() const;
};

}  // namespace larmor
