#pragma once

#include "assembly/monitor.hpp"
#include "physics/plasma.hpp"

namespace larmor {

/// The largest rate at which the fast wave of all charged fluids, moving as one, crosses a cell. Its speed is the root
/// of (sum of gamma p + B^2 / mu) / (sum of rho + epsilon B^2). No fluid's own flux shows it: cold ions carry sound by
/// the electrons' pressure. Collective.
double bulk_crossing_rate(const Model& model, const LayoutPtr& layout, const Plasma& plasma, double time,
                          const Array& u);

}  // namespace larmor
