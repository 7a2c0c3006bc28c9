// Sides that hold a part of a fluid's state. The rest outside must be what the wave that leaves through the side
// allows. Were it copied from inside, the face flux would feed sound.
#pragma once

#include <cmath>

#include "euler_flux.hpp"
#include "gas_at_side.hpp"

namespace larmor {

/// A supersonic stream needs nothing from outside. A slower one gets its mean over the cell's depth: were it handed its
/// own value at the face, it would feed on its extrapolated polynomial and grow. So would the charge of a
/// stream at any speed.
struct FreeState {
  double gamma;
  double is_charged;  ///< 1 or 0.
  In<Vector> normal;
  FluidState inside;
  Conserved<In> mean;

  explicit FreeState(const Keys& keys)
      : gamma(keys.number("Gamma")),
        is_charged(keys.number("q/m") != 0 ? 1 : 0),
        normal(keys.named(quantity::normal)),
        inside(keys, keys.block()),
        mean(keys, quantity::inward_mean(keys.block())) {}

  /// 0 where the trace has no pressure, as in an iterate of Newton's method at a heat front. The mean still has one.
  template <class Point>
  KOKKOS_FORCEINLINE_FUNCTION typename Point::Real mach(Point& at) const {
    using Real = typename Point::Real;
    using std::sqrt;
    const Real pressure = at[inside.pressure];
    return if_less<Real>(0.0, pressure,
                         dot(at[inside.velocity], at[normal]) * sqrt(at[inside.density] / (gamma * pressure)), 0.0);
  }

  template <class Point>
  KOKKOS_FORCEINLINE_FUNCTION typename Point::Real share_of_mean(Point& at) const {
    using Real = typename Point::Real;
    return larger<Real>(within_0_and_1<Real>(5.0 * (1.2 - mach(at))), Real(is_charged));
  }

  template <class Point, class Real>
  KOKKOS_FORCEINLINE_FUNCTION GasAtSide<Real> with_mean(Point& at, const Real& share) const {
    const Real own = 1.0 - share;
    const Real density = own * at[inside.density] + share * at[mean.density];
    const Vec<Real> velocity = (own * at[inside.momentum] + share * at[mean.momentum]) / density;
    const Real energy = own * at[inside.energy] + share * at[mean.energy];
    return {gamma, density, velocity, (gamma - 1) * (energy - 0.5 * density * dot(velocity, velocity))};
  }
};

/// The handles of n, u and p, from keys such as "Initial n".
struct GivenState {
  In<Scalar> number;
  In<Vector> velocity;
  In<Scalar> pressure;

  GivenState(const Keys& keys, const std::string& which)
      : number(keys.field(which + " n")), velocity(keys.field(which + " u")), pressure(keys.field(which + " p")) {}
};

/// An outflow has the initial state as its far field where it lies across from the fluid's prescribed sides. One that
/// lies alongside has not: a plane wave from those passes along it, and changes the gas beyond too.
struct FarField {
  Vec<double> direction;  ///< Against the mean normal of those sides: a unit vector, or 0 if there is no far field.

  explicit FarField(const Keys& keys)
      : direction{keys.number("Far Field_x"), keys.number("Far Field_y"), keys.number("Far Field_z")} {}

  /// 1 or 0.
  template <class Real>
  KOKKOS_FORCEINLINE_FUNCTION double is_beyond(const Vec<Real>& n) const {
    return direction.x * n.x + direction.y * n.y + direction.z * n.z > 0.6 ? 1 : 0;
  }
};

/// Where the flow is subsonic, the pressure outside is drawn towards an ambient one, by a share of the way that is
/// `pull` + `friction` mu |u| / p, and at most all.
///
/// Gas that enters with a zero normal gradient reflects oblique sound with a gain, so that any side which sends some
/// back makes it grow. A prescribed side does, so across from one the gas enters from the far field.
struct Outflow {
  FreeState side;
  double depth, pull, friction;
  In<Scalar> viscosity, ambient_pressure;
  double mass;
  In<Scalar> keeps_shocks;  ///< From 0 to 1.
  double has_own_sound;     ///< 1, or 0 if the fluid takes part in a plasma's joint sound.
  FarField far_field;
  In<Scalar> far_gamma;
  In<Scalar> far_speed;      ///< A flow that leaves is drawn to the far field by this over the speed of sound.
  double least_inward_mach;  ///< From which gas comes in from the far field.
  GivenState initial;
  Conserved<Out> outside;
  Out<Scalar> freedom;  ///< How far the incoming wave is the last cell's own, from 0 to 1.

