#pragma once

// Parts of a file's groups that a boundary condition would not reach.

#include "mesh/import.hpp"

namespace larmor {

/// The faces of all cells, sorted, each with cell * faces + face.
using FaceUses = std::vector<std::pair<CellList::FaceKey, int>>;

/// Faces of the groups in use that belong to no cell.
struct LooseFaces {
  std::vector<Position> centres;
  Names groups;
};

/// `points` are the list's as the file gives them.
LooseFaces loose_faces(const CellList& list, const std::vector<Position>& points, const FaceUses& uses,
                       const MeshWishes& wishes);
/// Throws an InputError if one lies in a cell. Those beyond the cells bound a part that has been left out.
void refuse_faces_within(const LooseFaces& faces, const Mesh& mesh);
/// Throws an InputError if a set of nodes has a cell's corner that is on none of the set's boundary faces.
void refuse_inner_nodes(const CellList& list, const std::vector<BoundaryFace>& boundary);

}  // namespace larmor
