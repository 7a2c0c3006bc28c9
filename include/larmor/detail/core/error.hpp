#pragma once

#include <sstream>
#include <string>

#include "larmor/errors.hpp"

namespace larmor {

/// The parts, printed one after another.
template <class... Parts>
std::string text(const Parts&... parts) {
  std::ostringstream stream;
  (stream << ... << parts);
  return stream.str();
}

}  // namespace larmor
