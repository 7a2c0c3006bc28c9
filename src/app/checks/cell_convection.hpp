#pragma once

#include "app/equations.hpp"

namespace larmor {

/// A velocity that alternates within a cell moves no mass out of it, but buoyancy can drive it, and it can pump heat.
/// Throws a Failure if a steady gas has such a flow, and that outweighs conduction. Collective.
void refuse_convection_within_cells(const Problem& problem, const Equations& equations, double time, const Array& u);

}  // namespace larmor
