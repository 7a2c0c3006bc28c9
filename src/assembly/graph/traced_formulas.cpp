#include "assembly/graph/traced_formulas.hpp"

#include <map>

#include "assembly/graph/tape.hpp"

namespace larmor {
namespace {

/// As `operate` does.
Traced traced_result(Op op, const Traced& a, const Traced& b, const Traced& c) {
  static const std::map<Op, Operation> alike{{Op::negate, Operation::negate},
                                             {Op::sin, Operation::sin},
                                             {Op::cos, Operation::cos},
                                             {Op::tan, Operation::tan},
                                             {Op::asin, Operation::asin},
                                             {Op::acos, Operation::acos},
                                             {Op::atan, Operation::atan},
                                             {Op::sinh, Operation::sinh},
                                             {Op::cosh, Operation::cosh},
                                             {Op::tanh, Operation::tanh},
                                             {Op::exp, Operation::exp},
                                             {Op::log, Operation::log},
                                             {Op::sqrt, Operation::sqrt},
                                             {Op::abs, Operation::abs},
                                             {Op::erf, Operation::erf},
                                             {Op::add, Operation::strict_add},
                                             {Op::multiply, Operation::strict_multiply},
                                             {Op::divide, Operation::divide},
                                             {Op::atan2, Operation::atan2},
                                             {Op::power, Operation::pow}};
  const auto truth = [](const Traced& condition) { return choose(condition, 1, 0); };
  // clang-format off
  switch (op) {
    case Op::square: return a * a;
    case Op::cube: return a * a * a;
    case Op::subtract: return record(Operation::strict_add, a, -b);
    case Op::min: return choose(is_less(b, a), b, a);
    case Op::max: return choose(is_less(a, b), b, a);
    case Op::less: return truth(is_less(a, b));
    case Op::less_or_equal: return truth(is_at_most(a, b));
    case Op::greater: return truth(is_less(b, a));
    case Op::greater_or_equal: return truth(is_at_most(b, a));
    case Op::equal: return truth(is_equal(a, b));
    case Op::unequal: return choose(is_equal(a, b), 0, 1);
    case Op::both: return choose(is_equal(a, 0), 0, choose(is_equal(b, 0), 0, 1));
    case Op::either: return choose(is_equal(a, 0), choose(is_equal(b, 0), 0, 1), 1);
    case Op::choose: return choose(is_equal(a, 0), c, b);
    default: return record(alike.at(op), a, b);
  }
  // clang-format on
}

/// Where it is, `result_of` still gives no derivative to what does not vary.
bool may_have_infinite_slope(Op op, const Traced& a, const Traced& b) {
  if (op == Op::multiply) return a.tape != nullptr && b.tape != nullptr;
  return op != Op::negate && op != Op::abs && op != Op::add && op != Op::subtract && op < Op::min;
}

}  // namespace

void trace(const Formula& formula, const std::vector<Instruction>& code, Point<Traced>& at) {
  std::vector<Traced> stack;
  for (const auto& [op, variable, constant] : code) {
    const int count = operand_count(op);
    if (count == 0) {
      stack.push_back(op == Op::constant                  ? Traced(constant)
                      : variable == formula.time_variable ? at.symbolic_time
                                                          : at[formula.variables[variable]]);
      continue;
    }
    const auto first = stack.end() - count;
    const Traced a = first[0], b = first[count > 1 ? 1 : 0];
    const Traced result = traced_result(op, a, b, stack.back());
    stack.erase(first, stack.end());
    stack.push_back(may_have_infinite_slope(op, a, b) ? record(Operation::guard, result, a, b) : result);
  }
  at[formula.result] = stack.back();
}

void trace(const Lookup& lookup, Point<Traced>& at) {
  const Traced x = at[lookup.argument];
  Tape& tape = *x.tape;
  const Traced arguments = tape.address("const double", lookup.arguments);
  const Traced values = tape.address("const double", lookup.values);
  const Traced i = tape.code("interval($0, $1, $2)", {arguments, tape.integer(lookup.count), x});
  const auto lower = [&](const Traced& array) { return tape.code("$0[$1]", {array, i}); };
  const auto rise = [&](const Traced& array) { return tape.code("$0[$1 + 1] - $0[$1]", {array, i}); };
  const Traced fraction = record(Operation::divide, x - lower(arguments), rise(arguments));
  const Traced clamped = choose(is_less(fraction, 0), 0, choose(is_less(1, fraction), 1, fraction));
  at[lookup.result] = lower(values) + rise(values) * clamped;
}

}  // namespace larmor
