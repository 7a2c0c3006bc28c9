#include "larmor/detail/core/names.hpp"

#include <fnmatch.h>
#include <utf8.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <numeric>

#include "larmor/detail/core/error.hpp"

namespace larmor {
namespace {

int edit_distance(const std::string& from, const std::string& to) {
  std::vector<int> row(to.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : from) {
    int diagonal = row[0]++;
    for (std::size_t j = 1; j < row.size(); ++j) {
      const int replaced = diagonal + (letter == to[j - 1] ? 0 : 1);
      diagonal = row[j];
      row[j] = std::min({replaced, row[j] + 1, row[j - 1] + 1});
    }
  }
  return row.back();
}

}  // namespace

std::string component_name(const std::string& vector, int axis) { return vector + "_" + axis_names.at(axis); }

std::string lower_case(std::string name) {
  for (char& letter : name) letter = std::tolower(letter, std::locale::classic());
  return name;
}

std::string trimmed(const std::string& name) {
  const char* const blanks = " \t\r\n";
  const auto first = name.find_first_not_of(blanks);
  return first == std::string::npos ? "" : name.substr(first, name.find_last_not_of(blanks) - first + 1);
}

std::string joined(const Names& names, const std::string& separator) {
  std::string all;
  for (const auto& name : names) all += (&name == names.data() ? "" : separator) + name;
  return all;
}

bool contains(const Names& names, const std::string& name) {
  return std::find(names.begin(), names.end(), name) != names.end();
}

std::optional<int> place_among(const Names& names, const std::string& name) {
  const auto alike = [&](const std::string& other) { return lower_case(other) == lower_case(name); };
  auto found = std::find(names.begin(), names.end(), name);
  if (found == names.end() && std::count_if(names.begin(), names.end(), alike) == 1)
    found = std::find_if(names.begin(), names.end(), alike);
  return found == names.end() ? std::nullopt : std::optional(static_cast<int>(found - names.begin()));
}

std::optional<double> number_in(const std::string& word) {
  const char* const end = word.data() + word.size();
  const bool has_plus = word[0] == '+' && word[1] != '-';
  double value = 0;
  const auto [stop, error] = std::from_chars(word.data() + (has_plus ? 1 : 0), end, value);
  return error == std::errc() && stop == end && std::isfinite(value) ? std::optional(value) : std::nullopt;
}

bool is_digits(const std::string& word) {
  return !word.empty() && word.find_first_not_of("0123456789") == std::string::npos;
}

void expect_text(const std::string& bytes, const std::string& what) {
  if (!utf8::is_valid(bytes.begin(), bytes.end()))
    throw InputError(what + " is not UTF-8 text. Save or type it as that");
  for (auto next = bytes.begin(); next != bytes.end();) {
    const auto code = utf8::next(next, bytes.end());
    if ((code < ' ' && code != '\t' && code != '\n' && code != '\r') || code == 0xFFFE || code == 0xFFFF)
      throw InputError(text(what, " is not UTF-8 text: it holds the control character ", code));
  }
}

bool matches(const std::string& pattern, const std::string& name) {
  return pattern == name || fnmatch(pattern.c_str(), name.c_str(), FNM_NOESCAPE) == 0;
}

bool is_near_miss(const std::string& name, const Names& valid) {
  return std::any_of(valid.begin(), valid.end(), [&](const std::string& other) {
    return name.size() <= other.size() + 2 && edit_distance(lower_case(name), lower_case(other)) <= 2;
  });
}

std::string suggestion(const std::string& wrong, const Names& valid) {
  if (valid.empty()) return "Nothing is valid here.";
  constexpr std::size_t longest_compared = 200;
  const std::string typed = lower_case(wrong.substr(0, longest_compared));
  const auto nearest = std::min_element(valid.begin(), valid.end(), [&](const auto& a, const auto& b) {
    return edit_distance(typed, lower_case(a)) < edit_distance(typed, lower_case(b));
  });
  constexpr std::size_t most_listed = 100;
  return text("Did you mean '", *nearest, "'?",
              valid.size() > most_listed ? "" : " Valid here: " + joined(valid) + ".");
}

}  // namespace larmor
