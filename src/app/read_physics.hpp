#pragma once

#include "app/vocabulary.hpp"

namespace larmor {

/// The blocks by name and type alone, which is enough to know their fields.
Plasma outline_physics(const Section& physics);

/// Fills in the problem's outlined plasma.
void read_physics(const Section& physics, const Vocabulary& vocabulary, const Communicator& comm, Problem& problem);

}  // namespace larmor
