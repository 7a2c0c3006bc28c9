// The state outside each kind of side.

#include "fem/measures.hpp"
#include "larmor/detail/assembly/graph/basic_nodes.hpp"
#include "larmor/detail/core/error.hpp"
#include "mesh/cell_map.hpp"
#include "physics/fluid/nodes/jump_sensor.hpp"
#include "physics/fluid/nodes/open_sides.hpp"
#include "physics/fluid/nodes/walls.hpp"
#include "physics/fluid/wiring.hpp"

namespace larmor {
namespace {

using quantity::of;

/// The keys of a GivenState.
Settings state_keys(const std::string& which, const FluidNames& names) {
  return {{which + " n", names.n}, {which + " u", names.u}, {which + " p", names.p}};
}

/// The names of the initial state at a side, if the condition has that.
FluidNames initial_or(FluidNames names, Model& model, const FluidBlock& fluid, const Condition& condition) {
  if (!condition.gives("initial n")) return names;
  names.n = define_scalar(model, fluid.name, condition, "initial n");
  names.u = define_vector(model, fluid.name, condition, "initial u");
  names.p = define_scalar(model, fluid.name, condition, "initial p");
  return names;
}

std::string far_value(Model& model, const FluidBlock& fluid, const Condition& condition, const std::string& which,
                      double otherwise) {
  const std::string name = "far field " + which;
  return model.define(text(condition.name, ": ", name, " of ", fluid.name),
                      condition.gives(name) ? condition.scalars.at(name) : Expression::number(otherwise));
}

Node given_state(Model& model, const FluidBlock& fluid, const FluidCondition& condition) {
  FluidNames given(fluid.name);
  if (condition.gives("n")) given.n = define_scalar(model, fluid.name, condition, "n");
  if (condition.gives("u")) given.u = define_vector(model, fluid.name, condition, "u");
  if (condition.gives("p")) given.p = define_scalar(model, fluid.name, condition, "p");
  Settings settings = settings_of(fluid) + given_axes(condition) + state_keys("Given", given) +
                      state_keys("Initial", initial_or(given, model, fluid, condition));
  for (const std::string value : {"n", "u", "p"}) settings["Gives " + value] = condition.gives(value) ? 1.0 : 0.0;
  // Charged fluids cannot each have a Riemann problem of their own, but ten moments have no other flux than Rusanov's.
  const bool solves_whole = condition.joint_sides.empty() && (fluid.bears_shear || fluid.charge == 0);
  settings["Solves Whole"] = solves_whole ? 1.0 : 0.0;
  settings["Far Field Gamma"] = far_value(model, fluid, condition, "gamma", fluid.gamma);
  return make_node<PartlyGiven>(quantity::outside(of(fluid.name, "density")), fluid.name, settings);
}

/// Stresses that last until an outflow heat the gas there, which under a zero gradient would raise the pressure for
/// ever. So the flow is drawn to the far field at 160 D / L^2 for the diffusivity D, which is four times the rate at
/// which a wave of the length L decays, and at most at c / L. A gas that may evolve is not, since the gas beyond would
/// evolve with it. Nor does it enter from there unless it flows in briskly, or a gas that cools at rest would start to.
Settings far_gas_keys(Model& model, const FluidBlock& fluid, const FluidCondition& condition, double depth) {
  const FluidNames is(fluid.name);
  const auto coefficient = [&](const std::string& name) {
    return fluid.diffuses() ? of(fluid.name, name) : far_value(model, fluid, condition, name, 0);
  };
  const std::string diffusivity = model.define(
      text(condition.name, ": diffusivity of ", fluid.name),
      Expression::over("a/b + c/d", {coefficient("viscosity"), is.density, coefficient("heat conductivity"), is.n}));
  const Expression speed =
      Expression::over("e*depth*(min(160*a/L^2, sqrt(gamma*b/c)/L) + d)",
                       {diffusivity, is.p, is.density, far_value(model, fluid, condition, "rate", 0),
                        far_value(model, fluid, condition, "reach", 1)},
                       {{"depth", depth}, {"L", extent(model.domain->mesh)}, {"gamma", fluid.gamma}});
  const bool is_drawn = may_have_far_field(fluid, condition) && !fluid.may_evolve;
  return {{"Least Inward Mach", fluid.may_evolve ? 0.05 : 0.0},
          {"Far Field Gamma", far_value(model, fluid, condition, "gamma", fluid.gamma)},
          {"Far Field Speed",
           model.define(text(condition.name, ": far field speed of ", fluid.name), is_drawn ? speed : Expression{})}};
}

/// A steady flow has a pressure at the side that is off by its fall over half a cell, divided by the share that draws
/// it back. Between plates at a distance 2 V / A, the fall is 3 mu u (A / V)^2 for each length.
Node outflow(Model& model, const FluidBlock& fluid, const FluidCondition& condition) {
  constexpr double most_offset = 2e-3;  // Of the ambient pressure. It stays under 1% in a channel of any section.
  const FluidNames is(fluid.name);
  const Domain& domain = *model.domain;
  std::vector<int> walls;
  for (const Condition& other : fluid.conditions) {
    if (other.kind == "no-slip" && condition.gives("p"))
      walls.insert(walls.end(), other.sides.begin(), other.sides.end());
  }
  const Layer layer = layer_along(domain, condition.sides);
  const double depth = layer.area > 0 ? layer.volume / layer.area : 0;
  const double pull = depth / (condition.crossings_to_ambient * extent(domain.mesh));
  const double friction =
      depth / 2 * 3 * std::pow(layer_along(domain, walls).area / volume_of(domain), 2) / most_offset;
  const std::string ambient = condition.gives("p") ? define_scalar(model, fluid.name, condition, "p") : is.p;
  const std::string viscosity =
      walls.empty() ? model.define(text(condition.name, ": wall viscosity of ", fluid.name), Expression{})
                    : of(fluid.name, "viscosity");
  const bool keeps_shocks =
      fluid.charge == 0 && condition.gives("initial n") && !condition.gives("p") && condition.joint_sides.empty();
  const FluidNames first =
      keeps_shocks || may_have_far_field(fluid, condition) ? initial_or(is, model, fluid, condition) : is;
  const Settings settings{
      {"Depth", depth},
      {"Pull", pull},
      {"Friction", friction},
      {"Viscosity", viscosity},
      {"Ambient p", ambient},
      {"Has Own Sound", condition.joint_sides.empty() ? 1.0 : 0.0},
      {"Keeps Shocks", keeps_shocks
                           ? far_value(model, fluid, condition, "equilibrium", 1)
                           : model.define(text(condition.name, ": ", fluid.name, " keeps shocks"), Expression{})}};
  return make_node<Outflow>(of(fluid.name, condition.kind), fluid.name,
                            settings_of(fluid) + state_keys("Initial", first) +
                                far_field_keys(domain, fluid, condition) +
                                far_gas_keys(model, fluid, condition, depth) + settings);
}

Node state_outside(Model& model, const FluidBlock& fluid, const FluidCondition& condition) {
  const std::string name = of(fluid.name, condition.kind);
  if (condition.kind == "prescribed") return given_state(model, fluid, condition);
  if (condition.kind == "outflow") return outflow(model, fluid, condition);
  if (is_fluid_wall(condition)) return make_node<SlipWall>(name, fluid.name, settings_of(fluid));
  return make_node<FanIntoVacuum>(name, fluid.name, settings_of(fluid));
}

}  // namespace

Settings far_field_keys(const Domain& domain, const FluidBlock& fluid, const FluidCondition& condition) {
  const Vec<double> mean = may_have_far_field(fluid, condition)
                               ? mean_normal(domain, sides_of_kind(fluid.conditions, "prescribed"))
                               : Vec<double>{};
  const Vec<double> away = (length(mean) > 1e-3 ? -1 / length(mean) : 0) * mean;
  return {{"Far Field_x", away.x}, {"Far Field_y", away.y}, {"Far Field_z", away.z}};
}

void declare_boundary_states(Model& model, const FluidBlock& fluid) {
  for (const FluidCondition& condition : fluid.conditions)
    model.boundary_states.push_back({condition.sides, state_outside(model, fluid, condition)});
}

Term prescribed_states(const std::vector<FluidBlock>& fluids) {
  Term term{"prescribed states"};
  for (const FluidBlock& fluid : fluids) {
    const FluidNames is(fluid.name);
    for (const FluidCondition& condition : fluid.conditions) {
      if (condition.kind != "prescribed") continue;
      for (const auto& [other, sides] : sides_by_state(fluid, condition)) {
        const FluidNames beyond(other);
        term.boundary.insert(term.boundary.end(), {{sides, supply_node(term.name, beyond.density, is.density, 1)},
                                                   {sides, supply_node(term.name, beyond.momentum, is.momentum, 3)},
                                                   {sides, supply_node(term.name, beyond.energy, is.energy, 1)}});
      }
    }
  }
  term.reads_boundary_states = true;
  return term;
}

Term boundary_jumps(const std::vector<FluidBlock>& fluids) {
  Term term{"jumps at the boundary"};
  for (const FluidBlock& fluid : fluids) {
    for (const FluidCondition& condition : fluid.conditions) {
      // What is outside an outflow is made of the cell's own state.
      if (condition.kind == "outflow") continue;
      for (const auto& [other, sides] : sides_by_state(fluid, condition)) {
        const Settings settings = settings_of(fluid) + Settings{{"Outside", other}};
        term.boundary.push_back({sides, make_node<BoundaryJump>(term.name, fluid.name, settings)});
      }
    }
  }
  term.reads_boundary_states = true;
  return term;
}

}  // namespace larmor
