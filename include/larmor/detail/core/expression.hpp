#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "larmor/detail/core/bytecode.hpp"
#include "larmor/detail/core/names.hpp"

namespace larmor {

using Constants = std::map<std::string, double>;

/// A formula, compiled for the stack machine of bytecode.hpp with its constant parts folded.
struct Expression {
  static constexpr int max_variables = 24;
  static constexpr int max_nesting = 100;

  std::vector<Instruction> code{{Op::constant, 0, 0.0}};
  Names variables;  ///< The names that it reads, other than constants.

  /// Throws an InputError that says what is wrong at which character.
  static Expression parse(const std::string& source, const Constants& constants = {});
  static Expression number(double value) { return {{{Op::constant, 0, value}}, {}}; }

  /// The formula in which a, b, c, ... stand for the `quantities` in turn.
  static Expression over(const std::string& source, const Names& quantities, const Constants& constants = {});
  /// Whether `name` could stand in an expression and is not one of its words.
  static bool is_free_name(const std::string& name);

  /// The field and the axis of a variable such as "dy(c.u)".
  static std::optional<std::pair<std::string, int>> as_derivative(const std::string& variable);

  /// The value, if it depends on nothing.
  std::optional<double> constant() const;

  template <class Real, class Lookup>
  Real value(const Lookup& variable_named) const {
    return evaluate<Real>(code.data(), static_cast<int>(code.size()),
                          [&](int i) { return variable_named(variables[i]); });
  }
};

using VectorExpression = std::array<Expression, 3>;

}  // namespace larmor
