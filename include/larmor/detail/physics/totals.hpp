#pragma once

// Each block's share in the quantities that are reported, and the sizes by which solvers scale its equations.

#include <cmath>

#include "larmor/detail/assembly/point.hpp"

namespace larmor {

struct FluidTotals {
  double charge_to_mass;
  In<Scalar> density, energy;
  Sum<Scalar> total_energy, charge, unsigned_charge;

  template <class Point>
  KOKKOS_FUNCTION void operator()(Point& at) const {
    at[total_energy] += at[energy];
    at[charge] += charge_to_mass * at[density];
    at[unsigned_charge] += std::fabs(charge_to_mass) * at[density];
  }
};

struct FieldTotals {
  In<Scalar> permittivity, permeability, background_charge;
  In<Vector> electric_field, magnetic_field;
  Sum<Scalar> total_energy, charge, unsigned_charge;

  template <class Point>
  KOKKOS_FUNCTION void operator()(Point& at) const {
    using std::fabs;
    at[total_energy] += 0.5 * at[permittivity] * dot(at[electric_field], at[electric_field]);
    at[total_energy] += 0.5 * dot(at[magnetic_field], at[magnetic_field]) / at[permeability];
    at[charge] += at[background_charge];
    at[unsigned_charge] += fabs(at[background_charge]);
  }
};

/// The integrands of the norms of B and of div B times the cell's width.
struct MagneticNorms {
  In<Vector> magnetic_field;
  In<Scalar> divergence, inverse_width;
  Out<Scalar> field_squared, divergence_squared;

  template <class Point>
  KOKKOS_FUNCTION void operator()(Point& at) const {
    const typename Point::Real jump = at[divergence] / at[inverse_width];
    at[field_squared] = dot(at[magnetic_field], at[magnetic_field]);
    at[divergence_squared] = jump * jump;
  }
};

/// |D| / h: the charge that would end the field within a cell.
struct ScreeningCharge {
  In<Scalar> permittivity, inverse_width;
  In<Vector> electric_field;
  Source<Scalar> charge;

  template <class Point>
  KOKKOS_FUNCTION void operator()(Point& at) const {
    using std::sqrt;
    at[charge] += at[permittivity] * at[inverse_width] * sqrt(dot(at[electric_field], at[electric_field]));
  }
};

/// A fluid at rest still has a scale of momentum: that which its whole energy could give it.
struct FluidSizes {
  In<Scalar> density, energy;
  Out<Scalar> density_size, momentum_size, energy_size;

  template <class Point>
  KOKKOS_FUNCTION void operator()(Point& at) const {
    at[density_size] = at[density] * at[density];
    at[momentum_size] = at[density] * at[energy];
    at[energy_size] = at[energy] * at[energy];
  }
};

/// Both fields are measured against one energy density. The floor keeps their ratio in an empty box.
struct FieldSizes {
  double floor;
  In<Scalar> permeability, total_energy;
  Out<Scalar> electric_size, magnetic_size;

  template <class Point>
  KOKKOS_FUNCTION void operator()(Point& at) const {
    at[electric_size] = at[total_energy] + floor;
    at[magnetic_size] = at[permeability] * (at[total_energy] + floor);
  }
};

}  // namespace larmor
