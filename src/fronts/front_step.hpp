#pragma once

#include "core/timers.hpp"
#include "fronts/fronts.hpp"
#include "timeint/step.hpp"

namespace larmor {

/// Another step, whose captured fluxes must be explicit, with the troubled cells transported on their sub-cells.
class SubcellStep final : public Step {
 public:
  SubcellStep(std::shared_ptr<Step> inner, Fronts& fronts, Timers& seconds)
      : inner_(std::move(inner)), fronts_(fronts), seconds_(seconds) {}

  StepStatus attempt(const State& old, double time, double dt, State& next) override;

 private:
  std::shared_ptr<Step> inner_;
  Fronts& fronts_;
  Timers& seconds_;
  std::optional<State> start_;
};

/// Takes the most accurate of these that gives an admissible state:
///
/// 1. the usual step, with the rough cells troubled;
/// 2. the same with those troubled too in which that went wrong;
/// 3. the safe step, with every cell troubled.
///
/// Which it takes depends on the old state alone. The states must have been sensed, and the new one is.
class FrontStep final : public Step {
 public:
  /// Each is asked for when it is needed.
  struct Choices {
    std::function<Step&()> smooth, rough, safe;
    /// The longest step at which the captured fluxes are stable if explicit.
    std::function<double()> explicit_limit;
  };

  FrontStep(Choices choices, Fronts& fronts, Timers& seconds)
      : choices_(std::move(choices)), fronts_(fronts), seconds_(seconds) {}

  /// Where there is a front, no step may be longer than this.
  double longest(const State& state) const;
  StepStatus attempt(const State& old, double time, double dt, State& next) override;

 private:
  StepStatus attempt_once(Step& step, const State& old, double time, double dt, State& next) const;
  /// A second time, if the sub-cells need to foresee the other terms.
  StepStatus attempt_with(Step& step, const State& old, double time, double dt, State& next) const;

  Choices choices_;
  Fronts& fronts_;
  Timers& seconds_;
};

}  // namespace larmor
