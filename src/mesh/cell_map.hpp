#pragma once

#include <cmath>
#include <optional>
#include <string>

#include "larmor/detail/core/vec.hpp"
#include "larmor/detail/mesh/mesh.hpp"

namespace larmor {

inline Vec<double> as_vec(const Position& p) { return {p[0], p[1], p[2]}; }
KOKKOS_FORCEINLINE_FUNCTION double length(const Vec<double>& v) { return std::sqrt(dot(v, v)); }

/// The map from the reference cell at one point.
struct MappedPoint {
  Vec<double> position;
  std::array<Vec<double>, 3> tangents;  ///< The columns of the Jacobian J.

  /// Negative in a mirrored cell.
  double determinant() const { return dot(tangents[0], cross(tangents[1], tangents[2])); }
  /// J v
  Vec<double> vector(const Position& v) const { return v[0] * tangents[0] + v[1] * tangents[1] + v[2] * tangents[2]; }
  /// J^-T v
  Vec<double> covector(const Position& v) const {
    return (v[0] * cross(tangents[1], tangents[2]) + v[1] * cross(tangents[2], tangents[0]) +
            v[2] * cross(tangents[0], tangents[1])) /
           determinant();
  }
};

MappedPoint map_point(const Mesh& mesh, int cell, const NodeWeights& weights);

/// A box with sides along the axes.
struct Bounds {
  Position lower, upper;
};

/// The least box that holds the points, of which there may be none.
Bounds bounds_of(const Position* points, std::size_t count);

/// The sides of the box around a cell.
Position widths_of(const Mesh& mesh, int cell);

/// Collective: the longest side of the box around the whole mesh.
double extent(const Mesh& mesh);

/// The reference coordinates of `position` in or near a cell, if they can be found.
std::optional<Position> locate(const Mesh& mesh, int cell, const Position& position);

/// Whether every cell of this rank is a linear image of the reference cell, to round-off.
bool is_affine(const Mesh& mesh);

/// A position, and the centre of a cell, as "(x, y)" for messages.
std::string describe(const Position& position, int dimension);
std::string cell_place(const Mesh& mesh, int cell);

}  // namespace larmor
