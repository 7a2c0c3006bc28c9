#include "larmor/detail/fem/domain.hpp"

#include <algorithm>
#include <limits>
#include <map>
#include <numeric>

#include "larmor/detail/core/error.hpp"
#include "mesh/cell_map.hpp"
#include "mesh/flaws.hpp"

namespace larmor {
namespace {

/// Appends the old number of each point, which a symmetry of the cell takes to another of them.
void append_point_order(const CellShape& shape, const CornerOrder& corners, const std::vector<Position>& points,
                        std::vector<int>& orders) {
  for (const Position& point : points) {
    const NodeWeights weights = shape.node_weights(1, point);
    Vec<double> old{};
    for (int c = 0; c < shape.corners(); ++c) old = old + weights[c][0] * as_vec(shape.corner(corners.at(c)));
    const auto nearest = std::min_element(points.begin(), points.end(), [&](const Position& a, const Position& b) {
      return length(as_vec(a) - old) < length(as_vec(b) - old);
    });
    orders.push_back(static_cast<int>(nearest - points.begin()));
  }
}

/// Whether each cell is a shifted copy of the first, so closely that what faces conserve cannot tell. The round-off of
/// the nodes allows that within about 400 cells of the origin.
bool has_equal_cells(const Mesh& mesh) {
  constexpr double round_off = 5e-14;
  if (mesh.cells() == 0) return false;
  const NodeWeights at_centre = mesh.weights_at(mesh.shape.centre());
  const MappedPoint first = map_point(mesh, 0, at_centre);
  for (int cell = 1; cell < mesh.cells(); ++cell) {
    const MappedPoint map = map_point(mesh, cell, at_centre);
    for (std::size_t axis = 0; axis < 3; ++axis) {
      if (length(map.tangents[axis] - first.tangents[axis]) > round_off * length(first.tangents[axis])) return false;
    }
    if (std::abs(map.determinant() / first.determinant() - 1) > round_off) return false;
  }
  return true;
}

std::vector<double> affine_metrics(const Mesh& mesh) {
  const NodeWeights at_centre = mesh.weights_at(mesh.shape.centre());
  std::vector<double> metrics;
  const auto append = [&](const Vec<double>& v) { metrics.insert(metrics.end(), {v.x, v.y, v.z}); };
  const int cells = has_equal_cells(mesh) ? 1 : mesh.cells();
  for (int cell = 0; cell < cells; ++cell) {
    const MappedPoint map = map_point(mesh, cell, at_centre);
    for (const Position& axis : {Position{1, 0, 0}, Position{0, 1, 0}, Position{0, 0, 1}}) append(map.covector(axis));
    for (const Vec<double>& tangent : map.tangents) append(tangent / map.determinant());
    metrics.push_back(map.determinant());
  }
  return metrics;
}

std::optional<Position> slopes_of_one_brick(const std::vector<double>& metrics) {
  constexpr std::size_t of_one_cell = 19;
  if (metrics.size() != of_one_cell) return std::nullopt;
  const Position slopes{metrics[0], metrics[4], metrics[8]};
  for (int entry = 0; entry < 9; ++entry) {
    if (entry % 4 != 0 && std::abs(metrics[entry]) > 1e-14 * std::abs(slopes[entry / 3])) return std::nullopt;
  }
  return slopes;
}

std::vector<double> mean_determinants(const Mesh& mesh, const Quadrature& quadrature) {
  const double volume = std::accumulate(quadrature.weights.begin(), quadrature.weights.end(), 0.0);
  std::vector<double> means(mesh.cells());
  for (int q = 0; q < quadrature.size(); ++q) {
    const NodeWeights at_point = mesh.weights_at(quadrature.points[q]);
    for (int cell = 0; cell < mesh.cells(); ++cell)
      means[cell] += quadrature.weights[q] / volume * map_point(mesh, cell, at_point).determinant();
  }
  return means;
}

/// The nodes of a box are exact to a few bits. Mesh generators leave them further from their lines.
double find_face_clearance(const Mesh& mesh) {
  constexpr double few_bits = 64 * std::numeric_limits<double>::epsilon();
  const std::size_t nodes = mesh.nodes_per_cell();
  constexpr double beyond_rounding = 4e-12;  // Tables of basis functions round what is within 1e-13 of 0 or 1.
  double clearance = mesh.is_imported ? 1e-8 : beyond_rounding;
  for (int cell = 0; cell < mesh.owned_cells; ++cell) {
    const auto [lower, upper] = bounds_of(&mesh.nodes[cell * nodes], nodes);
    for (int d = 0; d < mesh.dimension(); ++d)
      clearance = std::max(clearance, few_bits * std::max(-lower[d], upper[d]) / (upper[d] - lower[d]));
  }
  return std::min(mesh.comm.max(clearance), 1e-3);
}

void split_cells(Domain& domain) {
  const Mesh& mesh = domain.mesh;
  std::vector<bool> touches_others(mesh.cells());
  for (int entity = 0; entity < mesh.shape.entities(); ++entity) {
    const int owned = domain.topology.entities(mesh.shape.dimension_of(entity)).owned;
    for (int cell = 0; cell < mesh.cells(); ++cell) {
      if (domain.topology.index(cell, entity) >= owned) touches_others[cell] = true;
    }
  }
  std::vector<int> inner, outer;
  for (int cell = 0; cell < mesh.owned_cells; ++cell) {
    const auto first = domain.links.begin() + std::ptrdiff_t{cell} * mesh.shape.faces();
    const bool has_such_neighbour =
        std::any_of(first, first + mesh.shape.faces(), [&](const FaceLink& link) { return touches_others[link.cell]; });
    (touches_others[cell] || has_such_neighbour ? outer : inner).push_back(cell);
  }
  domain.inner_cells = to_device("inner cells", inner);
  domain.outer_cells = to_device("outer cells", outer);
}

}  // namespace

Domain::Domain(Mesh cells, int degree)
    : mesh(std::move(cells)),
      topology(mesh),
      order(degree),
      quadrature(Quadrature::nodes(mesh.shape, order)),
      geometry(make_element(Family::hgrad, mesh.degree, mesh.shape)),
      affine(is_affine(mesh)),
      face_clearance(find_face_clearance(mesh)) {
  const int face_count = mesh.shape.faces();
  // On a curved triangle the normal is of degree 2, and a uniform flow stays so only if that is integrated exactly.
  const int face_degree = mesh.shape.simplex && mesh.dimension() == 3 ? std::max(order, mesh.degree) : order;
  for (int face = 0; face < face_count; ++face) faces.push_back(Quadrature::on_face(mesh.shape, face, face_degree));
  std::vector<Neighbour> neighbours = topology.neighbours(mesh);
  if (const std::string flaw = find_flaw(mesh, neighbours); !flaw.empty()) throw InputError(flaw);
  neighbours.resize(mesh.sides.size());

  std::map<CornerOrder, int> known;
  const auto number_of = [&](const CornerOrder& corners) {
    const auto [entry, is_new] = known.try_emplace(corners, static_cast<int>(known.size()));
    if (is_new) corner_orders.push_back(corners);
    return entry->second;
  };
  number_of(same_corners);
  links.reserve(neighbours.size());
  for (const auto& [cell, corners] : neighbours) {
    const int use = static_cast<int>(links.size());
    // A face of a plate whose corners are all on its rim has two cells, and is a side for both.
    const bool is_inner = mesh.sides[use] == Mesh::no_side;
    const bool is_linked = is_inner && cell != Neighbour::none;
    links.push_back({is_linked ? cell : use / face_count, is_linked ? number_of(corners) : 0, is_inner});
  }

  if (mesh.comm.size() > 1) split_cells(*this);

  std::vector<double> coordinates;
  coordinates.reserve(mesh.nodes.size() * mesh.dimension());
  for (const Position& node : mesh.nodes)
    coordinates.insert(coordinates.end(), node.begin(), node.begin() + mesh.dimension());
  device_coordinates = to_device("coordinates", coordinates);
  if (affine) {
    const std::vector<double> metrics = affine_metrics(mesh);
    device_metrics = to_device("metrics", metrics);
    if (!mesh.shape.simplex) brick_slopes = slopes_of_one_brick(metrics);
  }
  if (!affine && order == 1) device_mean_determinants = to_device("mean det J", mean_determinants(mesh, quadrature));
  device_regions = to_device("regions", mesh.regions);
  device_links = to_device("face links", links);
  device_geometry_orders = to_device("geometry orders", orders_of(geometry->node_quadrature().points));
}

std::vector<int> Domain::orders_of(const std::vector<Position>& points) const {
  std::vector<int> orders;
  for (const CornerOrder& corners : corner_orders) append_point_order(mesh.shape, corners, points, orders);
  return orders;
}

}  // namespace larmor
