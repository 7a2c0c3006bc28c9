#pragma once

#include <optional>

#include "core/failure.hpp"
#include "timeint/state.hpp"

namespace larmor {

/// How an attempt at a step has ended. It is the same on every rank.
struct StepStatus {
  std::optional<Failure> failure{};  ///< If there is no new state.
  std::optional<double> error{};     ///< The estimated error over the tolerance, if there is one.
  /// Whether the result, or a stage on the way, broke a law that a more robust method may keep.
  bool is_unphysical = false;
  /// Whether a robust method of first order has stood in for the deck's.
  bool is_fallback = false;

  bool has_failed() const { return failure.has_value(); }
  bool is_inexact() const { return error.value_or(0) > 1; }
  bool stands() const { return !has_failed() && !is_inexact(); }
};

/// A way to advance a state in time. Steps compose: one may call others, and change or refuse their results.
class Step {
 public:
  virtual ~Step() = default;

  /// Collective. `next` has the shape of `old`, and its content is undefined unless the step stands.
  virtual StepStatus attempt(const State& old, double time, double dt, State& next) = 0;
};

}  // namespace larmor
