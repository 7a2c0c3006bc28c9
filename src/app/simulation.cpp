#include "app/simulation.hpp"

#include "app/changed_restart.hpp"
#include "app/checks/resolution.hpp"
#include "app/checks/steady_fronts.hpp"
#include "app/initial_state.hpp"
#include "app/steady_state.hpp"
#include "app/time_scales.hpp"
#include "physics/plasma/energy_guard.hpp"

namespace larmor {
namespace {

const std::string first_gauss_residual = "first residual of Gauss's law";

}  // namespace

Simulation::Simulation(const Problem& problem, const Communicator& comm, const Console& console,
                       const std::function<Snapshot(const Equations&)>& resume)
    : problem_(problem),
      equations_(Equations::in_full(problem, comm)),
      machinery_(problem, equations_),
      state_(state_of(resume ? make_array(equations_.layout->map(), 1 + static_cast<int>(problem.parameters.size()))
                             : initial_state(problem, equations_, console))),
      next_(state_.clone()),
      diagnostics_(problem, equations_, machinery_.gauss, machinery_.budgets),
      assumptions_(problem, equations_, machinery_.scaling, diagnostics_),
      controller_(problem, equations_, machinery_, diagnostics_) {
  refuse_what_the_mesh_cannot_resolve(problem, equations_);
  const std::optional<Snapshot> saved = resume ? std::optional(resume(equations_)) : std::nullopt;
  begin(saved, console);
  if (!problem.time.is_steady) refuse_endless_run();
  work() = saved ? saved->work : Work{};
}

State Simulation::state_of(const ArrayPtr& unknowns) const {
  State state{unknowns};
  if (machinery_.gauss) state.arrays[GaussLaw::left_charge] = machinery_.gauss->potentials().make_array();
  return state;
}

bool Simulation::load(const Snapshot& snapshot, const Console& console) {
  state_ = state_of(snapshot.unknowns);
  time_ = snapshot.time;
  steps_ = snapshot.steps;
  rejected_steps_ = snapshot.rejected_steps;
  state_.scalars = snapshot.scalars;
  state_.scalars.erase(EnergyGuard::known_energy);
  for (const FluidBlock& fluid : problem_.physics.fluids) {
    for (const std::string& name : floor_columns(fluid)) state_.scalars.try_emplace(name, 0);
  }
  check_coefficients(problem_, equations_, time_, *state_.fields);
  if (machinery_.gauss) {
    const Layout& potentials = machinery_.gauss->potentials();
    potentials.set_by_cell(*potentials.fields().front(), snapshot.left_charge,
                           *state_.arrays.at(GaussLaw::left_charge));
  }
  return adapt_saved_state(problem_, equations_, machinery_, time_before_switch(problem_.time, time_),
                           snapshot.gauss_residual, console, state_);
}

void Simulation::begin(const std::optional<Snapshot>& saved, const Console& console) {
  const bool is_new = !saved || load(*saved, console);
  if (!saved) machinery_.floors.apply(state_);
  machinery_.find_cellwise_fields(time_, *state_.unknowns);
  diagnostics_.measure(time_, state_);
  if (!saved) refuse_vanishing_sizes();
  for (State* state : {&state_, &next_}) machinery_.fronts.sense(time_, *state);
  if (problem_.time.is_steady) return;
  try {
    // A net source leaves the constraints without a solution, so it is looked for first.
    assumptions_.check_net_sources(now());
    constrain(state_, time_before_switch(problem_.time, time_), is_new);
    open_accounts(is_new);
    assumptions_.check(now(), 0, true, state_.scalars.at(first_gauss_residual));
  } catch (const Failure& failure) {
    throw InputError(failure.what());
  }
  if (saved) controller_.seeds().resume(saved->seeds);
  saved && saved->memory ? controller_.resume(now(), *saved->memory) : controller_.start(now());
  follow_controller();
}

void Simulation::refuse_vanishing_sizes() const {
  const Sizes largest = machinery_.scaling.largest_entries(*state_.fields);
  const Groups groups = Groups::by_scale(equations_.model);
  const Sizes of_groups = groups.sum(largest);
  for (const std::string& block : groups.unsized(diagnostics_.sizes())) {
    if (of_groups.at(block) == 0) continue;
    throw InputError(text("Initial Conditions: the values of ", block,
                          " are under 1e-60, where their squares cannot be told from 0. Take other units, or 0"));
  }
}

/// A saved state that meets its constraints stays as it is, to the bit.
void Simulation::constrain(State& state, double time, bool is_new) {
  if (!machinery_.constraints) return;
  const ArrayPtr solved = zeros_like(*state.unknowns);
  copy(*state.unknowns, *solved);
  set_sizes();
  if (stepping_) stepping_->system().constrain(time, *solved);
  if (!stepping_) DiscreteSystem(equations_, problem_.solver, machinery_).constrain(time, *solved);
  if (is_new || differ(equations_, *state.fields, *column_of(*solved, 0))) copy(*solved, *state.unknowns);
  diagnostics_.measure(time_, state);
  machinery_.fronts.sense(time_, state);
}

void Simulation::open_accounts(bool is_new) {
  machinery_.budgets.open(state_, diagnostics_.totals());
  if (is_new) state_.scalars.erase(first_gauss_residual);
  state_.scalars.try_emplace(first_gauss_residual, diagnostics_.gauss_residual());
  if (steps_ > 0) diagnostics_.measure(time_, state_);
}

/// A field that has decayed by more than this share is solved for as if it had not.
void Simulation::set_sizes() {
  constexpr double least_share_of_peak = 1e-50;
  machinery_.sizes = diagnostics_.sizes();
  for (const std::string& variable : equations_.model.may_vanish) {
    double& least = state_.scalars["least size of " + variable];
    least = std::max(least, least_share_of_peak * least_share_of_peak * machinery_.sizes.at(variable));
    machinery_.sizes.at(variable) = std::max(machinery_.sizes.at(variable), least);
  }
}

void Simulation::refuse_endless_run() const {
  constexpr double most_steps = 1e12;
  const TimeSettings& time = problem_.time;
  const double allowed = std::min(controller_.splitting().asked_step(), time.longest.value_or(StepControl::unlimited));
  const auto has_explicit = [&](const std::function<bool(const Term&)>& passes) {
    return !equations_
                .names_where(
                    [&](const Term& term, Treatment side) { return side == Treatment::explicitly && passes(term); })
                .empty();
  };
  if (time.cfl && !has_explicit([](const Term&) { return true; }))
    throw InputError(time.where_step + ": no term is explicit, so none limits the step. Give a Time Step");
  if (time.cfl && std::isinf(allowed) &&
      !has_explicit([](const Term& term) { return term.nature == Nature::advection; }))
    throw InputError(time.where_step + ": no explicit term has a rate, so none limits the step. Give a Time Step");
  if (time.end / allowed > most_steps)
    throw InputError(text(time.where_step, ": steps of ", allowed, " would number more than ", most_steps));
}

Snapshot Simulation::snapshot() {
  machinery_.budgets.close(state_, diagnostics_.totals());
  std::vector<double> left_charge;
  if (machinery_.gauss) {
    const Layout& potentials = machinery_.gauss->potentials();
    left_charge = potentials.by_cell(*potentials.fields().front(), *state_.arrays.at(GaussLaw::left_charge));
  }
  return {state_.unknowns,
          left_charge,
          time_,
          steps_,
          rejected_steps_,
          machinery_.work,
          state_.scalars,
          diagnostics_.gauss_residual(),
          controller_.seeds().memory(),
          controller_.memory()};
}

void Simulation::set_state(double time, const Array& u) {
  machinery_.budgets.close(state_, diagnostics_.totals());
  fill(*next_.unknowns, 0);
  copy(u, *next_.fields);
  next_.copy_auxiliaries(state_);
  next_.scalars.erase(EnergyGuard::known_energy);
  machinery_.find_cellwise_fields(time, *next_.unknowns);
  diagnostics_.measure(time, next_);
  machinery_.fronts.sense(time, next_);
  std::swap(state_, next_);
  time_ = time;
  if (problem_.time.is_steady) return;
  constrain(state_, time_, false);
  open_accounts(true);
  controller_.seeds().note_new_state(*next_.fields, *state_.fields);
  controller_.note_new_state(now());
  follow_controller();
}

void Simulation::refuse_state_under_floors() {
  copy(*state_.unknowns, *next_.unknowns);
  next_.scalars.clear();
  machinery_.floors.apply(next_);
  for (const FluidBlock& fluid : problem_.physics.fluids) {
    const auto added = floor_columns(fluid);
    if (next_.scalars[added[0]] == 0 && next_.scalars[added[1]] == 0) continue;
    throw Failure(Reason::under_floor, text("the steady state of ", fluid.name, " lies under its ",
                                            next_.scalars[added[0]] > 0 ? "Density Floor" : "Pressure Floor"));
  }
}

void Simulation::settle(const Console& progress, const std::function<void()>& poll) {
  std::replace(equations_.treatments.begin(), equations_.treatments.end(), Treatment::explicitly,
               Treatment::implicitly);
  const auto measure = [this](const Array& unknowns) {
    copy(unknowns, *next_.unknowns);
    diagnostics_.measure(time_, next_);
    machinery_.sizes = diagnostics_.sizes();
  };
  next_.copy_auxiliaries(state_);
  measure(*state_.unknowns);
  assumptions_.check_net_sources(now(), true);
  SteadySearch(problem_, equations_, machinery_, controller_.probe(), {time_, *state_.fields, machinery_.sizes},
               measure, progress, poll)
      .run(*state_.unknowns);
  measure(*state_.unknowns);
  refuse_state_under_floors();
  refuse_steady_fronts(problem_, equations_, time_, *state_.fields);
  assumptions_.check(now(), 0, true, diagnostics_.gauss_residual());
}

void Simulation::follow_controller() {
  if (!stepping_ || sides_of_stepping_ != equations_.treatments)
    stepping_.emplace(problem_, equations_, controller_.splitting(), machinery_, state_, controller_.error_norm());
  sides_of_stepping_ = equations_.treatments;
  controller_.limit_next(stepping_->whole().longest(state_));
}

void Simulation::refuse_front_with_sensitivities() const {
  if (problem_.parameters.empty() || Fronts::roughness(state_) == 0) return;
  throw Failure(Reason::no_derivative,
                machinery_.fronts.roughest_place(state_) + ", and captured fronts have no Sensitivities");
}

/// Unless the step stands, the diagnostics are those of the old state afterwards.
StepStatus Simulation::try_step(const StepController::Plan& plan) {
  set_sizes();
  const Budgets::Totals before = diagnostics_.totals();
  StepStatus status;
  try {
    status = stepping_.value().whole().attempt(state_, plan.inner_start, plan.inner_dt, next_);
    if (!status.has_failed()) controller_.note_error(plan.dt, status, steps_ == 0);
    if (!status.stands()) return status;
    machinery_.find_cellwise_fields(plan.end, *next_.unknowns);
    {
      const Timed timed(work().seconds, "diagnostics");
      diagnostics_.measure(plan.end, next_);
    }
    const Timed timed(work().seconds, "step_control");
    const Moment next = moment(plan.inner_start + plan.inner_dt, next_, diagnostics_.sizes());
    const auto made = [&](const State& state, const Budgets::Totals& totals) {
      return machinery_.budgets.remainder(state, totals, "energy");
    };
    const double damped =
        status.is_fallback ? (made(state_, before) - made(next_, diagnostics_.totals())) / before.at("energy") : 0;
    if (controller_.accepts_damping(damped, plan.dt) &&
        controller_.accepts(moment(plan.inner_start, state_, machinery_.sizes), next, plan.dt)) {
      assumptions_.check(next, steps_ + 1, plan.end >= problem_.time.end, state_.scalars.at(first_gauss_residual));
      return status;
    }
    status.error = StepControl::unlimited;
  } catch (const Failure& failure) {
    status.failure = failure;
  }
  diagnostics_.measure(time_, state_);
  return status;
}

double Simulation::advance(double until) {
  refuse_front_with_sensitivities();
  std::optional<Failure> failure;
  for (;; ++rejected_steps_) {
    const StepController::Plan plan = controller_.plan(time_, until);
    if (!(plan.dt >= 1e-14 * std::max(time_, 1e-16 * until))) {
      throw failure.value_or(Failure(Reason::step_too_short, text("the step has shrunk to ", plan.dt,
                                                                  ", so a rate of the solution grows without bound")));
    }
    const StepStatus status = try_step(plan);
    if (status.stands()) {
      std::swap(state_, next_);
      time_ = plan.end;
      {
        const Timed timed(work().seconds, "step_control");
        controller_.note_success(moment(plan.inner_start, next_, machinery_.sizes), now(), plan, ++steps_);
      }
      follow_controller();
      return plan.dt;
    }
    if (status.failure) {
      const bool is_first = !failure;
      failure = status.failure->within("", text(", even with a step of ", plan.dt));
      if (!controller_.note_failure(plan.dt)) throw Failure(*failure);
      if (is_first) controller_.review(now());
    }
    follow_controller();
  }
}

}  // namespace larmor
