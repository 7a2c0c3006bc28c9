// The formula that tracing finds for a node, against the node itself on Sacado's numbers.

#include "assembly/graph/node_trace.hpp"

#include <gmock/gmock.h>

#include <Sacado.hpp>
#include <random>

#include "larmor/detail/assembly/graph/basic_nodes.hpp"
#include "larmor/detail/core/dual.hpp"

namespace larmor {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::ThrowsMessage;

template <class Function>
struct OfTwo {
  In<Scalar> x, y;
  Out<Scalar> result;

  explicit OfTwo(const Keys& keys) : x(keys.named("x")), y(keys.named("y")), result(keys.named("result")) {}

  template <class Point>
  void operator()(Point& at) const {
    at[result] = Function()(at[x], at[y], at);
  }
};

template <class Function>
Node node_of() {
  return make_node<OfTwo<Function>>("under test", "");
}

Dual dual(double value, double slope) {
  Dual result(value);
  result.fastAccessDx(0) = slope;
  return result;
}

/// On plain numbers a replay folds to a number.
Dual replayed(const NodeTrace& trace, const std::vector<Dual>& components, std::size_t result) {
  Tape tape;
  std::vector<TracedDual> duals;
  duals.reserve(components.size());
  for (const Dual& x : components) duals.push_back({x.val(), x.dx(0)});
  const TracedDual found = trace.replay(tape, duals, {0.0, -1.0}).at(result);
  return dual(number_of(found.value), number_of(found.tangent));
}

void expect_near(const Dual& found, const Dual& expected) {
  EXPECT_NEAR(found.val(), expected.val(), 1e-13 * (1 + std::abs(expected.val())));
  EXPECT_NEAR(found.dx(0), expected.dx(0), 1e-13 * (1 + std::abs(expected.dx(0))));
}

template <class Function>
void expect_as_sacado() {
  const NodeTrace trace(node_of<Function>(), 0);
  std::mt19937 random(7);
  std::uniform_real_distribution<double> within(0.05, 0.95);
  for (int trial = 0; trial < 100; ++trial) {
    const Dual x = dual(within(random), within(random)), y = dual(within(random), -within(random));
    expect_near(replayed(trace, {x, y, 0.0}, 2), Function()(x, y, Point<Dual>({nullptr, 0, 0, 1, -1})));
  }
}

struct AllFunctions {
  template <class Real, class Point>
  Real operator()(const Real& x, const Real& y, const Point& /*at*/) const {
    Real sum = std::sin(x) + 2 * cos(y) + 3 * tan(x) + std::asin(y) * acos(x) + atan(y) / sinh(x) - cosh(y) * tanh(x);
    sum += asinh(x) * acosh(1 + y) + atanh(x) * std::exp(y) + log(x) * log10(y) + std::sqrt(x) * cbrt(y - 2);
    sum *= std::pow(x, y) + pow(x, 2.5) + pow(2.0, y) + pow(x - y, 3) + atan2(x, y);
    sum -= std::abs(x - y) * fabs(y - 0.5) + std::max(x, y) / min(x, 0.5);
    return sum / (larger<Real>(x, y) + 2 * smaller<Real>(x, y) + if_less<Real>(x, y, x * x, y));
  }
};

struct Branches {
  template <class Real, class Point>
  Real operator()(const Real& x, const Real& y, const Point& /*at*/) const {
    if (x > 0.8 && y != x) return x * y;
    const double weight = x <= y ? 1 : 0.25;
    Real root = y >= 0.5 ? y : Real(1.0);
    for (int step = 0; step < 8 && abs(root * root - x) > 1e-3; ++step) root = 0.5 * (root + x / root);
    return weight * root;
  }
};

TEST(NodeTrace, HasSacadosFunctionsAndTheirDerivatives) { expect_as_sacado<AllFunctions>(); }

TEST(NodeTrace, FollowsEveryBranch) { expect_as_sacado<Branches>(); }

TEST(NodeTrace, HasEveryOperationOfAnExpression) {
  const Names sources{
      "sin(a)*cos(b) + tan(a)/asin(b) - acos(a)*atan(b)", "sinh(a) - cosh(b)*tanh(a) + exp(b)*log(a) + erf(-b)",
      "sqrt(a)*abs(a - b) + a^2*b^3 + a^b + atan2(a, b)", "min(a, b) + 2*max(a, b) + (a < b ? a : b^2)",
      "(a <= b) + 2*(a > b) + 4*(a >= b) + 8*(a == b) + 16*(a != b)", "(a < 0.5 && b < 0.5) + 2*(a < 0.5 || b < 0.5)",
      // These have infinite slopes, in what does not vary or at a root.
      "asin(a > 0 ? 1 : b) + b", "sqrt(a - a) + (b - b)^0.5 + (a - a)^(1 + 0*b)"};
  for (const std::string& source : sources) {
    SCOPED_TRACE(source);
    const Expression expression = Expression::parse(source);
    const Node node = formula_node("result", expression);
    const NodeTrace trace(node, 0);
    for (const auto& [a, b] : {std::pair(0.3, 0.7), {0.7, 0.3}, {0.4, 0.4}, {0.6, 0.9}}) {
      const std::map<std::string, Dual> values{{"result", 0.0}, {"a", dual(a, 0.9)}, {"b", dual(b, -1.3)}};
      std::vector<Dual> components;
      for (const Port& port : node.ports) components.push_back(values.at(port.quantity));
      expect_near(replayed(trace, components, 0),
                  expression.value<Dual>([&](const std::string& name) { return values.at(name); }));
    }
  }
}

struct LongTail {
  template <class Real, class Point>
  Real operator()(const Real& x, const Real& y, const Point& /*at*/) const {
    Real z = x < y ? Real(x + 1) : y;
    for (int step = 0; step < 50; ++step) z = sin(z);
    return z;
  }
};

TEST(NodeTrace, DoesWhatFollowsABranchOnce) {
  Tape tape;
  NodeTrace(node_of<LongTail>(), 0).replay(tape, {{tape.input(0), 0.0}, {tape.input(1), 0.0}, {}}, {0.0, -1.0});
  EXPECT_LT(tape.size(), 60);
}

struct Ramp {
  template <class Real, class Point>
  Real operator()(const Real& x, const Real& y, const Point& at) const {
    const double time = at.time();
    return time < 1 ? Real(std::sin(time) * x) : Real(x * y);
  }
};

TEST(NodeTrace, KnowsHowLongItHolds) {
  EXPECT_FALSE(NodeTrace(node_of<Branches>(), 0).has_read_time());
  const NodeTrace early(node_of<Ramp>(), 0.25), later(node_of<Ramp>(), 0.75);
  EXPECT_TRUE(early.has_read_time());
  EXPECT_TRUE(early.has_the_shape_of(later));
  EXPECT_THAT(later.constants(), testing::ElementsAre(std::sin(0.75)));
  EXPECT_FALSE(early.has_the_shape_of(NodeTrace(node_of<Ramp>(), 2)));
}

struct EndlessLoop {
  template <class Real, class Point>
  Real operator()(const Real& x, const Real& y, const Point& /*at*/) const {
    Real z = x;
    while (z > y) z = z * z;
    return z;
  }
};

struct ManyBranches {
  template <class Real, class Point>
  Real operator()(const Real& x, const Real& y, const Point& /*at*/) const {
    Real z = x;
    for (int step = 0; step < 13; ++step) z = z < y ? Real(2 * z) : Real(z - 1);
    return z;
  }
};

struct TakesTheValue {
  template <class Real, class Point>
  Real operator()(const Real& x, const Real& y, const Point& /*at*/) const {
    return std::floor(Sacado::ScalarValue<Real>::eval(x)) * y;
  }
};

TEST(NodeTrace, SaysWhyItHasNoFormula) {
  const auto says = [](const char* why) {
    return ThrowsMessage<Untraceable>(AllOf(HasSubstr("under test"), HasSubstr(why)));
  };
  EXPECT_THAT([] { NodeTrace(node_of<EndlessLoop>(), 0); }, says("over 64 branches"));
  EXPECT_THAT([] { NodeTrace(node_of<ManyBranches>(), 0); }, says("over 4096 paths"));
  EXPECT_THAT([] { NodeTrace(node_of<TakesTheValue>(), 0); }, says("into a double"));
}

}  // namespace
}  // namespace larmor
