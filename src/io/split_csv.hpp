#pragma once

#include "larmor/detail/core/names.hpp"

namespace larmor {

/// The cells of one line, without their quotes and the blanks around them.
Names split_csv(const std::string& line, char delimiter);

}  // namespace larmor
