#pragma once

#include "larmor/detail/core/error.hpp"

namespace larmor {

/// Why a run has failed. Messages and summary.json give it by name.
enum class Reason {
  not_finite,
  not_positive,
  coefficient_out_of_range,
  table_out_of_range,
  net_source,
  net_charge,
  newton_failed,
  linear_solve_failed,
  too_anisotropic,
  unstable,
  step_too_short,
  lost_decay,
  energy_gain,
  front_failed,
  no_derivative,
  no_steady_state,
  under_floor,
  write_failed,
  wrong_benchmark
};

const char* name_of(Reason reason);

/// A RunError with its parts.
struct Failure : RunError {
  /// Without `advice` it gives that which fits the reason in general.
  Failure(Reason reason, const std::string& cause, const std::string& advice = "");

  /// The same failure, with words around its cause.
  Failure within(const std::string& before, const std::string& after = "") const {
    return {reason, before + cause + after, advice};
  }

  Reason reason;
  std::string cause, advice;
};

}  // namespace larmor
