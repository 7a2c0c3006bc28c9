// The sound that a quasi-neutral plasma carries as a whole, at an open side. Each fluid's own Riemann problem knows
// nothing of it: that of the electrons holds their pressure, which reflects the wave, and makes a flow unstable.
#pragma once

#include "joint_parts.hpp"

namespace larmor {

template <class Real>
KOKKOS_FORCEINLINE_FUNCTION Real within_one(const Real& x) {
  return if_less<Real>(x, -1.0, -1.0, if_less<Real>(1.0, x, 1.0, x));
}

/// Sums over the fluids. The wave compresses fluid s by Z_s a, and moves it at c Z_s a. Below, K = gamma p, rho and n
/// are the means of both sides, and [.] is the inside less the outside.
template <template <class> class Kind>
struct JointSums {
  Kind<Scalar> stiffness, inertia;              ///< Z^2 K and Z^2 rho, whose ratio is c^2.
  Kind<Scalar> pressure_jump, velocity_jump;    ///< Z [p] and Z rho [u.n].
  Kind<Scalar> mean_flow, outer_flow;           ///< Z^2 rho u.n: its mean, and with the u outside.
  Kind<Scalar> outer_stiffness, outer_inertia;  ///< Of the state outside alone.
  /// q n ([p] / K - [n] / n) and (q n)^2 / K. Their ratio is a jump of potential that opposite jumps of the pressures
  /// balance. The flow carries such a jump as it does one of the density.
  Kind<Scalar> entropy_jump, screening;

  explicit JointSums(const Keys& keys)
      : stiffness(keys.named(quantity::joint("stiffness"))),
        inertia(keys.named(quantity::joint("inertia"))),
        pressure_jump(keys.named(quantity::joint("pressure jump"))),
        velocity_jump(keys.named(quantity::joint("velocity jump"))),
        mean_flow(keys.named(quantity::joint("mean flow"))),
        outer_flow(keys.named(quantity::joint("outer flow"))),
        outer_stiffness(keys.named(quantity::joint("outer stiffness"))),
        outer_inertia(keys.named(quantity::joint("outer inertia"))),
        entropy_jump(keys.named(quantity::joint("entropy jump"))),
        screening(keys.named(quantity::joint("screening"))) {}
};

struct AddToJointSums {
  In<Scalar> gamma;
  double charge_to_mass, is_light;
  In<Vector> normal;
  In<Scalar> polarisation, charged_jump;
  FluidState inside, outside;
  JointSums<Sum> sums;

  explicit AddToJointSums(const Keys& keys)
      : gamma(keys.field("Gamma of Sound")),
        charge_to_mass(keys.number("q/m")),
        is_light(keys.number("Is Light")),
        normal(keys.named(quantity::normal)),
        polarisation(keys.field("Z")),
        charged_jump(keys.named(quantity::joint("charged jump"))),
        inside(keys, keys.block()),
        outside(keys, keys.name("Outside")),
        sums(keys) {}

  template <class Point>
  KOKKOS_FUNCTION void operator()(Point& at) const {
    using Real = typename Point::Real;
    const Real z = at[polarisation];
    const Real stiffness = 0.5 * at[gamma] * (at[inside.pressure] + at[outside.pressure]);
    const Real density = 0.5 * (at[inside.density] + at[outside.density]);
    const Real pressure_jump = at[inside.pressure] - at[outside.pressure];
    const Real u_in = dot(at[inside.velocity], at[normal]), u_out = dot(at[outside.velocity], at[normal]);
    at[sums.stiffness] += z * z * stiffness;
    at[sums.inertia] += z * z * density;
    at[sums.pressure_jump] += z * (pressure_jump - is_light * stiffness * at[charged_jump]);
    at[sums.velocity_jump] += z * density * (u_in - u_out);
    at[sums.mean_flow] += 0.5 * z * z * (at[inside.density] * u_in + at[outside.density] * u_out);
    at[sums.outer_flow] += z * z * density * u_out;
    at[sums.outer_stiffness] += z * z * at[gamma] * at[outside.pressure];
    at[sums.outer_inertia] += z * z * at[outside.density];
    const Real charge = charge_to_mass * density;
    at[sums.entropy_jump] +=
        charge * (pressure_jump / stiffness - (at[inside.density] - at[outside.density]) / density);
    at[sums.screening] += charge * charge / stiffness;
  }
};

/// The same sums for the ambient state, and what the cell has over that.
template <template <class> class Kind>
struct AmbientSums {
  Kind<Scalar> pressure, stiffness, inertia, pressure_excess, velocity_excess;

