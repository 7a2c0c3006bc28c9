// A fluid's state as the kernels on sub-cells hold it.
#pragma once

#include "fronts/entries.hpp"

namespace larmor {

/// The conserved variables at a node, as they lie in a state.
struct Moments {
  double density;
  Vec<double> momentum;
  double energy;

  KOKKOS_FORCEINLINE_FUNCTION void add(double factor, const Moments& other) {
    density += factor * other.density;
    momentum = momentum + factor * other.momentum;
    energy += factor * other.energy;
  }
  KOKKOS_FORCEINLINE_FUNCTION Vec<double> velocity() const { return momentum / density; }
  KOKKOS_FORCEINLINE_FUNCTION double kinetic() const { return 0.5 * dot(momentum, momentum) / density; }
  KOKKOS_FORCEINLINE_FUNCTION double thermal() const { return energy - kinetic(); }
  /// The unit of density that can be added at constant velocity and pressure.
  KOKKOS_FORCEINLINE_FUNCTION Moments cold_unit() const {
    const Vec<double> v = velocity();
    return {1, v, 0.5 * dot(v, v)};
  }
  /// False for NaN.
  KOKKOS_FORCEINLINE_FUNCTION bool is_admissible() const { return density > 0 && thermal() > 0 && energy < HUGE_VAL; }
};

/// The largest share of its spare heat that a fluid gives in one step to keep the total energy.
inline constexpr double most_heat_taken = 0.25;

/// The heat that can be taken without leaving the pressure to the round-off of the kinetic energy.
KOKKOS_FORCEINLINE_FUNCTION double spare_heat(const Moments& state) {
  return larger(state.thermal() - 1e-8 * state.kinetic(), 0.0);
}

/// Density, velocity and pressure, which are what is reconstructed.
struct Primitives {
  static constexpr int count = 5;
  static constexpr int velocity_at = 1, pressure_at = 4;  ///< Places among the values.
  double density;
  Vec<double> velocity;
  double pressure;

  KOKKOS_FORCEINLINE_FUNCTION static Primitives of(const Moments& u, double gamma) {
    return {u.density, u.velocity(), (gamma - 1) * u.thermal()};
  }
  KOKKOS_FORCEINLINE_FUNCTION static Primitives of(const Values<count>& v) { return {v[0], {v[1], v[2], v[3]}, v[4]}; }
  KOKKOS_FORCEINLINE_FUNCTION Values<count> values() const {
    return {{density, velocity.x, velocity.y, velocity.z, pressure}};
  }
  KOKKOS_FORCEINLINE_FUNCTION Moments moments(double gamma) const {
    return {density, density * velocity, pressure / (gamma - 1) + 0.5 * density * dot(velocity, velocity)};
  }
  KOKKOS_FORCEINLINE_FUNCTION double sound_speed(double gamma) const { return std::sqrt(gamma * pressure / density); }
};

}  // namespace larmor
