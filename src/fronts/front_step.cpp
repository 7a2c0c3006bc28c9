#include "fronts/front_step.hpp"

#include "timeint/schedule.hpp"

namespace larmor {
namespace {

const std::string phase = "fronts";

}  // namespace

StepStatus SubcellStep::attempt(const State& old, double time, double dt, State& next) {
  if (!start_) start_ = old.clone();
  State& start = *start_;
  try {
    {
      const Timed timed(seconds_, phase);
      copy(*old.unknowns, *start.unknowns);
      start.copy_auxiliaries(old);
      fronts_.begin(time, dt, *start.fields);
    }
    StepStatus status = inner_->attempt(start, time, dt, next);
    const Timed timed(seconds_, phase);
    if (status.stands()) fronts_.finish(old, time, dt, next);
    return status;
  } catch (const Failure& failure) {
    copy(*old.unknowns, *next.unknowns);
    return {failure};
  }
}

double FrontStep::longest(const State& state) const {
  if (Fronts::roughness(state) == 0) return std::numeric_limits<double>::infinity();
  const Timed timed(seconds_, phase);
  fronts_.select(state);
  return fronts_.longest_step(*state.fields, choices_.explicit_limit());
}

StepStatus FrontStep::attempt_once(Step& step, const State& old, double time, double dt, State& next) const {
  StepStatus status = step.attempt(old, time, dt, next);
  if (status.is_inexact()) return status;
  // After a failed solve `next` holds a stage, which shows whether a front was the cause.
  const Timed timed(seconds_, phase);
  fronts_.sense(time + dt, next);
  status.is_unphysical = status.is_unphysical || Fronts::roughness(next) == Sensor::inadmissible;
  return status;
}

StepStatus FrontStep::attempt_with(Step& step, const State& old, double time, double dt, State& next) const {
  const auto is_sound = [](const StepStatus& status) { return status.stands() && !status.is_unphysical; };
  StepStatus first = attempt_once(step, old, time, dt, next);
  if (!is_sound(first) || !fronts_.foresee(dt, *next.fields)) return first;
  StepStatus second = attempt_once(step, old, time, dt, next);
  fronts_.forget();
  return is_sound(second) ? second : attempt_once(step, old, time, dt, next);
}

StepStatus FrontStep::attempt(const State& old, double time, double dt, State& next) {
  constexpr int most_widenings = 2;
  constexpr double sudden_roughness = 0.05;
  fronts_.select(old);
  StepStatus status;
  for (int widenings = 0; widenings <= most_widenings; ++widenings) {
    const bool is_rough = fronts_.has_troubled_cells();
    status = attempt_with(is_rough ? choices_.rough() : choices_.smooth(), old, time, dt, next);
    if (status.is_inexact()) return status;
    const bool went_wrong = status.is_unphysical || (is_rough && status.has_failed());
    // An inflow or a source can make a front within one step, which the polynomials have then overshot.
    const bool has_new_front = !is_rough && !status.has_failed() && Fronts::roughness(next) > sudden_roughness;
    if (!went_wrong && !has_new_front) return status;
    // Sub-cells carry no derivatives and take no long steps, so then only a shorter step can help.
    if (column_count(*old.unknowns) > 1 || dt > (1 + 2 * step_slack) * choices_.explicit_limit()) return status;
    if (!fronts_.widen(next) && went_wrong) break;
  }
  fronts_.select_all(old);
  StepStatus safe = attempt_with(choices_.safe(), old, time, dt, next);
  safe.error = status.error;
  safe.is_fallback = true;
  return safe;
}

}  // namespace larmor
