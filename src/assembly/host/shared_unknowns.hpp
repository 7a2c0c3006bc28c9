// Gathers and scatters of unknowns that cells share. Most batches have none that is negated, fixed or a ghost.
#pragma once

#include "assembly/host/owned_step.hpp"
#include "larmor/detail/assembly/plan/steps_dofs.hpp"

namespace larmor {

OwnedStep step_of(const step::Gather& gather);
OwnedStep step_of(const step::Scatter& scatter);

}  // namespace larmor
