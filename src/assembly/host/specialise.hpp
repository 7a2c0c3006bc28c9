#pragma once

#include "assembly/host/owned_step.hpp"
#include "assembly/plan/plan.hpp"

namespace larmor {

/// The steps that a program runs. Those of a plan may point to its tables.
struct ProgramSteps {
  std::vector<std::variant<Plan::Action, OwnedStep>> steps{};
  int passing_rows = 0;
};

/// Steps that do what those of a valid plan do, to round-off, and are faster on a CPU.
ProgramSteps specialise(const Plan& plan);

}  // namespace larmor
