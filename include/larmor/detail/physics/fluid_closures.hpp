#pragma once

// What follows from the density, momentum and total energy of an ideal gas.

#include <cmath>

#include "larmor/detail/physics/fluid_handles.hpp"

namespace larmor {

/// u = (rho u) / rho and p = (gamma - 1) (e - rho u^2 / 2).
struct VelocityAndPressure {
  double gamma;
  In<Scalar> density;
  In<Vector> momentum;
  In<Scalar> energy;
  Out<Vector> velocity;
  Out<Scalar> pressure;

  template <class Point>
  KOKKOS_FUNCTION void operator()(Point& at) const {
    const auto u = at[momentum] / at[density];
    at[velocity] = u;
    at[pressure] = (gamma - 1) * (at[energy] - 0.5 * dot(at[momentum], u));
  }
};

/// What diffuses.
struct VelocityAndTemperature {
  double mass, gamma;
  In<Scalar> density;
  In<Vector> momentum;
  In<Scalar> energy;
  Out<Vector> velocity;
  Out<Scalar> temperature;

  template <class Point>
  KOKKOS_FUNCTION void operator()(Point& at) const {
    const typename Point::Real volume = 1.0 / at[density];
    const auto u = volume * at[momentum];
    at[velocity] = u;
    at[temperature] = mass * (gamma - 1) * (volume * at[energy] - 0.5 * dot(u, u));
  }
};

/// From the thermal to the total energy with the sign 1, and back with -1.
struct AddKineticEnergy {
  double sign;
  In<Scalar> density;
  In<Vector> momentum;
  In<Scalar> energy;
  Out<Scalar> sum;

  template <class Point>
  KOKKOS_FUNCTION void operator()(Point& at) const {
    at[sum] = at[energy] + 0.5 * sign * dot(at[momentum], at[momentum]) / at[density];
  }
};

/// n = rho / m and T = p / n.
struct NumberAndTemperature {
  double mass;
  In<Scalar> density;
  In<Scalar> pressure;
  Out<Scalar> number, temperature;

  template <class Point>
  KOKKOS_FUNCTION void operator()(Point& at) const {
    at[number] = at[density] / mass;
    at[temperature] = mass * at[pressure] / at[density];
  }
};

/// The fastest signal, |u| + sqrt(gamma p / rho), over the cell's width.
struct CrossingRate {
  double gamma;
  In<Scalar> density;
  In<Vector> velocity;
  In<Scalar> pressure, inverse_width;
  Out<Scalar> rate;

  template <class Point>
  KOKKOS_FUNCTION void operator()(Point& at) const {
    using std::sqrt;
    at[rate] = (sqrt(dot(at[velocity], at[velocity])) + sqrt(gamma * at[pressure] / at[density])) * at[inverse_width];
  }
};

/// The conserved variables from n, u and p.
struct FromPrimitives {
  double mass, gamma;
  In<Scalar> number;
  In<Vector> velocity;
  In<Scalar> pressure;
  Conserved<Out> state;

  template <class Point>
  KOKKOS_FUNCTION void operator()(Point& at) const {
    const typename Point::Real rho = mass * at[number];
    at[state.density] = rho;
    at[state.momentum] = rho * at[velocity];
    at[state.energy] = at[pressure] / (gamma - 1) + 0.5 * rho * dot(at[velocity], at[velocity]);
  }
};

}  // namespace larmor
