#pragma once

#include <cmath>

#include "handles.hpp"

namespace larmor {

/// Transport and pressure: the fluxes rho u u + p I and (e + p) u. That of the density is the momentum itself.
struct EulerFlux {
  FluidState fluid;
  Flux<Vector> momentum;
  Flux<Scalar> energy;

  explicit EulerFlux(const Keys& keys)
      : fluid(keys, keys.block()), momentum(keys.own("momentum")), energy(keys.own("energy")) {}

  template <class Point>
  KOKKOS_FUNCTION void operator()(Point& at) const {
    const auto u = at[fluid.velocity];
    const auto p = at[fluid.pressure];
    at[momentum] += plus_diagonal(outer(at[fluid.momentum], u), p);
    at[energy] += (at[fluid.energy] + p) * u;
  }
};

/// What crosses a side whose state outside is already the solution of its Riemann problem.
struct OutsideFlux {
  In<Vector> normal;
  FluidState outside;
  Conserved<Source> rate;

  explicit OutsideFlux(const Keys& keys)
      : normal(keys.named(quantity::normal)), outside(keys, keys.name("Outside")), rate(keys, keys.block()) {}

  template <class Point>
  KOKKOS_FUNCTION void operator()(Point& at) const {
    const typename Point::Real u = dot(at[outside.velocity], at[normal]);
    at[rate.density] -= u * at[outside.density];
    at[rate.momentum] -= u * at[outside.momentum] + at[outside.pressure] * at[normal];
    at[rate.energy] -= u * (at[outside.energy] + at[outside.pressure]);
  }
};

/// What a numerical flux reads and adds to.
struct FluidFace {
  static constexpr bool is_conservative = true;
  double gamma;
  In<Vector> normal;
  FluidState inside, outside;
  Conserved<Source> rate;

  explicit FluidFace(const Keys& keys)
      : gamma(keys.number("Gamma")),
        normal(keys.named(quantity::normal)),
        inside(keys, keys.block()),
        outside(keys, keys.name("Outside")),
        rate(keys, keys.block()) {}
};

/// What crosses a face: the mean of both sides' fluxes, less the jump times half the fastest speed |u.n| + c.
struct RusanovFlux : FluidFace {
  using FluidFace::FluidFace;

  template <class Point>
  KOKKOS_FORCEINLINE_FUNCTION typename Point::Real fastest(Point& at) const {
    using Real = typename Point::Real;
    using std::fabs, std::sqrt;
    const auto on = [&](const FluidState& side) -> Real {
      return fabs(dot(at[side.velocity], at[normal])) + sqrt(gamma * at[side.pressure] / at[side.density]);
    };
    return larger(on(inside), on(outside));
  }

  template <class Point>
  KOKKOS_FUNCTION void operator()(Point& at) const {
    using Real = typename Point::Real;
    const auto n = at[normal];
    const Real u_in = dot(at[inside.velocity], n);
    const Real u_out = dot(at[outside.velocity], n);
    const Real p_in = at[inside.pressure];
    const Real p_out = at[outside.pressure];
    const Real speed = fastest(at);
    const Real leaving = 0.5 * (u_in + speed);
    const Real entering = 0.5 * (u_out - speed);
    const auto carried =
        leaving * at[inside.momentum] + entering * at[outside.momentum] + Real(0.5 * (p_in + p_out)) * n;
    const Real heat = leaving * at[inside.energy] + entering * at[outside.energy] + 0.5 * (p_in * u_in + p_out * u_out);
    at[rate.density] -= leaving * at[inside.density] + entering * at[outside.density];
    at[rate.momentum] -= carried;
    at[rate.energy] -= heat;
  }
};

/// Toro's flux of three waves, which keeps contacts and shear layers sharp. The outer speeds are Einfeldt's, with which
/// it is exact for a lone shock too.
struct HllcFlux : FluidFace {
  using FluidFace::FluidFace;
  KOKKOS_FUNCTION explicit HllcFlux(const FluidFace& face) : FluidFace(face) {}

  template <class Point>
  KOKKOS_FUNCTION void operator()(Point& at) const {
    using Real = typename Point::Real;
    using std::sqrt;
    const auto n = at[normal];
    const Real u_in = dot(at[inside.velocity], n);
    const Real u_out = dot(at[outside.velocity], n);
    const Real c_in = sqrt(gamma * at[inside.pressure] / at[inside.density]);
    const Real c_out = sqrt(gamma * at[outside.pressure] / at[outside.density]);
    const Real weight = 1.0 / (1.0 + sqrt(at[outside.density] / at[inside.density]));  // Of the inside, in Roe's means.
    const auto slip = at[inside.velocity] - at[outside.velocity];
    const Real u_mean = weight * u_in + (1.0 - weight) * u_out;
    const Real c_mean =
        sqrt(weight * c_in * c_in + (1.0 - weight) * (c_out * c_out + (gamma - 1) / 2 * weight * dot(slip, slip)));
    const Real inward = -larger<Real>(c_in - u_in, c_mean - u_mean);
    const Real outward = larger<Real>(u_mean + c_mean, u_out + c_out);
    const Real swept_in = at[inside.density] * (inward - u_in);
    const Real swept_out = at[outside.density] * (outward - u_out);
    const Real contact =
        (at[outside.pressure] - at[inside.pressure] + swept_in * u_in - swept_out * u_out) / (swept_in - swept_out);

    // The flux is that of the side which the contact has left behind, and the jump over that side's wave if it has
    // passed the face.
    const auto add = [&](const FluidState& side, double share, const Real& u, const Real& wave, const Real& passed) {
      const Real rho = at[side.density];
      const Real p = at[side.pressure];
      const Real squeeze = (wave - u) / (wave - contact);
      const Real carried = share * (u + passed * (squeeze - 1.0));
      const Real push = share * passed * squeeze * (contact - u);
      at[rate.density] -= carried * rho;
      at[rate.momentum] -= carried * at[side.momentum] + Real(share * p + push * rho) * n;
      at[rate.energy] -= carried * at[side.energy] + share * p * u + push * (rho * contact + p / (wave - u));
    };
    const double from_inside = contact >= 0.0 ? 1 : 0;
    add(inside, from_inside, u_in, inward, smaller<Real>(inward, 0.0));
    add(outside, 1 - from_inside, u_out, outward, larger<Real>(outward, 0.0));
  }
};

}  // namespace larmor
