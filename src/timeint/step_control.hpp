#pragma once

#include <algorithm>
#include <cmath>
#include <limits>

namespace larmor {

/// Shortens steps after a failure and, if it is told their errors, keeps those at the tolerance by a PI controller.
struct StepControl {
  static constexpr double unlimited = std::numeric_limits<double>::infinity();

  double for_accuracy = unlimited;
  double after_failure = unlimited;
  double last_error = 1;
  int deep_failures = 0;  ///< Since steps were last near the length that is wanted.

  double longest(double allowed) const { return std::min({allowed, for_accuracy, after_failure}); }

  /// Takes note of a step's error, which is over the tolerance, and goes as the step to the power `order`.
  void judge(double dt, double error, int order) {
    constexpr double safety = 0.9;
    error = std::max(error, 1e-6);
    const double factor =
        error > 1 ? std::pow(error, -1.0 / order) : std::pow(error, -0.7 / order) * std::pow(last_error, 0.4 / order);
    for_accuracy = dt * std::clamp(safety * factor, 0.1, 5.0);
    if (error <= 1) last_error = std::max(error, 1e-2);
  }

  void note_success(double dt, double allowed) {
    after_failure *= 1.2;
    if (!is_deep(dt, allowed)) deep_failures = 0;
  }

  /// Whether to try again. A run that can only crawl is given up too.
  bool note_failure(double dt, double allowed) {
    constexpr int most_deep_failures = 20;
    after_failure = dt / 2;
    return !is_deep(dt, allowed) || ++deep_failures <= most_deep_failures;
  }

  bool is_deep(double dt, double allowed) const { return dt < 0.01 * std::min(allowed, for_accuracy); }
};

}  // namespace larmor
