#pragma once

#include <algorithm>
#include <numeric>

#include "mesh/cell_map.hpp"

namespace larmor {

/// Finds the points within a box, by a k-d tree. The points must outlive it.
class PointSearch {
 public:
  PointSearch(const std::vector<Position>& points, int dimension)
      : points_(points), dimension_(dimension), order_(points.size()) {
    std::iota(order_.begin(), order_.end(), 0);
    build(0, static_cast<int>(order_.size()), 0);
  }

  /// Calls `visit` with the number of each.
  template <class Visit>
  void for_each_within(const Bounds& box, const Visit& visit) const {
    search(0, static_cast<int>(order_.size()), 0, box, visit);
  }

  /// The points' numbers in an order that keeps near ones together.
  const std::vector<int>& order() const { return order_; }

 private:
  void build(int first, int end, int axis) {
    if (end - first < 2) return;
    const int middle = (first + end) / 2;
    std::nth_element(order_.begin() + first, order_.begin() + middle, order_.begin() + end,
                     [&](int a, int b) { return points_[a][axis] < points_[b][axis]; });
    build(first, middle, (axis + 1) % dimension_);
    build(middle + 1, end, (axis + 1) % dimension_);
  }

  template <class Visit>
  void search(int first, int end, int axis, const Bounds& box, const Visit& visit) const {
    if (first >= end) return;
    const int middle = (first + end) / 2;
    const Position& point = points_[order_[middle]];
    bool within = true;
    for (int d = 0; d < dimension_; ++d) within = within && point[d] >= box.lower[d] && point[d] <= box.upper[d];
    if (within) visit(order_[middle]);
    if (box.lower[axis] <= point[axis]) search(first, middle, (axis + 1) % dimension_, box, visit);
    if (box.upper[axis] >= point[axis]) search(middle + 1, end, (axis + 1) % dimension_, box, visit);
  }

  const std::vector<Position>& points_;
  int dimension_;
  std::vector<int> order_;
};

}  // namespace larmor
