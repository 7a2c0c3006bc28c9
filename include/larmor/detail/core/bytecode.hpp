#pragma once

#include <Kokkos_Macros.hpp>
#include <cmath>
#include <type_traits>

namespace larmor {

// clang-format off
/// Operations of the stack machine that evaluates expressions, in the order of their number of operands.
enum class Op : int {
  constant, variable,
  negate, sin, cos, tan, asin, acos, atan, sinh, cosh, tanh, exp, log, sqrt, abs, erf, square, cube,
  add, subtract, multiply, divide, power, atan2, min, max,
  less, less_or_equal, greater, greater_or_equal, equal, unequal, both, either,
  choose
};
// clang-format on

KOKKOS_INLINE_FUNCTION constexpr int operand_count(Op op) {
  return op < Op::negate ? 0 : op < Op::add ? 1 : op < Op::choose ? 2 : 3;
}

struct alignas(16) Instruction {
  Op op;
  int variable;
  double constant;
};

inline constexpr int max_stack_depth = 32;

KOKKOS_INLINE_FUNCTION double power(double base, double exponent) { return std::pow(base, exponent); }
KOKKOS_INLINE_FUNCTION double error_function(double x) { return std::erf(x); }

/// Sacado's own pow has had wrong derivatives at a zero base, and takes the logarithm of a negative one.
/// The infinite slope of a root at 0 counts as 0, here and in sqrt, so that Newton's method can set out from there.
template <class Real>
KOKKOS_INLINE_FUNCTION Real power(const Real& base, const Real& exponent) {
  Real result(std::pow(base.val(), exponent.val()));
  if (base.dx(0) != 0 && exponent.val() != 0 && (base.val() != 0 || exponent.val() >= 1)) {
    result.fastAccessDx(0) += exponent.val() * std::pow(base.val(), exponent.val() - 1) * base.dx(0);
  }
  if (exponent.dx(0) != 0 && result.val() != 0) {
    result.fastAccessDx(0) += result.val() * std::log(base.val()) * exponent.dx(0);
  }
  return result;
}

/// Sacado has no erf.
template <class Real>
KOKKOS_INLINE_FUNCTION Real error_function(const Real& x) {
  Real result(std::erf(x.val()));
  result.fastAccessDx(0) = M_2_SQRTPI * std::exp(-x.val() * x.val()) * x.dx(0);
  return result;
}

template <class Real>
KOKKOS_FORCEINLINE_FUNCTION Real operate(Op op, const Real& a, const Real& b, const Real& c) {
  using std::acos, std::asin, std::atan, std::atan2, std::cos, std::cosh, std::exp, std::log;
  using std::sin, std::sinh, std::sqrt, std::tan, std::tanh;
  const auto truth = [](bool holds) { return Real(holds ? 1.0 : 0.0); };
  // clang-format off
  switch (op) {
    case Op::negate: return -a;
    case Op::sin: return sin(a);
    case Op::cos: return cos(a);
    case Op::tan: return tan(a);
    case Op::asin: return asin(a);
    case Op::acos: return acos(a);
    case Op::atan: return atan(a);
    case Op::sinh: return sinh(a);
    case Op::cosh: return cosh(a);
    case Op::tanh: return tanh(a);
    case Op::exp: return exp(a);
    case Op::log: return log(a);
    case Op::sqrt: return a == 0.0 ? Real(0.0) : Real(sqrt(a));
    case Op::abs: return a < 0.0 ? Real(-a) : Real(a);
    case Op::erf: return error_function(a);
    case Op::square: return a * a;
    case Op::cube: return a * a * a;
    case Op::add: return a + b;
    case Op::subtract: return a - b;
    case Op::multiply: return a * b;
    case Op::divide: return a / b;
    case Op::power: return power(a, b);
    case Op::atan2: return atan2(a, b);
    case Op::min: return b < a ? Real(b) : Real(a);
    case Op::max: return b > a ? Real(b) : Real(a);
    case Op::less: return truth(a < b);
    case Op::less_or_equal: return truth(a <= b);
    case Op::greater: return truth(a > b);
    case Op::greater_or_equal: return truth(a >= b);
    case Op::equal: return truth(a == b);
    case Op::unequal: return truth(a != b);
    case Op::both: return truth(a != 0.0 && b != 0.0);
    case Op::either: return truth(a != 0.0 || b != 0.0);
    default: return a != 0.0 ? Real(b) : Real(c);
  }
  // clang-format on
}

/// What does not vary has no derivative, even where the function's slope is infinite, as that of asin at 1.
/// An operation with fewer operands gets its last one again.
template <class Real>
KOKKOS_FORCEINLINE_FUNCTION Real result_of(Op op, const Real& a, const Real& b, const Real& c) {
  Real result = operate(op, a, b, c);
  if constexpr (!std::is_same_v<Real, double>) {
    const bool varies = (a.fastAccessDx(0) != 0) | (b.fastAccessDx(0) != 0) | (c.fastAccessDx(0) != 0);
    result.fastAccessDx(0) = varies ? result.fastAccessDx(0) : 0.0;
  }
  return result;
}

/// Runs `length` instructions. `variable(i)` gives the value of the expression's i-th name.
/// The two topmost places of the stack are kept apart, so that they can be registers.
template <class Real, class Lookup>
KOKKOS_FORCEINLINE_FUNCTION Real evaluate(const Instruction* code, int length, const Lookup& variable) {
  Real top(0.0);
  Real second(0.0);
  Real deeper[max_stack_depth];
  int depth = 0;
  const auto push = [&](const Real& value) {
    if (depth++ >= 2) deeper[depth - 3] = second;
    second = top;
    top = value;
  };
  const auto apply = [&](Op op) {
    depth -= operand_count(op) - 1;
    const Real a = op < Op::add ? Real(top) : op < Op::choose ? Real(second) : Real(deeper[depth - 1]);
    top = result_of(op, a, op < Op::choose ? Real(top) : Real(second), top);
    if (op >= Op::add && depth >= 2) second = deeper[depth - 2];
  };
  for (const Instruction* next = code; next != code + length; ++next) {
    const Instruction instruction = *next;
    // The commonest operations get code of their own.
    // clang-format off
    switch (instruction.op) {
      case Op::constant: push(Real(instruction.constant)); break;
      case Op::variable: push(Real(variable(instruction.variable))); break;
      case Op::negate: apply(Op::negate); break;
      case Op::square: apply(Op::square); break;
      case Op::add: apply(Op::add); break;
      case Op::subtract: apply(Op::subtract); break;
      case Op::multiply: apply(Op::multiply); break;
      default: apply(instruction.op);
    }
    // clang-format on
  }
  return top;
}

}  // namespace larmor
