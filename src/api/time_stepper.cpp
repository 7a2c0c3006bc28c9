#include "api/instance.hpp"
#include "larmor/detail/core/error.hpp"

namespace larmor {

double TimeStepper::time() const { return instance_->simulation.time(); }
const Array& TimeStepper::state() const { return instance_->simulation.state(); }

void TimeStepper::set_state(double time, const Array& u) {
  instance_->expect_state(u);
  instance_->simulation.set_state(time, u);
}

double TimeStepper::step(double until) {
  if (instance_->problem.time.is_steady) throw InputError("a step needs a deck with a Time list");
  if (!(until > time())) throw InputError(text("the stepper is at t = ", time(), ", so it cannot step to ", until));
  return instance_->simulation.advance(until);
}

void TimeStepper::advance(double until) {
  while (time() != until) step(until);
}

void TimeStepper::find_steady_state() {
  if (!instance_->problem.time.is_steady) throw InputError("a steady state needs a deck without a Time list");
  instance_->simulation.settle({instance_->nowhere, instance_->nowhere, false});
}

std::map<std::string, double> TimeStepper::measurements() const {
  const Diagnostics& diagnostics = instance_->simulation.diagnostics();
  std::map<std::string, double> values;
  auto value = diagnostics.row().begin();
  for (const std::string& name : diagnostics.columns()) values[name] = *value++;
  return values;
}

}  // namespace larmor
