// The part that each fluid plays in a plasma's joint sound, which compresses fluid s in proportion to Z_s. Light fluids
// give the wave their pressure and keep it neutral, and heavy ones give it their inertia.
#pragma once

#include "../../fluid/nodes/open_sides.hpp"

namespace larmor {

namespace quantity {

/// One that belongs to the joint sound, and to no fluid.
inline std::string joint(const std::string& what) { return "joint sound: " + what; }

}  // namespace quantity

/// Over the charged fluids, of the means of both sides of a face. A stiffness is gamma p.
template <template <class> class Kind>
struct ChargeSums {
  Kind<Scalar> light_charge, light_stiffness, light_momentum_flux;
  Kind<Scalar> unsigned_heavy_charge, heavy_stiffness;
  Kind<Scalar> net_jump;  ///< The net charge inside, less that outside.

  explicit ChargeSums(const Keys& keys)
      : light_charge(keys.named(quantity::joint("light charge"))),
        light_stiffness(keys.named(quantity::joint("light stiffness"))),
        light_momentum_flux(keys.named(quantity::joint("light momentum flux"))),
        unsigned_heavy_charge(keys.named(quantity::joint("heavy charge"))),
        heavy_stiffness(keys.named(quantity::joint("heavy stiffness"))),
        net_jump(keys.named(quantity::joint("net jump"))) {}
};

struct AddToChargeSums {
  In<Scalar> gamma;
  double charge_to_mass;
  double is_light;  ///< 1 or 0.
  FluidState inside, outside;
  ChargeSums<Sum> sums;

  explicit AddToChargeSums(const Keys& keys)
      : gamma(keys.field("Gamma of Sound")),
        charge_to_mass(keys.number("q/m")),
        is_light(keys.number("Is Light")),
        inside(keys, keys.block()),
        outside(keys, keys.name("Outside")),
        sums(keys) {}

  template <class Point>
  KOKKOS_FUNCTION void operator()(Point& at) const {
    using Real = typename Point::Real;
    const Real density = 0.5 * (at[inside.density] + at[outside.density]);
    const Real stiffness = 0.5 * at[gamma] * (at[inside.pressure] + at[outside.pressure]);
    at[sums.light_charge] += is_light * charge_to_mass * density;
    at[sums.light_stiffness] += is_light * stiffness;
    at[sums.light_momentum_flux] += is_light * dot(at[inside.momentum], at[inside.velocity]);
    at[sums.unsigned_heavy_charge] += (1 - is_light) * std::fabs(charge_to_mass) * density;
    at[sums.heavy_stiffness] += (1 - is_light) * stiffness;
    at[sums.net_jump] += charge_to_mass * (at[inside.density] - at[outside.density]);
  }
};

/// Free heavy fluids move as their q / m, and locked ones alike. One counts as locked by nu tau / (1 + nu tau), where
/// tau is the time in which sound crosses a cell.
struct HeavyPolarisation {
  In<Scalar> gamma;
  double charge_to_mass;
  double ion_ratio;     ///< The q / m whose Z is 1.
  In<Scalar> friction;  ///< nu rho, with the other heavy fluids.
  In<Scalar> inverse_width;
  FluidState inside, outside;
  ChargeSums<In> sums;
  Out<Scalar> polarisation;
  Sum<Scalar> moved_charge;  ///< Z q n.

  explicit HeavyPolarisation(const Keys& keys)
      : gamma(keys.field("Gamma of Sound")),
        charge_to_mass(keys.number("q/m")),
        ion_ratio(keys.number("q/m of Ions")),
        friction(keys.field("Friction")),
        inverse_width(keys.named(quantity::inverse_width)),
        inside(keys, keys.block()),
        outside(keys, keys.name("Outside")),
        sums(keys),
        polarisation(keys.field("Z")),
        moved_charge(keys.named(quantity::joint("moved charge"))) {}

  template <class Point>
  KOKKOS_FUNCTION void operator()(Point& at) const {
    using Real = typename Point::Real;
    using std::sqrt;
    const Real squared_sound = at[gamma] * at[inside.pressure] / at[inside.density] -
                               ion_ratio * at[sums.light_stiffness] / at[sums.light_charge];
    const Real inertia = at[inside.density] * at[inverse_width] * sqrt(squared_sound);
    // A frequency need not be finite on the side itself.
    const Real locked = at[friction] < 1e12 * inertia ? Real(at[friction] / (at[friction] + inertia)) : Real(1.0);
    const Real z = locked + (1.0 - locked) * charge_to_mass / ion_ratio;
    at[polarisation] = z;
    at[moved_charge] += z * charge_to_mass * 0.5 * (at[inside.density] + at[outside.density]);
  }
};

struct LightPolarisation {
  double extent;  ///< Of the domain.
  In<Scalar> permittivity, inverse_width, moved_charge;
  ChargeSums<In> sums;
  Out<Scalar> polarisation;
  Out<Scalar> charged_jump;  ///< The part of their relative jump of density that only changes the net charge.
  /// 1, but for where there is no joint sound: without heavy charges, where the Debye length nears the extent, and
  /// where the light fluids near their own speed of sound.
  Out<Scalar> tied;

  explicit LightPolarisation(const Keys& keys)
      : extent(keys.number("Extent")),
        permittivity(keys.own("permittivity")),
        inverse_width(keys.named(quantity::inverse_width)),
        moved_charge(keys.named(quantity::joint("moved charge"))),
        sums(keys),
        polarisation(keys.named(quantity::joint("light Z"))),
        charged_jump(keys.named(quantity::joint("charged jump"))),
        tied(keys.named(quantity::joint("tied"))) {}

  template <class Point>
  KOKKOS_FUNCTION void operator()(Point& at) const {
    using Real = typename Point::Real;
    using std::fabs, std::sqrt;
    const Real charge = fabs(at[sums.light_charge]);
    const Real debye_length = sqrt(at[sums.light_stiffness] * at[permittivity]) / (charge * extent);
    // Warm ions carry the waves that are too short for the light fluids to follow. This takes k = 10 / extent.
    const Real warmth =
        within_0_and_1<Real>(2.0 * at[sums.heavy_stiffness] / (at[sums.heavy_stiffness] + at[sums.light_stiffness]));
    const Real lag = warmth * (1.0 - 1.0 / (1.0 + 100.0 * debye_length * debye_length));
    at[polarisation] = (lag - 1.0) * at[moved_charge] / at[sums.light_charge];
    // Where cells resolve the Debye length, the light fluids' own jump must count. Otherwise nothing holds the net
    // charge at an inlet of cold ions, and it grows.
    const Real cells = debye_length * extent * at[inverse_width];
    at[charged_jump] = (1.0 - lag) / (1.0 + cells * cells) * at[sums.net_jump] / at[sums.light_charge];
    at[tied] = within_0_and_1<Real>(10.0 * at[sums.unsigned_heavy_charge] / charge) *
               within_0_and_1<Real>(2.0 - 2.0 * debye_length) *
               within_0_and_1<Real>(2.0 - 4.0 * at[sums.light_momentum_flux] / at[sums.light_stiffness]);
  }
};

}  // namespace larmor
