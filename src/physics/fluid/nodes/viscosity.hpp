// Viscosity and heat conduction by the symmetric interior penalty method.
#pragma once

#include "open_sides.hpp"

namespace larmor {

/// The stress mu (G + G^T - 2/3 tr G I) of a velocity gradient G.
template <class Real>
KOKKOS_FORCEINLINE_FUNCTION Vec<Vec<Real>> stress(const Real& viscosity, const Vec<Vec<Real>>& g) {
  return viscosity * plus_diagonal(g + transpose(g), Real(-2.0 / 3 * (g.x.x + g.y.y + g.z.z)));
}

enum class FaceSide { inside, outside };

inline auto on_side(const Keys& keys, FaceSide side, const std::string& name) {
  return keys.named(side == FaceSide::outside ? quantity::outside(name) : name);
}

/// What diffusion needs to know of one side of a point. It acts on the interpolants of u and T, so that it is the
/// linear method in their nodal values. As quotients of polynomials they could grow, or rest in false steady states.
struct Diffusing {
  In<Scalar> viscosity, conductivity;
  In<Vector> velocity;
  In<Scalar> temperature;
  In<Tensor> velocity_gradient;
  In<Vector> temperature_gradient;

  explicit Diffusing(const Keys& keys, FaceSide side = FaceSide::inside)
      : viscosity(on_side(keys, side, quantity::of(keys.block(), "viscosity"))),
        conductivity(on_side(keys, side, quantity::of(keys.block(), "heat conductivity"))),
        velocity(on_side(keys, side, quantity::interpolant(quantity::of(keys.block(), "u")))),
        temperature(on_side(keys, side, quantity::interpolant(quantity::of(keys.block(), "T")))),
        velocity_gradient(on_side(keys, side, quantity::gradient(quantity::of(keys.block(), "u")))),
        temperature_gradient(on_side(keys, side, quantity::gradient(quantity::of(keys.block(), "T")))) {}
};

/// The fluxes -tau and -tau u - k grad T of the given gradients, times a factor.
struct DiffusiveFluxes {
  Flux<Vector> momentum;
  Flux<Scalar> energy;

  explicit DiffusiveFluxes(const Keys& keys) : momentum(keys.own("momentum")), energy(keys.own("energy")) {}

  template <class Point, class Real>
  KOKKOS_FORCEINLINE_FUNCTION void add(Point& at, const Diffusing& fluid, double factor,
                                       const Vec<Vec<Real>>& of_velocity, const Vec<Real>& of_temperature) const {
    const auto tau = stress<Real>(factor * at[fluid.viscosity], of_velocity);
    at[momentum] -= tau;
    at[energy] -= apply(tau, at[fluid.velocity]) + Real(factor * at[fluid.conductivity]) * of_temperature;
  }
};

struct ViscousFlux {
  Diffusing fluid;
  DiffusiveFluxes fluxes;

  explicit ViscousFlux(const Keys& keys) : fluid(keys), fluxes(keys) {}

  template <class Point>
  KOKKOS_FUNCTION void operator()(Point& at) const {
    fluxes.add(at, fluid, 1, at[fluid.velocity_gradient], at[fluid.temperature_gradient]);
  }
};

/// The coefficients that one side of a face gives the penalty on jumps.
struct Penalising {
  In<Scalar> inverse_width, viscosity, conductivity;

  explicit Penalising(const Keys& keys, FaceSide side = FaceSide::inside)
      : inverse_width(on_side(keys, side, quantity::inverse_width)),
        viscosity(on_side(keys, side, keys.name("Viscosity of Penalty"))),
        conductivity(on_side(keys, side, keys.name("Conductivity of Penalty"))) {}
};

/// The mean of both sides' fluxes, each less that of the jump times penalty / h; and the term that makes
/// it symmetric.
struct ViscousFace {
  double penalty;
  In<Vector> normal;
  Penalising from_inside, from_outside;
  Diffusing inside, outside;
  DiffusiveFluxes fluxes;
  Source<Vector> force;
  Source<Scalar> power;

  explicit ViscousFace(const Keys& keys)
      : penalty(keys.number("Penalty")),
        normal(keys.named(quantity::normal)),
        from_inside(keys),
        from_outside(keys, FaceSide::outside),
        inside(keys),
        outside(keys, FaceSide::outside),
        fluxes(keys),
        force(keys.own("momentum")),
        power(keys.own("energy")) {}

  template <class Point>
  KOKKOS_FUNCTION void operator()(Point& at) const {
    using Real = typename Point::Real;
    const auto n = at[normal];
    const auto velocity_jump = outer(at[inside.velocity] - at[outside.velocity], n);
    const auto temperature_jump = Real(at[inside.temperature] - at[outside.temperature]) * n;
    const auto mean_velocity = 0.5 * (at[inside.velocity] + at[outside.velocity]);
    const auto add = [&](const Diffusing& side, const Penalising& of_jump) {
      const Real steepness = penalty * at[of_jump.inverse_width];
      const auto traction = apply(stress<Real>(1, at[side.viscosity] * at[side.velocity_gradient] -
                                                      Real(steepness * at[of_jump.viscosity]) * velocity_jump),
                                  n);
      const Real heat = dot(at[side.conductivity] * at[side.temperature_gradient] -
                                Real(steepness * at[of_jump.conductivity]) * temperature_jump,
                            n);
      at[force] += 0.5 * traction;
      at[power] += 0.5 * (dot(traction, mean_velocity) + heat);
    };
    add(inside, from_inside);
    add(outside, from_outside);
    fluxes.add(at, inside, -0.5, velocity_jump, temperature_jump);
  }
};

/// The same where a boundary holds the velocity along it, across it, or the temperature; each switch is 0 or 1.
/// What is not held has no flux at a wall. At an open side it has the stress of a flow that does not vary along the
/// normal, so that a channel's flow passes as it is. StressAtOutflow adds to that.
struct ViscousWall {
  double penalty;
  double is_open, gives_along, gives_temperature;
  Vec<double> given_axes;
  In<Vector> normal;
  Penalising of_jump;
  In<Vector> wall_velocity;
  In<Scalar> wall_temperature;
  Diffusing fluid;
  DiffusiveFluxes fluxes;
  Source<Vector> force;
  Source<Scalar> power;

