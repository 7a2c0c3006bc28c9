#include "app/imex_step.hpp"

#include <cmath>

namespace larmor {

ImexStep::ImexStep(const Equations& equations, const SolverSettings& settings, const Tableau& tableau,
                   Machinery& machinery, const State& like, ErrorNorm* error_norm)
    : equations_(equations),
      machinery_(machinery),
      system_(equations, settings, machinery),
      stepper_(system_, tableau, *like.unknowns, error_norm != nullptr),
      error_norm_(error_norm),
      error_(error_norm != nullptr ? zeros_like(*like.unknowns) : ArrayPtr()) {
  const std::vector<Term> solved = equations_.terms(Treatment::implicitly);
  if (Ringing::can_arise(machinery.plasma, solved))
    ringing_.emplace(equations_.model, equations_.layout, machinery.plasma, equations_.terms(Treatment::explicitly),
                     solved);
  // A staggered pair rings in every step about a stiff balance. One that hardly damps can turn an oscillation by a
  // whole period, so that nothing shows.
  if (ringing_ && (tableau.is_staggered() || tableau.pumps_oscillations())) ringing_sums_.emplace(*like.unknowns);
}

void ImexStep::note_stage(const StageShare& stage, State& next) const {
  const Treatment side = stage.implicit ? Treatment::implicitly : Treatment::explicitly;
  const auto is_on_side = [&](const std::string& term) { return equations_.treatment(term) == side; };
  const auto leaves_charge = [&](const std::string& term) {
    return is_on_side(term) && !system_.leaves_no_charge(term, stage.time, stage.state);
  };
  if (machinery_.gauss) machinery_.gauss->add_left_charge(stage, leaves_charge, next);
  machinery_.fronts.note_stage(stage, is_on_side);
  machinery_.budgets.note_stage(stage, is_on_side);
  machinery_.stages.note(stage);
}

/// An earlier stage's current would be of the first order in time, which does for a front alone.
void ImexStep::note_current(const StageShare& stage, bool ends_step) const {
  if (!machinery_.tied_current || !stage.implicit || !(ends_step || machinery_.fronts.has_troubled_cells())) return;
  const auto is_tied = [&](const FluidBlock& fluid) {
    return fluid.charge == 0 || equations_.treatment(quantity::of(fluid.name, "electric")) == Treatment::implicitly;
  };
  const auto& fluids = machinery_.plasma.fluids;
  if (std::all_of(fluids.begin(), fluids.end(), is_tied)) machinery_.tied_current->note(stage.state);
}

/// A front has the error of the mesh at any step. But a strong oscillation troubles its cells too, and must not be
/// stepped over.
void ImexStep::discount_fronts(Array& error) const {
  constexpr double tolerance_at_fronts = 0.01;
  if (!machinery_.fronts.has_troubled_cells()) return;
  const double share = std::min(error_norm_->tolerance() / tolerance_at_fronts, 1.0);
  const ArrayPtr smooth = zeros_like(error);
  copy(error, *smooth);
  machinery_.fronts.excuse(*smooth);
  combine({{share, &error}, {1 - share, smooth.get()}}, error);
}

/// Most methods need it in few steps, whose stages are then found again. Sub-cells settle their heat themselves.
void ImexStep::remove_false_heat(const Array& old, double time, double dt, Array& next) {
  if (!ringing_ || (!ringing_sums_ && !ringing_->shows(old, next))) return;
  Ringing::Sums sums = ringing_sums_ ? *ringing_sums_ : Ringing::Sums(old);
  if (!ringing_sums_)
    stepper_.step(time, dt, old, *zeros_like(old), [&](const StageShare& stage) { ringing_->add_stage(stage, sums); });
  const ArrayPtr correction = ringing_->find_correction(old, next, sums);
  machinery_.fronts.excuse(*correction);
  combine({{1.0, &next}, {1.0, correction.get()}}, next);
}

std::optional<double> ImexStep::error_of(const State& old, double time, double dt, const State& next) {
  if (error_norm_ == nullptr) return std::nullopt;
  stepper_.estimate_error(dt, *error_);
  discount_fronts(*error_);
  // What is not finite is for the caller to find in the state, where it has a name and a place.
  const double error = error_norm_->of(*error_, {time, *old.unknowns, machinery_.sizes}, *next.unknowns, dt,
                                       [&](Array& x) { system_.damp(*next.fields, x); });
  return std::isfinite(error) ? std::optional(error) : std::nullopt;
}

StepStatus ImexStep::attempt(const State& old, double time, double dt, State& next) {
  next.copy_auxiliaries(old);
  machinery_.stages.begin();
  system_.choose_filter(*old.fields);
  if (ringing_sums_) ringing_sums_->clear();
  try {
    stepper_.step(time, dt, *old.unknowns, *next.unknowns, [&](const StageShare& stage) {
      note_stage(stage, next);
      if (ringing_sums_) ringing_.value().add_stage(stage, *ringing_sums_);
      note_current(stage, stage.time > time + 0.999 * dt);
    });
    StepStatus status{std::nullopt, error_of(old, time, dt, next)};
    if (status.stands()) remove_false_heat(*old.unknowns, time, dt, *next.unknowns);
    return status;
  } catch (const Failure& failure) {
    Names implicit;
    for (const Term& term : equations_.terms(Treatment::implicitly)) implicit.push_back(term.name);
    if (implicit.empty()) return {failure};
    return {Failure(failure.reason, failure.cause,
                    text(failure.advice, ". The terms that it solves for are ", joined(implicit),
                         "; 'larmor check' shows their rates"))};
  }
}

}  // namespace larmor
