// The one table of a deck's keys. It validates decks and gives their defaults, and it is the reference that users read.
#pragma once

#include <ostream>

#include "io/section.hpp"

namespace larmor {

/// The keys of the kind of list with this title.
Names keys_of(const std::string& title);

/// The section with that list's defaults. `checked` also refuses any other key.
Section with_defaults(const Section& section, const std::string& title);
Section checked(const Section& section, const std::string& title);

/// The table as Markdown.
void print_keys(std::ostream& out);

}  // namespace larmor
