#pragma once

#include "larmor/detail/mesh/mesh.hpp"

namespace larmor {

struct Box {
  std::vector<int> cells;  ///< Along each axis; its length is the dimension.
  Position lower{0, 0, 0};
  Position upper{1, 1, 1};
  std::array<bool, 3> periodic{};
  bool simplex = false;  ///< Whether each brick is cut into 2 triangles or 6 tetrahedra about a diagonal.

  CellShape shape() const { return {static_cast<int>(cells.size()), simplex && cells.size() > 1}; }
  double cell_count() const;
  /// Those of xmin ... zmax that the box has and that are not periodic.
  Parts sides() const;
};

/// This rank's block of the box; no rank ever holds more.
Mesh make_box_mesh(const Communicator& comm, const Box& box);

}  // namespace larmor
