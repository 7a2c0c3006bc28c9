#pragma once

#include <memory>

#include "larmor/detail/fem/quadrature.hpp"
#include "larmor/detail/mesh/topology.hpp"

namespace larmor {

enum class Family { hgrad, hcurl, hdiv, l2 };
/// `inward_mean` is for L2 on a face: the mean along the line from each point through a tensor cell, or that of a whole
/// simplex. `inward_mean_gradient` is that mean of the reference gradient, mapped as on the face.
enum class Derivative { value, gradient, curl, divergence, inward_mean, inward_mean_gradient };

inline bool is_inward_mean(Derivative derivative) {
  return derivative == Derivative::inward_mean || derivative == Derivative::inward_mean_gradient;
}

/// What an inward mean is taken of. Any other derivative is itself.
inline Derivative pointwise(Derivative derivative) {
  if (!is_inward_mean(derivative)) return derivative;
  return derivative == Derivative::inward_mean ? Derivative::value : Derivative::gradient;
}

/// How values on the reference cell become physical ones: as they are, by J^-T, by J / det J, or by 1 / det J.
enum class Mapping { identity, covariant, contravariant, density };

/// One summand of a map between an element's coefficients and one component at the points of a quadrature.
struct TensorTerm {
  int first_dof;
  int component;
  std::array<Table, 3> factors;  ///< [point][function] along each axis. What does not factorise is all in the first.

  int dofs() const { return factors[0].columns * factors[1].columns * factors[2].columns; }
  /// The weight of coefficient `first_dof + dof` at a point.
  double operator()(int point, int dof) const;
};

/// Where a coefficient lives, as all cells that share the entity see it.
struct DofPlace {
  int offset;  ///< Among the entity's coefficients.
  bool negated;
};

/// A nodal element on the reference cell. Invariant axes carry the constant, so vectors have three components in every
/// dimension and the de Rham sequence stays exact.
class Element {
 public:
  /// A coefficient is the value at a point, or for a vector that value times a direction.
  struct Node {
    int entity;
    Position position;
    Position direction{1, 0, 0};
  };

  virtual ~Element() = default;

  Family family() const { return family_; }
  int degree() const { return degree_; }
  const CellShape& shape() const { return shape_; }
  int size() const { return static_cast<int>(nodes_.size()); }
  const std::vector<Node>& nodes() const { return nodes_; }
  Quadrature node_quadrature() const;
  int dofs_on_entity(int dimension) const;
  /// Takes functions' values at the node quadrature, [component][node] by function, to their coefficients.
  Table at_nodes(const Table& values) const;

  int width(Derivative derivative) const;
  Mapping mapping(Derivative derivative) const;

  /// Takes coefficients to values at the quadrature.
  virtual std::vector<TensorTerm> tabulate(Derivative derivative, const Quadrature& quadrature) const = 0;
  /// Takes the values at the quadrature, [component][point], to a derivative there. Empty unless they determine it.
  virtual std::vector<TensorTerm> collocated(Derivative /*derivative*/, const Quadrature& /*quadrature*/) const {
    return {};
  }
  /// The terms of `tabulate` as one matrix, [component][point] by coefficient.
  Table dense(Derivative derivative, const Quadrature& quadrature) const;
  /// The transpose of this takes values at the quadrature to coefficients, exactly for a function of this space.
  virtual std::vector<TensorTerm> projection(const Quadrature& quadrature) const = 0;
  /// Takes the coefficients of a scalar to those in Bernstein's basis, between whose extremes it stays.
  virtual Table to_bernstein() const = 0;
  virtual DofPlace place(int dof, Orientation orientation) const = 0;
  /// For each coefficient, the 3 x 3 integrals of products of its function's components, by a rule that suits a
  /// diagonal mass matrix.
  virtual std::vector<Table> squares() const = 0;

 protected:
  Element(Family family, int degree, CellShape shape) : family_(family), degree_(degree), shape_(shape) {}
  void add(const Node& node) { nodes_.push_back(node); }

 private:
  Family family_;
  int degree_;
  CellShape shape_;
  std::vector<Node> nodes_;
};

using ElementPtr = std::shared_ptr<const Element>;

ElementPtr make_element(Family family, int degree, const CellShape& shape);

}  // namespace larmor
