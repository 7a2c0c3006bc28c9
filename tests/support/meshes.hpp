#pragma once

// Mesh files for tests.

#include "mesh/box.hpp"
#include "support/run.hpp"

namespace larmor::test {

/// A mesh as a file lists it: nodes of cells and faces go round as Gmsh and Exodus have them, and count from 1.
struct Listing {
  struct Item {
    int group;  ///< For a cell 1 if x < 1/2 and else 2; for a face 1 for xmin, up to 6 for zmax.
    std::vector<int> nodes;
  };

  /// The unit box, with its inner vertices moved.
  Listing(int dimension, int cells_along_axis, bool simplex);

  /// Renumbers the vertices and the cells, and turns each cell, or if `mirrors` perhaps mirrors it.
  void shuffle(unsigned seed, bool mirrors);
  std::string as_gmsh() const;
  std::string as_exodus(const Folder& folder) const;

  CellShape shape;
  std::vector<Position> points;
  std::vector<Item> cells, faces;
};

/// Has Gmsh mesh a script, and returns the file's path.
std::string gmsh_mesh(const Folder& folder, const std::string& script, const std::string& name = "mesh.msh");

}  // namespace larmor::test
