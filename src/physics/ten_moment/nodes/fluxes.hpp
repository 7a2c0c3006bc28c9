#pragma once

#include "gas.hpp"

namespace larmor {

/// In a cell, what the anisotropy adds to Euler's fluxes: the stress p a and its work. It changes as
///   da/dt + u . grad a = -(G Q + Q G^T) + 2/3 tr(G Q) Q,   for Q = I + a and the velocity gradient G.
struct AnisotropicFlux {
  TenMomentState fluid;
  In<Tensor> velocity_gradient, diagonal_gradient, off_diagonal_gradient;
  Flux<Vector> momentum;
  Flux<Scalar> energy;
  Anisotropy<Source> rate;

  explicit AnisotropicFlux(const Keys& keys)
      : fluid(keys, keys.block()),
        velocity_gradient(keys.named(quantity::gradient(quantity::of(keys.block(), "u")))),
        diagonal_gradient(keys.named(quantity::gradient(normal_anisotropy(keys.block())))),
        off_diagonal_gradient(keys.named(quantity::gradient(shear_anisotropy(keys.block())))),
        momentum(keys.own("momentum")),
        energy(keys.own("energy")),
        rate(keys) {}

  template <class Point>
  KOKKOS_FUNCTION void operator()(Point& at) const {
    using Real = typename Point::Real;
    const Vec<Real> u = at[fluid.velocity];
    const Tensor3<Real> stress = at[fluid.pressure] * fluid.anisotropy.read(at), shape = fluid.anisotropy.shape(at);
    const Tensor3<Real> strain = symmetrised(times_transposed(at[velocity_gradient], shape));
    const Symmetric<Real> carried{apply(at[diagonal_gradient], u), apply(at[off_diagonal_gradient], u)};
    at[momentum] += stress;
    at[energy] += apply(stress, u);
    rate.add(at, Tensor3<Real>(Real(trace(strain) / 3.0) * shape - strain - deviator(carried.whole())));
  }
};

/// What a face reads and adds to. The anisotropy is not conserved, so it gets the fluctuation: the change that the
/// numerical flux of all ten moments makes, beyond the flux of the state inside.
struct TenMomentFace {
  In<Vector> normal;
  TenMomentState inside;
  Conserved<Source> rate;
  Anisotropy<Source> anisotropy_rate;

  explicit TenMomentFace(const Keys& keys)
      : normal(keys.named(quantity::normal)),
        inside(keys, keys.block()),
        rate(keys, keys.block()),
        anisotropy_rate(keys) {}

  template <class Point, class Real>
  KOKKOS_FORCEINLINE_FUNCTION void pass(Point& at, const TenMomentGas<Real>& gas, const TenMoments<Real>& flux) const {
    at[rate.density] -= flux.density;
    at[rate.momentum] -= flux.momentum;
    at[rate.energy] -= flux.energy();
    anisotropy_rate.add(at, rate_of_anisotropy(gas.pressure, gas.pressure_rate(gas.flux(at[normal]).plus(-1.0, flux))));
  }
};

/// Rusanov's flux, with the speed |u.n| + sqrt(3 P_nn / rho).
struct TenMomentRusanov {
  TenMomentFace face;
  TenMomentState outside;

  explicit TenMomentRusanov(const Keys& keys) : face(keys), outside(keys, keys.name("Outside")) {}

  template <class Point>
  KOKKOS_FUNCTION void operator()(Point& at) const {
    using Real = typename Point::Real;
    using std::fabs;
    const Vec<Real> n = at[face.normal];
    const TenMomentGas<Real> own = face.inside.read(at), other = outside.read(at);
    const Real fastest = larger<Real>(fabs(dot(own.velocity, n)) + own.sound_speed(n),
                                      fabs(dot(other.velocity, n)) + other.sound_speed(n));
    const Vec<Real> half = 0.5 * n;
    face.pass(
        at, own,
        own.flux(half).plus(1.0, other.flux(half)).plus(0.5 * fastest, own.moments().plus(-1.0, other.moments())));
  }
};

/// The flux at the sonic point of the exact rarefaction into a vacuum. With r = (1 + u.n / c) / 2 and b = P n / P_nn,
/// that has the density r rho, the velocity u + (1 - r) c b and the pressure r P + (r^3 - r) P_nn b b^T.
struct TenMomentEscape {
  TenMomentFace face;

  explicit TenMomentEscape(const Keys& keys) : face(keys) {}

  template <class Point>
  KOKKOS_FUNCTION void operator()(Point& at) const {
    using Real = typename Point::Real;
    const Vec<Real> n = at[face.normal];
    const TenMomentGas<Real> gas = face.inside.read(at);
    const Real sound = gas.sound_speed(n), normal_pressure = gas.density * sound * sound / 3.0;
    const Real r = smaller<Real>(larger<Real>(0.5 + 0.5 * dot(gas.velocity, n) / sound, Real(0.0)), Real(1.0));
    const Vec<Real> b = apply(gas.pressure, n) / normal_pressure;
    const TenMomentGas<Real> sonic{r * gas.density, gas.velocity + Real((1.0 - r) * sound) * b,
                                   r * gas.pressure + Real((r * r * r - r) * normal_pressure) * outer(b, b)};
    face.pass(at, gas, sonic.flux(n));
  }
};

/// The mean of both sides' stresses p a on a face with the normal n, and the drag of shear waves on a slip. Along the
/// normal that drag makes up for a scheme which knows only the slower, isotropic sound. `weight` is the second side's.
template <class Real>
KOKKOS_FORCEINLINE_FUNCTION Vec<Real> anisotropic_traction(const TenMomentGas<Real>& first,
                                                           const TenMomentGas<Real>& second, const Vec<Real>& n,
                                                           const Real& weight) {
  const Vec<Real> slip = first.velocity - second.velocity;
  const Real impedance = weight * second.density * larger(first.shear_speed(n), second.shear_speed(n));
  const Tensor3<Real> mean = Real(1.0 - weight) * first.pressure + weight * second.pressure;
  return apply(deviator(mean), n) + impedance * slip;
}

/// That alone on a side, with its work, for a fluid whose isotropic part another scheme moves.
struct StressAtSide {
  In<Vector> normal;
  TenMomentState inside, outside;
  Source<Vector> force;
  Source<Scalar> power;

  explicit StressAtSide(const Keys& keys)
      : normal(keys.named(quantity::normal)),
        inside(keys, keys.block()),
        outside(keys, keys.name("Outside")),
        force(keys.own("momentum")),
        power(keys.own("energy")) {}

  template <class Point>
  KOKKOS_FUNCTION void operator()(Point& at) const {
    using Real = typename Point::Real;
    const TenMomentGas<Real> own = inside.read(at), other = outside.read(at);
    const Real weight = own.density / (own.density + other.density);
    const Vec<Real> traction = anisotropic_traction(own, other, at[normal], weight);
    at[force] -= traction;
    at[power] -= dot(traction, weight * own.velocity + Real(1.0 - weight) * other.velocity);
  }
};

}  // namespace larmor
