#pragma once

#include "app/problem.hpp"

namespace larmor {

/// Gives Maxwell's absorbing sides the initial fields as those outside, in each component that the deck does not give.
/// It may add to the definitions.
void keep_ambient_fields(Problem& problem);

}  // namespace larmor
