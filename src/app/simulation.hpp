#pragma once

#include "app/steps.hpp"
#include "timeint/step_control.hpp"

namespace larmor {

/// All that a simulation has to remember between two steps.
struct Snapshot {
  ArrayPtr unknowns;                ///< With their derivatives by the parameters.
  std::vector<double> left_charge;  ///< By cell.
  double time = 0;
  std::int64_t steps = 0, rejected_steps = 0;
  Work work;
  std::map<std::string, double> scalars;
  std::optional<StepControl> control;
  Placements terms;
};

/// A problem on its way through time. It writes no files.
class Simulation {
 public:
  /// Throws an InputError if the problem cannot be set up. The problem must outlive this.
  /// It starts from the initial conditions unless there is something to `resume`.
  Simulation(const Problem& problem, const Communicator& comm, const Console& console,
             const std::function<Snapshot(const Equations&)>& resume = {});
  Simulation(const Simulation&) = delete;
  Simulation& operator=(const Simulation&) = delete;

  const Equations& equations() const { return equations_; }
  const Diagnostics& diagnostics() const { return diagnostics_; }
  Splitting& splitting() { return splitting_; }
  const Array& state() const { return *state_.fields; }
  /// For each owned cell, whether it holds a front.
  std::vector<bool> rough_cells() const { return machinery_.fronts.rough_cells(state_); }
  /// The derivatives by the parameters start again from zero.
  void set_state(double time, const Array& u);
  Machinery& machinery() { return machinery_; }
  double time() const { return time_; }
  std::int64_t steps() const { return steps_; }
  std::int64_t rejected_steps() const { return rejected_steps_; }
  Work& work() { return machinery_.work; }
  /// Collective. Its state is the simulation's own, and lasts until the next step.
  Snapshot snapshot() const;

  /// The step that would be tried now on the way to `until`: the longest allowed that leaves no sliver.
  double step_towards(double until) const;
  /// Takes that step, or a shorter one if it fails or is too inexact, and returns it. Throws a RunError if none will
  /// do.
  double advance(double until);
  /// Makes every term implicit, and goes to the steady state. Throws a RunError if it finds none.
  void settle();

 private:
  State state_of(const ArrayPtr& unknowns) const;
  /// What makes the 2-norm of a state that of its fields relative to their sizes.
  const Array& weights();
  double rate_of(const Term& term);
  double allowed_step() const;
  void start_from(const Snapshot& snapshot);
  double wanted_step() const;
  void split_system();
  void review_split();
  void refuse_front_with_sensitivities() const;
  double error_norm(Array& error);
  StepStatus try_step(double dt, double end);

  const Problem& problem_;
  Equations equations_;
  Machinery machinery_;
  State state_, next_;
  ArrayPtr weights_;
  Scaling scaling_;
  Diagnostics diagnostics_;
  Splitting splitting_;
  std::optional<Steps> stepping_;
  double front_limit_ = StepControl::unlimited;  ///< On the next step.
  StepControl control_;
  double time_ = 0;
  std::int64_t steps_ = 0;
  std::int64_t rejected_steps_ = 0;
};

}  // namespace larmor
