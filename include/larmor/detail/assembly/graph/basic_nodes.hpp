#pragma once

// Nodes that every model needs, whatever its physics.

#include "larmor/detail/assembly/graph/keys.hpp"
#include "larmor/detail/core/bytecode.hpp"
#include "larmor/detail/core/expression.hpp"
#include "larmor/detail/core/names.hpp"

namespace larmor {

struct Constant {
  double value;
  Out<Scalar> result;

  explicit Constant(const Keys& keys) : value(keys.number("Value")), result(keys.field("Result")) {}

  template <class Point>
  KOKKOS_FUNCTION void operator()(Point& at) const {
    at[result] = value;
  }
};

/// A constant that derivatives can be taken by.
struct Parameter {
  double value;
  int number;
  Out<Scalar> result;

  explicit Parameter(const Keys& keys)
      : value(keys.number("Value")), number(static_cast<int>(keys.number("Number"))), result(keys.field("Result")) {}

  template <class Point>
  KOKKOS_FUNCTION void operator()(Point& at) const {
    at[result] = at.parameter(number, value);
  }
};

/// An expression of a deck.
struct Formula {
  const Instruction* code;
  int length;
  int time_variable;
  In<Scalar> variables[Expression::max_variables];
  Out<Scalar> result;

  template <class Point>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Point& at) const {
    using Real = typename Point::Real;
    at[result] =
        evaluate<Real>(code, length, [&](int i) { return i == time_variable ? Real(at.time()) : at[variables[i]]; });
  }
};

struct Components {
  static constexpr Axes axes = Axes::gathered;
  In<Scalar> x, y, z;
  Out<Vector> vector;

  explicit Components(const Keys& keys)
      : x(keys.named(component_name(keys.name("Vector"), 0))),
        y(keys.named(component_name(keys.name("Vector"), 1))),
        z(keys.named(component_name(keys.name("Vector"), 2))),
        vector(keys.field("Vector")) {}

  template <class Point>
  KOKKOS_FUNCTION void operator()(Point& at) const {
    at[vector] = Vec<typename Point::Real>{at[x], at[y], at[z]};
  }
};

/// A quantity as it stands, as the source of a field.
template <class Shape>
struct Supply {
  static constexpr Axes axes = Axes::kept;
  In<Shape> value;
  Source<Shape> source;

  explicit Supply(const Keys& keys) : value(keys.field("Value")), source(keys.field("Variable")) {}

  template <class Point>
  KOKKOS_FUNCTION void operator()(Point& at) const {
    at[source] += at[value];
  }
};

/// A multiple of a variable, as its own source.
template <class Shape>
struct ScaledSupply {
  static constexpr Axes axes = Axes::kept;
  In<Scalar> coefficient;
  In<Shape> value;
  Source<Shape> source;

  explicit ScaledSupply(const Keys& keys)
      : coefficient(keys.field("Coefficient")), value(keys.field("Variable")), source(keys.field("Variable")) {}

  template <class Point>
  KOKKOS_FUNCTION void operator()(Point& at) const {
    at[source] += at[coefficient] * at[value];
  }
};

/// A vector as it stands, as the flux of a scalar field.
struct Carry {
  static constexpr Axes axes = Axes::kept;
  In<Vector> value;
  Flux<Scalar> flux;

  explicit Carry(const Keys& keys) : value(keys.field("Value")), flux(keys.field("Variable")) {}

  template <class Point>
  KOKKOS_FUNCTION void operator()(Point& at) const {
    at[flux] += at[value];
  }
};

/// The part of a vector along a face's normal, as a source.
struct NormalPart {
  In<Vector> normal, value;
  Source<Scalar> source;

  explicit NormalPart(const Keys& keys)
      : normal(keys.named(quantity::normal)), value(keys.field("Value")), source(keys.field("Variable")) {}

  template <class Point>
  KOKKOS_FUNCTION void operator()(Point& at) const {
    at[source] += dot(at[value], at[normal]);
  }
};

/// A multiple of a vector, as a part of a sum.
struct Summand {
  static constexpr Axes axes = Axes::kept;
  double factor;
  In<Vector> value;
  Sum<Vector> sum;

  explicit Summand(const Keys& keys)
      : factor(keys.number("Factor")), value(keys.field("Value")), sum(keys.field("Sum")) {}

  template <class Point>
  KOKKOS_FUNCTION void operator()(Point& at) const {
    at[sum] += factor * at[value];
  }
};

/// A function given by a table: straight lines between its points, and constant beyond its ends.
struct Lookup {
  const double *arguments, *values;
  int count;
  In<Scalar> argument;
  Out<Scalar> result;

  template <class Point>
  KOKKOS_FUNCTION void operator()(Point& at) const {
    using Real = typename Point::Real;
    const Real x = at[argument];
    int i = 0;
    for (int left = count - 1; left > 1; left -= left / 2) i += arguments[i + left / 2] <= x ? left / 2 : 0;
    const Real share = (x - arguments[i]) / (arguments[i + 1] - arguments[i]);
    at[result] = values[i] + (values[i + 1] - values[i]) * (share < 0.0 ? Real(0.0) : share > 1.0 ? Real(1.0) : share);
  }
};

using BasicNodes = TypeList<Constant, Parameter, Formula, Components, Supply<Scalar>, Supply<Vector>,
                            ScaledSupply<Vector>, Carry, NormalPart, Summand, Lookup>;

/// The node that defines the scalar `name`. The expression may read t, x, y, z and any scalar of the DAG, or a
/// derivative of one that has a gradient.
Node formula_node(const std::string& name, const Expression& expression);

/// The node that defines `name` by a table of at least two points, whose arguments rise.
Node lookup_node(const std::string& name, const std::string& argument, const std::vector<double>& arguments,
                 const std::vector<double>& values);
/// The node that makes the vector `name` of the scalars name_x, name_y and name_z.
Node components_node(const std::string& name);

/// The node that adds the quantity `value` to the source of `variable`.
Node supply_node(const std::string& name, const std::string& value, const std::string& variable, int width);
/// The node that adds a vector variable, times the scalar `coefficient`, to its own source.
Node weighted_node(const std::string& name, const std::string& coefficient, const std::string& variable);
/// The nodes that add the vector `value` to the flux of a scalar variable, and its normal part to the source.
Node flux_node(const std::string& name, const std::string& value, const std::string& variable);
Node normal_part_node(const std::string& name, const std::string& value, const std::string& variable);
/// The node that adds `factor` times the vector `value` to the quantity `sum`.
Node summand_node(const std::string& sum, double factor, const std::string& value);
/// The node that defines the parameter with this number.
Node parameter_node(const std::string& name, double value, int number);

}  // namespace larmor
