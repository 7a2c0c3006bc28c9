#pragma once

#include "mesh/group_use.hpp"
#include "mesh/seams.hpp"

namespace larmor {

/// The boundary where a file names no side.
inline const std::string unnamed_side = "unnamed";

/// What a deck asks of a mesh's groups. A set of nodes that it names becomes a side where it covers faces of the
/// boundary. The mesh is cut along the inner faces of a group that has a boundary condition.
struct MeshWishes {
  std::vector<Seam> seams;
  Names with_conditions{};
  Names with_fluxes{};
};

struct ImportedMesh {
  Mesh mesh;  ///< All of it, on one rank, with neighbours near each other in its order.
  Parts regions;
  GroupUse groups;
  Names remarks;            ///< On what may be a mistake.
  std::vector<int> owners;  ///< Of the cells, if they are given.
};

/// A cell that is listed twice is one cell in both regions. Throws an InputError that names what is wrong.
ImportedMesh import_mesh(CellList list, const MeshWishes& wishes);

/// Collective: the root imports and keeps the cells, and every rank learns the rest.
ImportedMesh import_on_root(const Communicator& comm, const std::function<ImportedMesh()>& import);

}  // namespace larmor