  explicit Outflow(const Keys& keys)
      : side(keys),
        depth(keys.number("Depth")),
        pull(keys.number("Pull")),
        friction(keys.number("Friction")),
        viscosity(keys.field("Viscosity")),
        ambient_pressure(keys.field("Ambient p")),
        mass(keys.number("Mass")),
        keeps_shocks(keys.field("Keeps Shocks")),
        has_own_sound(keys.number("Has Own Sound")),
        far_field(keys),
        far_gamma(keys.field("Far Field Gamma")),
        far_speed(keys.field("Far Field Speed")),
        least_inward_mach(keys.number("Least Inward Mach")),
        initial(keys, "Initial"),
        outside(keys, keys.name("Outside")),
        freedom(keys.own("freedom of outflow")) {}

  template <class Point, class Real = typename Point::Real>
  KOKKOS_FORCEINLINE_FUNCTION GasAtSide<Real, Real> first(Point& at) const {
    return {at[far_gamma], mass * at[initial.number], at[initial.velocity], at[initial.pressure]};
  }

  /// The fraction of its pressure that a gas lacks, and the weight, from 0 to 1, with which that is made up.
  template <class Real>
  struct Lack {
    Real fraction, weight;
  };

  /// A captured shock that leaves sends back a rarefaction, on any mesh, unless the gas ahead of it is known. So gas
  /// that is near the Hugoniot curve of the initial state gets the pressure that puts it on that curve.
  template <class Point, class Real>
  KOKKOS_FORCEINLINE_FUNCTION Lack<Real> behind_shock(Point& at, const GasAtSide<Real>& gas) const {
    using std::sqrt;
    constexpr double weakest = 1.1, ramp = 5, widest_miss = 0.4, blend = 0.15;
    const auto n = at[side.normal];
    const GasAtSide<Real, Real> ahead = first(at);
    const Real strength = gas.pressure / ahead.pressure;
    if (!(at[keeps_shocks] > 0.0 && strength > weakest)) return {0.0, 0.0};
    const Vec<Real> behind = ahead.behind(strength, Real(-1.0) * n).velocity, miss = gas.velocity - behind;
    const Real jump = dot(behind - ahead.velocity, n), off = sqrt(dot(miss, miss) / (jump * jump) + 1e-12);
    if (!(off < widest_miss)) return {0.0, 0.0};
    const Real mobility = 1.0 / (gas.density * gas.sound()) + jump / (gas.pressure - ahead.pressure);
    return {dot(miss, n) / (mobility * gas.pressure), at[keeps_shocks] *
                                                          within_0_and_1<Real>(ramp * (strength - weakest)) *
                                                          within_0_and_1<Real>((widest_miss - off) / blend)};
  }

  /// A gas that relaxes has slower sound than its face flux knows of. That flux would take a part of it for an incoming
  /// wave, so the state outside takes in the sound that leaves, as a wave with the far field's gamma.
  template <class Point, class Real>
  KOKKOS_FORCEINLINE_FUNCTION GasAtSide<Real> with_relaxed_sound(Point& at, const GasAtSide<Real>& mean) const {
    constexpr double least_ratio = 0.5, most_ratio = 2;  // Of pressures, since the amplitude is that of a weak wave.
    const Vec<Real> n = at[side.normal];
    const GasAtSide<Real, Real> relaxed{at[far_gamma], mean.density, mean.velocity, mean.pressure};
    const Real rise = 0.5 * (at[side.inside.pressure] - mean.pressure +
                             mean.density * relaxed.sound() * dot(at[side.inside.velocity] - mean.velocity, n));
    const Real ratio =
        smaller<Real>(larger<Real>(1.0 + rise / mean.pressure, Real(double{least_ratio})), Real(double{most_ratio}));
    const Real relaxes = within_0_and_1<Real>(2.0 * (side.gamma - at[far_gamma]));
    const Real leaves = within_0_and_1<Real>(2.0 + 2.0 * dot(mean.velocity, n) / relaxed.sound());
    return mean.towards(relaxed.behind(ratio, Real(-1.0) * n), has_own_sound * relaxes * leaves);
  }

