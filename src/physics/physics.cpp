#include "physics/physics.hpp"

#include "physics/wiring.hpp"

namespace larmor {

using quantity::of;

Names Physics::outputs() const {
  Names names;
  const auto add = [&](const std::string& block, std::initializer_list<const char*> quantities) {
    for (const char* name : quantities) names.push_back(of(block, name));
  };
  for (const FluidBlock& fluid : fluids) add(fluid.name, {"n", "u_x", "u_y", "u_z", "p"});
  if (maxwell) add(maxwell->name, {"E_x", "E_y", "E_z", "B_x", "B_y", "B_z"});
  for (const ScalarBlock& scalar : scalars) add(scalar.name, {"u"});
  for (const PoissonBlock& poisson : potentials) add(poisson.name, {"phi", "q_x", "q_y", "q_z"});
  return names;
}

Names Physics::derived() const {
  Names names;
  for (const FluidBlock& fluid : fluids) names.push_back(of(fluid.name, "T"));
  if (!maxwell) return names;
  for (const char* name : {"J_x", "J_y", "J_z", "charge_density"}) names.push_back(of(maxwell->name, name));
  return names;
}

std::string define_scalar(Model& model, const std::string& block, const Condition& condition,
                          const std::string& value) {
  return model.define(condition.name + ": " + of(block, value),
                      condition.gives(value) ? condition.scalars.at(value) : Expression{});
}

std::string define_vector(Model& model, const std::string& block, const Condition& condition,
                          const std::string& value) {
  return model.define(condition.name + ": " + of(block, value),
                      condition.gives(value) ? condition.vectors.at(value) : VectorExpression{});
}

Vec<double> given_axes(const Condition& condition, const std::string& value) {
  const auto given = [&](int axis) {
    return contains(condition.given_components, component_name(value, axis)) ? 1.0 : 0.0;
  };
  return {given(0), given(1), given(2)};
}

Model make_model(const Physics& physics, const DomainPtr& domain) {
  Model model{physics.kernel, domain};
  const auto nodal = std::make_shared<Space>(domain, Family::l2, domain->order);
  for (const FluidBlock& fluid : physics.fluids) {
    add_fluid(model, physics, fluid, nodal);
    if (fluid.charge != 0) add_lorentz_force(model, fluid, physics.maxwell.value());
    if (fluid.diffuses()) add_viscosity(model, fluid);
  }
  const auto is_charged = [](const FluidBlock& fluid) { return fluid.charge != 0; };
  if (physics.maxwell)
    add_maxwell(model, *physics.maxwell, std::any_of(physics.fluids.begin(), physics.fluids.end(), is_charged));
  if (has_moving_charges(physics) && physics.maxwell.value().coupling == CouplingRule::upwind)
    add_upwind_coupling(model, physics);
  for (const CollisionBlock& block : physics.collisions) add_collisions(model, block, physics.fluids);
  add_joint_sound(model, physics);
  for (const ReactionBlock& block : physics.reactions) add_reaction(model, block, physics.fluids);
  for (const SolidBlock& block : physics.solids) add_solid(model, block, physics.fluids);
  for (const ScalarBlock& block : physics.scalars) add_scalar(model, block, nodal);
  for (const PoissonBlock& block : physics.potentials) add_poisson(model, block);
  for (const CompiledBlock& block : physics.compiled) add_compiled(model, block);
  if (physics.fluids.empty() && !physics.maxwell) model.define(quantity::total_energy, Expression{});
  return model;
}

}  // namespace larmor
