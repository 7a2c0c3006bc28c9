#pragma once

// A resistivity for the part of the current that is no polynomial of low degree. See docs/equations.md.

#include <cmath>

#include "larmor/detail/assembly/point.hpp"

namespace larmor {

/// A charged fluid's share in the plasma's mass, momentum and current.
struct AddToChargedSums {
  double charge_to_mass;
  double is_explicit;
  In<Scalar> density;
  In<Vector> momentum;
  Sum<Scalar> mass, carriers;     ///< The latter is N, the sum of |q| n.
  Sum<Scalar> explicit_mobility;  ///< The sum of q^2 n / m over the fluids whose electric force is explicit.
  Sum<Vector> total_momentum, current;

  template <class Point>
  KOKKOS_FUNCTION void operator()(Point& at) const {
    at[mass] += at[density];
    at[carriers] += std::fabs(charge_to_mass) * at[density];
    at[explicit_mobility] += is_explicit * charge_to_mass * charge_to_mass * at[density];
    at[total_momentum] += at[momentum];
    at[current] += charge_to_mass * at[momentum];
  }
};

/// eta = mu h sqrt((a u)^2 + (b v_A)^2), for the shares a and b.
struct MeshResistivity {
  double share_of_flow, share_of_waves;
  double dimension;
  double is_capped;
  In<Scalar> permittivity, permeability, inverse_width, mass, explicit_mobility;
  In<Vector> momentum, magnetic_field;
  Out<Scalar> resistivity;

  template <class Point>
  KOKKOS_FUNCTION void operator()(Point& at) const {
    using Real = typename Point::Real;
    using std::sqrt;
    constexpr double least_share_of_light = 1e-12;  // The smooth drift is a mean with the weight eta.
    const Vec<Real> u = at[momentum] / at[mass];
    const Real flow = u.x * u.x + (dimension > 1 ? 1.0 : 0.0) * u.y * u.y + (dimension > 2 ? 1.0 : 0.0) * u.z * u.z;
    const Real field = dot(at[magnetic_field], at[magnetic_field]);
    const Real waves = field / (at[permeability] * (at[mass] + at[permittivity] * field));
    const Real least = least_share_of_light * least_share_of_light / (at[permittivity] * at[permeability]);
    Real eta = at[permeability] * dimension / at[inverse_width] *
               sqrt(share_of_flow * share_of_flow * flow + share_of_waves * share_of_waves * waves + least);
    // An explicit term then damps no faster than it oscillates.
    if (is_capped != 0) eta = eta / (1.0 + eta * sqrt(at[permittivity] * at[explicit_mobility]));
    at[resistivity] = eta;
  }
};

/// With j for the current in the plasma's frame and w for the smooth drift, the field is eta (j - N w) + eta_0 j.
struct ResistiveField {
  double resists_all;  ///< Whether there is an eta_0.
  In<Scalar> rough_resistivity, whole_resistivity, mass, carriers, net_charge;
  In<Vector> momentum, current, smooth_drift;
  Out<Vector> field;
  Out<Scalar> heat;
  Out<Vector> misfit;  ///< The derivative of the heat by w, over 2.

  template <class Point>
  KOKKOS_FUNCTION void operator()(Point& at) const {
    using Real = typename Point::Real;
    const Vec<Real> whole = at[current] - Real(at[net_charge] / at[mass]) * at[momentum];
    const Vec<Real> rough = whole - at[carriers] * at[smooth_drift];
    const Vec<Real> of_rough = at[rough_resistivity] * rough;
    const Vec<Real> of_whole = Real(resists_all * at[whole_resistivity]) * whole;
    at[field] = of_rough + of_whole;
    at[heat] = dot(of_rough, rough) + dot(of_whole, whole);
    at[misfit] = Real(-at[carriers]) * of_rough;
  }
};

/// That field acts on a fluid's charge less its share of the net charge, so the plasma keeps its momentum. The fluids
/// share the heat by |q| n.
struct ResistiveForce {
  double charge_to_mass;
  In<Scalar> density;
  In<Vector> momentum;
  In<Scalar> mass, carriers, net_charge, heat;
  In<Vector> field;
  Source<Vector> force;
  Source<Scalar> power;

  template <class Point>
  KOKKOS_FUNCTION void operator()(Point& at) const {
    using Real = typename Point::Real;
    const Real ratio = charge_to_mass - at[net_charge] / at[mass];
    at[force] -= Real(ratio * at[density]) * at[field];
    at[power] +=
        std::fabs(charge_to_mass) * at[density] / at[carriers] * at[heat] - ratio * dot(at[momentum], at[field]);
  }
};

}  // namespace larmor
