#include "larmor/detail/physics/upwind_coupling.hpp"
#include "physics/wiring.hpp"

namespace larmor {
namespace {

using quantity::of;

struct UpwindNames {
  explicit UpwindNames(const std::string& block)
      : pressure(of(block, "pressure of charged fluids")),
        mass(of(block, "mass of charged fluids")),
        carriers(of(block, "carriers")),
        explicit_mobility(of(block, "explicit mobility")),
        momentum(of(block, "momentum of charged fluids")),
        current(of(block, "current of fluids")),
        magnetic_field(of(block, "whole B")),
        drift(quantity::smooth_drift),
        field(of(block, "resistive field")),
        heat(of(block, "resistive heat")),
        misfit(of(block, "misfit of the smooth drift")) {}

  std::string pressure, mass, carriers, explicit_mobility, momentum, current, magnetic_field, drift, field, heat,
      misfit;
};

/// Of |u|, of the speed of waves, and of the Alfven speed of a sheet of current.
struct SpeedShares {
  double flow, waves, sheets;
};

std::string define_resistivity(Model& model, const MaxwellBlock& maxwell, const std::string& name, SpeedShares shares) {
  const UpwindNames is(maxwell.name);
  model.closures.push_back(make_node<MeshResistivity>(
      name, shares.flow, shares.waves, shares.sheets, static_cast<double>(model.domain->mesh.dimension()),
      maxwell.explicit_fluids.empty() ? 0.0 : 1.0, of(maxwell.name, "permittivity"), of(maxwell.name, "permeability"),
      quantity::inverse_width, is.pressure, is.mass, is.explicit_mobility, is.momentum, is.magnetic_field, is.current,
      name));
  return name;
}

/// Its size is the speed that the fluids' energy could give the most mobile of them.
void add_smooth_drift(Model& model, const Plasma& plasma) {
  const UpwindNames is(plasma.maxwell.value().name);
  const auto space = std::make_shared<Space>(model.domain, Family::l2, std::max(model.domain->order - 2, 0));
  model.fields.push_back(std::make_shared<Field>(Field{is.drift, space, {{is.drift, 3}}, false, true}));
  Term term{is.drift, {supply_node(is.drift, is.misfit, is.drift, 3)}};
  term.weighing = Weighing::constraint;
  model.constraints.push_back(term);
  std::string sum = model.define("no " + is.drift, Expression{});
  for (const FluidBlock& fluid : plasma.fluids) {
    if (fluid.charge == 0) continue;
    const FluidNames its(fluid.name);
    sum = model.define(is.drift + " up to " + fluid.name,
                       Expression::over("a + b*c*(ratio/d)^2", {sum, its.density, its.energy, is.carriers},
                                        {{"ratio", fluid.charge / fluid.mass}}));
  }
  model.define(size_of(model, is.drift, is.drift), Expression::over("a", {sum}));
}

}  // namespace

void add_upwind_coupling(Model& model, const Plasma& plasma) {
  // The flow's shares give B about the damping of an upwind flux. Those of the waves are near the least error: a lower
  // one locks, and a higher one diffuses. At order 1 the smooth drift has the degree of B, so it is resisted too.
  // A higher share of sheets makes Newton's method stall at a magnetic piston, and none delays that by a cell.
  constexpr SpeedShares above_order_1{0.2, 0.05, 0.01}, rough_at_order_1{3, 3, 3}, whole_at_order_1{0.25, 0, 0.1};
  const MaxwellBlock& maxwell = plasma.maxwell.value();
  const UpwindNames is(maxwell.name);
  for (const FluidBlock& fluid : plasma.fluids) {
    if (fluid.charge == 0) continue;
    const FluidNames its(fluid.name);
    model.closures.push_back(make_node<AddToChargedSums>(
        of(fluid.name, "share in the plasma"), fluid.charge / fluid.mass,
        contains(maxwell.explicit_fluids, fluid.name) ? 1.0 : 0.0, its.density, its.p, its.momentum, is.pressure,
        is.mass, is.carriers, is.explicit_mobility, is.momentum, is.current));
  }
  const bool is_lowest = model.domain->order == 1;
  const std::string rough = define_resistivity(model, maxwell, of(maxwell.name, "rough resistivity"),
                                               is_lowest ? rough_at_order_1 : above_order_1);
  const std::string whole =
      is_lowest ? define_resistivity(model, maxwell, of(maxwell.name, "whole resistivity"), whole_at_order_1) : rough;
  model.closures.push_back(make_node<ResistiveField>(is.field, is_lowest ? 1.0 : 0.0, rough, whole, is.carriers,
                                                     is.current, is.drift, is.field, is.heat, is.misfit));
  add_smooth_drift(model, plasma);
}

Node resistive_force(const FluidBlock& fluid, const MaxwellBlock& maxwell) {
  const UpwindNames is(maxwell.name);
  const FluidNames its(fluid.name);
  return make_node<ResistiveForce>(of(fluid.name, "electric (upwind)"), fluid.charge / fluid.mass, its.density,
                                   its.momentum, is.carriers, is.heat, is.field, its.momentum, its.energy);
}

CouplingRule coupling_of(const Model& model) {
  const auto is_drift = [](const FieldPtr& field) { return field->name == quantity::smooth_drift; };
  if (std::any_of(model.fields.begin(), model.fields.end(), is_drift)) return CouplingRule::upwind;
  const auto is_reduced = [](const Term& term) { return !term.reduced.empty(); };
  return std::any_of(model.terms.begin(), model.terms.end(), is_reduced) ? CouplingRule::reduced : CouplingRule::full;
}

}  // namespace larmor
