#include "app/rebalanced_step.hpp"

namespace larmor {

StepStatus RebalancedStep::attempt(const State& old, double time, double dt, State& next) {
  TiedCurrent& current = machinery_.tied_current.value();
  current.forget();
  StepStatus status = inner_->attempt(old, time, dt, next);
  if (!status.stands()) return status;
  const bool filters = machinery_.fronts.has_troubled_cells() && machinery_.select_filtered_cells(*next.fields, false);
  const Timed timed(machinery_.work.seconds, "charge_filter");
  if (filters) machinery_.charge_filter.value().apply(*next.unknowns, *next.unknowns);
  current.restore(dt, *next.unknowns);
  return status;
}

}  // namespace larmor
