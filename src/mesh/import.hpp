#pragma once

#include "mesh/seams.hpp"

namespace larmor {

/// The boundary where a file names no side.
inline const std::string unnamed_side = "unnamed";

struct ImportedMesh {
  Mesh mesh;  ///< All of it, on one rank, with neighbours near each other in its order.
  Parts regions;
  std::string remark;       ///< On cells that are numbered as mirror images of the others; may be empty.
  std::vector<int> owners;  ///< Of the cells, if they are given.
};

/// A cell that is listed twice is one cell in both regions. Throws an InputError that names what is wrong.
ImportedMesh import_mesh(CellList list, const std::vector<Seam>& seams);

/// Collective: the root imports and keeps the cells, and every rank learns the rest.
ImportedMesh import_on_root(const Communicator& comm, const std::function<ImportedMesh()>& import);

}  // namespace larmor