  explicit ViscousWall(const Keys& keys)
      : penalty(keys.number("Penalty")),
        is_open(keys.number("Is Open")),
        gives_along(keys.number("Gives u Along")),
        gives_temperature(keys.number("Gives T")),
        given_axes(given_axes_in(keys)),
        normal(keys.named(quantity::normal)),
        of_jump(keys),
        wall_velocity(keys.field("Given u")),
        wall_temperature(keys.field("Given T")),
        fluid(keys),
        fluxes(keys),
        force(keys.own("momentum")),
        power(keys.own("energy")) {}

  template <class Point>
  KOKKOS_FUNCTION void operator()(Point& at) const {
    using Real = typename Point::Real;
    const auto n = at[normal];
    const double gives_across = crosses(given_axes, n);
    const auto held = [&](const Vec<Real>& v) {
      return gives_along * v + Real((gives_across - gives_along) * dot(v, n)) * n;
    };
    const auto velocity_jump = outer(held(at[fluid.velocity] - at[wall_velocity]), n);
    const auto temperature_jump = Real(gives_temperature * (at[fluid.temperature] - at[wall_temperature])) * n;
    const Real steepness = 2 * penalty * at[of_jump.inverse_width];
    const auto gradient = at[fluid.velocity_gradient];
    const auto traction = held(apply(
        stress<Real>(1, at[fluid.viscosity] * gradient - Real(steepness * at[of_jump.viscosity]) * velocity_jump), n));
    const Real heat = dot(at[fluid.conductivity] * at[fluid.temperature_gradient] -
                              Real(steepness * at[of_jump.conductivity]) * temperature_jump,
                          n);
    const auto of_side = is_open * apply(stress(at[fluid.viscosity], gradient - outer(apply(gradient, n), n)), n);
    const auto passing = of_side - held(of_side);
    at[force] += traction + passing;
    at[power] += dot(traction, at[wall_velocity]) + dot(passing, at[fluid.velocity]) + gives_temperature * heat;
    fluxes.add(at, fluid, -1, velocity_jump, temperature_jump);
  }
};

/// The last cell stands for the gas beyond an outflow, so diffusion may not change the mean of its incoming
/// characteristic p - rho c u.n. The diffusive flux of that is c tau_nn + (gamma - 1) q.n, and must be the same at the
/// side as in the mean over the cell's depth. No heat passes, so the normal stress bears both parts. With a zero normal
/// gradient instead, the side would hold p once the cells are narrower than mu / (rho c), and reflect sound.
struct StressAtOutflow {
  FreeState side;
  double balances_heat;  ///< 1 or 0.
  double mass, extent;
  Vec<double> given_axes;
  In<Scalar> freedom;
  Diffusing fluid;
  In<Tensor> mean_velocity_gradient;
  In<Vector> mean_temperature_gradient;
  Source<Vector> force;
  Source<Scalar> power;

  explicit StressAtOutflow(const Keys& keys)
      : side(keys),
        balances_heat(keys.number("Balances Heat")),
        mass(keys.number("Mass")),
        extent(keys.number("Extent")),
        given_axes(given_axes_in(keys)),
        freedom(keys.field("Freedom")),
        fluid(keys),
        mean_velocity_gradient(keys.named(quantity::inward_mean(quantity::gradient(quantity::of(keys.block(), "u"))))),
        mean_temperature_gradient(
            keys.named(quantity::inward_mean(quantity::gradient(quantity::of(keys.block(), "T"))))),
        force(keys.own("momentum")),
        power(keys.own("energy")) {}

  template <class Point>
  KOKKOS_FUNCTION void operator()(Point& at) const {
    using Real = typename Point::Real;
    const Vec<Real> n = at[side.normal];
    const Real stretching = dot(n, apply(at[mean_velocity_gradient], n));
    const Real heat_flux = -at[fluid.conductivity] * dot(at[mean_temperature_gradient], n);
    const GasAtSide<Real> gas = side.with_mean(at, Real(1.0));
    // Heat that outruns sound would warm the gas beyond too, and so does change the incoming wave.
    const Real inverse_peclet = at[fluid.conductivity] * mass / (gas.density * gas.sound() * extent);
    const Real of_heat = balances_heat / (1.0 + inverse_peclet * inverse_peclet);
    const Real balancing =
        4.0 / 3 * at[fluid.viscosity] * stretching + of_heat * (side.gamma - 1) * heat_flux / gas.sound();
    // A stress near the pressure is that within a shock. To bear it would keep the shock from being swept out.
    constexpr double most_stress = 0.1;
    const Real strength = balancing / (most_stress * gas.pressure);
    const Real is_subsonic = within_0_and_1<Real>(5.0 * (1.0 - side.mach(at)));
    const Real normal_stress =
        (1 - crosses(given_axes, n)) * at[freedom] * is_subsonic * balancing / (1.0 + strength * strength);
    at[force] += normal_stress * n;
    at[power] += normal_stress * dot(n, at[fluid.velocity]);
  }
};

}  // namespace larmor
