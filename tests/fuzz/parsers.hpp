#pragma once

#include <string>

namespace larmor::test {

/// Gives the bytes to every parser, or only to the one of that name, and returns how many took them. Anything but an
/// InputError is a bug.
int parse_in_every_way(const std::string& bytes, const std::string& only = "");

}  // namespace larmor::test
