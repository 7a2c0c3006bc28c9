#include "larmor/detail/fem/element.hpp"

#include <algorithm>
#include <stdexcept>

#include "fem/simplex_element.hpp"
#include "fem/tensor_element.hpp"

namespace larmor {
namespace {

bool is_vector(Family family) { return family == Family::hcurl || family == Family::hdiv; }

}  // namespace

double TensorTerm::operator()(int point, int dof) const {
  const TensorIndex p = unflatten(point, {factors[0].rows, factors[1].rows, factors[2].rows});
  const TensorIndex f = unflatten(dof, {factors[0].columns, factors[1].columns, factors[2].columns});
  return factors[0](p[0], f[0]) * factors[1](p[1], f[1]) * factors[2](p[2], f[2]);
}

ElementPtr make_element(Family family, int degree, const CellShape& shape) {
  if (shape.simplex) return std::make_shared<SimplexElement>(family, degree, shape);
  return std::make_shared<TensorElement>(family, degree, shape);
}

Quadrature Element::node_quadrature() const {
  std::vector<Position> points(nodes_.size());
  std::transform(nodes_.begin(), nodes_.end(), points.begin(), [](const Node& node) { return node.position; });
  return Quadrature::scattered(points);
}

int Element::dofs_on_entity(int dimension) const {
  const int entity = shape_.entities_of_dimension(dimension).front();
  return int(std::count_if(nodes_.begin(), nodes_.end(), [&](const Node& node) { return node.entity == entity; }));
}

Table Element::at_nodes(const Table& values) const {
  Table result = Table::zeros(size(), values.columns);
  for (int row = 0; row < values.rows; ++row) {
    const double share = nodes_[row % size()].direction.at(row / size());
    for (int j = 0; j < values.columns; ++j) result(row % size(), j) += share * values(row, j);
  }
  return result;
}

int Element::width(Derivative derivative) const {
  if (derivative == Derivative::value) return is_vector(family_) ? 3 : 1;
  if (derivative == Derivative::gradient && is_vector(family_)) return 9;
  return pointwise(derivative) == Derivative::gradient || derivative == Derivative::curl ? 3 : 1;
}

Mapping Element::mapping(Derivative derivative) const {
  const bool value = pointwise(derivative) == Derivative::value;
  if (family_ == Family::hcurl && (value || derivative == Derivative::curl)) {
    return value ? Mapping::covariant : Mapping::contravariant;
  }
  if (family_ == Family::hdiv && (value || derivative == Derivative::divergence)) {
    return value ? Mapping::contravariant : Mapping::density;
  }
  if (!is_vector(family_) && (value || pointwise(derivative) == Derivative::gradient)) {
    return value ? Mapping::identity : Mapping::covariant;
  }
  throw std::logic_error("this space does not have that derivative");
}

Table Element::dense(Derivative derivative, const Quadrature& quadrature) const {
  Table table = Table::zeros(width(derivative) * quadrature.size(), size());
  for (const TensorTerm& term : tabulate(derivative, quadrature)) {
    for (int q = 0; q < quadrature.size(); ++q) {
      for (int dof = 0; dof < term.dofs(); ++dof)
        table(term.component * quadrature.size() + q, term.first_dof + dof) += term(q, dof);
    }
  }
  return table;
}

}  // namespace larmor
