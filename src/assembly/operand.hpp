#pragma once

#include <tuple>

#include "larmor/detail/fem/layout.hpp"

namespace larmor {

/// A field or one of its derivatives, as terms read it or as they are tested with it.
struct Operand {
  FieldPtr field;
  Derivative derivative = Derivative::value;
  bool outside = false;  ///< On the other side of an interior face.

  /// Components, which lie [copy][axis].
  int width() const { return field->copies() * field->element().width(derivative); }

  /// In HCurl or HDiv. It is that of the polynomial which has the field's values at the nodes of L2.
  bool is_gradient_of_vector() const { return field->element().width(derivative) == 9; }

  auto key() const { return std::tie(field->name, derivative, outside); }
  bool operator<(const Operand& other) const { return key() < other.key(); }
};

/// One component of an operand.
struct Channel {
  Operand operand;
  int component;

  int copy() const { return component / operand.field->element().width(operand.derivative); }
  bool operator<(const Channel& other) const {
    return std::tie(operand, component) < std::tie(other.operand, other.component);
  }
};

/// An entry of the Jacobian at a point: what is added to `to` depends on `from`.
struct Coupling {
  Channel to, from;

  bool operator<(const Coupling& other) const { return std::tie(to, from) < std::tie(other.to, other.from); }
};

/// Where terms are evaluated.
enum class Place { cell, interior_face, boundary_face };

}  // namespace larmor
