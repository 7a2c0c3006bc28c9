#pragma once

#include "app/discrete_system.hpp"
#include "timeint/step.hpp"

namespace larmor {

/// Wraps a step under upwind coupling, so that the next starts without the two imbalances that cells of many skin
/// depths amplify: the charge that E cannot see, which a front's remap leaves, and a current that is not that of B.
class RebalancedStep final : public Step {
 public:
  RebalancedStep(std::shared_ptr<Step> inner, Machinery& machinery) : inner_(std::move(inner)), machinery_(machinery) {}

  StepStatus attempt(const State& old, double time, double dt, State& next) override;

 private:
  std::shared_ptr<Step> inner_;
  Machinery& machinery_;
};

}  // namespace larmor
