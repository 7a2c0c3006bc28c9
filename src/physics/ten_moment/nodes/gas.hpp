// The ten-moment equations in conservation form (Levermore and Morokoff, 1998; Hakim, 2008).
#pragma once

#include "../../fluid/nodes/handles.hpp"
#include "tensors.hpp"

namespace larmor {

/// What is conserved: rho, rho u and S = P + rho u u. Also their fluxes and their rates.
template <class Real>
struct TenMoments {
  Real density;
  Vec<Real> momentum;
  Tensor3<Real> stress;

  KOKKOS_FORCEINLINE_FUNCTION Real energy() const { return 0.5 * trace(stress); }
  KOKKOS_FORCEINLINE_FUNCTION TenMoments plus(const Real& factor, const TenMoments& other) const {
    return {density + factor * other.density, momentum + factor * other.momentum, stress + factor * other.stress};
  }
};

template <class Real>
struct TenMomentGas {
  Real density;
  Vec<Real> velocity;
  Tensor3<Real> pressure;

  KOKKOS_FORCEINLINE_FUNCTION static TenMomentGas of(const TenMoments<Real>& moments) {
    const Vec<Real> u = moments.momentum / moments.density;
    return {moments.density, u, moments.stress - moments.density * outer(u, u)};
  }
  KOKKOS_FORCEINLINE_FUNCTION TenMoments<Real> moments() const {
    return {density, density * velocity, pressure + density * outer(velocity, velocity)};
  }

  /// Through an area A: rho u.A, rho u u.A + P A, and S u.A + u (P A)^T + (P A) u^T.
  KOKKOS_FORCEINLINE_FUNCTION TenMoments<Real> flux(const Vec<Real>& area) const {
    const Vec<Real> traction = apply(pressure, area);
    return TenMoments<Real>{0.0, traction, symmetrised(outer(velocity, traction))}.plus(dot(velocity, area), moments());
  }

  /// Of shear waves along a unit vector n: sqrt(P_nn / rho). That of sound is sqrt(3) times as much.
  KOKKOS_FORCEINLINE_FUNCTION Real shear_speed(const Vec<Real>& n) const {
    using std::sqrt;
    constexpr double least_fraction = 1e-12;  // A polynomial may undershoot.
    return sqrt(larger<Real>(dot(n, apply(pressure, n)), least_fraction * trace(pressure)) / density);
  }
  KOKKOS_FORCEINLINE_FUNCTION Real sound_speed(const Vec<Real>& n) const { return std::sqrt(3.0) * shear_speed(n); }
  /// The larger of the speeds of sound in all directions, or a bound on it that is exact for an isotropic P and for one
  /// that is elongated about an axis. The largest eigenvalue of a traceless tensor is at most sqrt(2/3) times its norm.
  KOKKOS_FORCEINLINE_FUNCTION Real fastest_sound() const {
    using std::sqrt;
    const Tensor3<Real> excess = deviator(pressure);
    return sqrt((trace(pressure) + sqrt(6.0 * trace(times_transposed(excess, excess)))) / density);
  }

  /// What a rate of S holds beside that of P: d(rho u u).
  KOKKOS_FORCEINLINE_FUNCTION Tensor3<Real> kinetic_rate(const Real& of_density, const Vec<Real>& of_momentum) const {
    return symmetrised(outer(Vec<Real>(of_momentum - Real(0.5 * of_density) * velocity), velocity));
  }
  KOKKOS_FORCEINLINE_FUNCTION Tensor3<Real> pressure_rate(const TenMoments<Real>& rate) const {
    return rate.stress - kinetic_rate(rate.density, rate.momentum);
  }
};

/// The handles of such a gas.
struct TenMomentState {
  In<Scalar> density;
  In<Vector> velocity;
  In<Scalar> pressure;
  Anisotropy<In> anisotropy;

  TenMomentState(const Keys& keys, const std::string& state)
      : density(keys.named(quantity::of(state, "density"))),
        velocity(keys.named(quantity::of(state, "u"))),
        pressure(keys.named(quantity::of(state, "p"))),
        anisotropy(keys, state) {}

  template <class Point>
  KOKKOS_FORCEINLINE_FUNCTION TenMomentGas<typename Point::Real> read(Point& at) const {
    return {at[density], at[velocity], at[pressure] * anisotropy.shape(at)};
  }
};

}  // namespace larmor
