#include "mesh/cell_map.hpp"

#include <algorithm>
#include <limits>

#include "larmor/detail/core/error.hpp"

namespace larmor {

MappedPoint map_point(const Mesh& mesh, int cell, const NodeWeights& weights) {
  MappedPoint point{};
  const Position* node = &mesh.nodes[cell * weights.size()];
  const Vec<double> origin = point.position = as_vec(*node);
  for (const auto& weight : weights) {
    const Vec<double> offset = as_vec(*node++) - origin;
    point.position = point.position + weight[0] * offset;
    for (int d = 0; d < 3; ++d) point.tangents[d] = point.tangents[d] + weight[d + 1] * offset;
  }
  if (mesh.dimension() < 2) point.tangents[1].y = 1;
  if (mesh.dimension() < 3) point.tangents[2].z = 1;
  return point;
}

Bounds bounds_of(const Position* points, std::size_t count) {
  constexpr double far = std::numeric_limits<double>::max();
  Bounds bounds{{far, far, far}, {-far, -far, -far}};
  for (const Position* point = points; point != points + count; ++point) {
    for (int d = 0; d < 3; ++d) {
      bounds.lower[d] = std::min(bounds.lower[d], (*point)[d]);
      bounds.upper[d] = std::max(bounds.upper[d], (*point)[d]);
    }
  }
  return bounds;
}

Position widths_of(const Mesh& mesh, int cell) {
  const std::size_t nodes = mesh.nodes_per_cell();
  const auto [lower, upper] = bounds_of(&mesh.nodes[cell * nodes], nodes);
  return {upper[0] - lower[0], upper[1] - lower[1], upper[2] - lower[2]};
}

double extent(const Mesh& mesh) {
  const auto [lower, upper] = bounds_of(mesh.nodes.data(), mesh.nodes.size());
  double longest = 0;
  for (int d = 0; d < mesh.dimension(); ++d)
    longest = std::max(longest, mesh.comm.max(upper[d]) - mesh.comm.min(lower[d]));
  return longest;
}

std::optional<Position> locate(const Mesh& mesh, int cell, const Position& position) {
  constexpr int newton_steps = 12;
  constexpr double converged = 1e-8;
  Position reference = mesh.shape.centre();
  for (int step = 0; step < newton_steps; ++step) {
    const MappedPoint point = map_point(mesh, cell, mesh.weights_at(reference));
    double moved = 0;
    for (int d = 0; d < mesh.dimension(); ++d) {
      Position axis{};
      axis[d] = 1;
      const double change = dot(point.covector(axis), as_vec(position) - point.position);
      reference[d] += change;
      moved += std::abs(change);
    }
    if (moved < converged) return reference;
  }
  return std::nullopt;
}

bool is_affine(const Mesh& mesh) {
  constexpr double round_off = 16 * std::numeric_limits<double>::epsilon();
  const Position middle = mesh.shape.centre();
  const NodeWeights at_middle = mesh.weights_at(middle);
  std::vector<Position> offsets;
  for (const int entity : mesh.shape.node_entities(mesh.degree)) {
    Position& offset = offsets.emplace_back(mesh.shape.centre(entity));
    for (int d = 0; d < 3; ++d) offset[d] -= middle[d];
  }
  for (int cell = 0; cell < mesh.cells(); ++cell) {
    const MappedPoint centre = map_point(mesh, cell, at_middle);
    for (std::size_t n = 0; n < offsets.size(); ++n) {
      const Vec<double> node = as_vec(mesh.nodes[cell * offsets.size() + n]);
      const Vec<double> linear = centre.position + centre.vector(offsets[n]);
      if (length(linear - node) > round_off * (length(node) + length(centre.position))) return false;
    }
  }
  return true;
}

std::string describe(const Position& position, int dimension) {
  Names coordinates{text(position[0]), text(position[1]), text(position[2])};
  coordinates.resize(dimension);
  return "(" + joined(coordinates) + ")";
}

std::string cell_place(const Mesh& mesh, int cell) {
  const Vec<double> centre = map_point(mesh, cell, mesh.weights_at(mesh.shape.centre())).position;
  return describe({centre.x, centre.y, centre.z}, mesh.dimension());
}

}  // namespace larmor
