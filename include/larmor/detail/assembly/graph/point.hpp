#pragma once

// What a term sees: handles for the quantities that it reads and adds to, and one point at which to use them.

#include <type_traits>

#include "larmor/detail/assembly/graph/traced.hpp"
#include "larmor/detail/core/pack.hpp"
#include "larmor/detail/core/vec.hpp"

namespace larmor {

using Scalar = double;
using Vector = Vec<Scalar>;
using Tensor = Vec<Vector>;  ///< The gradient of a vector has that of each component as a row.

template <class Shape>
inline constexpr int width_of = sizeof(Shape) / sizeof(Scalar);

/// The scratch rows at which a quantity and its derivative start.
struct Slot {
  int value = 0;
  int tangent = 0;
};

/// What a node does with a quantity. A field u obeys  du/dt + div(flux) = source + curl(curl source)
/// - grad(divergence source).
enum class Role { read, define, sum, source, flux, curl_source, divergence_source };

template <Role HandleRole, class Shape>
struct Handle {
  Slot slot;
};

template <class Shape>
using In = Handle<Role::read, Shape>;
/// Defines a quantity for other nodes to read.
template <class Shape>
using Out = Handle<Role::define, Shape>;
/// Adds to a quantity that several nodes have a share in.
template <class Shape>
using Sum = Handle<Role::sum, Shape>;
/// Adds to a field's rate: per volume in a cell, per area on a face.
template <class Shape>
using Source = Handle<Role::source, Shape>;
/// Adds to a field's flux, which has a vector for each component of the field.
template <class Shape>
using Flux = Handle<Role::flux, std::conditional_t<width_of<Shape> == 1, Vector, Tensor>>;
using CurlSource = Handle<Role::curl_source, Vector>;
using DivergenceSource = Handle<Role::divergence_source, Scalar>;

/// A node that says `static constexpr Axes axes` gets a sparser Jacobian. Each axis of a vector that it gives depends
/// on all that it reads, on its scalars and the same axis of its vectors, or on the scalar that stands in that place.
enum class Axes { mixed, kept, gathered };

/// The numbers of one point in scratch. `Real` is double, or a Sacado type when the engine wants derivatives.
template <class Real>
class PointData {
 public:
  /// Components lie `stride` numbers apart; what is added to an equation is multiplied by `weight`.
  KOKKOS_FORCEINLINE_FUNCTION PointData(double* first, int stride, double time, double weight, int parameter)
      : first_(first), stride_(stride), time_(time), weight_(weight), parameter_(parameter) {}

  KOKKOS_FORCEINLINE_FUNCTION double time() const { return time_; }
  /// The value of a numbered parameter, which may be what derivatives are taken by.
  KOKKOS_FORCEINLINE_FUNCTION Real parameter(int number, double value) const {
    Real result(value);
    if constexpr (differentiates) result.fastAccessDx(0) = number == parameter_ ? 1 : 0;
    return result;
  }

 protected:
  KOKKOS_FORCEINLINE_FUNCTION Real load(Slot slot, int component) const {
    Real result(number(slot.value, component));
    if constexpr (differentiates) result.fastAccessDx(0) = number(slot.tangent, component);
    return result;
  }

  template <Role TargetRole>
  KOKKOS_FORCEINLINE_FUNCTION void put(Slot slot, int component, double sign, const Real& real) const {
    const double factor = TargetRole < Role::source ? sign : sign * weight_;
    const auto set = [factor](double& to, double from) { to = TargetRole == Role::define ? from : to + factor * from; };
    if constexpr (differentiates) {
      // Of an equation, only the derivative is wanted.
      if constexpr (TargetRole < Role::source) set(number(slot.value, component), real.val());
      set(number(slot.tangent, component), real.fastAccessDx(0));
    } else {
      set(number(slot.value, component), real);
    }
  }

 private:
  static constexpr bool differentiates = !std::is_same_v<Real, double>;

  KOKKOS_FORCEINLINE_FUNCTION double& number(int row, int component) const {
    return first_[std::ptrdiff_t{row} * lanes + std::ptrdiff_t{component} * stride_];
  }

