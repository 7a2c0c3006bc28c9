#pragma once

#include <optional>

#include "assembly/host/owned_step.hpp"
#include "assembly/plan/plan.hpp"

namespace larmor {

/// Contractions with one small matrix, by loops of constant size that keep it in registers.
std::optional<OwnedStep> fixed_contractions(const std::vector<Contraction>& contractions);

}  // namespace larmor
