#pragma once

#include "app/vocabulary.hpp"
#include "larmor/term_library.hpp"

namespace larmor {

/// The blocks by name and type alone, which is enough to know their fields.
Physics outline_physics(const Section& physics, const TermLibrary& library);

/// Fills in the problem's outlined physics.
void read_physics(const Section& physics, const TermLibrary& library, Vocabulary& vocabulary, const Communicator& comm,
                  Problem& problem);

}  // namespace larmor
