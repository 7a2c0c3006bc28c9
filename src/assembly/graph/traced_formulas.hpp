#pragma once

#include "larmor/detail/assembly/graph/basic_nodes.hpp"

namespace larmor {

// These two nodes read arrays on the device, so the host cannot run their own code.

void trace(const Formula& formula, const std::vector<Instruction>& code, Point<Traced>& at);
void trace(const Lookup& lookup, Point<Traced>& at);

}  // namespace larmor
