#include "fem/simplex_element.hpp"

#include <algorithm>
#include <cmath>

#include "fem/intrepid.hpp"
#include "fem/simplex_rules.hpp"
#include "mesh/cell_map.hpp"

namespace larmor {
namespace {

/// Bernstein's polynomials of an entity at a point of it.
std::vector<double> bernstein(const CellShape& shape, int entity, int degree, const Position& point) {
  const Barycentric shares{1 - point[0] - point[1] - point[2], point[0], point[1], point[2]};
  const std::vector<int> corners = shape.corners_of(entity);
  std::vector<std::pair<double, int>> products{{std::tgamma(degree + 1), degree}};  // With the degree that is left.
  for (const int corner : corners) {
    std::vector<std::pair<double, int>> longer;
    for (const auto& [product, left] : products) {
      for (int power = corner == corners.back() ? left : 0; power <= left; ++power)
        longer.emplace_back(product * std::pow(shares.at(corner), power) / std::tgamma(power + 1), left - power);
    }
    products = longer;
  }
  std::vector<double> values(products.size());
  std::transform(products.begin(), products.end(), values.begin(), [](const auto& entry) { return entry.first; });
  return values;
}

/// The tangents of an entity from its first corner, or for a flux through a face its normal.
std::vector<Position> directions_on(const CellShape& shape, int entity, bool is_flux) {
  const std::vector<int> corners = shape.corners_of(entity);
  std::vector<Vec<double>> vectors;
  for (std::size_t i = 1; i < corners.size(); ++i)
    vectors.push_back(as_vec(shape.corner(corners[i])) - as_vec(shape.corner(corners[0])));
  if (is_flux) vectors = {cross(vectors[0], shape.dimension == 2 ? Vec<double>{0, 0, 1} : vectors[1])};
  std::vector<Position> directions(vectors.size());
  for (std::size_t i = 0; i < vectors.size(); ++i) directions[i] = {vectors[i].x, vectors[i].y, vectors[i].z};
  return directions;
}

/// Writes `count` rows of `block`, times a sign, to a place in `table`.
void put_rows(const Table& block, int first, int count, double sign, Table& table, int row, int column) {
  for (int i = 0; i < count; ++i) {
    for (int j = 0; j < block.columns; ++j) table(row + i, column + j) = sign * block(first + i, j);
  }
}

/// One term for each component of a [component][point] table, with the columns that are not zero.
std::vector<TensorTerm> terms_of(const Table& table, int points) {
  const Table by_dof = table.without_round_off().transposed();
  std::vector<TensorTerm> terms;
  for (int component = 0; component * points < table.rows; ++component) {
    int first = by_dof.rows;
    int end = 0;
    for (int i = 0; i < by_dof.rows * points; ++i) {
      if (by_dof(i / points, component * points + i % points) == 0) continue;
      first = std::min(first, i / points);
      end = i / points + 1;
    }
    if (end == 0) continue;
    TensorTerm& term = terms.emplace_back();
    term.first_dof = first;
    term.component = component;
    Table& factor = term.factors[0] = Table::zeros(points, end - first);
    for (int q = 0; q < points; ++q) {
      for (int dof = first; dof < end; ++dof) factor(q, dof - first) = by_dof(dof, component * points + q);
    }
  }
  return terms;
}

}  // namespace

SimplexElement::SimplexElement(Family family, int degree, const CellShape& shape) : Element(family, degree, shape) {
  add_groups(family, degree, {1, 0, 0});
  if (shape.dimension == 2 && family == Family::hcurl) add_groups(Family::hgrad, degree, {0, 0, 1});
  if (shape.dimension == 2 && family == Family::hdiv) add_groups(Family::l2, degree - 1, {0, 0, 1});
  std::vector<int> counts(shape.entities());
  for (const auto& [entity, direction, determined] : groups_) {
    for (const auto& point : nodal_rule(shape.dimension_of(entity), determined)) {
      add({entity, point_of(shape, entity, point.first), direction});
      offsets_.push_back(counts[entity]++);
    }
  }
  to_nodal_ = at_nodes(polynomials(Derivative::value, node_quadrature().points)).inverse();
}

/// A k-form of degree p has moments of degree p + k - 1 - e on each entity of dimension e >= k.
void SimplexElement::add_groups(Family kind, int polynomials, const Position& scalar_direction) {
  const int dimension = shape().dimension;
  if (kind == Family::l2) return groups_.push_back({shape().entities() - 1, scalar_direction, polynomials});
  const int form = kind == Family::hgrad ? 0 : kind == Family::hcurl ? 1 : dimension - 1;
  for (int e = form; e <= std::min(dimension, polynomials + form - 1); ++e) {
    for (const int entity : shape().entities_of_dimension(e)) {
      for (const Position& direction : form == 0 ? std::vector{scalar_direction}
                                                 : directions_on(shape(), entity, kind == Family::hdiv && e == form))
        groups_.push_back({entity, direction, polynomials + form - 1 - e});
    }
  }
}

/// [component][point] by polynomial. On a triangle, those of a vector's z component come last.
Table SimplexElement::polynomials(Derivative derivative, const std::vector<Position>& points) const {
  const int dimension = shape().dimension;
  const int n = static_cast<int>(points.size());
  const auto scalars = [&](int highest, Derivative wanted) {
    if (highest > 0) return intrepid_basis(Family::hgrad, highest, dimension, wanted, points);
    return Table{n, 1, std::vector<double>(n, wanted == Derivative::value ? 1 : 0)};
  };
  const bool is_vector = width(Derivative::value) == 3;
  const Table main =
      is_vector ? intrepid_basis(family(), degree(), dimension, derivative, points) : scalars(degree(), derivative);
  const bool is_flat_curl = dimension == 2 && derivative == Derivative::curl;
  Table table = Table::zeros(width(derivative) * n, size());
  put_rows(main, 0, main.rows, 1, table, is_flat_curl ? 2 * n : 0, 0);
  if (is_flat_curl) {
    const Table slopes = scalars(degree(), Derivative::gradient);
    put_rows(slopes, n, n, 1, table, 0, main.columns);
    put_rows(slopes, 0, n, -1, table, n, main.columns);
  } else if (is_vector && dimension == 2 && derivative == Derivative::value) {
    put_rows(scalars(degree() - (family() == Family::hdiv ? 1 : 0), derivative), 0, n, 1, table, 2 * n, main.columns);
  }
  return table;
}

std::vector<TensorTerm> SimplexElement::tabulate(Derivative derivative, const Quadrature& quadrature) const {
  const int points = quadrature.size();
  if (!is_inward_mean(derivative)) return terms_of(polynomials(derivative, quadrature.points) * to_nodal_, points);
  const Quadrature nodes = Quadrature::nodes(shape(), degree());
  Table means = Table::zeros(width(derivative) * points, width(derivative) * size());
  for (int row = 0; row < means.rows; ++row) {
    for (int k = 0; k < size(); ++k)
      means(row, row / points * size() + k) = nodes.weights[k] * std::tgamma(shape().dimension + 1);
  }
  return terms_of(means * dense(pointwise(derivative), nodes), points);
}

/// Moment by [component][point].
Table SimplexElement::moments(const Quadrature& quadrature) const {
  Table table = Table::zeros(size(), width(Derivative::value) * quadrature.size());
  int first = 0;
  for (const auto& [entity, direction, determined] : groups_) {
    int count = 0;
    for (int q = 0; q < quadrature.size(); ++q) {
      if (quadrature.entities[q] != entity) continue;
      count = 0;
      for (const double test : bernstein(shape(), entity, determined, quadrature.points[q])) {
        for (int c = 0; c < width(Derivative::value); ++c)
          table(first + count, c * quadrature.size() + q) = quadrature.weights[q] * test * direction.at(c);
        ++count;
      }
    }
    first += count;
  }
  return table;
}

/// At the points of the commuting interpolant it keeps the moments; at others it is a weighted least-squares fit.
std::vector<TensorTerm> SimplexElement::projection(const Quadrature& quadrature) const {
  const Table values = dense(Derivative::value, quadrature);
  Table functionals = quadrature.interpolates ? moments(quadrature) : values.transposed();
  for (std::size_t i = 0; i < functionals.values.size() && !quadrature.interpolates; ++i)
    functionals.values[i] *= quadrature.weights[i % quadrature.weights.size()];
  return terms_of(((functionals * values).inverse() * functionals).transposed(), quadrature.size());
}

Table SimplexElement::to_bernstein() const {
  Table values{size(), size(), {}};
  for (const Node& node : nodes()) {
    for (const double value : bernstein(shape(), shape().entities() - 1, degree(), node.position))
      values.values.push_back(value);
  }
  return values.inverse();
}

std::vector<Table> SimplexElement::squares() const {
  const Quadrature quadrature = Quadrature::nodes(shape(), degree());
  const Table values = dense(Derivative::value, quadrature);
  const int n = quadrature.size();
  std::vector<Table> result(size(), Table::zeros(3, 3));
  for (int dof = 0; dof < size(); ++dof) {
    for (int row = 0; row < values.rows; ++row) {
      for (int c = 0; c < width(Derivative::value); ++c)
        result[dof](row / n, c) += quadrature.weights[row % n] * values(row, dof) * values(c * n + row % n, dof);
    }
  }
  return result;
}

}  // namespace larmor
