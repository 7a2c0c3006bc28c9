#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

namespace larmor {

using Names = std::vector<std::string>;

inline constexpr std::array<const char*, 3> axis_names{"x", "y", "z"};

/// "em.E" and 1 give "em.E_y".
std::string component_name(const std::string& vector, int axis);

std::string lower_case(std::string name);
std::string trimmed(const std::string& name);
std::string joined(const Names& names, const std::string& separator = ", ");
bool contains(const Names& names, const std::string& name);
/// The place of `name`, or else of the only one that differs from it in letter case alone.
std::optional<int> place_among(const Names& names, const std::string& name);

/// Whether `name` fits `pattern`, in which `*` stands for any run of characters.
bool matches(const std::string& pattern, const std::string& name);

/// The end of an error message: the valid name that is nearest to `wrong`, and the others.
std::string suggestion(const std::string& wrong, const Names& valid);

}  // namespace larmor
