#include <gmock/gmock.h>

#include <cfenv>
#include <iomanip>
#include <random>

#include "larmor/detail/core/bytecode.hpp"
#include "larmor/detail/core/dual.hpp"
#include "larmor/detail/core/error.hpp"
#include "larmor/detail/core/expression.hpp"

namespace larmor {
namespace {

/// How an operation is written, with # for each operand, and how tightly it and its operands must bind.
struct Spelling {
  Op op;
  std::string pattern;
  int binding;
  std::vector<int> operands;
};

std::vector<Spelling> all_spellings() {
  std::vector<Spelling> all{{Op::choose, "# ? # : #", 0, {1, 0, 0}},
                            {Op::either, "# || #", 1, {1, 2}},
                            {Op::both, "#&&#", 2, {2, 3}},
                            {Op::equal, "# == #", 3, {3, 4}},
                            {Op::unequal, "#!=#", 3, {3, 4}},
                            {Op::less, "#<#", 4, {5, 5}},
                            {Op::less_or_equal, "# <= #", 4, {5, 5}},
                            {Op::greater, "# > #", 4, {5, 5}},
                            {Op::greater_or_equal, "#>=#", 4, {5, 5}},
                            {Op::add, "#+#", 5, {5, 6}},
                            {Op::subtract, "#-#", 5, {5, 6}},
                            {Op::multiply, "#*#", 6, {6, 7}},
                            {Op::divide, "# / #", 6, {6, 7}},
                            {Op::negate, "-#", 7, {7}},
                            {Op::power, "#^#", 8, {9, 7}},
                            {Op::atan2, "atan2(#, #)", 9, {0, 0}},
                            {Op::min, "min(#,#)", 9, {0, 0}},
                            {Op::max, "max( #, # )", 9, {0, 0}}};
  int op = static_cast<int>(Op::sin);
  for (const char* name :
       {"sin", "cos", "tan", "asin", "acos", "atan", "sinh", "cosh", "tanh", "exp", "log", "sqrt", "abs", "erf"})
    all.push_back({Op(op++), text(name, "(#)"), 9, {0}});
  return all;
}

/// A random expression with no more brackets than it needs, and the code that it stands for.
struct Printed {
  std::string source;
  std::vector<Instruction> code;
};

Printed random_expression(std::mt19937& random, int depth, int least_binding) {
  static const std::vector<Spelling> spellings = all_spellings();
  if (depth == 0 || random() % 6 == 0) {
    const double number = std::uniform_real_distribution(0.1, 2.0)(random);
    if (random() % 3 == 0) return {text(std::setprecision(17), number), {{Op::constant, 0, number}}};
    return {"x", {{Op::variable, 0, 0}}};
  }
  const Spelling& spelling = spellings[random() % spellings.size()];
  Printed result{spelling.pattern, {}};
  for (const int binding : spelling.operands) {
    const Printed operand = random_expression(random, depth - 1, binding);
    result.source.replace(result.source.find('#'), 1, operand.source);
    result.code.insert(result.code.end(), operand.code.begin(), operand.code.end());
  }
  result.code.push_back({spelling.op, 0, 0});
  if (spelling.binding < least_binding) result.source = "(" + result.source + ")";
  return result;
}

template <class Real>
Real value_at(const Expression& expression, const Real& x) {
  return expression.value<Real>([&](const std::string& /*name*/) { return x; });
}

TEST(ExpressionProperty, WhatIsPrintedParsesToTheSameFunction) {
  std::mt19937 random(1);
  for (int trial = 0; trial < 5000; ++trial) {
    const Printed printed = random_expression(random, 5, 0);
    const double x = std::uniform_real_distribution(-1.0, 1.0)(random);
    const double meant = value_at(Expression{printed.code, {"x"}}, x);
    const double parsed = value_at(Expression::parse(printed.source), x);
    ASSERT_TRUE(parsed == meant || (std::isnan(parsed) && std::isnan(meant))) << printed.source;
  }
}

TEST(ExpressionProperty, DerivativesMatchDifferencesWhereverThoseConverge) {
  std::mt19937 random(2);
  int compared = 0;
  for (int trial = 0; trial < 5000; ++trial) {
    const std::string source = random_expression(random, 3, 0).source;
    const Expression f = Expression::parse(source);
    const double x = std::uniform_real_distribution(-1.0, 1.0)(random);
    const auto slope = [&](double h) { return (value_at(f, x + h) - value_at(f, x - h)) / (2 * h); };
    std::feclearexcept(FE_INVALID);
    const double scale = 1 + std::abs(slope(1e-6)) + std::abs(value_at(f, x));
    if (std::fetestexcept(FE_INVALID) != 0) continue;  // Even a NaN can be hidden, as in 1^NaN.
    if (!(std::abs(slope(1e-6) - slope(1e-5)) < 1e-7 * scale)) continue;
    ASSERT_NEAR(value_at(f, Dual(1, 0, x)).dx(0), slope(1e-6), 1e-6 * scale) << source << " at " << x;
    ++compared;
  }
  EXPECT_GT(compared, 3000);
}

}  // namespace
}  // namespace larmor
