#pragma once

#include "app/problem.hpp"
#include "io/section.hpp"

namespace larmor {

TimeSettings read_time(const Section& section);

/// Gives the method's explicit part the weights of its implicit one, without which moving charges break Gauss's law.
/// Throws an InputError if that costs it its order.
void share_weights(TimeSettings& time);

}  // namespace larmor