  /// Where the pressure is held, the wave that leaves is the trace's. The mean of a simplex differs from that in a
  /// shear layer, and rho c times the difference would act as a pressure, which at a low Mach number outweighs
  /// friction.
  /// Gas that enters would feed on its trace, so that is used only up to a cell's Reynolds number that damps this.
  template <class Point, class Real>
  KOKKOS_FORCEINLINE_FUNCTION GasAtSide<Real> with_sound_of_trace(Point& at, const GasAtSide<Real>& mean) const {
    using std::pow;
    constexpr double damped_reynolds = 5, least_viscosity = 1e-4;  // The second, of rho c h, keeps it continuous.
    const Vec<Real> n = at[side.normal];
    const GasAtSide<Real> trace{
        side.gamma, mean.density * pow(at[side.inside.pressure] / mean.pressure, 1.0 / at[far_gamma]),
        mean.velocity + Real(dot(at[side.inside.velocity] - mean.velocity, n)) * n, at[side.inside.pressure]};
    const Real reynolds =
        -dot(mean.velocity, n) / (at[viscosity] / (mean.density * depth) + least_viscosity * mean.sound());
    return mean.towards(trace, within_0_and_1<Real>(2.0 - reynolds / damped_reynolds));
  }

  template <class Point>
  KOKKOS_FUNCTION void operator()(Point& at) const {
    using Real = typename Point::Real;
    const GasAtSide<Real> mean = side.with_mean(at, side.share_of_mean(at));
    const GasAtSide<Real> gas = pull >= 1 ? with_sound_of_trace(at, mean) : with_relaxed_sound(at, mean);
    const Real drag =
        at[viscosity] * larger<Real>(dot(gas.velocity, at[side.normal]), Real(0.0)) / at[ambient_pressure];
    const Real drawn = within_0_and_1<Real>(pull + friction * drag) * (at[ambient_pressure] / gas.pressure - 1.0);
    const Lack<Real> lack = behind_shock(at, gas);
    const Real ratio = 1.0 + within_0_and_1<Real>(20.0 * (1.0 - side.mach(at))) * (drawn + lack.weight * lack.fraction);
    Real unheld = (1.0 - lack.weight) * (1.0 - within_0_and_1<Real>(pull + friction * drag));
    const auto n = at[side.normal];
    GasAtSide<Real> beyond = gas.behind(larger<Real>(ratio, gas.choking_ratio(n)), n);
    if (far_field.is_beyond(n) > 0) {
      constexpr double ramp = 10;  // All comes from the far field once the inward Mach number is 1 / ramp over that.
      const Real speed =
          at[far_speed] + ramp * larger<Real>(-dot(gas.velocity, n) - least_inward_mach * gas.sound(), Real(0.0));
      const Real of_far_field = within_0_and_1<Real>(speed / gas.sound());
      beyond = beyond.towards(gas.meeting(first(at), n), of_far_field);
      unheld *= 1.0 - of_far_field;
    }
    at[freedom] = unheld;
    beyond.put(at, outside);
  }
};

/// 1 if any of the axes that are 1 has a part along the normal, and else 0.
template <class Real>
KOKKOS_FORCEINLINE_FUNCTION double crosses(const Vec<double>& axes, const Vec<Real>& n) {
  return axes.x * n.x * n.x + axes.y * n.y * n.y + axes.z * n.z * n.z > 1e-12 ? 1 : 0;
}

/// Each switch is 1 for a value that is given, and else 0. What enters and is not given comes from the initial state:
/// the entropy and the velocity along the side, and in a supersonic stream the sound too.
struct PartlyGiven {
  FreeState side;
  double mass;
  double gives_number, gives_velocity, gives_pressure;
  /// Whether a whole state, too, takes in the waves that leave. A flux of few waves would make a layer of strong ones,
  /// and Rusanov's would reflect slow ones as noise.
  double solves_whole;
  In<Scalar> far_gamma;
  Vec<double> given_axes;
  GivenState given, initial;
  Conserved<Out> outside;

  explicit PartlyGiven(const Keys& keys)
      : side(keys),
        mass(keys.number("Mass")),
        gives_number(keys.number("Gives n")),
        gives_velocity(keys.number("Gives u")),
        gives_pressure(keys.number("Gives p")),
        solves_whole(keys.number("Solves Whole")),
        far_gamma(keys.field("Far Field Gamma")),
        given_axes(given_axes_in(keys)),
        given(keys, "Given"),
        initial(keys, "Initial"),
        outside(keys, keys.name("Outside")) {}

  /// Of the pressures across the wave that takes a gas to what is given.
  template <class Point, class Real>
  KOKKOS_FORCEINLINE_FUNCTION Real ratio_from(Point& at, const GasAtSide<Real>& gas, double gives_across) const {
    if (gives_pressure > 0) return at[given.pressure] / gas.pressure;
    return gas.ratio_for(gives_across * dot(gas.velocity - at[given.velocity], at[side.normal]));
  }

