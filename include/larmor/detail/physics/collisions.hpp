#pragma once

#include "larmor/detail/assembly/point.hpp"

namespace larmor {

/// Drag and heat exchange between two fluids. With K = frequency rho_a, w = u_a - u_b and T = p / n, fluid a gets
/// the force -K w and the heat K [3 (T_b - T_a) + m_b w^2] / (m_a + m_b); fluid b gets what a loses.
struct CollisionalExchange {
  struct Partner {
    double mass;
    In<Scalar> density;
    In<Vector> velocity;
    In<Scalar> pressure;
    Source<Vector> momentum;
    Source<Scalar> energy;
  };
  In<Scalar> frequency;
  Partner a, b;

  template <class Point>
  KOKKOS_FUNCTION void operator()(Point& at) const {
    using Real = typename Point::Real;
    const auto temperature = [&](const Partner& s) { return Real(s.mass * at[s.pressure] / at[s.density]); };
    const Real drag = at[frequency] * at[a.density];
    const auto slip = at[a.velocity] - at[b.velocity];
    const Real heat = drag * (3.0 * (temperature(b) - temperature(a)) + b.mass * dot(slip, slip)) / (a.mass + b.mass);
    const Real power = heat - drag * dot(slip, at[a.velocity]);
    at[a.momentum] -= drag * slip;
    at[b.momentum] += drag * slip;
    at[a.energy] += power;
    at[b.energy] -= power;
  }
};

}  // namespace larmor
