#pragma once

#include "fem/subcells.hpp"
#include "fronts/entries.hpp"

namespace larmor {

/// Finds the cells in which polynomials cannot be trusted with some fields.
class Sensor {
 public:
  /// The roughness of a cell that holds what is not finite, or not positive where it must be.
  static constexpr double inadmissible = 2;
  /// That of a cell which is smooth, but safer on sub-cells. Any jump has more.
  static constexpr double precaution = 0.01;

  virtual ~Sensor() = default;

  /// Raises each owned cell's roughness from 0 where the fields are smooth, up to 1 at a strong jump. A face counts for
  /// both its cells, so the faces around the rough cells have sound traces. Collective.
  virtual void raise(double time, const Array& u, Array& roughness) = 0;
};

/// What sensors know of the reference cell and of the faces between cells.
class FaceTables {
 public:
  static constexpr int most_faces = 6;
  /// The means of a cell: one for each face, then its own.
  static constexpr int means = most_faces + 1, own_mean = most_faces;

  struct View {
    int nodes, faces, points;    ///< Of a cell; the points are those of all its faces.
    const double* mean_weights;  ///< [node][mean]
    const double* traces;        ///< [point][node]
    const FaceLink* links;       ///< [cell][face]
    const int* facing;           ///< [node order][face]: the number of the face in the cell beyond it.
    double least_jump, least_share;

    /// The roughness of a face, from a relative jump across it and the relative variation within its cells. A smooth
    /// field's jumps fall faster with the cells' size than its variation does; those of a front do not.
    KOKKOS_FORCEINLINE_FUNCTION double roughness_of(double jump, double variation) const {
      constexpr double strong_jump = 0.2;
      return jump > least_jump && jump > least_share * variation ? smaller(jump / strong_jump, 1.0) : 0;
    }

    /// Calls `body(face, the cell beyond, its face)` for the interior faces of a cell.
    template <class Body>
    KOKKOS_FORCEINLINE_FUNCTION void for_neighbours(int cell, const Body& body) const {
      for (int face = 0; face < faces; ++face) {
        const FaceLink link = links[std::size_t(cell) * faces + face];
        if (link.interior) body(face, link.cell, facing[link.node_order * faces + face]);
      }
    }
  };

  explicit FaceTables(const Domain& domain);
  const View& view() const { return view_; }

 private:
  DeviceArray<double> mean_weights_, traces_;
  DeviceArray<int> facing_;
  View view_{};
};

}  // namespace larmor
