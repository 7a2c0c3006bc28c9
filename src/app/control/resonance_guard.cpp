#include "app/control/resonance_guard.hpp"

#include <algorithm>

namespace larmor {

bool ResonanceGuard::is_needed(const Problem& problem) {
  return problem.time.tableau.order >= 4 && problem.physics.maxwell && !problem.physics.fluids.empty();
}

ResonanceGuard::ResonanceGuard(const Problem& problem, const Equations& equations, const Splitting& splitting)
    : fluids_(problem.physics.fluids),
      equations_(equations),
      splitting_(splitting),
      frequencies_(equations.model, equations.layout, fluids_, problem.physics.maxwell.value()) {}

bool ResonanceGuard::is_split() const {
  return std::any_of(fluids_.begin(), fluids_.end(), [&](const FluidBlock& fluid) {
    return fluid.charge != 0 && equations_.treatment(quantity::of(fluid.name, "flux")) == Treatment::explicitly &&
           equations_.treatment(quantity::of(fluid.name, "electric")) == Treatment::implicitly;
  });
}

/// At a small share of the stable step, the flux's own damping outweighs the growth at any angle.
double ResonanceGuard::longest_step(const Array& fields, double dt) {
  constexpr double least_angle = 1.4, most_angle = 8;
  constexpr double harmless_share = 0.1;
  if (!is_split()) return dt;
  const double harmless = harmless_share * splitting_.stable_step([](const std::string&) { return false; });
  return dt <= harmless ? dt : frequencies_.step_outside(least_angle, most_angle, fields, harmless, dt);
}

}  // namespace larmor
