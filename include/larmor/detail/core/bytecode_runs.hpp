#pragma once

// The stack machine for many evaluations side by side, which a CPU vectorises.

#include "larmor/detail/core/bytecode.hpp"

namespace larmor {

/// A place on the machine's stack, for up to `Width` evaluations.
template <class Real, int Width>
struct alignas(64) Operands {
  static constexpr bool differentiates = !std::is_same_v<Real, double>;
  double values[Width];
  double slopes[differentiates ? Width : 1];

  Real get(int k) const {
    Real real(values[k]);
    if constexpr (differentiates) real.fastAccessDx(0) = slopes[k];
    return real;
  }

  void set(int k, const Real& real) {
    if constexpr (differentiates) {
      values[k] = real.val();
      slopes[k] = real.fastAccessDx(0);
    } else {
      values[k] = real;
    }
  }
};

/// Runs `length` instructions `count` times, up to `Width`. `fetch(i, operands)` sets the values of the expression's
/// i-th name, and `take(k, value)` gets the result of run k.
template <class Real, int Width, class Fetcher, class Taker>
void evaluate_runs(const Instruction* code, int length, int count, const Fetcher& fetch, const Taker& take) {
  Operands<Real, Width> stack[max_stack_depth];
  int top = 0;
  for (const Instruction* next = code; next != code + length; ++next) {
    const Instruction instruction = *next;
    top -= operand_count(instruction.op);
    Operands<Real, Width>* first = stack + top++;
    const auto apply = [&](Op op) {
      const int last = operand_count(op) - 1;
      for (int k = 0; k < count; ++k)
        first->set(k, result_of(op, first->get(k), first[last > 0].get(k), first[last].get(k)));
    };
    // Arithmetic gets loops of its own, which can be vectorised.
    // clang-format off
    switch (instruction.op) {
      case Op::constant: for (int k = 0; k < count; ++k) first->set(k, Real(instruction.constant)); break;
      case Op::variable: fetch(instruction.variable, *first); break;
      case Op::negate: apply(Op::negate); break;
      case Op::square: apply(Op::square); break;
      case Op::cube: apply(Op::cube); break;
      case Op::sqrt: apply(Op::sqrt); break;
      case Op::add: apply(Op::add); break;
      case Op::subtract: apply(Op::subtract); break;
      case Op::multiply: apply(Op::multiply); break;
      case Op::divide: apply(Op::divide); break;
      default: apply(instruction.op);
    }
    // clang-format on
  }
  for (int k = 0; k < count && top > 0; ++k) take(k, stack[0].get(k));
}

}  // namespace larmor
