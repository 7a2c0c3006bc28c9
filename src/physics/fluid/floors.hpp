#pragma once

#include "physics/plasma.hpp"
#include "timeint/step.hpp"

namespace larmor {

/// Raises n and p to the fluids' floors at the nodes. Mass is added at rest.
class Floors {
 public:
  Floors(const Model& model, LayoutPtr layout, const std::vector<FluidBlock>& fluids);

  /// Adds what that takes to the state's scalars. Collective.
  void apply(State& state) const;

 private:
  const Model& model_;
  LayoutPtr layout_;
  std::vector<FluidBlock> fluids_;  ///< Those that have floors.
  DeviceArray<double> volumes_;
};

/// Another step, with its result raised to the floors.
class FlooredStep final : public Step {
 public:
  FlooredStep(std::shared_ptr<Step> inner, const Floors& floors) : inner_(std::move(inner)), floors_(floors) {}

  StepStatus attempt(const State& old, double time, double dt, State& next) override {
    StepStatus status = inner_->attempt(old, time, dt, next);
    if (status.stands()) floors_.apply(next);
    return status;
  }

 private:
  std::shared_ptr<Step> inner_;
  const Floors& floors_;
};

}  // namespace larmor
