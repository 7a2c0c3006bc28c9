#pragma once

#include <memory>
#include <optional>

#include "larmor/detail/core/device.hpp"
#include "larmor/detail/fem/element.hpp"

namespace larmor {

/// The cell across a face, and the number of the node order that turns it to match this one.
struct FaceLink {
  int cell;
  int node_order;
  bool interior;
};

/// A mesh with all that spaces and kernels of one order need to know of it.
struct Domain {
  /// Throws an InputError that names a cell which is flawed.
  Domain(Mesh cells, int degree);

  /// The nodes of L2 of a degree lower.
  Quadrature reduced_quadrature() const { return Quadrature::nodes(mesh.shape, order - 1); }
  Quadrature interpolation() const { return Quadrature::interpolation(mesh.shape, order); }
  /// The points of a face as the neighbour beyond it has them, once it is turned to match.
  const Quadrature& from_outside(const Quadrature& face) const { return faces.at(mesh.shape.facing(face.face)); }

  /// Points that may lie on faces, drawn just far enough into the cell that an expression which jumps at a face has the
  /// cell's own value there.
  Quadrature just_inside(const Quadrature& quadrature) const {
    return quadrature.drawn_towards(mesh.shape.centre(), face_clearance);
  }

  /// [node order][point]: the neighbour's own number for each of some points that have the cell's symmetries.
  std::vector<int> orders_of(const std::vector<Position>& points) const;

  Mesh mesh;
  Topology topology;
  int order;
  Quadrature quadrature;          ///< Its points are the nodes of L2.
  std::vector<Quadrature> faces;  ///< The quadrature of each.
  ElementPtr geometry;            ///< Its nodes are those of the mesh.
  bool affine;
  /// If all cells are one brick along the axes: the slope of each reference coordinate along its own axis.
  std::optional<Position> brick_slopes;
  double face_clearance;  ///< The share of a cell by which round-off can misplace a face.

  std::vector<FaceLink> links;             ///< [cell][face]; a ghost, and a cell on the boundary, is linked to itself.
  std::vector<CornerOrder> corner_orders;  ///< For each node order.

  DeviceArray<double> device_coordinates;  ///< [cell][node of the geometry][axis]
  /// If affine: J^-T and J / det J by columns, and det J. They stand once if all cells are equal, and else for each.
  DeviceArray<double> device_metrics;
  /// At order 1 on cells that are not affine, each cell's mean of det J. Densities are mapped by it, not by det J
  /// itself, or they could not be constant and would not converge (Bochev and Ridzal, 2008).
  DeviceArray<double> device_mean_determinants;
  /// On several ranks: the owned cells that, with their neighbours, touch nothing of another rank; and the other owned
  /// ones.
  DeviceArray<int> inner_cells, outer_cells;
  DeviceArray<int> device_regions;
  DeviceArray<FaceLink> device_links;
  DeviceArray<int> device_geometry_orders;  ///< [node order][node of the geometry]
};

using DomainPtr = std::shared_ptr<const Domain>;

}  // namespace larmor
