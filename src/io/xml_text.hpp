#pragma once

#include <string>

namespace larmor {

/// Any text as the quoted value of an XML attribute. What XML cannot hold becomes the replacement character.
std::string xml_attribute(const std::string& value);

}  // namespace larmor