  template <class Point>
  KOKKOS_FUNCTION void operator()(Point& at) const {
    using Real = typename Point::Real;
    const auto n = at[side.normal];
    const double gives_across = crosses(given_axes, n);
    if (gives_number * gives_pressure * gives_across > 0) {
      const GasAtSide<Real> whole{side.gamma, mass * at[given.number], at[given.velocity], at[given.pressure]};
      if (solves_whole == 0) return whole.put(at, outside);
      const GasAtSide<Real, Real> beyond{at[far_gamma], whole.density, whole.velocity, whole.pressure};
      return side.with_mean(at, Real(0.0)).meeting(beyond, n).put(at, outside);
    }
    const GasAtSide<Real> first{side.gamma, mass * at[initial.number], at[initial.velocity], at[initial.pressure]};
    const GasAtSide<Real> inside =
        side.with_mean(at, Real((1 - gives_across) * (1 - gives_pressure) * side.share_of_mean(at)));
    // Gas enters no faster than sound, unless the wave from the side into the initial state makes it.
    Real fastest = HUGE_VAL, least_pressure = 0.0, follows_first = 1.0;
    if (gives_pressure != gives_across && dot(gives_across > 0 ? at[given.velocity] : inside.velocity, n) < 0.0) {
      using std::pow;
      GasAtSide<Real> entering = first.behind(ratio_from(at, first, gives_across), n);
      if (gives_number > 0) entering.density = mass * at[given.number];
      const Real mach = -dot(entering.velocity, n) / entering.sound();
      follows_first = within_0_and_1<Real>(10.0 * (mach - 0.9));
      if (gives_across > 0) {
        least_pressure =
            entering.pressure * pow(within_0_and_1(mach), gives_number > 0 ? 2 : 2 * side.gamma / (side.gamma - 1));
      } else {
        fastest = larger<Real>(mach, Real(1.0)) * entering.sound();
      }
    }
    const Real inward_mach = -dot(inside.velocity, n) / inside.sound();
    const GasAtSide<Real> ahead =
        inside.towards(first, follows_first * within_0_and_1<Real>(10.0 * (inward_mach - 0.9)));

    const Real ratio = larger<Real>(ratio_from(at, ahead, gives_across), least_pressure / ahead.pressure);
    GasAtSide<Real> gas = ahead.behind(larger<Real>(ratio, (1 - gives_across) * ahead.choking_ratio(n)), n);

    const Real across = gives_across > 0 ? dot(at[given.velocity], n) : larger<Real>(dot(gas.velocity, n), -fastest);
    const GasAtSide<Real> upwind =
        gas.towards(first.behind(gas.pressure / first.pressure, n), Real(across < 0.0 ? 1.0 : 0.0));
    const Vec<Real> along = gives_velocity * at[given.velocity] + (1 - gives_velocity) * upwind.velocity;
    gas.velocity = along + Real(across - dot(along, n)) * n;
    gas.density = gives_number * mass * at[given.number] + (1 - gives_number) * upwind.density;
    gas.put(at, outside);
  }
};

/// At a side that gives n, p and some axes of u. Where those leave the normal one free, Rusanov's flux would hold the
/// velocity along the side at the speed of sound, which makes oblique sound grow. Elsewhere it is Rusanov's, but a flow
/// that leaves takes its own velocity along the side with it. Holding that would send noise up the stream.
struct FluxAtGivenSide {
  Vec<double> given_axes;
  RusanovFlux whole;

  explicit FluxAtGivenSide(const Keys& keys) : given_axes(given_axes_in(keys)), whole(keys) {}

  template <class Point>
  KOKKOS_FUNCTION void operator()(Point& at) const {
    using Real = typename Point::Real;
    const auto n = at[whole.normal];
    if (crosses(given_axes, n) == 0) return HllcFlux(whole)(at);
    whole(at);
    const FluidState &inside = whole.inside, &outside = whole.outside;
    const Vec<Real> jump = at[inside.velocity] - at[outside.velocity], slip = jump - dot(jump, n) * n;
    const GasAtSide<Real> within{whole.gamma, at[inside.density], at[inside.velocity], at[inside.pressure]};
    const Real drag = within.is_entering(Real(-1.0) * n) * at[outside.density] * 0.5 *
                      (whole.fastest(at) - dot(at[outside.velocity], n));
    at[whole.rate.momentum] += drag * slip;
    at[whole.rate.energy] += drag * dot(slip, at[outside.velocity] + Real(0.5) * slip);
  }
};

}  // namespace larmor
