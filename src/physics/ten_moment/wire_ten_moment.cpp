#include "larmor/detail/assembly/graph/basic_nodes.hpp"
#include "physics/maxwell/module.hpp"
#include "physics/ten_moment/description.hpp"
#include "physics/ten_moment/wiring.hpp"

namespace larmor {
namespace {

using quantity::of;
using quantity::outside;

void amend_flux(Term& flux, const FluidBlock& fluid) {
  const auto rusanov = [&](const std::string& other) {
    return make_node<TenMomentRusanov>(flux.name, fluid.name, {{"Outside", other}});
  };
  flux.cell.push_back(make_node<AnisotropicFlux>(flux.name + " (anisotropy)", fluid.name));
  flux.interior_face = {rusanov(outside(fluid.name))};
  flux.boundary.clear();
  for (const FluidCondition& condition : fluid.conditions) {
    // A wall that moves does work.
    const bool is_closed = is_fluid_wall(condition) && !condition.gives("u");
    for (const auto& [other, sides] : sides_by_state(fluid, condition))
      flux.boundary.push_back(
          {sides, condition.kind == "absorbing" ? make_node<TenMomentEscape>(flux.name, fluid.name) : rusanov(other),
           is_closed});
  }
  flux.crossing_rate = of(fluid.name, "ten-moment crossing rate");
}

void add_rotation(const Builder& builder, const TenMomentBlock& block) {
  const MaxwellBlock& maxwell = builder.problem.physics.get<MaxwellModule>().maxwell.value();
  Term term{block.own("rotation")};
  term.nature = Nature::oscillation;
  term.cell = {make_node<PressureRotation>(term.name, block.fluid.name,
                                           settings_of(block.fluid) + Settings{{"B", maxwell.whole_field()}})};
  builder.model.terms.push_back(term);
  builder.traits.rotations.push_back(term.name);
  Names& gyrating = builder.traits.gyrating_variables;
  gyrating.insert(gyrating.end(), {normal_anisotropy(block.fluid.name), shear_anisotropy(block.fluid.name)});
}

/// The local closure stands for the Landau damping at one wavenumber k, by div q = k v_t (P - p I) (Wang and others,
/// 2015).
void add_relaxation(Model& model, const TenMomentBlock& block) {
  const Names inputs{model.define(block.own("closure wavenumber"), block.closure_wavenumber.value_or(Expression{})),
                     block.own("p"), block.own("density"),
                     model.define(block.own("isotropisation rate"), block.isotropisation_rate.value_or(Expression{}))};
  const std::string frequency = model.define(
      block.own("rate of relaxation"), Expression::over(block.closure_wavenumber ? "a*sqrt(b/c) + d" : "d", inputs));
  Term term{block.own("relaxation")};
  term.nature = Nature::relaxation;
  term.cell = {make_node<Isotropisation>(term.name, block.fluid.name, {{"Frequency", frequency}})};
  model.terms.push_back(term);
}

}  // namespace

void declare_ten_moment(const Builder& builder, const TenMomentBlock& block) {
  constexpr double bytes_of_fronts = 1300;  // Of a node's fit and responses, and of the fluxes on its edges.
  Model& model = builder.model;
  const std::string& name = block.fluid.name;
  const Names variables{normal_anisotropy(name), shear_anisotropy(name)};
  model.fields.push_back(
      std::make_shared<Field>(Field{block.field(), builder.nodal, {{variables[0], 3}, {variables[1], 3}}, true}));
  for (const std::string& variable : variables) model.define(model.name_size(name, variable), Expression::number(1));
  model.closures.insert(model.closures.end(), {make_node<PressureTensor>(block.own("P"), name),
                                               make_node<PressureGradients>(block.own("grad P"), name),
                                               make_node<TenMomentMeasures>(block.own("measures of P"), name)});
  declare_outside(model, block);
  amend_flux(model.term(block.own("flux")), block.fluid);
  if (block.fluid.charge != 0) add_rotation(builder, block);
  if (block.relaxes()) add_relaxation(model, block);

  Requirement definite{block.own("least pivot")};
  definite.is_positive = true;
  definite.label = "the pressure tensor of " + name + " is not positive definite: its least pivot";
  if (!block.fluid.captures_shocks)
    definite.remark = "Shock Capturing is false for " + name + ", so nothing keeps it so";
  builder.traits.requirements.push_back(definite);
  if (block.fluid.captures_shocks) builder.traits.bytes_of_fronts += bytes_of_fronts;
}

Term initial_anisotropy(const TenMomentBlock& block) {
  const std::string &name = block.fluid.name, first = quantity::initial(name);
  Term term{"initial " + block.field()};
  term.cell = {make_node<GivenAnisotropy>(term.name, first),
               supply_node(term.name, normal_anisotropy(first), normal_anisotropy(name), 3),
               supply_node(term.name, shear_anisotropy(first), shear_anisotropy(name), 3)};
  return term;
}

Term stress_at_sides(const FluidBlock& fluid) {
  Term term{of(fluid.name, "stress at sides")};
  for (const FluidCondition& condition : fluid.conditions) {
    for (const auto& [other, sides] : sides_by_state(fluid, condition))
      term.boundary.push_back({sides, make_node<StressAtSide>(term.name, fluid.name, {{"Outside", other}})});
  }
  term.reads_boundary_states = true;
  return term;
}

}  // namespace larmor
