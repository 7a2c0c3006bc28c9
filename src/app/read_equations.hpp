#pragma once

// The blocks in which a deck or a program gives equations of its own.

#include "app/vocabulary.hpp"
#include "larmor/term_library.hpp"

namespace larmor {

void read_scalar(const Section& list, const Vocabulary& vocabulary, ScalarBlock& scalar);
/// What follows from the terms of all scalars together, once it is known which are off.
void relate_scalars(const Section& physics, const Vocabulary& vocabulary, std::vector<ScalarBlock>& scalars);
void read_poisson(const Section& list, const Vocabulary& vocabulary, PoissonBlock& poisson);
/// The scalars that it defines join the vocabulary.
void read_compiled(const Section& list, const TermLibrary& library, Vocabulary& vocabulary, CompiledBlock& block);

}  // namespace larmor
