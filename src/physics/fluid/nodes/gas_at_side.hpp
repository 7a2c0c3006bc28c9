// The waves of Euler's equations along the normal of a side.
#pragma once

#include <cmath>

#include "handles.hpp"

namespace larmor {

template <class Real>
KOKKOS_FORCEINLINE_FUNCTION Real within_0_and_1(const Real& x) {
  return if_less<Real>(x, 0.0, 0.0, if_less<Real>(1.0, x, 1.0, x));
}

/// A gas at a side, and what a shock or a rarefaction that comes in from there makes of it.
template <class Real, class Gamma = double>
struct GasAtSide {
  Gamma gamma;
  Real density;
  Vec<Real> velocity;
  Real pressure;

  KOKKOS_FORCEINLINE_FUNCTION Real sound() const {
    using std::sqrt;
    return sqrt(gamma * pressure / density);
  }

  /// Behind the wave that raises the pressure by this ratio.
  KOKKOS_FORCEINLINE_FUNCTION GasAtSide behind(const Real& ratio, const Vec<Real>& normal) const {
    using std::pow, std::sqrt;
    const Real shock = (gamma + 1) * ratio + (gamma - 1);
    const Real expansion = pow(ratio, 1 / gamma);
    const Real squeeze = if_less<Real>(1.0, ratio, shock / ((gamma - 1) * ratio + (gamma + 1)), expansion);
    const Real speeding = if_less<Real>(1.0, ratio, (1.0 - ratio) / sqrt(0.5 * gamma * shock),
                                        2 / (gamma - 1) * (1.0 - sqrt(ratio / expansion)));
    return {gamma, squeeze * density, velocity + Real(speeding * sound()) * normal, ratio * pressure};
  }

  /// That ratio for the wave that takes this much off the outward velocity.
  KOKKOS_FORCEINLINE_FUNCTION Real ratio_for(const Real& slowing) const {
    using std::pow, std::sqrt;
    constexpr double least_sound = 0.1;  // Left where the side draws back faster than the gas can follow.
    const Real mach = slowing / sound();
    const Real part = (gamma + 1) / 4 * mach;
    const Real of_fan = larger<Real>(1.0 + (gamma - 1) / 2 * mach, Real(double{least_sound}));
    return if_less<Real>(0.0, mach, 1.0 + gamma * mach * (part + sqrt(1.0 + part * part)),
                         pow(of_fan, 2 * gamma / (gamma - 1)));
  }

  /// The least ratio that is felt inside: the rest of a deeper rarefaction is swept out.
  KOKKOS_FORCEINLINE_FUNCTION Real choking_ratio(const Vec<Real>& normal) const {
    const Real speed = dot(velocity, normal);
    return ratio_for(-larger<Real>(2 / (gamma + 1) * (sound() - speed), Real(0.0)));
  }

  template <class Other>
  KOKKOS_FORCEINLINE_FUNCTION GasAtSide towards(const Other& other, const Real& share) const {
    if (!(share > 0.0)) return *this;  // The other may then be a vacuum.
    const Real own = 1.0 - share;
    return {gamma, own * density + share * other.density, own * velocity + share * other.velocity,
            own * pressure + share * other.pressure};
  }

  /// What the side sees of the wave that takes the gas to another pressure: nothing, if the flow sweeps it out.
  KOKKOS_FORCEINLINE_FUNCTION GasAtSide seen_at(const Real& other_pressure, const Vec<Real>& normal) const {
    using std::sqrt;
    constexpr double ramp = 10;  // A shock that turns round fades over one part in so many of the speed of sound.
    const Real ratio = larger<Real>(other_pressure / pressure, choking_ratio(normal));
    const Real wave_mach = sqrt(1.0 + (gamma + 1) / (2 * gamma) * larger<Real>(ratio - 1.0, Real(0.0)));
    return behind(ratio, normal)
        .towards(*this, within_0_and_1<Real>(ramp * (dot(velocity, normal) / sound() - wave_mach)));
  }

  /// The state at the side in the Riemann problem with a gas beyond it. The middle pressure takes a few steps of
  /// Newton's method from this gas's, with acoustic impedances as slopes. So it is exact once no wave comes in.
  template <class Other>
  KOKKOS_FORCEINLINE_FUNCTION GasAtSide meeting(const Other& beyond, const Vec<Real>& normal) const {
    const Vec<Real> inward = Real(-1.0) * normal;
    constexpr int newton_steps = 3;
    Real middle = pressure;
    for (int step = 0; step < newton_steps; ++step) {
      const GasAtSide inner = step == 0 ? *this : behind(middle / pressure, normal);
      const Other outer = beyond.behind(beyond.ratio_for(dot(inner.velocity - beyond.velocity, normal)), inward);
      const Real impedance = inner.density * inner.sound();
      middle += impedance / (impedance + outer.density * outer.sound()) * (outer.pressure - middle);
    }
    const GasAtSide own = seen_at(middle, normal);
    return own.towards(beyond.seen_at(middle, inward), own.is_entering(normal));
  }

  /// From 0 at rest to 1 at a thousandth of the speed of sound, so that Newton's method meets no jump.
  KOKKOS_FORCEINLINE_FUNCTION Real is_entering(const Vec<Real>& normal) const {
    return within_0_and_1<Real>(-1e3 * dot(velocity, normal) / sound());
  }

  template <class Point>
  KOKKOS_FORCEINLINE_FUNCTION void put(Point& at, const Conserved<Out>& state) const {
    at[state.density] = density;
    at[state.momentum] = density * velocity;
    at[state.energy] = pressure / (gamma - 1) + 0.5 * density * dot(velocity, velocity);
  }
};

}  // namespace larmor
