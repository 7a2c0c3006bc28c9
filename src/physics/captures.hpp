#pragma once

#include "fronts/fronts.hpp"
#include "physics/physics.hpp"
#include "solvers/linear/mass_solver.hpp"

namespace larmor {

/// Nothing unless a scalar asks for it. The share is that of ScalarSensor.
std::optional<Capture> capture_scalars(const Physics& physics, const Model& model, const LayoutPtr& layout,
                                       const TermTest& is_on, double least_share = 1e-4);

/// What captures the fronts of the blocks that ask for it: the charged fluids together, each other fluid by itself, and
/// the scalars together, since they may be one system. `is_on` tells the terms that act at all; `tolerance` is that of
/// Newton's method. The physics, the model and the solver must outlive the result.
std::vector<Capture> make_captures(const Physics& physics, const Model& model, const LayoutPtr& layout,
                                   const TermTest& is_on, MassSolver& mass, double tolerance);

}  // namespace larmor
