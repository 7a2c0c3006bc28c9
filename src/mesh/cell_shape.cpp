#include "larmor/detail/mesh/cell_shape.hpp"

#include <algorithm>
#include <bitset>
#include <cmath>

namespace larmor {
namespace {

using Jet = std::array<double, 4>;  ///< A value and its gradient.

constexpr std::array<int, 4> powers_of_three{1, 3, 9, 27};

Jet times(const Jet& a, const Jet& b) {
  return {a[0] * b[0], a[0] * b[1] + a[1] * b[0], a[0] * b[2] + a[2] * b[0], a[0] * b[3] + a[3] * b[0]};
}

/// The linear function offset + slope . x, at a point.
Jet linear(double offset, const Position& slope, const Position& point) {
  return {offset + slope[0] * point[0] + slope[1] * point[1] + slope[2] * point[2], slope[0], slope[1], slope[2]};
}

Position scaled(Position vector, double factor) {
  for (double& component : vector) component *= factor;
  return vector;
}

/// 0 on a face, and 1 at the corners that are not on it.
Jet height_above(const CellShape& shape, int face, const Position& point) {
  if (!shape.simplex) return linear(0.5, scaled(shape.outward(face), -0.5), point);
  return linear(face == 0 ? 1 : 0, scaled(shape.outward(face), -1), point);
}

}  // namespace

int CellShape::entities() const { return simplex ? (1 << corners()) - 1 : powers_of_three.at(dimension); }

std::string CellShape::name() const {
  if (dimension == 1) return "lines";
  if (dimension == 2) return simplex ? "triangles" : "quadrilaterals";
  return simplex ? "tetrahedra" : "hexahedra";
}

unsigned CellShape::corner_set(int entity) const {
  if (simplex) return entity + 1;
  unsigned set = 1;
  for (int d = 0; d < dimension; ++d, entity /= 3) {
    set = (entity % 3 < 2 ? set : 0) | (entity % 3 > 0 ? set << (1U << d) : 0);
  }
  return set;
}

std::vector<int> CellShape::corners_of(int entity) const {
  std::vector<int> list;
  for (int c = 0; c < corners(); ++c) {
    if ((corner_set(entity) >> c & 1) != 0) list.push_back(c);
  }
  return list;
}

int CellShape::entity_with(unsigned corners) const {
  int entity = entities() - 1;
  while (entity >= 0 && corner_set(entity) != corners) --entity;
  return entity;
}

int CellShape::dimension_of(int entity) const {
  const int count = static_cast<int>(std::bitset<8>(corner_set(entity)).count());
  return simplex ? count - 1 : std::ilogb(count);
}

std::vector<int> CellShape::entities_of_dimension(int wanted) const {
  std::vector<int> list;
  for (int entity = 0; entity < entities(); ++entity) {
    if (dimension_of(entity) == wanted) list.push_back(entity);
  }
  return list;
}

int CellShape::face_entity(int face) const {
  if (simplex) return entities() - 1 - (1 << face);
  return entities() / 2 + (face % 2 == 0 ? -1 : 1) * powers_of_three.at(face / 2);
}

Position CellShape::corner(int number) const {
  Position position{};
  for (int d = 0; d < dimension; ++d) position[d] = simplex ? (number == d + 1 ? 1 : 0) : 2 * (number >> d & 1) - 1;
  return position;
}

Position CellShape::centre(int entity) const {
  const std::vector<int> list = corners_of(entity);
  Position sum{};
  for (const int c : list) {
    for (int d = 0; d < 3; ++d) sum[d] += corner(c)[d] / static_cast<double>(list.size());
  }
  return sum;
}

Position CellShape::outward(int face) const {
  Position gradient{};
  if (!simplex) gradient.at(face / 2) = face % 2 == 0 ? -1 : 1;
  for (int d = 0; d < dimension && simplex; ++d) gradient[d] = face == 0 ? 1 : face == d + 1 ? -1 : 0;
  return gradient;
}

std::vector<Position> CellShape::width_covectors() const {
  std::vector<Position> covectors;
  for (int face = 0; face < faces(); face += simplex ? 1 : 2) covectors.push_back(scaled(outward(face), 0.5));
  return covectors;
}

double CellShape::excess(const Position& point) const {
  double most = 0;
  for (int face = 0; face < faces(); ++face) most = std::max(most, -height_above(*this, face, point)[0]);
  return most;
}

std::vector<int> CellShape::node_entities(int degree) const {
  std::vector<int> list;
  for (int entity = 0; entity < entities(); ++entity) {
    if (dimension_of(entity) == 0 || (degree == 2 && !simplex)) list.push_back(entity);
  }
  for (const int edge : degree == 2 && simplex ? entities_of_dimension(1) : std::vector<int>()) list.push_back(edge);
  return list;
}

/// Each weight is a product of heights h above the faces. At degree 2 a face gives h (2 h - 1) for a node at height 1,
/// and 2 h for one at height 1/2.
NodeWeights CellShape::node_weights(int degree, const Position& point) const {
  NodeWeights weights;
  for (const int entity : node_entities(degree)) {
    Jet& weight = weights.emplace_back(Jet{1, 0, 0, 0});
    for (int face = 0; face < faces(); ++face) {
      if (contains(face_entity(face), entity)) continue;
      const Jet h = height_above(*this, face, point);
      const bool is_far = (corner_set(entity) & corner_set(face_entity(face))) == 0;
      const Jet second{is_far ? 2 * h[0] - 1 : 2, is_far ? 2 * h[1] : 0, is_far ? 2 * h[2] : 0, is_far ? 2 * h[3] : 0};
      weight = times(weight, degree == 1 ? h : times(h, second));
    }
  }
  return weights;
}

}  // namespace larmor
