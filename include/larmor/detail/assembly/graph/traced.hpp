#pragma once

// A number that writes down what is done with it. Running a node on such numbers gives its formula, from which
// kernels are generated.

#include <Sacado_Traits.hpp>
#include <cmath>

#include "larmor/detail/core/vec.hpp"

namespace larmor {

class Tape;

// clang-format off
enum class Operation : int {
  constant,
  input,      // Numbered by whoever owns the tape.
  parameter,  // An integer or an address.
  code,       // Text in the kernel's language. It has no derivative.
  exchange,   // Each thread takes one of the operands from some other thread.
  negate, add, multiply, divide, reciprocal,
  // As IEEE 754 has them: no 0 is folded away, and no product is fused with the sum. So x^2 - y^2 is 0 where x = y.
  strict_add, strict_multiply,
  less, less_or_equal, equal, choose,
  guard,      // The first operand, whose derivative is 0 wherever those of the others are.
  pow, atan2,
  abs, sqrt, cbrt, exp, log, log10, erf, sin, cos, tan, asin, acos, atan, sinh, cosh, tanh, asinh, acosh, atanh
};
// clang-format on

/// The functions that Sacado's numbers have. They stand apart so that they hide none in `larmor`.
namespace traced {

/// An entry of a tape, or without one just a number.
struct Traced {
  Tape* tape = nullptr;
  int entry = 0;
  double number = 0;

