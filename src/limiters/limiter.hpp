#pragma once

#include "assembly/cell_sums.hpp"
#include "limiters/blend.hpp"
#include "limiters/charge_carrier.hpp"
#include "limiters/scalar_limiter.hpp"
#include "solvers/mass_solver.hpp"

namespace larmor {

/// What floors have added to one fluid.
struct Addition {
  double mass = 0, energy = 0;
};

/// Shock capturing, positivity and floors for the fluids and scalars that ask for them. All charged fluids are limited
/// together.
class Limiter {
 public:
  Limiter(const Model& model, const LayoutPtr& layout, const Physics& physics);

  bool is_active() const { return !groups_.empty() || scalars_.is_active(); }
  /// A state to evaluate fluxes at, in which density and pressure are positive and the current is that of `u`.
  const Array& admissible(const Array& u);
  /// Limits the result of a step, keeping mass, momentum, the fluids' energy and Gauss's law.
  void limit(double time, double dt, Array& u, MassSolver& mass);
  /// Raises n and p to their floors, and adds what that takes to each fluid's entry. Collective.
  void apply_floors(Array& u, std::vector<Addition>& additions) const;

 private:
  struct Group {
    DeviceArray<BlendedFluid> fluids;
    bool charged;
  };

  Blend blend(const Group& group, Array& u) const;

  LayoutPtr layout_;
  const std::vector<FluidBlock>& fluids_;
  ScalarLimiter scalars_;
  std::vector<int> first_unknowns_;
  std::vector<CellSums> sensors_;
  std::vector<Group> groups_;
  std::optional<ChargeCarrier> carrier_;
  DeviceArray<double> volumes_, bernstein_, screening_;
  DeviceArray<Moments> means_;
  ArrayPtr copy_, targets_;
  int nodes_ = 0;
};

}  // namespace larmor
