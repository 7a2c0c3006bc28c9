#pragma once

#include <optional>

#include "mesh/cell_list.hpp"

namespace larmor {

/// Two sides that are one: those at the ends of an axis, or two by name.
struct Seam {
  std::optional<int> axis;
  std::string first{}, second{};
};

/// A face that only one cell has.
struct BoundaryFace {
  int cell, face;
  int side;  ///< In the list's side names; Mesh::no_side once it is periodic.
};

/// Matches the sides of up to three seams, each by one shift, and moves the second side's points to fit exactly.
/// Returns the vertex and image of every point. Throws an InputError that names a point without a partner.
std::vector<Corner> close_seams(const std::vector<Seam>& seams, CellList& list, std::vector<BoundaryFace>& boundary);

}  // namespace larmor
