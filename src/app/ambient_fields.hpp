#pragma once

#include "app/problem.hpp"

namespace larmor {

/// Gives Maxwell's absorbing sides the initial fields as those outside, in each component that the deck does not give.
/// It may add to the definitions.
void keep_ambient_fields(Problem& problem);

/// Gives the outflows of users' systems the initial slope, as far as sources balance it: any more would feed the
/// waves that enter without end. It may add to the definitions.
void keep_ambient_scalars(Problem& problem);

/// Gives a fluid's prescribed sides the initial state, for what enters and is not given.
///
/// Nothing else holds the pressure at a subsonic outflow. Under a wall's friction it would rise until the flow stops,
/// and a steady state could have any. In those cases the side gets the initial pressure as the ambient one.
/// Unless that is held, a plasma that has a prescribed side gets all of the initial state as the ambient one: the
/// ripples that a lasting flow carries out would make it drift without end.
void keep_ambient_fluids(Problem& problem);

}  // namespace larmor
