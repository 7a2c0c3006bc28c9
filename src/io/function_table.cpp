#include "io/function_table.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <optional>
#include <utility>

#include "larmor/detail/core/error.hpp"
#include "larmor/detail/core/names.hpp"

namespace larmor {

namespace {

/// The numbers of a line, if it holds nothing else.
std::optional<std::vector<double>> numbers_in(std::string line) {
  std::replace_if(
      line.begin(), line.end(), [](char c) { return c == ',' || c == ';' || c == '"'; }, ' ');
  std::istringstream words(line);
  std::vector<double> numbers;
  for (std::string word; words >> word;) {
    char* end = nullptr;
    numbers.push_back(std::strtod(word.c_str(), &end));
    if (end != word.c_str() + word.size() || !std::isfinite(numbers.back())) return std::nullopt;
  }
  return numbers;
}

}  // namespace

FunctionTable parse_function_table(const std::string& source, const std::string& file_name) {
  const std::string byte_order_mark = "\xEF\xBB\xBF";
  std::istringstream lines(source.substr(source.rfind(byte_order_mark, 0) == 0 ? byte_order_mark.size() : 0));
  std::map<double, double> rows;
  bool may_be_titles = true;
  int number = 0;
  for (std::string line; std::getline(lines, line);) {
    const std::string where = text(file_name, ":", ++number, ": ");
    line = trimmed(line.substr(0, line.find('#')));
    const auto numbers = numbers_in(line);
    if (numbers && numbers->empty()) continue;
    if (std::exchange(may_be_titles, false) && !numbers && line.find_first_of("+-.0123456789") != 0) continue;
    if (!numbers || numbers->size() != 2) {
      throw InputError(
          text(where, "expected two numbers with decimal points, in UTF-8 text, not '", line.substr(0, 60), "'"));
    }
    if (rows.try_emplace(numbers->front(), numbers->back()).first->second != numbers->back()) {
      throw InputError(text(where, "an earlier row has another value for ", numbers->front()));
    }
  }
  if (rows.size() < 2) throw InputError(file_name + ": expected at least two rows of numbers");
  FunctionTable table;
  for (const auto& [argument, value] : rows) {
    table.arguments.push_back(argument);
    table.values.push_back(value);
  }
  return table;
}

}  // namespace larmor
