#pragma once

#include "app/problem.hpp"

namespace larmor {

/// Whether a magnetised plasma starts with cells too wide for the full quadrature of the Lorentz force. From ten skin
/// depths on, that holds E.B at zero in more points than E has unknowns. From one on, it makes a flow unstable that
/// nears the Alfven speed; but there the reduced rule does worse if B vanishes anywhere. Collective.
bool needs_reduced_coupling(const Problem& problem, Model model, const LayoutPtr& layout);

}  // namespace larmor
