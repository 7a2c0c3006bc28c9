#include "mesh/point_search.hpp"

#include <algorithm>
#include <nanoflann.hpp>

namespace larmor {
namespace k_d_tree {

// The members of these three have the names that nanoflann calls.

struct PointCloud {
  const std::vector<Position>& points;
  Position inverse_radii{};  ///< Of the ellipsoid that is being searched.

  std::size_t kdtree_get_point_count() const { return points.size(); }
  double kdtree_get_pt(std::size_t point, std::size_t axis) const { return points[point][axis]; }
  template <class Box>
  bool kdtree_get_bbox(Box& /*box*/) const {
    return false;
  }
};

/// A ball around a thin cell would hold far more points than the cell does.
struct EllipsoidMetric {
  using ElementType = double;
  using DistanceType = double;

  explicit EllipsoidMetric(const PointCloud& cloud) : cloud(cloud) {}

  double accum_dist(double a, double b, std::size_t axis) const {
    return std::pow((a - b) * cloud.inverse_radii[axis], 2);
  }
  double evalMetric(const double* centre, std::size_t point, std::size_t axes) const {
    double sum = 0;
    for (std::size_t axis = 0; axis < axes; ++axis) sum += accum_dist(centre[axis], cloud.points[point][axis], axis);
    return sum;
  }

  const PointCloud& cloud;
};

struct PointsInEllipsoid {
  using DistanceType = double;
  using IndexType = std::uint32_t;

  /// The corners of the box are at 3 at most.
  static double worstDist() { return 4; }
  static bool full() { return true; }
  static void sort() {}
  bool addPoint(double /*distance*/, std::size_t point) {
    found.push_back(static_cast<int>(point));
    return true;
  }

  std::vector<int> found;
};

}  // namespace k_d_tree

struct PointSearch::Tree {
  Tree(const std::vector<Position>& points, int dimension)
      : cloud{points}, dimension(dimension), index(dimension, cloud) {}

  std::vector<int> around(const Position& centre, const Position& inverse_radii) {
    cloud.inverse_radii = inverse_radii;
    k_d_tree::PointsInEllipsoid points;
    index.findNeighbors(points, centre.data(), {});
    return std::move(points.found);
  }

  k_d_tree::PointCloud cloud;
  int dimension;
  nanoflann::KDTreeSingleIndexAdaptor<k_d_tree::EllipsoidMetric, k_d_tree::PointCloud> index;
};

PointSearch::PointSearch(const std::vector<Position>& points, int dimension)
    : tree_(std::make_unique<Tree>(points, dimension)) {}

PointSearch::~PointSearch() = default;

std::vector<int> PointSearch::within(const Bounds& box) const {
  Position centre{};
  Position inverse_radii{};
  for (int d = 0; d < tree_->dimension; ++d) {
    centre[d] = (box.lower[d] + box.upper[d]) / 2;
    inverse_radii[d] = box.upper[d] > box.lower[d] ? 2 / (box.upper[d] - box.lower[d]) : 0;
  }
  std::vector<int> found = tree_->around(centre, inverse_radii);
  const auto is_outside = [&](int number) {
    const Position& point = tree_->cloud.points[number];
    for (int d = 0; d < tree_->dimension; ++d) {
      if (point[d] < box.lower[d] || point[d] > box.upper[d]) return true;
    }
    return false;
  };
  found.erase(std::remove_if(found.begin(), found.end(), is_outside), found.end());
  return found;
}

/// A search without bounds walks through the tree, leaf by leaf.
std::vector<int> PointSearch::order() const { return tree_->around({}, {}); }

Bounds bounds_of_cell(const Mesh& mesh, int cell, double margin) {
  const std::size_t nodes = mesh.nodes.size() / mesh.cells();
  Bounds box = bounds_of(&mesh.nodes[cell * nodes], nodes);
  for (int d = 0; d < 3; ++d) {
    const double extra = margin * (box.upper[d] - box.lower[d]);
    box.lower[d] -= extra;
    box.upper[d] += extra;
  }
  return box;
}

}  // namespace larmor
