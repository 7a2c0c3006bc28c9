#pragma once

#include <functional>

#include "larmor/detail/core/expression.hpp"

namespace larmor {

/// Of a polynomial in some variables. What is none counts as `higher`.
enum class Degree { zero, constant, linear, higher };

/// Expressions with the definitions that they use put in, for the host to reason about. Operands come before their use.
class ExpressionGraph {
 public:
  struct Vertex {
    Op op;
    std::array<int, 3> operands{};
    double constant = 0;
    std::string variable{};
  };

  /// Returns the vertex of the result.
  int add(const Expression& expression);
  /// From now on the name stands for the expression.
  void define(const std::string& name, const Expression& expression);

  const Vertex& operator[](int vertex) const { return vertices_[vertex]; }
  int size() const { return static_cast<int>(vertices_.size()); }
  /// The vertices that the roots need, themselves included, in order.
  std::vector<int> cone(const std::vector<int>& roots) const;
  /// For each vertex, whether it needs a variable that passes the test.
  std::vector<bool> reading(const std::function<bool(const std::string&)>& test) const;
  /// A bound on a vertex's degree, given those of the variables.
  Degree degree_of(int vertex, const std::function<Degree(const std::string&)>& of_variable) const;
  /// Sets the values of a cone's operations and constants from those of its variables. `values` has one for each
  /// vertex.
  void evaluate(const std::vector<int>& cone, std::vector<double>& values) const;
  /// The formula of a vertex, in which definitions stand by their names.
  Expression expression_of(int vertex) const;
  Expression difference_of(int first, int second) const;
  /// The vertex of a variable, if anything reads it.
  std::optional<int> find(const std::string& variable) const;

 private:
  void append(int number, Expression& expression) const;

  std::vector<Vertex> vertices_;
  std::map<int, std::string> definitions_;
  std::map<std::string, int> named_;
};

inline bool compares(Op op) { return op >= Op::less && op <= Op::unequal; }

/// Two neighbouring numbers from `low` to `high` between which the test changes. It must differ at those ends.
std::pair<double, double> bisect(double low, double high, const std::function<bool(double)>& test);

}  // namespace larmor
