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

struct Instruction {
  Op op;
  int variable;
  double constant;
};

inline constexpr int max_stack_depth = 32;

KOKKOS_INLINE_FUNCTION double power(double base, double exponent) { return std::pow(base, exponent); }
KOKKOS_INLINE_FUNCTION double error_function(double x) { return std::erf(x); }

/// Sacado's own pow has had wrong derivatives at a zero base, and takes the logarithm of a negative one.
template <class Real>
KOKKOS_INLINE_FUNCTION Real power(const Real& base, const Real& exponent) {
  Real result(std::pow(base.val(), exponent.val()));
  if (base.dx(0) != 0 && exponent.val() != 0) {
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
KOKKOS_FORCEINLINE_FUNCTION Real operate(Op op, const Real* operands) {
  using std::acos, std::asin, std::atan, std::atan2, std::cos, std::cosh, std::exp, std::log;
  using std::sin, std::sinh, std::sqrt, std::tan, std::tanh;
  const Real& a = operands[0];
  const Real& b = operands[operand_count(op) > 1 ? 1 : 0];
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
    case Op::sqrt: return sqrt(a);
    case Op::abs: return a < 0.0 ? Real(-a) : a;
    case Op::erf: return error_function(a);
    case Op::square: return a * a;
    case Op::cube: return a * a * a;
    case Op::add: return a + b;
    case Op::subtract: return a - b;
    case Op::multiply: return a * b;
    case Op::divide: return a / b;
    case Op::power: return power(a, b);
    case Op::atan2: return atan2(a, b);
    case Op::min: return b < a ? b : a;
    case Op::max: return b > a ? b : a;
    case Op::less: return truth(a < b);
    case Op::less_or_equal: return truth(a <= b);
    case Op::greater: return truth(a > b);
    case Op::greater_or_equal: return truth(a >= b);
    case Op::equal: return truth(a == b);
    case Op::unequal: return truth(a != b);
    case Op::both: return truth(a != 0.0 && b != 0.0);
    case Op::either: return truth(a != 0.0 || b != 0.0);
    default: return a != 0.0 ? b : operands[2];
  }
  // clang-format on
}

/// A place on the machine's stack, for up to `Width` evaluations at once.
template <class Real, int Width>
struct Operands {
  static constexpr bool differentiates = !std::is_same_v<Real, double>;
  double values[Width];
  double slopes[differentiates ? Width : 1];

  KOKKOS_FORCEINLINE_FUNCTION Real get(int k) const {
    Real real(values[k]);
    if constexpr (differentiates) real.fastAccessDx(0) = slopes[k];
    return real;
  }

  KOKKOS_FORCEINLINE_FUNCTION void set(int k, const Real& real, bool varies = true) {
    if constexpr (differentiates) {
      values[k] = real.val();
      slopes[k] = varies ? real.fastAccessDx(0) : 0.0;
    } else {
      values[k] = real;
    }
  }
};

/// What does not vary has no derivative, even where the function's slope is infinite, as that of sqrt at 0.
template <class Real, int Width>
KOKKOS_FORCEINLINE_FUNCTION void operate_on(Op op, Operands<Real, Width>* first, int count) {
  for (int k = 0; k < count; ++k) {
    Real operands[3]{};
    bool varies = false;
    for (int i = 0; i < 3; ++i) {
      if (i >= operand_count(op)) continue;
      operands[i] = first[i].get(k);
      if constexpr (Operands<Real, Width>::differentiates) varies |= first[i].slopes[k] != 0;
    }
    first->set(k, operate(op, operands), varies);
  }
}

/// Runs `length` instructions `count` times side by side, up to `Width`. `variable(i, k)` gives the value of the
/// expression's i-th name in run k, and `take(k, value)` gets the result.
template <class Real, int Width, class Lookup, class Taker>
KOKKOS_INLINE_FUNCTION void evaluate(const Instruction* code, int length, int count, const Lookup& variable,
                                     const Taker& take) {
  Operands<Real, Width> stack[max_stack_depth];
  int top = 0;
  for (const Instruction* next = code; next != code + length; ++next) {
    const Instruction instruction = *next;
    top -= operand_count(instruction.op);
    Operands<Real, Width>* first = stack + top++;
    // Arithmetic gets loops of its own, which can be vectorised.
    // clang-format off
    switch (instruction.op) {
      case Op::constant: for (int k = 0; k < count; ++k) first->set(k, Real(instruction.constant)); break;
      case Op::variable: for (int k = 0; k < count; ++k) first->set(k, variable(instruction.variable, k)); break;
      case Op::negate: operate_on(Op::negate, first, count); break;
      case Op::square: operate_on(Op::square, first, count); break;
      case Op::cube: operate_on(Op::cube, first, count); break;
      case Op::sqrt: operate_on(Op::sqrt, first, count); break;
      case Op::add: operate_on(Op::add, first, count); break;
      case Op::subtract: operate_on(Op::subtract, first, count); break;
      case Op::multiply: operate_on(Op::multiply, first, count); break;
      case Op::divide: operate_on(Op::divide, first, count); break;
      default: operate_on(instruction.op, first, count);
    }
    // clang-format on
  }
  for (int k = 0; k < count && top > 0; ++k) take(k, stack[0].get(k));
}

/// A single run.
template <class Real, class Lookup>
Real evaluate(const Instruction* code, int length, const Lookup& variable) {
  Real result(0.0);
  evaluate<Real, 1>(
      code, length, 1, [&](int i, int) { return Real(variable(i)); }, [&](int, const Real& value) { result = value; });
  return result;
}

}  // namespace larmor
