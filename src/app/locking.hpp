#pragma once

#include "app/problem.hpp"

namespace larmor {

/// Whether a magnetised plasma starts with cells many skin depths wide for every species. The full quadrature of the
/// Lorentz force then holds E.B at zero in more points than E has unknowns. Collective.
bool full_coupling_locks(const Problem& problem, Model model, const LayoutPtr& layout);

}  // namespace larmor
