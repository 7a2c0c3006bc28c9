#include "larmor/detail/core/expression.hpp"

#include <gmock/gmock.h>

#include "larmor/detail/core/dual.hpp"
#include "larmor/detail/core/error.hpp"

namespace larmor {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

template <class Real>
Real at(const std::string& source, const Real& x) {
  return Expression::parse(source).value<Real>([&](const std::string& /*name*/) { return x; });
}

TEST(Expression, FollowsTheRulesOfArithmetic) {
  const std::map<std::string, double> cases{{"1 + 2*3", 7},
                                            {"8/4/2", 1},
                                            {"7 - 2 - 1", 4},
                                            {"-x^2", -9},
                                            {"2^x^2", 512},
                                            {"2**-1", 0.5},
                                            {"1/2", 0.5},
                                            {".5E+1 + 1.e0", 6},
                                            {"x > 2 && x <= 3", 1},
                                            {"x < 2 || x != 3", 0},
                                            {"x < 1 ? 1 : x < 4 ? 2 : 3", 2},
                                            {"min(x, 2) + max(x, 2)", 5},
                                            {"4*atan2(x, x) - pi", 0}};
  for (const auto& [source, value] : cases) EXPECT_DOUBLE_EQ(at(source, 3.0), value) << source;
}

TEST(Expression, FoldsConstants) {
  EXPECT_EQ(Expression::parse("a*(1 + a)", {{"a", 2}}).constant(), 6);
  EXPECT_EQ(Expression::parse("a*ion.n + ion.n", {{"a", 2}}).variables, Names{"ion.n"});
}

TEST(Expression, DerivativesMatchDifferences) {
  for (const char* source : {"sin(x)*cos(x)", "tan(x)", "asin(x) + 2*acos(x)", "atan(x)", "atan2(x, 1 - x)", "sinh(x)",
                             "cosh(x)/tanh(x)", "exp(x)*log(x)", "sqrt(x)", "abs(-x)", "erf(x)", "x^x", "(-x)^2",
                             "pow(2, x)", "min(x, 1)*max(x, 0)", "x < 1 ? x^3 : sqrt(-1 - x)"}) {
    constexpr double h = 1e-6;
    EXPECT_NEAR(at(source, Dual(1, 0, 0.4)).dx(0), (at(source, 0.4 + h) - at(source, 0.4 - h)) / (2 * h), 1e-8)
        << source;
  }
}

TEST(Expression, DerivativesAtZeroAreFinite) {
  EXPECT_EQ(at("x^2.0", Dual(1, 0, 0)).dx(0), 0);
  EXPECT_EQ(at("x^1", Dual(1, 0, 0)).dx(0), 1);
  EXPECT_EQ(at("sqrt(x)", Dual(0.0)).dx(0), 0);
}

TEST(Expression, RefusesWhatItCannotRead) {
  for (const char* source : {"", "1 +", "sin(x", "2 x", "x)", "sin(1, 2)", "max(1)", "x ? 1", "1,5", "x = 1", "#"}) {
    EXPECT_THROW(Expression::parse(source), InputError) << source;
  }
  EXPECT_THAT([] { Expression::parse("sine(x)"); }, ThrowsMessage<InputError>(HasSubstr("'sin'")));
}

TEST(Expression, RefusesDeepNestingWithoutOverflow) {
  EXPECT_THROW(Expression::parse(std::string(1'000'000, '(')), InputError);
  EXPECT_THROW(Expression::parse(std::string(1'000'000, '-') + "1"), InputError);
}

}  // namespace
}  // namespace larmor
