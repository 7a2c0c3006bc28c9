#pragma once

#include <memory>

#include "mesh/cell_map.hpp"

namespace larmor {

/// Finds the points within a box, by nanoflann's k-d tree. The points must outlive it.
class PointSearch {
 public:
  PointSearch(const std::vector<Position>& points, int dimension);
  ~PointSearch();

  /// Their numbers.
  std::vector<int> within(const Bounds& box) const;
  /// The numbers of all, in an order that keeps near ones together.
  std::vector<int> order() const;

 private:
  struct Tree;
  std::unique_ptr<Tree> tree_;
};

/// The box around a cell's nodes, wider on each side by the share `margin` of itself.
Bounds bounds_of_cell(const Mesh& mesh, int cell, double margin);

}  // namespace larmor
