#pragma once

// Walls inside a mesh that one rank holds whole. A use of a face is cell * faces + face.

#include "larmor/detail/mesh/mesh.hpp"

namespace larmor {

/// Cuts the mesh along faces that have been marked as sides in both of their cells, whose uses are given. The cells
/// around a vertex that are then no longer joined get vertices of their own, numbered from `next_vertex`. Those on the
/// rim of a plate stay shared. Throws an InputError where a plate is too narrow to open.
void open_plates(const std::vector<std::array<int, 2>>& plates, std::int64_t next_vertex, Mesh& mesh);

/// The uses of those faces on sides whose centres lie on or in another cell, as where parts touch without being fused.
std::vector<int> touching_faces(const Mesh& mesh);

Position face_centre(const Mesh& mesh, int use);

}  // namespace larmor
