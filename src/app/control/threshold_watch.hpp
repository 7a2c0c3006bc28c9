#pragma once

#include "app/control/rate_probe.hpp"
#include "assembly/monitor.hpp"

namespace larmor {

/// Makes a step end where a field first reaches a value at which a term switches or peaks. A step that carried the
/// whole field past it would have no stage near it, and no error to show.
class ThresholdWatch {
 public:
  /// The problem must have thresholds.
  ThresholdWatch(const Problem& problem, const Equations& equations);

  /// The share of the step at which that happens, or 1. Collective.
  double share_until_reached(const Moment& old, const Moment& next);

 private:
  /// The least and the largest value of each field, in their order.
  std::vector<std::pair<double, double>> ranges_at(const Moment& now);

  const std::map<std::string, std::vector<double>>& thresholds_;
  Monitor monitor_;
};

}  // namespace larmor