  KOKKOS_INLINE_FUNCTION Traced(double value = 0) : number(value) {}  // NOLINT(google-explicit-constructor)
  KOKKOS_INLINE_FUNCTION Traced(Tape* on, int place) : tape(on), entry(place) {}
};

Traced record_on_host(Operation operation, const Traced& a, const Traced& b, const Traced& c);
/// Whether the path that is being traced takes the condition to hold.
bool decide_on_host(const Traced& condition);
/// Throws an Untraceable, unless `x` is just a number.
double number_on_host(const Traced& x);

// A node's code is compiled for the device too, where nothing is ever traced.
#if defined(__CUDA_ARCH__) || defined(__HIP_DEVICE_COMPILE__)
#define LARMOR_ON_HOST(call) \
  {}
#else
#define LARMOR_ON_HOST(call) call
#endif

KOKKOS_INLINE_FUNCTION Traced record([[maybe_unused]] Operation operation, [[maybe_unused]] const Traced& a,
                                     [[maybe_unused]] const Traced& b = {}, [[maybe_unused]] const Traced& c = {}) {
  return LARMOR_ON_HOST(record_on_host(operation, a, b, c));
}
KOKKOS_INLINE_FUNCTION bool decide([[maybe_unused]] const Traced& condition) {
  return LARMOR_ON_HOST(decide_on_host(condition));
}
KOKKOS_INLINE_FUNCTION double number_of([[maybe_unused]] const Traced& x) { return LARMOR_ON_HOST(number_on_host(x)); }

#undef LARMOR_ON_HOST

KOKKOS_INLINE_FUNCTION Traced operator+(const Traced& a) { return a; }
KOKKOS_INLINE_FUNCTION Traced operator-(const Traced& a) { return record(Operation::negate, a); }
KOKKOS_INLINE_FUNCTION Traced operator+(const Traced& a, const Traced& b) { return record(Operation::add, a, b); }
KOKKOS_INLINE_FUNCTION Traced operator-(const Traced& a, const Traced& b) { return a + -b; }
KOKKOS_INLINE_FUNCTION Traced operator*(const Traced& a, const Traced& b) { return record(Operation::multiply, a, b); }
/// Division is slow, and a node often divides several numbers by one.
KOKKOS_INLINE_FUNCTION Traced operator/(const Traced& a, const Traced& b) {
  return b.tape == nullptr && a.tape == nullptr ? Traced(a.number / b.number) : a * record(Operation::reciprocal, b);
}
KOKKOS_INLINE_FUNCTION Traced& operator+=(Traced& a, const Traced& b) { return a = a + b; }
KOKKOS_INLINE_FUNCTION Traced& operator-=(Traced& a, const Traced& b) { return a = a - b; }
KOKKOS_INLINE_FUNCTION Traced& operator*=(Traced& a, const Traced& b) { return a = a * b; }
KOKKOS_INLINE_FUNCTION Traced& operator/=(Traced& a, const Traced& b) { return a = a / b; }

// Conditions that are not decided: each is 0 or 1.
KOKKOS_INLINE_FUNCTION Traced is_less(const Traced& a, const Traced& b) { return record(Operation::less, a, b); }
KOKKOS_INLINE_FUNCTION Traced is_at_most(const Traced& a, const Traced& b) {
  return record(Operation::less_or_equal, a, b);
}
KOKKOS_INLINE_FUNCTION Traced is_equal(const Traced& a, const Traced& b) { return record(Operation::equal, a, b); }
KOKKOS_INLINE_FUNCTION Traced choose(const Traced& condition, const Traced& a, const Traced& b) {
  return record(Operation::choose, condition, a, b);
}

KOKKOS_INLINE_FUNCTION bool operator<(const Traced& a, const Traced& b) { return decide(is_less(a, b)); }
KOKKOS_INLINE_FUNCTION bool operator<=(const Traced& a, const Traced& b) { return decide(is_at_most(a, b)); }
KOKKOS_INLINE_FUNCTION bool operator==(const Traced& a, const Traced& b) { return decide(is_equal(a, b)); }
KOKKOS_INLINE_FUNCTION bool operator>(const Traced& a, const Traced& b) { return b < a; }
KOKKOS_INLINE_FUNCTION bool operator>=(const Traced& a, const Traced& b) { return b <= a; }
KOKKOS_INLINE_FUNCTION bool operator!=(const Traced& a, const Traced& b) { return !(a == b); }
KOKKOS_INLINE_FUNCTION bool operator!(const Traced& a) { return a == 0.0; }

KOKKOS_INLINE_FUNCTION Traced pow(const Traced& a, const Traced& b) { return record(Operation::pow, a, b); }
KOKKOS_INLINE_FUNCTION Traced atan2(const Traced& a, const Traced& b) { return record(Operation::atan2, a, b); }
KOKKOS_INLINE_FUNCTION Traced max(const Traced& a, const Traced& b) { return choose(is_at_most(b, a), a, b); }
KOKKOS_INLINE_FUNCTION Traced min(const Traced& a, const Traced& b) { return choose(is_at_most(a, b), a, b); }
KOKKOS_INLINE_FUNCTION Traced if_then_else(bool holds, const Traced& a, const Traced& b) { return holds ? a : b; }
KOKKOS_INLINE_FUNCTION Traced fabs(const Traced& x) { return record(Operation::abs, x); }
KOKKOS_INLINE_FUNCTION Traced safe_sqrt(const Traced& x) { return record(Operation::sqrt, x); }
KOKKOS_INLINE_FUNCTION Traced abs(const Traced& x) { return record(Operation::abs, x); }
KOKKOS_INLINE_FUNCTION Traced sqrt(const Traced& x) { return record(Operation::sqrt, x); }
KOKKOS_INLINE_FUNCTION Traced cbrt(const Traced& x) { return record(Operation::cbrt, x); }
KOKKOS_INLINE_FUNCTION Traced exp(const Traced& x) { return record(Operation::exp, x); }
KOKKOS_INLINE_FUNCTION Traced log(const Traced& x) { return record(Operation::log, x); }
KOKKOS_INLINE_FUNCTION Traced log10(const Traced& x) { return record(Operation::log10, x); }
KOKKOS_INLINE_FUNCTION Traced sin(const Traced& x) { return record(Operation::sin, x); }
KOKKOS_INLINE_FUNCTION Traced cos(const Traced& x) { return record(Operation::cos, x); }
KOKKOS_INLINE_FUNCTION Traced tan(const Traced& x) { return record(Operation::tan, x); }
KOKKOS_INLINE_FUNCTION Traced asin(const Traced& x) { return record(Operation::asin, x); }
KOKKOS_INLINE_FUNCTION Traced acos(const Traced& x) { return record(Operation::acos, x); }
KOKKOS_INLINE_FUNCTION Traced atan(const Traced& x) { return record(Operation::atan, x); }
KOKKOS_INLINE_FUNCTION Traced sinh(const Traced& x) { return record(Operation::sinh, x); }
KOKKOS_INLINE_FUNCTION Traced cosh(const Traced& x) { return record(Operation::cosh, x); }
KOKKOS_INLINE_FUNCTION Traced tanh(const Traced& x) { return record(Operation::tanh, x); }
KOKKOS_INLINE_FUNCTION Traced asinh(const Traced& x) { return record(Operation::asinh, x); }
KOKKOS_INLINE_FUNCTION Traced acosh(const Traced& x) { return record(Operation::acosh, x); }
KOKKOS_INLINE_FUNCTION Traced atanh(const Traced& x) { return record(Operation::atanh, x); }

}  // namespace traced

using traced::Traced;

template <>
KOKKOS_INLINE_FUNCTION Traced if_less(const Traced& a, const Traced& b, const Traced& then, const Traced& otherwise) {
  return choose(is_less(a, b), then, otherwise);
}
template <>
KOKKOS_INLINE_FUNCTION Traced larger(const Traced& a, const Traced& b) {
  return choose(is_equal(a, a), choose(is_less(b, a), a, b), a);
}
template <>
KOKKOS_INLINE_FUNCTION Traced smaller(const Traced& a, const Traced& b) {
  return choose(is_equal(a, a), choose(is_less(a, b), a, b), a);
}

}  // namespace larmor

// <Sacado.hpp> puts its functions here, so a term that includes it may name them as std's.
namespace std {  // NOLINT(cert-dcl58-cpp)
// NOLINTBEGIN(misc-unused-using-decls)
using larmor::traced::abs, larmor::traced::fabs, larmor::traced::sqrt, larmor::traced::cbrt, larmor::traced::exp,
    larmor::traced::log, larmor::traced::log10, larmor::traced::pow, larmor::traced::sin, larmor::traced::cos,
    larmor::traced::tan, larmor::traced::asin, larmor::traced::acos, larmor::traced::atan, larmor::traced::atan2,
    larmor::traced::sinh, larmor::traced::cosh, larmor::traced::tanh, larmor::traced::asinh, larmor::traced::acosh,
    larmor::traced::atanh, larmor::traced::max, larmor::traced::min;
// NOLINTEND(misc-unused-using-decls)
}  // namespace std

template <>
struct Sacado::ScalarValue<larmor::Traced> {
  KOKKOS_INLINE_FUNCTION static double eval(const larmor::Traced& x) { return number_of(x); }
};
