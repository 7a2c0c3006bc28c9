#include "app/steps.hpp"

#include "app/insulator_charge.hpp"
#include "app/rebalanced_step.hpp"
#include "physics/fluid/remnants.hpp"
#include "physics/plasma/energy_guard.hpp"

namespace larmor {
namespace {

/// The shares of the heat that may pay for energy which a step has made. Beyond the first, the safe step is taken.
constexpr double most_heat_in_usual_step = 1e-3;
constexpr double most_heat_in_safe_step = 0.25;

}  // namespace

Steps::Steps(const Problem& problem, const Equations& equations, const Splitting& splitting, Machinery& machinery,
             const State& like, ErrorNorm* error_norm)
    : problem_(problem),
      equations_(equations),
      machinery_(machinery),
      like_(like),
      error_norm_(error_norm),
      imex_(std::make_shared<ImexStep>(equations, problem.solver, problem.time.tableau, machinery, like, error_norm_)),
      smooth_(guarded(imex_, most_heat_in_usual_step, false)),
      whole_({[this]() -> Step& { return *smooth_; }, [this]() -> Step& { return rough(); },
              [this]() -> Step& { return safe(); },
              [this, &splitting] {
                return std::min(problem_.time.courant_number(), 1.0) *
                       splitting.stable_step(
                           [this](const std::string& term) { return machinery_.fronts.transports(term); });
              }},
             machinery.fronts, machinery.work.seconds) {}

Equations Steps::for_fronts(bool others_implicit) const {
  Equations split = equations_;
  for (std::size_t i = 0; i < equations_.treatments.size(); ++i) {
    const Term& term = equations_.model.terms[i];
    const Treatment side =
        others_implicit && split.treatments[i] != Treatment::off ? Treatment::implicitly : split.treatments[i];
    const bool is_captured = machinery_.fronts.transports(term.name);
    split.treatments[i] = is_captured ? Treatment::explicitly : side;
    // A scalar's term may have a source besides its flux, and that stays where it is.
    if (Term source = term.local_part(); is_captured && side == Treatment::implicitly && !source.cell.empty()) {
      source.name += " (source)";
      split.model.terms[i] = term.transport_part();
      split.model.terms.push_back(source);
      split.treatments.push_back(side);
    }
  }
  return split;
}

bool Steps::captures_charge() const {
  const auto& fluids = problem_.physics.fluids;
  return std::any_of(fluids.begin(), fluids.end(), [&](const FluidBlock& fluid) {
    return fluid.charge != 0 && machinery_.fronts.transports(quantity::of(fluid.name, "flux"));
  });
}

std::shared_ptr<Step> Steps::guarded(std::shared_ptr<Step> step, double most_heat, bool has_fronts) const {
  const Physics& physics = problem_.physics;
  if (InsulatorChargeStep::is_needed(problem_, equations_, machinery_))
    step = std::make_shared<InsulatorChargeStep>(std::move(step), problem_, equations_, machinery_);
  if (machinery_.tied_current) step = std::make_shared<RebalancedStep>(std::move(step), machinery_);
  step = std::make_shared<BudgetedStep>(std::move(step), machinery_.budgets, machinery_.fronts);
  if (can_use_up_fluids(physics) || (has_fronts && captures_charge()))
    step = std::make_shared<RemnantStep>(std::move(step), equations_.model, equations_.layout, physics);
  // What the guard takes has no derivative.
  if (captures_charge() && is_passive(physics) && problem_.parameters.empty())
    return std::make_shared<EnergyGuard>(std::move(step), equations_.model, equations_.layout, physics, most_heat);
  return std::make_shared<FlooredStep>(std::move(step), machinery_.floors);
}

std::shared_ptr<Step> Steps::on_subcells(std::shared_ptr<Step> step) const {
  return std::make_shared<SubcellStep>(std::move(step), machinery_.fronts, machinery_.work.seconds);
}

Step& Steps::rough() {
  if (rough_) return *rough_;
  const Equations split = for_fronts(false);
  const Tableau &own = problem_.time.tableau, &damping = find_tableau("ARK3");
  const bool is_swapped = captures_charge() && !split.terms(Treatment::implicitly).empty() &&
                          own.pumps_oscillations() && own.joint_stability_limit() <= damping.joint_stability_limit();
  const auto imex = split.treatments == equations_.treatments && !is_swapped
                        ? imex_
                        : std::make_shared<ImexStep>(split, problem_.solver, is_swapped ? damping : own, machinery_,
                                                     like_, error_norm_);
  return *(rough_ = guarded(on_subcells(imex), most_heat_in_usual_step, true));
}

Step& Steps::safe() {
  if (safe_) return *safe_;
  const auto euler =
      std::make_shared<ImexStep>(for_fronts(true), problem_.solver, find_tableau("IMEX Euler"), machinery_, like_);
  return *(safe_ = guarded(on_subcells(euler), most_heat_in_safe_step, true));
}

}  // namespace larmor
