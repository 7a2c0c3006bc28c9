#include "app/simulation.hpp"

#include "app/initial_state.hpp"
#include "app/steady_state.hpp"
#include "core/error.hpp"
#include "physics/plasma/energy_guard.hpp"
#include "solvers/fastest_rate.hpp"
#include "timeint/schedule.hpp"

namespace larmor {

Simulation::Simulation(const Problem& problem, const Communicator& comm, const Console& console,
                       const std::function<Snapshot(const Equations&)>& resume)
    : problem_(problem),
      equations_(Equations::in_full(problem, comm)),
      machinery_(problem, equations_),
      state_(state_of(resume ? make_array(equations_.layout->map(), 1 + static_cast<int>(problem.parameters.size()))
                             : initial_state(problem, equations_, console))),
      next_(state_.clone()),
      scaling_(equations_.model, equations_.layout),
      diagnostics_(problem, equations_, machinery_.gauss),
      splitting_(problem, equations_, diagnostics_, [this](const Term& term) { return rate_of(term); }) {
  constexpr double most_steps = 1e12;
  const TimeSettings& time = problem.time;
  if (time.tolerance) control_.for_accuracy = 1e-3 * time.end;
  if (resume) {
    start_from(resume(equations_));
  } else {
    machinery_.floors.apply(state_);
    diagnostics_.measure(0, state_);
    if (time.is_steady) return;
    splitting_.review(wanted_step());
    work() = {};
  }
  for (State* state : {&state_, &next_}) machinery_.fronts.sense(time_, *state);
  split_system();
  if (!resume && !equations_.model.constraints.empty()) {
    machinery_.sizes = diagnostics_.sizes();
    stepping_.value().system().constrain(0, *state_.unknowns);
    diagnostics_.measure(0, state_);
    machinery_.fronts.sense(0, state_);
    review_split();
  }
  if (time.cfl && !stepping_.value().system().has_explicit_terms())
    throw InputError(time.where_step + ": no term is explicit, so none limits the step. Give a Time Step");
  if (time.cfl && std::isinf(allowed_step()))
    throw InputError(time.where_step + ": no explicit term has a rate, so none limits the step. Give a Time Step");
  if (time.end / allowed_step() > most_steps)
    throw InputError(text(time.where_step, ": steps of ", allowed_step(), " would number more than ", most_steps));
}

State Simulation::state_of(const ArrayPtr& unknowns) const {
  State state{unknowns};
  if (machinery_.gauss) state.arrays[GaussLaw::left_charge] = machinery_.gauss->potentials().make_array();
  return state;
}

void Simulation::start_from(const Snapshot& snapshot) {
  state_ = state_of(snapshot.unknowns);
  time_ = snapshot.time;
  steps_ = snapshot.steps;
  rejected_steps_ = snapshot.rejected_steps;
  state_.scalars = snapshot.scalars;
  control_ = snapshot.control.value_or(control_);
  check_coefficients(problem_, equations_, time_, *state_.fields);
  if (machinery_.gauss) {
    const Layout& potentials = machinery_.gauss->potentials();
    potentials.set_by_cell(*potentials.fields().front(), snapshot.left_charge,
                           *state_.arrays.at(GaussLaw::left_charge));
  }
  diagnostics_.measure(time_, state_);
  splitting_.review(wanted_step());
  splitting_.restore(snapshot.terms);
  work() = snapshot.work;
}

Snapshot Simulation::snapshot() const {
  std::vector<double> left_charge;
  if (machinery_.gauss) {
    const Layout& potentials = machinery_.gauss->potentials();
    left_charge = potentials.by_cell(*potentials.fields().front(), *state_.arrays.at(GaussLaw::left_charge));
  }
  return {state_.unknowns, left_charge,     time_,
          steps_,          rejected_steps_, machinery_.work,
          state_.scalars,  control_,        splitting_.placements()};
}

void Simulation::set_state(double time, const Array& u) {
  fill(*next_.unknowns, 0);
  copy(u, *next_.fields);
  next_.copy_auxiliaries(state_);
  next_.scalars.erase(EnergyGuard::known_energy);
  diagnostics_.measure(time, next_);
  machinery_.fronts.sense(time, next_);
  std::swap(state_, next_);
  time_ = time;
  if (!problem_.time.is_steady) review_split();
}

void Simulation::settle() {
  std::replace(equations_.treatments.begin(), equations_.treatments.end(), Treatment::explicitly,
               Treatment::implicitly);
  const auto measure = [this](const Array& unknowns) -> const Array& {
    copy(unknowns, *next_.unknowns);
    diagnostics_.measure(time_, next_);
    machinery_.sizes = diagnostics_.sizes();
    return weights();
  };
  const auto fastest = [this] {
    double rate = 0;
    for (const Term& term : equations_.terms(Treatment::implicitly)) rate = std::max(rate, rate_of(term));
    return rate;
  };
  next_.copy_auxiliaries(state_);
  measure(*state_.unknowns);
  DiscreteSystem system(equations_, problem_.solver, machinery_);
  SteadySearch{*equations_.layout, system, time_, problem_.solver.nonlinear_tolerance, fastest, measure}.run(
      *state_.unknowns);
  measure(*state_.unknowns);
}

const Array& Simulation::weights() {
  if (weights_.is_null()) weights_ = zeros_like(*state_.fields);
  scaling_.compute(diagnostics_.sizes(), {}, *weights_);
  return *weights_;
}

double Simulation::rate_of(const Term& term) {
  const Form form(term.name, equations_.model, {term}, equations_.layout, equations_.layout);
  return fastest_rate(form, machinery_.mass, weights(), time_, *state_.fields);
}

double Simulation::wanted_step() const {
  return std::min(problem_.time.step.value_or(control_.for_accuracy), problem_.output.interval);
}

void Simulation::split_system() {
  ImexStep::ErrorNorm norm;
  if (problem_.time.tolerance) norm = [this](Array& error) { return error_norm(error); };
  front_limit_ = stepping_.emplace(problem_, equations_, splitting_, machinery_, state_, norm).whole().longest(state_);
}

void Simulation::review_split() {
  if (splitting_.review(wanted_step(), Fronts::roughness(state_) > 0)) split_system();
  front_limit_ = stepping_.value().whole().longest(state_);
}

void Simulation::refuse_front_with_sensitivities() const {
  if (problem_.parameters.empty() || Fronts::roughness(state_) == 0) return;
  throw RunError(text(
      machinery_.fronts.roughest_place(state_),
      ", and captured fronts have no Sensitivities. Resolve it with a finer mesh, or set Shock Capturing to false"));
}

double Simulation::allowed_step() const {
  const TimeSettings& time = problem_.time;
  return time.step ? *time.step : time.courant_number() * splitting_.stable_step();
}

double Simulation::step_towards(double until) const {
  return (until - time_) / steps_to_cover(until - time_, control_.longest(std::min(allowed_step(), front_limit_)));
}

double Simulation::error_norm(Array& error) {
  multiply_entries(weights(), error, error);
  return norm(*column_of(error, 0)) / std::sqrt(diagnostics_.volume()) / problem_.time.tolerance.value();
}

StepStatus Simulation::try_step(double dt, double end) {
  machinery_.sizes = diagnostics_.sizes();
  try {
    StepStatus status = stepping_.value().whole().attempt(state_, time_, dt, next_);
    // A step that could not estimate its error lets the next grow slowly.
    constexpr double unknown_error = 0.3;
    if (problem_.time.tolerance && !status.has_failed())
      control_.judge(dt, status.error.value_or(unknown_error), problem_.time.tableau.order);
    if (!status.stands()) return status;
    const Timed timed(work().seconds, "diagnostics");
    diagnostics_.measure(end, next_);
    // A source or an inflow can make signals that the old state had no sign of, and that the step has then outrun.
    constexpr double most_overrun = 3;
    if ((!problem_.time.step || Fronts::roughness(next_) > 0) && dt > most_overrun * splitting_.stable_step()) {
      control_.after_failure = std::max(splitting_.stable_step(), 0.1 * dt);
      diagnostics_.measure(time_, state_);
      status.error = StepControl::unlimited;
    }
    return status;
  } catch (const UnphysicalState& error) {
    StepStatus status{error.what()};
    status.advice = error.advice;
    return status;
  }
}

double Simulation::advance(double until) {
  constexpr int steps_between_reviews = 100;
  // Rates change fastest at the start.
  const bool is_early_review = steps_ >= 8 && steps_ < steps_between_reviews && (steps_ & (steps_ - 1)) == 0;
  if (is_early_review || (steps_ > 0 && steps_ % steps_between_reviews == 0)) review_split();
  refuse_front_with_sensitivities();
  std::string failure;
  for (;; ++rejected_steps_) {
    const double dt = step_towards(until);
    const double end = dt == until - time_ ? until : time_ + dt;
    if (dt < 1e-14 * until)
      throw RunError(failure.empty()
                         ? text("the step has shrunk to ", dt, ", so a rate of the solution grows without bound")
                         : failure);
    const double allowed = std::min({allowed_step(), front_limit_, problem_.output.interval});
    const StepStatus status = try_step(dt, end);
    if (status.has_failed()) {
      const bool is_first = std::exchange(failure, text(status.failure, ", even with a step of ", dt,
                                                        status.advice.empty() ? "" : ". ", status.advice))
                                .empty();
      if (!control_.note_failure(dt, allowed)) throw RunError(failure);
      if (is_first) review_split();
    }
    if (!status.stands()) continue;
    control_.note_success(dt, allowed);
    std::swap(state_, next_);
    time_ = end;
    ++steps_;
    front_limit_ = stepping_.value().whole().longest(state_);
    return dt;
  }
}

}  // namespace larmor
