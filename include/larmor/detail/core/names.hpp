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

/// The finite decimal number that is all of `word`, whatever the locale of the program.
std::optional<double> number_in(const std::string& word);
/// Whether it is one or more digits, and nothing else.
bool is_digits(const std::string& word);

/// Throws an InputError that names `what` unless the bytes are UTF-8, without the control characters that XML lacks.
void expect_text(const std::string& bytes, const std::string& what);

/// Whether `name` fits `pattern`, in which `*` stands for any run of characters.
bool matches(const std::string& pattern, const std::string& name);

/// Whether at most two letters, but for their case, set the name apart from one of `valid`.
bool is_near_miss(const std::string& name, const Names& valid);

/// The end of an error message: the valid name that is nearest to `wrong`, and the others if they are few.
std::string suggestion(const std::string& wrong, const Names& valid);

}  // namespace larmor
