#pragma once

#include <locale>
#include <sstream>
#include <string>

#include "larmor/errors.hpp"

namespace larmor {

/// The parts, printed one after another, whatever the locale of the program.
template <class... Parts>
std::string text(const Parts&... parts) {
  std::ostringstream stream;
  stream.imbue(std::locale::classic());
  (stream << ... << parts);
  return stream.str();
}

}  // namespace larmor
