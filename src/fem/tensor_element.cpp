#include "fem/tensor_element.hpp"

#include <algorithm>
#include <map>

namespace larmor {
namespace {

constexpr int no_axis = -1;

enum Extent { low, span, high };

Extent extent_of(const LineBasis& basis, int node) {
  if (!basis.is_closed()) return span;
  return node == 0 ? low : node == basis.size() - 1 ? high : span;
}

std::vector<double> coordinates_along(const Quadrature& quadrature, int axis) {
  if (quadrature.axes) return quadrature.axes->at(axis).points;
  std::vector<double> coordinates;
  for (const Position& point : quadrature.points) coordinates.push_back(point.at(axis));
  return coordinates;
}

/// For scattered points: row q of the result is the product of the factors' rows q.
Table row_by_row(const std::array<Table, 3>& factors) {
  const TensorIndex shape{factors[0].columns, factors[1].columns, factors[2].columns};
  Table product = Table::zeros(factors[0].rows, shape[0] * shape[1] * shape[2]);
  for (int q = 0; q < product.rows; ++q) {
    for (int dof = 0; dof < product.columns; ++dof) {
      const auto [i, j, k] = unflatten(dof, shape);
      product(q, dof) = factors[0](q, i) * factors[1](q, j) * factors[2](q, k);
    }
  }
  return product;
}

/// One row, which takes values at the nodes to their mean over [-1, 1].
Table mean_of_nodes(const LineBasis& basis) {
  Table row{1, basis.size(), basis.weights()};
  for (double& weight : row.values) weight /= 2;
  return row;
}

}  // namespace

Quadrature TensorElement::Component::nodes() const {
  std::array<Rule, 3> axes;
  for (int d = 0; d < 3; ++d) axes[d] = {bases[d].nodes(), bases[d].weights()};
  return Quadrature::grid(axes);
}

TensorElement::TensorElement(Family family, int degree, const CellShape& shape) : Element(family, degree, shape) {
  const LineBasis plain = family == Family::l2 ? LineBasis::open(degree) : LineBasis::closed(degree);
  for (int c = 0; c < width(Derivative::value); ++c) {
    Component& component = components_.emplace_back(Component{size(), {}});
    for (int d = 0; d < shape.dimension; ++d)
      component.bases[d] = is_form_along(c, d) ? LineBasis::open(degree - 1) : plain;
    const Quadrature quadrature = component.nodes();
    for (int number = 0; number < quadrature.size(); ++number) {
      Node node{0, quadrature.points[number], {}};
      node.direction.at(c) = 1;
      for (int d = shape.dimension - 1; d >= 0; --d)
        node.entity = 3 * node.entity + extent_of(component.bases[d], unflatten(number, component.shape())[d]);
      add(node);
    }
  }
  place_dofs();
}

bool TensorElement::is_form_along(int component, int axis) const {
  return family() == Family::hcurl ? axis == component : family() == Family::hdiv && axis != component;
}

std::vector<TensorTerm> TensorElement::tabulate(Derivative derivative, const Quadrature& quadrature) const {
  return terms_of(components_, derivative, quadrature);
}

std::vector<TensorTerm> TensorElement::collocated(Derivative derivative, const Quadrature& quadrature) const {
  if (!quadrature.axes || quadrature.face != Quadrature::no_face) return {};
  std::vector<Component> on_points(components_.size());
  for (int d = 0; d < shape().dimension; ++d) {
    const LineBasis basis = LineBasis::open(quadrature.axes->at(d).size() - 1);
    if (basis.size() <= degree() || basis.nodes() != quadrature.axes->at(d).points) return {};
    for (Component& component : on_points) component.bases[d] = basis;
  }
  for (int c = 0; c < static_cast<int>(on_points.size()); ++c) on_points[c].first_dof = c * quadrature.size();
  return terms_of(on_points, derivative, quadrature);
}

std::vector<TensorTerm> TensorElement::terms_of(const std::vector<Component>& components, Derivative derivative,
                                                const Quadrature& quadrature) const {
  std::vector<TensorTerm> terms;
  const auto add_term = [&](int from, int to, int along, double sign) {
    if (along >= shape().dimension) return;
    TensorTerm& term = terms.emplace_back();  // nvcc 13 fails on an aggregate initialiser here.
    term.first_dof = components[from].first_dof;
    term.component = to;
    for (int d = 0; d < 3; ++d) {
      const LineBasis& basis = components[from].bases[d];
      const bool is_averaged = is_inward_mean(derivative) && d == quadrature.face / 2;
      const std::vector<double> points = is_averaged ? basis.nodes() : coordinates_along(quadrature, d);
      term.factors[d] = d == along ? basis.derivatives(points) : basis.values(points);
      if (is_averaged) term.factors[d] = mean_of_nodes(basis) * term.factors[d];
    }
    for (double& value : term.factors[std::max(along, 0)].values) value *= sign;
    if (quadrature.axes) return;
    term.factors[0] = row_by_row(term.factors);
    term.factors[1] = term.factors[2] = Table();
  };
  for (int c = 0; c < 3; ++c) {
    if (pointwise(derivative) == Derivative::value && c < width(derivative)) add_term(c, c, no_axis, 1);
    if (pointwise(derivative) == Derivative::gradient) add_term(0, c, c, 1);
    if (derivative == Derivative::divergence) add_term(c, 0, c, 1);
    if (derivative == Derivative::curl) {
      add_term((c + 2) % 3, c, (c + 1) % 3, 1);
      add_term((c + 1) % 3, c, (c + 2) % 3, -1);
    }
  }
  return terms;
}

std::vector<TensorTerm> TensorElement::projection(const Quadrature& quadrature) const {
  std::vector<TensorTerm> terms;
  for (const Component& component : components_) {
    TensorTerm term{component.first_dof, static_cast<int>(terms.size()), {}};
    for (int d = 0; d < 3; ++d)
      term.factors[d] = component.bases[d].projection(quadrature.axes.value()[d]).transposed();
    terms.push_back(term);
  }
  return terms;
}

Table TensorElement::to_bernstein() const {
  Table at_nodes = Table::zeros(size(), size());
  for (int node = 0; node < size(); ++node) {
    for (int k = 0; k < size(); ++k) {
      double& value = at_nodes(node, k) = 1;
      for (int d = 0; d < shape().dimension; ++d) {
        const double s = (1 + nodes()[node].position[d]) / 2;
        const int power = unflatten(k, components_.front().shape())[d];
        for (int i = 0; i < degree(); ++i) value *= i < power ? s * (degree() - i) / (i + 1) : 1 - s;
      }
    }
  }
  return at_nodes.inverse();
}

std::vector<Table> TensorElement::squares() const {
  std::vector<Table> result;
  for (int c = 0; c < width(Derivative::value); ++c) {
    for (const double weight : components_[c].nodes().weights) result.emplace_back(Table::zeros(3, 3))(c, c) = weight;
  }
  return result;
}

/// A coefficient is described in its entity's own axes, so that the description is the same from every cell.
/// Its sign is that of its differential form: dx, dy, dz or dy^dz, dz^dx, dx^dy.
void TensorElement::place_dofs() {
  using Description = std::vector<std::pair<bool, int>>;  // For each axis: whether it is a form along it; the node.
  std::array<std::map<Description, int>, 4> offsets;
  const int dimension = shape().dimension;
  for (int c = 0; c < static_cast<int>(components_.size()); ++c) {
    const TensorIndex counts = components_[c].shape();
    for (int use = 0; use < counts[0] * counts[1] * counts[2] * Orientation::count; ++use) {
      const TensorIndex node = unflatten(use / Orientation::count, counts);
      const int spanned = shape().dimension_of(nodes()[components_[c].first_dof + use / Orientation::count].entity);
      const Orientation orientation{static_cast<std::uint8_t>(spanned < dimension ? use % Orientation::count : 0)};
      Description description;
      bool negated = family() == Family::hdiv && c == 1;
      for (int d = 0; d < 3; ++d) {
        if (extent_of(components_[c].bases[d], node[d]) != span) continue;
        const bool reversed = d < dimension && orientation.reverses(d);
        description.emplace_back(is_form_along(c, d), reversed ? counts[d] - 1 - node[d] : node[d]);
        negated ^= reversed && is_form_along(c, d);
      }
      if (orientation.swaps() && spanned == 2) {
        std::swap(description[0], description[1]);
        negated ^= description[0].first && description[1].first;
      }
      auto& known = offsets.at(spanned);
      places_.push_back({known.emplace(description, static_cast<int>(known.size())).first->second, negated});
    }
  }
}

}  // namespace larmor
