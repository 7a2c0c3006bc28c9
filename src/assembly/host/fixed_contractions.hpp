#pragma once

#include <optional>

#include "assembly/host/owned_step.hpp"
#include "assembly/plan/plan.hpp"

namespace larmor {

/// Contractions with one small matrix, by loops of constant size that keep it in registers.
std::optional<OwnedStep> fixed_contractions(const std::vector<Contraction>& contractions);
/// Three that take a cube of 2^3 rows along x, y and z in turn. What the first two write is not kept.
std::optional<OwnedStep> product_in_registers(const std::array<const Contraction*, 3>& passes);

}  // namespace larmor