  explicit AmbientSums(const Keys& keys)
      : pressure(keys.named(quantity::joint("ambient pressure"))),
        stiffness(keys.named(quantity::joint("ambient stiffness"))),
        inertia(keys.named(quantity::joint("ambient inertia"))),
        pressure_excess(keys.named(quantity::joint("ambient pressure excess"))),
        velocity_excess(keys.named(quantity::joint("ambient velocity excess"))) {}
};

struct AddToAmbientSums {
  In<Scalar> gamma;
  double mass;
  In<Vector> normal;
  In<Scalar> polarisation;
  FluidState outside;
  GivenState ambient;
  AmbientSums<Sum> sums;

  explicit AddToAmbientSums(const Keys& keys)
      : gamma(keys.field("Gamma of Sound")),
        mass(keys.number("Mass")),
        normal(keys.named(quantity::normal)),
        polarisation(keys.field("Z")),
        outside(keys, keys.name("Outside")),
        ambient(keys, "Ambient"),
        sums(keys) {}

  template <class Point>
  KOKKOS_FUNCTION void operator()(Point& at) const {
    const typename Point::Real z = at[polarisation], density = mass * at[ambient.number];
    at[sums.pressure] += z * z * at[ambient.pressure];
    at[sums.stiffness] += z * z * at[gamma] * at[ambient.pressure];
    at[sums.inertia] += z * z * density;
    at[sums.pressure_excess] += z * (at[outside.pressure] - at[ambient.pressure]);
    at[sums.velocity_excess] += z * density * dot(at[outside.velocity] - at[ambient.velocity], at[normal]);
  }
};

/// The pressure that the cell lacks, against that behind the shock or rarefaction which its flow drives into the
/// ambient state.
struct LackingPressure {
  AmbientSums<In> sums;
  Out<Scalar> lacking;

  explicit LackingPressure(const Keys& keys) : sums(keys), lacking(keys.named(quantity::joint("lacking pressure"))) {}

  template <class Point>
  KOKKOS_FUNCTION void operator()(Point& at) const {
    using Real = typename Point::Real;
    const GasAtSide<Real, Real> ambient{
        at[sums.stiffness] / at[sums.pressure], at[sums.inertia], {}, at[sums.pressure]};
    const Real ratio = ambient.ratio_for(at[sums.velocity_excess] / at[sums.inertia]);
    at[lacking] = (ratio - 1.0) * ambient.pressure - at[sums.pressure_excess];
  }
};

/// What a fluid meets at the side: the state outside, once all that leaves has passed into it. That is the joint wave,
/// and unless the flow enters, the potential and the entropy. A flow that outruns the wave meets its own state.
struct BehindJointSound {
  In<Scalar> gamma;
  double gamma_of_energy, charge_to_mass;
  Vec<double> given_axes;  ///< A side that leaves the normal velocity free holds the pressure instead.
  In<Vector> normal;
  In<Scalar> polarisation, tied;
  In<Scalar> lacking_pressure;  ///< A wave comes in that makes up for it.
  FluidState inside, outside;
  JointSums<In> sums;
  Conserved<Out> met;

  explicit BehindJointSound(const Keys& keys)
      : gamma(keys.field("Gamma of Sound")),
        gamma_of_energy(keys.number("Gamma")),
        charge_to_mass(keys.number("q/m")),
        given_axes(given_axes_in(keys)),
        normal(keys.named(quantity::normal)),
        polarisation(keys.field("Z")),
        tied(keys.named(quantity::joint("tied"))),
        lacking_pressure(keys.named(quantity::joint("lacking pressure"))),
        inside(keys, keys.block()),
        outside(keys, keys.name("Outside")),
        sums(keys),
        met(keys, keys.name("Met")) {}

  /// What the wave that leaves does to this fluid.
  template <class Real>
  struct Wave {
    Real compression;  ///< The logarithm of the ratio of its densities.
    Real speeding;     ///< Along the normal.
    Real heating;      ///< The pressure that it gets beyond that of the compression, for each density outside.
  };

  /// Z a, from -1 to 1. A rarefaction ends where the inflow is sonic, as that of a gas with gamma = 5/3 does.
  template <class Point, class Real>
  KOKKOS_FORCEINLINE_FUNCTION Wave<Real> weak_wave(Point& at, const Real& sound, const Real& impedance) const {
    const Real linear =
        0.5 * (at[sums.pressure_jump] / at[sums.stiffness] + at[sums.velocity_jump] / impedance) * at[polarisation];
    const Real margin = larger<Real>(1.0 + at[sums.outer_flow] / impedance, Real(0.0));
    const Real a = within_one(larger<Real>(linear, -0.75 * margin));
    return {a, sound * a, Real(0.0)};
  }

