#pragma once

#include <vector>

#include "larmor/detail/core/table.hpp"

namespace larmor {

/// Points of [-1, 1] with weights. The default stands for an invariant direction.
struct Rule {
  std::vector<double> points{0.0};
  std::vector<double> weights{1.0};

  int size() const { return static_cast<int>(points.size()); }
};

Rule gauss_rule(int points);

/// Lagrange polynomials on [-1, 1], in the order of their nodes. Tensor elements are products of these.
class LineBasis {
 public:
  /// The constant of an invariant direction.
  LineBasis() = default;
  /// With Gauss-Lobatto nodes, so that neighbours can share the ends.
  static LineBasis closed(int degree) { return {degree, true}; }
  /// With Gauss nodes.
  static LineBasis open(int degree) { return {degree, false}; }

  bool is_closed() const { return closed_; }
  int size() const { return nodes_.size(); }
  const std::vector<double>& nodes() const { return nodes_.points; }
  /// The integral of each function.
  const std::vector<double>& weights() const { return nodes_.weights; }

  /// [point][function]
  Table values(const std::vector<double>& points) const;
  Table derivatives(const std::vector<double>& points) const;

  /// [function][point]: takes values at the rule's points to coefficients, exactly for a function of this space.
  /// It is the L2 projection. If the rule lists both ends, a closed basis keeps the values there and the moments
  /// up to two degrees lower instead, which commutes with differentiation.
  Table projection(const Rule& rule) const;

 private:
  LineBasis(int degree, bool closed);
  Table tabulate(const std::vector<double>& points, bool differentiate) const;

  bool closed_ = false;
  Rule nodes_;
};

}  // namespace larmor
