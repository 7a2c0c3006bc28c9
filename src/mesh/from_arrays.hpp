#pragma once

#include "larmor/mesh_arrays.hpp"
#include "mesh/import.hpp"

namespace larmor {

/// Collective: gathers a program's mesh on the root, with the rank that gave each cell as its owner.
ImportedMesh import_arrays(const Communicator& comm, const MeshArrays& arrays, const MeshWishes& wishes);

}  // namespace larmor
