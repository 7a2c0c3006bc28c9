#include "assembly/generator/thread_tables.hpp"

#include <algorithm>
#include <optional>

namespace larmor {
namespace {

/// How many threads are active, if they are the first ones.
std::optional<int> leading_threads(const PerThread& numbers) {
  const auto end = std::find(numbers.values.begin(), numbers.values.end(), PerThread::idle);
  if (std::count(end, numbers.values.end(), PerThread::idle) != numbers.values.end() - end) return std::nullopt;
  return static_cast<int>(end - numbers.values.begin());
}

/// The lines of a tensor grid start at a (t % n) + b (t / n).
std::optional<std::string> formula_of(const PerThread& pattern) {
  const auto count = leading_threads(pattern);
  if (!count) return std::nullopt;
  const std::vector<int>& values = pattern.values;
  const int a = values[1];
  int n = 1;
  while (n < *count && values[n] == a * n) ++n;
  const int b = n < *count ? values[n] : 0;
  for (int t = n; t < *count; ++t) {
    if (values[t] != a * (t % n) + b * (t / n)) return std::nullopt;
  }
  using std::to_string;
  const std::string formula =
      n == *count ? "t * " + to_string(a)
                  : "t % " + to_string(n) + " * " + to_string(a) + " + t / " + to_string(n) + " * " + to_string(b);
  return "(" + (*count == pattern.size() ? formula : "t < " + to_string(*count) + " ? " + formula + " : 0") + ")";
}

}  // namespace

PerThread PerThread::wave(int crew, int items, int number) {
  PerThread result{std::vector<int>(crew, idle)};
  for (int t = 0; t < crew && number * crew + t < items; ++t) result.values[t] = number * crew + t;
  return result;
}

int PerThread::first() const {
  return *std::find_if(values.begin(), values.end(), [](int value) { return value != idle; });
}

bool PerThread::is_uniform() const {
  return std::all_of(values.begin(), values.end(),
                     [any = first()](int value) { return value == idle || value == any; });
}

std::string ThreadTables::integer(const PerThread& numbers) {
  std::string offset = std::to_string(numbers.first());
  if (numbers.is_uniform()) return offset;
  PerThread pattern = numbers + -numbers.first();
  if (const auto formula = formula_of(pattern)) return *formula + " + " + offset;
  std::replace(pattern.values.begin(), pattern.values.end(), PerThread::idle, 0);
  return "load(integers + t + " + std::to_string(integers_.place_of(pattern.values)) + ") + " + offset;
}

std::string ThreadTables::real(const std::vector<double>& numbers) {
  return "load(reals + t + " + std::to_string(reals_.place_of(numbers)) + ")";
}

std::string ThreadTables::integer_by_repetition(const std::vector<PerThread>& rows) {
  std::vector<int> all;
  for (const PerThread& row : rows) all.insert(all.end(), row.values.begin(), row.values.end());
  return "load(integers + (repetition * crew + t) + " + std::to_string(integers_.place_of(all)) + ")";
}

std::string ThreadTables::is_active(const PerThread& numbers) {
  if (const auto count = leading_threads(numbers))
    return *count == numbers.size() ? "true" : "t < " + std::to_string(*count);
  unsigned mask = 0;
  for (int t = 0; t < numbers.size(); ++t) mask |= (numbers.is_active(t) ? 1U : 0U) << t;
  return "(" + std::to_string(mask) + "U >> t & 1) != 0";
}

}  // namespace larmor
