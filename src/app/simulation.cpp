#include "app/simulation.hpp"

#include "app/initial_state.hpp"
#include "app/steady_state.hpp"
#include "core/error.hpp"
#include "solvers/fastest_rate.hpp"
#include "timeint/schedule.hpp"

namespace larmor {

Simulation::Simulation(const Problem& problem, const Communicator& comm, const Console& console,
                       const std::function<Snapshot(const Equations&)>& resume)
    : problem_(problem),
      equations_(Equations::in_full(problem, comm)),
      u_{resume ? make_array(equations_.layout->map(), 1 + static_cast<int>(problem.parameters.size()))
                : initial_state(problem, equations_, console)},
      next_{zeros_like(*u_.all)},
      machinery_(problem, equations_),
      scaling_(equations_.model, equations_.layout),
      diagnostics_(problem, equations_),
      splitting_(problem, equations_, diagnostics_, [this](const Term& term) { return rate_of(term); }),
      from_floors_(problem.physics.fluids.size()) {
  constexpr double most_steps = 1e12;
  const TimeSettings& time = problem.time;
  if (time.tolerance) {
    control_.for_accuracy = 1e-3 * time.end;
    error_ = zeros_like(*u_.all);
  }
  if (resume) {
    start_from(resume(equations_));
  } else {
    machinery_.limiter.limit(0, 0, *u_.state, machinery_.mass);
    machinery_.limiter.apply_floors(*u_.state, from_floors_);
    diagnostics_.measure(0, *u_.all, from_floors_);
    if (time.is_steady) return;
    splitting_.review(wanted_step());
    work() = {};
  }
  split_system();
  if (!resume && !equations_.model.constraints.empty()) {
    machinery_.sizes = diagnostics_.sizes();
    system_.value().constrain(0, *u_.all);
    diagnostics_.measure(0, *u_.all, from_floors_);
  }
  if (time.cfl && !system_->has_explicit_terms())
    throw InputError(time.where_step + ": no term is explicit, so none limits the step. Give a Time Step");
  if (time.cfl && std::isinf(allowed_step()))
    throw InputError(time.where_step + ": no explicit term has a rate, so none limits the step. Give a Time Step");
  if (time.end / allowed_step() > most_steps)
    throw InputError(text(time.where_step, ": steps of ", allowed_step(), " would number more than ", most_steps));
}

void Simulation::start_from(const Snapshot& snapshot) {
  u_ = {snapshot.state};
  time_ = snapshot.time;
  steps_ = snapshot.steps;
  rejected_steps_ = snapshot.rejected_steps;
  from_floors_ = snapshot.from_floors;
  control_ = snapshot.control.value_or(control_);
  check_coefficients(problem_, equations_, time_, *u_.state);
  diagnostics_.set_left_charge(snapshot.left_charge);
  diagnostics_.measure(time_, *u_.all, from_floors_);
  splitting_.review(wanted_step());
  splitting_.restore(snapshot.terms);
  work() = snapshot.work;
}

Snapshot Simulation::snapshot() const {
  return {u_.all,   diagnostics_.left_charge(), time_, steps_, rejected_steps_, machinery_.work, from_floors_,
          control_, splitting_.placements()};
}

void Simulation::set_state(double time, const Array& u) {
  fill(*next_.all, 0);
  copy(u, *next_.state);
  diagnostics_.measure(time, *next_.all, from_floors_);
  std::swap(u_, next_);
  time_ = time;
  if (!problem_.time.is_steady) review_split();
}

void Simulation::settle() {
  std::replace(equations_.treatments.begin(), equations_.treatments.end(), Treatment::explicitly,
               Treatment::implicitly);
  const auto measure = [this](const Array& all) -> const Array& {
    diagnostics_.measure(time_, all, from_floors_);
    machinery_.sizes = diagnostics_.sizes();
    return weights();
  };
  const auto fastest = [this] {
    double rate = 0;
    for (const Term& term : equations_.terms(Treatment::implicitly)) rate = std::max(rate, rate_of(term));
    return rate;
  };
  measure(*u_.all);
  SteadySearch{*equations_.layout,
               system_.emplace(equations_, problem_.solver, machinery_),
               time_,
               problem_.solver.nonlinear_tolerance,
               fastest,
               measure}
      .run(*u_.all);
  measure(*u_.all);
}

const Array& Simulation::weights() {
  if (weights_.is_null()) weights_ = zeros_like(*u_.state);
  scaling_.compute(diagnostics_.sizes(), {}, *weights_);
  return *weights_;
}

double Simulation::rate_of(const Term& term) {
  const Form form(term.name, equations_.model, {term}, equations_.layout, equations_.layout);
  return fastest_rate(form, machinery_.mass, weights(), time_, machinery_.limiter.admissible(*u_.state));
}

double Simulation::wanted_step() const {
  return std::min(problem_.time.step.value_or(control_.for_accuracy), problem_.output.interval);
}

void Simulation::split_system() {
  stepper_.reset();
  stepper_.emplace(system_.emplace(equations_, problem_.solver, machinery_), problem_.time.tableau, *u_.all,
                   problem_.time.tolerance.has_value());
}

void Simulation::review_split() {
  if (splitting_.review(wanted_step())) split_system();
}

double Simulation::allowed_step() const {
  const TimeSettings& time = problem_.time;
  return time.step ? *time.step : time.cfl.value_or(0.9) * splitting_.stable_step();
}

double Simulation::step_towards(double until) const {
  return (until - time_) / steps_to_cover(until - time_, control_.longest(allowed_step()));
}

bool Simulation::try_step(double dt, double end) {
  machinery_.sizes = diagnostics_.sizes();
  diagnostics_.start_step();
  stepper_->step(time_, dt, *u_.all, *next_.all, [this](const StageShare& stage) { diagnostics_.note_stage(stage); });
  if (const auto tolerance = problem_.time.tolerance) {
    stepper_->estimate_error(dt, *error_);
    multiply_entries(weights(), *error_, *error_);
    const double error = norm(*column_of(*error_, 0)) / std::sqrt(diagnostics_.volume()) / *tolerance;
    if (std::isfinite(error) && !control_.judge(dt, error, problem_.time.tableau.order)) return false;
  }
  std::vector<Addition> from_floors = from_floors_;
  if (machinery_.limiter.is_active()) {
    const Timed timed(work().seconds, "limiter");
    machinery_.limiter.limit(end, dt, *next_.state, machinery_.mass);
    machinery_.limiter.apply_floors(*next_.state, from_floors);
  }
  const Timed timed(work().seconds, "diagnostics");
  diagnostics_.measure(end, *next_.all, from_floors);
  from_floors_ = from_floors;
  return true;
}

double Simulation::advance(double until) {
  constexpr int steps_between_reviews = 100;
  // Rates change fastest at the start.
  const bool is_early_review = steps_ >= 8 && steps_ < steps_between_reviews && (steps_ & (steps_ - 1)) == 0;
  if (is_early_review || (steps_ > 0 && steps_ % steps_between_reviews == 0)) review_split();
  std::string failure;
  for (;; ++rejected_steps_) {
    const double dt = step_towards(until);
    const double end = dt == until - time_ ? until : time_ + dt;
    if (dt < 1e-14 * until) throw RunError(failure.empty() ? text("the step has shrunk to ", dt) : failure);
    const double allowed = std::min(allowed_step(), problem_.output.interval);
    try {
      if (!try_step(dt, end)) continue;
    } catch (const RunError& error) {
      const bool is_first = std::exchange(failure, text(error.what(), ", even with a step of ", dt)).empty();
      if (!control_.note_failure(dt, allowed)) throw RunError(failure);
      if (is_first) review_split();
      continue;
    }
    control_.note_success(dt, allowed);
    std::swap(u_, next_);
    time_ = end;
    ++steps_;
    return dt;
  }
}

}  // namespace larmor
