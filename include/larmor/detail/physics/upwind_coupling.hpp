#pragma once

// A resistivity for the part of the current that is no polynomial of low degree. See docs/equations.md.

#include <cmath>

#include "larmor/detail/assembly/point.hpp"

namespace larmor {

/// A charged fluid's share in the plasma's pressure, mass, momentum and current.
struct AddToChargedSums {
  double charge_to_mass;
  double is_explicit;
  In<Scalar> density, pressure;
  In<Vector> momentum;
  Sum<Scalar> total_pressure;
  Sum<Scalar> mass, carriers;     ///< The latter is N, the sum of |q| n.
  Sum<Scalar> explicit_mobility;  ///< The sum of q^2 n / m over the fluids whose electric force is explicit.
  Sum<Vector> total_momentum, current;

  template <class Point>
  KOKKOS_FUNCTION void operator()(Point& at) const {
    at[total_pressure] += at[pressure];
    at[mass] += at[density];
    at[carriers] += std::fabs(charge_to_mass) * at[density];
    at[explicit_mobility] += is_explicit * charge_to_mass * charge_to_mass * at[density];
    at[total_momentum] += at[momentum];
    at[current] += charge_to_mass * at[momentum];
  }
};

/// eta = mu h sqrt((a u)^2 + b^2 (v_A^2 + p / rho) + (c v_J)^2), for the shares a, b and c. The last speed is the
/// Alfven speed of the field mu h J, by which a sheet of current enters a cold plasma that has neither a flow nor a
/// field.
struct MeshResistivity {
  double share_of_flow, share_of_waves, share_of_sheets;
  double dimension;
  double is_capped;
  In<Scalar> permittivity, permeability, inverse_width, pressure, mass, explicit_mobility;
  In<Vector> momentum, magnetic_field, current;
  Out<Scalar> resistivity;

  template <class Point>
  KOKKOS_FUNCTION void operator()(Point& at) const {
    using Real = typename Point::Real;
    using std::fabs, std::sqrt;
    constexpr double least_share_of_light = 1e-12;  // The root has no derivative at 0.
    const Vec<Real> u = at[momentum] / at[mass];
    const Real flow = u.x * u.x + (dimension > 1 ? 1.0 : 0.0) * u.y * u.y + (dimension > 2 ? 1.0 : 0.0) * u.z * u.z;
    const Real reach = at[permeability] * dimension / at[inverse_width];
    const Real field = dot(at[magnetic_field], at[magnetic_field]);
    const Real sheet = reach * reach * dot(at[current], at[current]);
    const Real waves = (share_of_waves * share_of_waves * (field + at[permeability] * fabs(at[pressure])) +
                        share_of_sheets * share_of_sheets * sheet) /
                       (at[permeability] * (at[mass] + at[permittivity] * (field + sheet)));
    const Real least = least_share_of_light * least_share_of_light / (at[permittivity] * at[permeability]);
    Real eta = reach * sqrt(share_of_flow * share_of_flow * flow + waves + least);
    // An explicit term then damps no faster than it oscillates.
    if (is_capped != 0) eta = eta / (1.0 + eta * sqrt(at[permittivity] * at[explicit_mobility]));
    at[resistivity] = eta;
  }
};

/// With w for the smooth drift, the field is eta (J - N w) + eta_0 J.
struct ResistiveField {
  double resists_all;  ///< Whether there is an eta_0.
  In<Scalar> rough_resistivity, whole_resistivity, carriers;
  In<Vector> current, smooth_drift;
  Out<Vector> field;
  Out<Scalar> heat;
  Out<Vector> misfit;  ///< The derivative of the heat by w, over 2.

  template <class Point>
  KOKKOS_FUNCTION void operator()(Point& at) const {
    using Real = typename Point::Real;
    const Vec<Real> rough = at[current] - at[carriers] * at[smooth_drift];
    const Vec<Real> of_rough = at[rough_resistivity] * rough;
    const Vec<Real> of_whole = Real(resists_all * at[whole_resistivity]) * at[current];
    at[field] = of_rough + of_whole;
    at[heat] = dot(of_rough, rough) + dot(of_whole, at[current]);
    at[misfit] = Real(-at[carriers]) * of_rough;
  }
};

/// A fluid feels E less that field. The fluids share the heat by |q| n.
struct ResistiveForce {
  double charge_to_mass;
  In<Scalar> density;
  In<Vector> momentum;
  In<Scalar> carriers, heat;
  In<Vector> field;
  Source<Vector> force;
  Source<Scalar> power;

  template <class Point>
  KOKKOS_FUNCTION void operator()(Point& at) const {
    at[force] -= charge_to_mass * at[density] * at[field];
    at[power] += std::fabs(charge_to_mass) * at[density] / at[carriers] * at[heat] -
                 charge_to_mass * dot(at[momentum], at[field]);
  }
};

}  // namespace larmor