  /// Only a shock leaves against a supersonic stream. It is that of a gas with gamma = 5/3, whose pressure and velocity
  /// behind it lie on the characteristic from inside. Its heat goes by mass.
  template <class Point, class Real>
  KOKKOS_FORCEINLINE_FUNCTION Wave<Real> shock(Point& at, const Real& outer_sound, const Real& outer_speed) const {
    using std::log, std::pow, std::sqrt;
    constexpr double joint_gamma = 5.0 / 3, kappa = (joint_gamma + 1) / 4, ramp = 50;
    constexpr int newton_steps = 4;
    const Real inertia = at[sums.outer_inertia];
    const Real inner_impedance =
        sqrt((2.0 * at[sums.stiffness] - at[sums.outer_stiffness]) * (2.0 * at[sums.inertia] - inertia));
    const Real push = at[sums.pressure_jump] + inner_impedance * at[sums.velocity_jump] / at[sums.inertia];
    if (!(push > 0.0)) return {Real(0.0), Real(0.0), Real(0.0)};
    // A shock that changes the velocity by j runs through the stream at this speed w, and raises the pressure by rho j
    // w.
    const auto root = [&](const Real& j) { return Real(sqrt(outer_sound * outer_sound + kappa * kappa * j * j)); };
    Real jump = smaller<Real>(push / (inertia * outer_sound + inner_impedance), sqrt(push / (2 * kappa * inertia)));
    for (int step = 0; step < newton_steps; ++step) {
      const Real r = root(jump), w = kappa * jump + r;
      jump -= (inertia * jump * w + inner_impedance * jump - push) / (inertia * w * w / r + inner_impedance);
    }
    const Real w = kappa * jump + root(jump), squeeze = w / (w - jump);
    const Real heat = jump * w - outer_sound * outer_sound / joint_gamma * (pow(squeeze, joint_gamma) - 1.0);
    const Real z = at[polarisation] * within_0_and_1<Real>(ramp * (outer_speed + w) / outer_sound);
    return {z * log(squeeze), z * jump, z * z * heat};
  }

  template <class Point>
  KOKKOS_FUNCTION void operator()(Point& at) const {
    using Real = typename Point::Real;
    using std::exp, std::pow, std::sqrt;
    // A wave that turns round fades over one part in so many of its speed, so that Newton's method meets no jump.
    constexpr double joint_ramp = 20, own_ramp = 10;
    const auto n = at[normal];
    const GasAtSide<Real> within{gamma_of_energy, at[inside.density], at[inside.velocity], at[inside.pressure]};
    const GasAtSide<Real> beyond{gamma_of_energy, at[outside.density], at[outside.velocity], at[outside.pressure]};
    const Real sound = sqrt(at[sums.stiffness] / at[sums.inertia]);
    const Real impedance = sound * at[sums.inertia];
    const Real mach = at[sums.mean_flow] / impedance;

    const Real outer_sound = sqrt(at[sums.outer_stiffness] / at[sums.outer_inertia]);
    const Real outer_speed = at[sums.outer_flow] / at[sums.inertia];
    const Wave<Real> wave =
        outer_speed + outer_sound < 0.0 ? shock(at, outer_sound, outer_speed) : weak_wave(at, sound, impedance);
    const Real a = wave.compression;
    const Real b = 0.5 * within_one(Real(at[polarisation] * at[lacking_pressure] / at[sums.stiffness]));
    GasAtSide<Real> gas{gamma_of_energy, beyond.density * exp(a + b),
                        beyond.velocity + Real(wave.speeding - sound * b) * n,
                        beyond.pressure * exp(at[gamma] * (a + b)) + beyond.density * wave.heating};

    const Real potential = within_0_and_1<Real>(1.0 + joint_ramp * mach) * at[sums.entropy_jump] / at[sums.screening];
    const Real charge = charge_to_mass * 0.5 * (within.density + beyond.density);
    gas.pressure = larger<Real>(gas.pressure + charge * potential, 0.1 * smaller<Real>(within.pressure, gas.pressure));

    const Real leaves = within_0_and_1<Real>(1.0 + own_ramp * dot(within.velocity, n) / within.sound());
    const Real misfit = within.density * pow(gas.pressure / within.pressure, 1.0 / at[gamma]) / gas.density - 1.0;
    // Electrons count as slow in any stream. A small change of their entropy may pass up it, which keeps the side
    // quiet, but with a large one they would feed on a shock's heat.
    constexpr double small_misfit = 0.01;
    const Real passes = larger<Real>(within_0_and_1<Real>(1.0 + own_ramp * mach),
                                     1.0 / (1.0 + misfit * misfit / (small_misfit * small_misfit)));
    gas.density *= 1.0 + leaves * passes * misfit;

    gas = gas.towards(within, leaves * within_0_and_1<Real>(joint_ramp * (mach - 1.0)));
    const Real share = charge_to_mass != 0 ? Real(at[tied]) : Real(at[tied] * at[polarisation]);
    beyond.towards(gas, crosses(given_axes, n) * share).put(at, met);
  }
};

}  // namespace larmor