  double* first_;
  int stride_;
  double time_;
  double weight_;
  int parameter_;
};

/// The numbers of a node that is being traced. The components of its ports stand side by side.
template <>
class PointData<Traced> {
 public:
  Traced* components;
  /// The time is a plain number to a node, so a trace that has read it holds for that time alone.
  double now;
  bool* has_read_time;
  Traced symbolic_time;
  Traced varied_parameter;  ///< Its number.
  Traced variation;         ///< 0, with a derivative of 1.

  KOKKOS_INLINE_FUNCTION double time() const {
    *has_read_time = true;
    return now;
  }
  KOKKOS_INLINE_FUNCTION Traced parameter(int number, double value) const {
    return value + choose(is_equal(varied_parameter, number), variation, 0.0);
  }

 protected:
  KOKKOS_INLINE_FUNCTION Traced load(Slot slot, int component) const { return components[slot.value + component]; }

  template <Role TargetRole>
  KOKKOS_INLINE_FUNCTION void put(Slot slot, int component, double sign, const Traced& real) const {
    Traced& to = components[slot.value + component];
    to = TargetRole == Role::define ? real : to + sign * real;
  }
};

/// One point of one cell.
template <class Number>
class Point : public PointData<Number> {
 public:
  using Real = Number;

  KOKKOS_FORCEINLINE_FUNCTION explicit Point(const PointData<Real>& data) : PointData<Real>(data) {}

  template <Role TargetRole>
  class Target {
   public:
    KOKKOS_FORCEINLINE_FUNCTION Target(const Point& point, Slot slot) : point_(point), slot_(slot) {}

    template <class Value>
    KOKKOS_FORCEINLINE_FUNCTION Target& operator=(const Value& value) {
      static_assert(TargetRole == Role::define, "other nodes add to this too: use += or -=");
      point_.template store<TargetRole>(slot_, 0, 1.0, value);
      return *this;
    }
    template <class Value>
    KOKKOS_FORCEINLINE_FUNCTION void operator+=(const Value& value) {
      add(1.0, value);
    }
    template <class Value>
    KOKKOS_FORCEINLINE_FUNCTION void operator-=(const Value& value) {
      add(-1.0, value);
    }

   private:
    template <class Value>
    KOKKOS_FORCEINLINE_FUNCTION void add(double sign, const Value& value) {
      static_assert(TargetRole != Role::define, "an Out is set with =");
      point_.template store<TargetRole>(slot_, 0, sign, value);
    }

    const Point& point_;
    Slot slot_;
  };

  KOKKOS_FORCEINLINE_FUNCTION Real operator[](const In<Scalar>& in) const { return load(in.slot, 0); }
  KOKKOS_FORCEINLINE_FUNCTION Vec<Real> operator[](const In<Vector>& in) const { return load_row(in.slot, 0); }
  KOKKOS_FORCEINLINE_FUNCTION Vec<Vec<Real>> operator[](const In<Tensor>& in) const {
    return {load_row(in.slot, 0), load_row(in.slot, 1), load_row(in.slot, 2)};
  }

  template <Role HandleRole, class Shape, class = std::enable_if_t<HandleRole != Role::read>>
  KOKKOS_FORCEINLINE_FUNCTION Target<HandleRole> operator[](const Handle<HandleRole, Shape>& out) const {
    return {*this, out.slot};
  }

 private:
  using PointData<Real>::load;

  KOKKOS_FORCEINLINE_FUNCTION Vec<Real> load_row(Slot slot, int row) const {
    return {load(slot, 3 * row), load(slot, 3 * row + 1), load(slot, 3 * row + 2)};
  }

  template <Role TargetRole, class Value>
  KOKKOS_FORCEINLINE_FUNCTION void store(Slot slot, int component, double factor, const Value& value) const {
    this->template put<TargetRole>(slot, component, factor, value);
  }

  template <Role TargetRole, class Value>
  KOKKOS_FORCEINLINE_FUNCTION void store(Slot slot, int component, double factor, const Vec<Value>& value) const {
    store<TargetRole>(slot, 3 * component, factor, value.x);
    store<TargetRole>(slot, 3 * component + 1, factor, value.y);
    store<TargetRole>(slot, 3 * component + 2, factor, value.z);
  }
};

}  // namespace larmor
