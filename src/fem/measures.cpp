#include "fem/measures.hpp"

#include <algorithm>
#include <numeric>

#include "mesh/cell_map.hpp"

namespace larmor {
namespace {

double measure_of(const Quadrature& quadrature, const MappedPoint& point) {
  return std::accumulate(quadrature.weights.begin(), quadrature.weights.end(), 0.0) * std::abs(point.determinant());
}

}  // namespace

InverseWidths::InverseWidths(const Mesh& mesh)
    : mesh_(mesh), at_centre_(mesh.weights_at(mesh.shape.centre())), covectors_(mesh.shape.width_covectors()) {}

std::vector<double> InverseWidths::operator()(int cell) const {
  const MappedPoint centre = map_point(mesh_, cell, at_centre_);
  std::vector<double> inverses(covectors_.size());
  for (std::size_t k = 0; k < inverses.size(); ++k) inverses[k] = length(centre.covector(covectors_[k]));
  return inverses;
}

Vec<double> mean_normal(const Domain& domain, const std::vector<int>& sides) {
  const Mesh& mesh = domain.mesh;
  Vec<double> sum{};
  double area = 0;
  for (int face = 0; face < mesh.shape.faces(); ++face) {
    const Quadrature& quadrature = domain.faces[face];
    for (int q = 0; q < quadrature.size(); ++q) {
      const NodeWeights weights = mesh.weights_at(quadrature.points[q]);
      for (int cell = 0; cell < mesh.owned_cells; ++cell) {
        if (std::count(sides.begin(), sides.end(), mesh.side(cell, face)) == 0) continue;
        const MappedPoint point = map_point(mesh, cell, weights);
        const Vec<double> part =
            quadrature.weights[q] * std::abs(point.determinant()) * point.covector(mesh.shape.outward(face));
        sum = sum + part;
        area += length(part);
      }
    }
  }
  area = mesh.comm.sum(area);
  return (area > 0 ? 1 / area : 0) * Vec<double>{mesh.comm.sum(sum.x), mesh.comm.sum(sum.y), mesh.comm.sum(sum.z)};
}

Layer layer_along(const Domain& domain, const std::vector<int>& sides) {
  const Mesh& mesh = domain.mesh;
  const NodeWeights at_centre = mesh.weights_at(mesh.shape.centre());
  Layer layer{0, 0};
  for (int cell = 0; cell < mesh.owned_cells; ++cell) {
    for (int face = 0; face < mesh.shape.faces(); ++face) {
      if (std::count(sides.begin(), sides.end(), mesh.side(cell, face)) == 0) continue;
      const MappedPoint centre = map_point(mesh, cell, at_centre);
      layer.area += measure_of(domain.faces[face], centre) * length(centre.covector(mesh.shape.outward(face)));
      layer.volume += measure_of(domain.quadrature, centre);
    }
  }
  return {mesh.comm.sum(layer.area), mesh.comm.sum(layer.volume)};
}

double volume_of(const Domain& domain) {
  const Mesh& mesh = domain.mesh;
  const NodeWeights at_centre = mesh.weights_at(mesh.shape.centre());
  double volume = 0;
  for (int cell = 0; cell < mesh.owned_cells; ++cell)
    volume += measure_of(domain.quadrature, map_point(mesh, cell, at_centre));
  return mesh.comm.sum(volume);
}

std::vector<double> largest_widths(const Mesh& mesh) {
  std::vector<double> widths(mesh.owned_cells);
  const InverseWidths inverse_widths(mesh);
  for (int cell = 0; cell < mesh.owned_cells; ++cell) {
    const std::vector<double> inverses = inverse_widths(cell);
    widths[cell] = 1 / *std::min_element(inverses.begin(), inverses.end());
  }
  return widths;
}

}  // namespace larmor
