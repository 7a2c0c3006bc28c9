#include "assembly/graph/tape.hpp"

#include <cstring>
#include <optional>

namespace larmor {
namespace {

struct OperationRule {
  int operands;
  const char* code;
  Arithmetic value;
};

const OperationRule& rule_of(Operation operation) {
  static const std::unordered_map<Operation, OperationRule> rules{
      {Operation::negate, {1, "-$0", [](double a, double, double) { return -a; }}},
      {Operation::add, {2, "$0 + $1", [](double a, double b, double) { return a + b; }}},
      {Operation::multiply, {2, "$0 * $1", [](double a, double b, double) { return a * b; }}},
      {Operation::strict_add, {2, "__dadd_rn($0, $1)", [](double a, double b, double) { return a + b; }}},
      {Operation::strict_multiply, {2, "$0 * $1", [](double a, double b, double) { return a * b; }}},
      {Operation::divide, {2, "$0 / $1", [](double a, double b, double) { return a / b; }}},
      {Operation::reciprocal, {1, "reciprocal($0)", [](double a, double, double) { return 1 / a; }}},
      {Operation::less, {2, "$0 < $1", [](double a, double b, double) { return a < b ? 1.0 : 0.0; }}},
      {Operation::less_or_equal, {2, "$0 <= $1", [](double a, double b, double) { return a <= b ? 1.0 : 0.0; }}},
      {Operation::equal, {2, "$0 == $1", [](double a, double b, double) { return a == b ? 1.0 : 0.0; }}},
      {Operation::choose, {3, "$0 ? $1 : $2", [](double a, double b, double c) { return a != 0 ? b : c; }}},
      {Operation::guard, {3, "$0", [](double a, double, double) { return a; }}},
      {Operation::pow, {2, "pow($0, $1)", [](double a, double b, double) { return std::pow(a, b); }}},
      {Operation::atan2, {2, "atan2($0, $1)", [](double a, double b, double) { return std::atan2(a, b); }}},
      {Operation::abs, {1, "fabs($0)", [](double a, double, double) { return std::abs(a); }}},
      {Operation::sqrt, {1, "square_root($0)", [](double a, double, double) { return std::sqrt(a); }}},
      {Operation::cbrt, {1, "cbrt($0)", [](double a, double, double) { return std::cbrt(a); }}},
      {Operation::exp, {1, "exp($0)", [](double a, double, double) { return std::exp(a); }}},
      {Operation::log, {1, "log($0)", [](double a, double, double) { return std::log(a); }}},
      {Operation::log10, {1, "log10($0)", [](double a, double, double) { return std::log10(a); }}},
      {Operation::erf, {1, "erf($0)", [](double a, double, double) { return std::erf(a); }}},
      {Operation::sin, {1, "sin($0)", [](double a, double, double) { return std::sin(a); }}},
      {Operation::cos, {1, "cos($0)", [](double a, double, double) { return std::cos(a); }}},
      {Operation::tan, {1, "tan($0)", [](double a, double, double) { return std::tan(a); }}},
      {Operation::asin, {1, "asin($0)", [](double a, double, double) { return std::asin(a); }}},
      {Operation::acos, {1, "acos($0)", [](double a, double, double) { return std::acos(a); }}},
      {Operation::atan, {1, "atan($0)", [](double a, double, double) { return std::atan(a); }}},
      {Operation::sinh, {1, "sinh($0)", [](double a, double, double) { return std::sinh(a); }}},
      {Operation::cosh, {1, "cosh($0)", [](double a, double, double) { return std::cosh(a); }}},
      {Operation::tanh, {1, "tanh($0)", [](double a, double, double) { return std::tanh(a); }}},
      {Operation::asinh, {1, "asinh($0)", [](double a, double, double) { return std::asinh(a); }}},
      {Operation::acosh, {1, "acosh($0)", [](double a, double, double) { return std::acosh(a); }}},
      {Operation::atanh, {1, "atanh($0)", [](double a, double, double) { return std::atanh(a); }}},
  };
  return rules.at(operation);
}

std::optional<Traced> simplified_product(const Traced& number, const Traced& other) {
  if (is_number(number, 0)) return number;
  if (is_number(number, 1)) return other;
  if (is_number(number, -1)) return -other;
  return std::nullopt;
}

/// These identities hold for all finite numbers. They are what makes a derivative or a matrix sparse.
std::optional<Traced> simplified(Operation operation, const Traced& a, const Traced& b, const Traced& c) {
  switch (operation) {
    case Operation::negate:
      if (const Tape::Entry& entry = (*a.tape)[a.entry]; entry.operation == Operation::negate)
        return a.tape->value(entry.operands[0]);
      break;
    case Operation::add:
      if (is_number(a, 0)) return b;
      if (is_number(b, 0)) return a;
      break;
    case Operation::multiply:
      return a.tape == nullptr ? simplified_product(a, b) : simplified_product(b, a);
    case Operation::choose:
      if (a.tape == nullptr) return a.number != 0 ? b : c;
      if (are_the_same(b, c)) return b;
      break;
    case Operation::guard:
      if (a.tape == nullptr) return a;
      break;
    case Operation::pow:
      if (is_number(b, 1)) return a;
      if (is_number(b, 2)) return a * a;
      if (is_number(b, 3)) return a * a * a;
      if (is_number(b, 4)) return (a * a) * (a * a);
      break;
    default:
      break;
  }
  return std::nullopt;
}

}  // namespace

double Tape::Entry::number() const {
  double value = 0;
  std::memcpy(&value, &bits, sizeof value);
  return value;
}

std::size_t Tape::Hash::operator()(const Entry& entry) const {
  constexpr std::size_t odd = 0x9e3779b97f4a7c15;  // 2^64 over the golden ratio.
  std::size_t hash = std::hash<std::string>()(entry.text) + entry.bits * odd + static_cast<int>(entry.operation);
  for (const int operand : entry.operands) hash = (hash ^ hash >> 32U) * odd + operand;
  return hash;
}

int Tape::place(Entry entry) {
  const auto [found, is_new] = places_.try_emplace(entry, size());
  if (is_new) {
    for (const int operand : entry.operands) entry.varies |= entries_[operand].varies;
    entries_.push_back(std::move(entry));
  }
  return found->second;
}

Traced Tape::value(int entry) {
  return entries_[entry].operation == Operation::constant ? Traced(entries_[entry].number()) : Traced(this, entry);
}

int Tape::entry_of(const Traced& x) {
  if (x.tape != nullptr) return x.entry;
  Entry constant{Operation::constant};
  std::memcpy(&constant.bits, &x.number, sizeof x.number);
  return place(constant);
}

Traced Tape::append(Entry entry) {
  const int number = place(std::move(entry));
  if (on_append) on_append(number);
  return {this, number};
}

Traced Tape::code(std::string text, const std::vector<Traced>& operands, bool varies) {
  Entry entry{Operation::code, {}, 0, std::move(text), varies};
  for (const Traced& operand : operands) entry.operands.push_back(entry_of(operand));
  return append(entry);
}

Traced Tape::address(const std::string& type, const void* pointer) {
  return append({Operation::parameter, {}, reinterpret_cast<std::uintptr_t>(pointer), type + "* __restrict__"});
}

std::string code_of(Operation operation) { return rule_of(operation).code; }

Arithmetic arithmetic_of(Operation operation) { return rule_of(operation).value; }

Traced traced::record_on_host(Operation operation, const Traced& a, const Traced& b, const Traced& c) {
  const OperationRule& rule = rule_of(operation);
  Tape* tape = a.tape != nullptr ? a.tape : b.tape != nullptr ? b.tape : c.tape;
  if (tape == nullptr) return rule.value(a.number, b.number, c.number);
  if (const auto simpler = simplified(operation, a, b, c)) return *simpler;
  Tape::Entry entry{operation};
  const Traced* operands[] = {&a, &b, &c};
  for (int k = 0; k < rule.operands; ++k) entry.operands.push_back(tape->entry_of(*operands[k]));
  return tape->append(entry);
}

bool traced::decide_on_host(const Traced& condition) {
  return condition.tape == nullptr ? condition.number != 0 : condition.tape->on_decision(condition.entry);
}

double traced::number_on_host(const Traced& x) {
  if (x.tape != nullptr) throw Untraceable("it turns a number that depends on the point into a double");
  return x.number;
}

}  // namespace larmor
