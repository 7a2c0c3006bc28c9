#include "physics/fluid/ambient_state.hpp"

#include "larmor/detail/core/error.hpp"
#include "module/frozen_values.hpp"

namespace larmor {
namespace {

using quantity::of;

/// In a plasma the field passes sound from one fluid to the other, so the wave that leaves fixes only the sum of their
/// pressures. A charged fluid whose n is given therefore has the pressure of its initial entropy.
void add_initial_state(FrozenValues& values, const FluidBlock& fluid, Condition& condition) {
  const auto first = [&](const std::string& value) {
    return Expression::over("a", {values.value(of(fluid.name, value))});
  };
  condition.scalars["initial n"] = first("n");
  condition.scalars["initial p"] = first("p");
  for (int axis = 0; axis < 3; ++axis) condition.vectors["initial u"].at(axis) = first(component_name("u", axis));
  if (fluid.charge == 0 || !condition.gives("n") || condition.gives("p")) return;
  const std::string given =
      values.define(text(condition.name, ": given ", fluid.name, ".n"), condition.scalars.at("n"));
  condition.scalars["p"] =
      Expression::over("a*(b/c)^gamma", {values.value(of(fluid.name, "p")), given, values.value(of(fluid.name, "n"))},
                       {{"gamma", fluid.gamma}});
}

/// What drives and brakes a neutral fluid, or all the charged ones, which move together.
struct Drive {
  bool is_fed = false, has_inlet = false, is_pushed = false, has_friction = false;
  bool lasts = false;  ///< Whether anything can keep a flow going.
};

Drive drive_of(const FluidBlock& own, const std::vector<FluidBlock>& fluids, const Problem& problem) {
  const auto moves = [](const Expression& part) { return part.constant() != 0.0; };
  Drive drive;
  drive.lasts = fluids.size() > 1 || own.may_be_driven || !problem.physics.compiled.empty();
  for (const FluidBlock& fluid : fluids) {
    if (own.charge != 0 ? fluid.charge == 0 : &fluid != &own) continue;
    drive.lasts |= !fluid.sources.empty();
    for (const FluidSource& source : fluid.sources) drive.is_pushed |= source.momentum || source.acceleration;
    for (const Condition& side : fluid.conditions) {
      drive.has_friction |= side.kind == "no-slip" && problem.mesh.shape.dimension > 1;
      drive.lasts |= !side.gives_nothing();
      if (side.kind != "prescribed") continue;
      drive.is_fed = true;
      drive.is_pushed |= side.gives("p");
      drive.has_inlet |=
          side.gives("u") && std::any_of(side.vectors.at("u").begin(), side.vectors.at("u").end(), moves);
    }
  }
  return drive;
}

}  // namespace

void keep_ambient_state(Problem& problem, std::vector<FluidBlock>& fluids) {
  // Sound of the angular frequency w is reflected by a share of about c / (2 w L crossings), after Poinsot and Lele.
  constexpr double crossings_in_time = 2, at_once = 1e-30;
  FrozenValues values(problem);
  std::vector<Drive> drives(fluids.size());
  std::transform(fluids.begin(), fluids.end(), drives.begin(),
                 [&](const FluidBlock& fluid) { return drive_of(fluid, fluids, problem); });
  bool is_plasma_fed = false;
  for (std::size_t s = 0; s < fluids.size(); ++s) is_plasma_fed |= fluids[s].charge != 0 && drives[s].is_fed;
  for (std::size_t s = 0; s < fluids.size(); ++s) {
    FluidBlock& fluid = fluids[s];
    fluid.may_evolve |= !fluid.sources.empty() || !problem.physics.compiled.empty();
    const Drive& drive = drives[s];
    // A side that lets sound out holds back a good part of what friction takes. That slows a flow which no inlet holds.
    const bool is_held = problem.time.is_steady || (drive.has_friction && drive.is_pushed && !drive.has_inlet);
    for (FluidCondition& condition : fluid.conditions) {
      const bool is_outflow = condition.kind == "outflow";
      const bool is_drawn = is_held || (drive.has_friction && drive.lasts);
      if (condition.kind == "prescribed" || (is_outflow && (is_plasma_fed ? !is_held : fluid.charge == 0 && !is_drawn)))
        add_initial_state(values, fluid, condition);
      if (!is_outflow || !is_drawn) continue;
      condition.scalars["p"] = Expression::over("a", {values.value(of(fluid.name, "p"))});
      condition.crossings_to_ambient = is_held ? at_once : crossings_in_time;
    }
  }
}

}  // namespace larmor
