#pragma once

#include <array>
#include <string>
#include <vector>

namespace larmor {

using Position = std::array<double, 3>;

/// For each node of a cell's geometry: its weight at some reference point, then the three derivatives of that.
using NodeWeights = std::vector<std::array<double, 4>>;

/// A reference cell. Its entities are its corners, edges, faces and inside; each is a set of corners, held as bits.
///
/// A tensor cell is [-1, 1]^dimension. Bit d of a corner's number says at which end of axis d it lies, and face
/// 2 d + end is normal to axis d. Digit d of an entity's number in base 3 is 0, 1 or 2 for the low end, the whole span
/// or the high end.
///
/// A simplex has corner 0 at the origin and corner d + 1 at the unit vector d. Face f is opposite corner f. An
/// entity's number is its set of corners less one. A line counts as a tensor cell.
struct CellShape {
  int dimension = 0;
  bool simplex = false;

  int corners() const { return simplex ? dimension + 1 : 1 << dimension; }
  int faces() const { return simplex ? dimension + 1 : 2 * dimension; }
  /// The k of (p + 1) (p + k), as which the square of a polynomial can be larger on a face than within.
  int trace_dimension() const { return simplex ? dimension : 1; }
  int entities() const;
  std::string name() const;

  unsigned corner_set(int entity) const;
  std::vector<int> corners_of(int entity) const;
  /// -1 if these corners make no entity.
  int entity_with(unsigned corners) const;
  int dimension_of(int entity) const;
  std::vector<int> entities_of_dimension(int wanted) const;
  int face_entity(int face) const;
  bool contains(int entity, int part) const { return (corner_set(part) & ~corner_set(entity)) == 0; }
  /// The number of a face in the neighbour beyond it, once the neighbour is turned to match (see Neighbour).
  int facing(int face) const { return simplex ? face : face ^ 1; }

  Position corner(int number) const;
  Position centre(int entity) const;
  Position centre() const { return centre(entity_with((1U << corners()) - 1)); }
  /// The gradient of a linear function that grows by 1 from the inside towards a face.
  Position outward(int face) const;
  /// Covectors whose lengths in a cell add up to its inverse width: for a brick, the sum of 1 / h over its axes.
  std::vector<Position> width_covectors() const;
  /// How far a point lies outside, as a share of the cell; 0 within.
  double excess(const Position& point) const;

  /// The entities at whose centres a geometry of degree 1 or 2 has its nodes.
  std::vector<int> node_entities(int degree) const;
  NodeWeights node_weights(int degree, const Position& point) const;
};

}  // namespace larmor
