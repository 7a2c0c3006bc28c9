#pragma once

#include <cmath>

#include "assembly/point.hpp"

namespace larmor {

/// Rusanov's flux for a conservation law in L2: the mean of both sides' fluxes, and the faster speed times half the
/// jump.
struct ScalarFaceFlux {
  In<Vector> normal;
  In<Scalar> value, outside_value, speed, outside_speed;
  In<Vector> flux, outside_flux;
  Source<Scalar> gain;

  template <class Point>
  KOKKOS_FUNCTION void operator()(Point& at) const {
    using Real = typename Point::Real;
    using std::fabs;
    const Real fastest = larger(Real(fabs(at[speed])), Real(fabs(at[outside_speed])));
    at[gain] -= 0.5 * (dot(at[flux] + at[outside_flux], at[normal]) + fastest * (at[value] - at[outside_value]));
  }
};

/// On the boundary, whatever the flux inside carries out is lost.
struct FreeOutflow {
  In<Vector> normal, flux;
  Source<Scalar> gain;

  template <class Point>
  KOKKOS_FUNCTION void operator()(Point& at) const {
    at[gain] -= dot(at[flux], at[normal]);
  }
};

/// Minus the gradient of (|q + grad phi|^2 + L^2 (div q - f)^2) / 2. The length L makes the two alike in their units.
struct LeastSquaresPoisson {
  double length_squared;
  In<Vector> q, potential_gradient;
  In<Scalar> divergence, source;
  Flux<Scalar> of_potential;
  Source<Vector> of_q;
  DivergenceSource of_divergence;

  template <class Point>
  KOKKOS_FUNCTION void operator()(Point& at) const {
    const auto misfit = at[q] + at[potential_gradient];
    at[of_potential] -= misfit;
    at[of_q] -= misfit;
    at[of_divergence] -= length_squared * (at[divergence] - at[source]);
  }
};

}  // namespace larmor
