#pragma once

#include <optional>

#include "timeint/state.hpp"

namespace larmor {

/// How an attempt at a step has ended. It is the same on every rank.
struct StepStatus {
  std::string failure{};          ///< The reason, if there is no new state.
  std::optional<double> error{};  ///< The estimated error over the tolerance, if there is one.
  /// Whether the result, or a stage on the way, broke a law that a more robust method may keep.
  bool is_unphysical = false;
  std::string advice{};  ///< For the user, should no shorter step help.

  bool has_failed() const { return !failure.empty(); }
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
