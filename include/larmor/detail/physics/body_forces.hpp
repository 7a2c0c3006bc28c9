#pragma once

#include "larmor/detail/assembly/point.hpp"

namespace larmor {

/// The force rho g and its work.
struct Acceleration {
  In<Vector> acceleration;
  In<Scalar> density;
  In<Vector> momentum;
  Source<Vector> force;
  Source<Scalar> work;

  template <class Point>
  KOKKOS_FUNCTION void operator()(Point& at) const {
    at[force] += at[density] * at[acceleration];
    at[work] += dot(at[momentum], at[acceleration]);
  }
};

/// Where the level set is negative, the fluid is dragged to a body's velocity at a high rate. What motion it loses
/// becomes its heat. The same rate pulls its temperature to the body's, if `heat_capacity` (per mass) is not 0.
struct SolidPenalty {
  double rate, heat_capacity;
  In<Scalar> level_set;
  In<Vector> body_velocity;
  In<Scalar> body_temperature;
  In<Scalar> density;
  In<Vector> momentum;
  In<Scalar> temperature;
  Source<Vector> force;
  Source<Scalar> power;

  template <class Point>
  KOKKOS_FUNCTION void operator()(Point& at) const {
    using Real = typename Point::Real;
    const double inside = at[level_set] < 0.0 ? rate : 0;
    const auto drag = inside * (at[density] * at[body_velocity] - at[momentum]);
    const Real heat = inside * heat_capacity * at[density] * (at[body_temperature] - at[temperature]);
    at[force] += drag;
    at[power] += dot(drag, at[body_velocity]) + heat;
  }
};

}  // namespace larmor
