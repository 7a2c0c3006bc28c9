#pragma once

#include "app/control/splitting.hpp"
#include "physics/plasma/plasma_frequencies.hpp"

namespace larmor {

/// The pairs of order 4 and 5 hardly damp an implicit plasma oscillation that turns by a few radians in a step, and an
/// explicit pressure then makes it grow. A loose Tolerance does not see that.
class ResonanceGuard {
 public:
  static bool is_needed(const Problem& problem);
  ResonanceGuard(const Problem& problem, const Equations& equations, const Splitting& splitting);

  /// The longest step up to `dt` that has no such resonance in this state. Collective.
  double longest_step(const Array& fields, double dt);

 private:
  /// Whether a charged fluid has an explicit flux and an implicit electric force.
  bool is_split() const;

  const std::vector<FluidBlock>& fluids_;
  const Equations& equations_;
  const Splitting& splitting_;
  PlasmaFrequencies frequencies_;
};

}  // namespace larmor
