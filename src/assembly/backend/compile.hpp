#pragma once

#include <optional>

#include "assembly/host/owned_step.hpp"
#include "assembly/plan/plan.hpp"
#include "larmor/detail/assembly/backend/program.hpp"

namespace larmor {

/// Whether programs that are compiled now take their batches one by one, in order, and can start with a step of the
/// host.
bool programs_run_in_order();

/// Validates a plan, and puts it on the device for a kernel that knows its nodes.
Program compile(const Plan& plan, KernelPtr kernel, const std::optional<OwnedStep>& first_step = std::nullopt);

}  // namespace larmor
