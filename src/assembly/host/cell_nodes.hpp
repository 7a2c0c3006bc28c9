#pragma once

#include <optional>

#include "assembly/host/owned_step.hpp"
#include "larmor/detail/assembly/plan/steps_geometry.hpp"

namespace larmor {

/// A cell's own coordinates lie together, so they can be transposed in registers if they fill one.
std::optional<OwnedStep> transposed_coordinates(const step::GatherCoordinates& gather);

}  // namespace larmor
