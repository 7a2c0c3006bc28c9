#include <algorithm>
#include <set>

#include "larmor/detail/physics/lorentz_force.hpp"
#include "larmor/detail/physics/maxwell.hpp"
#include "larmor/detail/physics/totals.hpp"
#include "physics/wiring.hpp"

namespace larmor {

namespace {

using quantity::of;

bool fixes_electric_field(const Condition& condition) {
  return condition.kind == "conductor" || (condition.kind == "prescribed" && !condition.gives("B"));
}

std::string current_of(const std::string& term) { return term + " current"; }

/// Where E is prescribed, H is that inside. Where B is, it does not read E.
template <class Boundary>
Node side_node(Model& model, const MaxwellBlock& maxwell, const Condition& condition, const std::string& result) {
  const std::string outside_e = define_vector(model, maxwell.name, condition, "E");
  const std::string outside_b =
      fixes_electric_field(condition) ? of(maxwell.name, "B") : define_vector(model, maxwell.name, condition, "B");
  const bool reads_e = condition.kind == "absorbing" || std::is_same_v<Boundary, PoyntingFlux>;
  const std::string e = reads_e ? of(maxwell.name, "E") : outside_e;
  return build_node(of(maxwell.name, condition.kind),
                    [=, block = maxwell.name, absorbs = condition.kind == "absorbing" ? 1.0 : 0.0](const Wiring& wire) {
                      return Boundary{{absorbs, wire(quantity::normal), wire(of(block, "permittivity")),
                                       wire(of(block, "permeability")), wire(e), wire(outside_e), wire(outside_b)},
                                      wire(result)};
                    });
}

bool passes_no_energy(const Condition& condition) {
  return condition.kind == "conductor" || condition.kind == "symmetry";
}

Term curl_term(Model& model, const MaxwellBlock& maxwell) {
  const std::string e = of(maxwell.name, "E");
  const std::string b = of(maxwell.name, "B");
  const std::string mu = of(maxwell.name, "permeability");
  Term term{of(maxwell.name, "curl")};
  term.nature = Nature::oscillation;
  term.cell = {make_node<Ampere>(term.name + " (Ampere)", mu, b, e),
               make_node<Faraday>(term.name + " (Faraday)", quantity::curl(e), b)};
  for (const Condition& condition : maxwell.conditions) {
    if (passes_no_energy(condition)) continue;
    if (fixes_electric_field(condition)) {
      model.prescribed.push_back({e, condition.sides, define_vector(model, maxwell.name, condition, "E")});
    } else {
      term.boundary.push_back({condition.sides, side_node<FieldOutside>(model, maxwell, condition, e)});
    }
  }
  return term;
}

void add_currents(Model& model, const MaxwellBlock& maxwell) {
  const std::string e = of(maxwell.name, "E");
  const std::string total = of(maxwell.name, "J");
  const auto add = [&](const std::string& term, Nature nature) {
    model.terms.emplace_back(Term{term, {make_node<AmpereCurrent>(term, current_of(term), e)}}).nature = nature;
    model.closures.push_back(make_node<Share>(total, 1.0, current_of(term), total));
  };
  model.closures.push_back(make_node<Share>(total, 0.0, e, total));  // So that it exists in a vacuum too.
  if (const std::string term = of(maxwell.name, "conduction"); maxwell.conductivity) {
    model.closures.push_back(make_node<OhmsLaw>(
        current_of(term), model.define(of(maxwell.name, "conductivity"), *maxwell.conductivity), e, current_of(term)));
    add(term, Nature::relaxation);
    // Round-off outweighs conduction too in the end. A little of the insulators' share prevents that, in a conductor
    // whose charge settles before that share counts.
    model.define(of(maxwell.name, "permittivity of insulators"),
                 Expression::over("b == 0 ? a : b*sqrt(c/a) > 1e-4*d ? 1e-5*a : 0",
                                  {of(maxwell.name, "permittivity"), of(maxwell.name, "conductivity"),
                                   of(maxwell.name, "permeability"), quantity::inverse_width}));
  }
  if (const std::string term = of(maxwell.name, "drive"); maxwell.current) {
    model.define(current_of(term), *maxwell.current);
    add(term, Nature::source);
  }
}

std::string define_field_energy(Model& model, const std::string& block) {
  Names inputs{of(block, "permittivity"), of(block, "permeability")};
  for (const char* field : {"E", "B"}) {
    for (int axis = 0; axis < 3; ++axis) inputs.push_back(component_name(of(block, field), axis));
  }
  return model.define(of(block, "own energy"),
                      Expression::over("(a*(c*c + d*d + e*e) + (f*f + g*g + h*h)/b)/2", inputs));
}

}  // namespace

void add_maxwell(Model& model, const MaxwellBlock& maxwell, bool move_fluids) {
  const std::string e = of(maxwell.name, "E");
  const std::string b = of(maxwell.name, "B");
  const std::string epsilon = model.inertia[e] = model.define(of(maxwell.name, "permittivity"), maxwell.permittivity);
  const std::string mu = model.define(of(maxwell.name, "permeability"), maxwell.permeability);
  const std::string background = model.define(of(maxwell.name, "background charge"), maxwell.background_charge);
  std::vector<int> fixed;
  for (const Condition& condition : maxwell.conditions) {
    if (fixes_electric_field(condition)) fixed.insert(fixed.end(), condition.sides.begin(), condition.sides.end());
  }
  const DomainPtr& domain = model.domain;
  model.fields.push_back(make_field(e, std::make_shared<Space>(domain, Family::hcurl, domain->order, fixed)));
  model.fields.push_back(make_field(b, std::make_shared<Space>(domain, Family::hdiv, domain->order), true));
  const std::string energy = move_fluids ? quantity::total_energy : define_field_energy(model, maxwell.name);
  if (!move_fluids) model.may_vanish = {e, b};
  model.closures.insert(
      model.closures.end(),
      {make_node<FieldTotals>(of(maxwell.name, "totals"), epsilon, mu, background, e, b, quantity::total_energy,
                              quantity::charge, quantity::unsigned_charge),
       make_node<MagneticNorms>(of(maxwell.name, "norms"), b, quantity::divergence(b), quantity::inverse_width,
                                quantity::magnetic_field_squared, quantity::divergence_squared),
       make_node<FieldSizes>(of(maxwell.name, "sizes"), Model::least_size, mu, energy, size_of(model, maxwell.name, e),
                             size_of(model, maxwell.name, b))});
  model.define(of(maxwell.name, "charge_density"), Expression::over("a", {quantity::charge}));
  const std::string whole = of(maxwell.name, "whole B"), external = of(maxwell.name, "external B");
  model.closures.push_back(make_node<Share>(whole, 1.0, b, whole));
  if (maxwell.external_field) {
    model.define(external, *maxwell.external_field);
    model.closures.push_back(make_node<Share>(whole, 1.0, external, whole));
  }
  model.terms.push_back(curl_term(model, maxwell));
  add_currents(model, maxwell);
}

void add_lorentz_force(Model& model, const FluidBlock& fluid, const MaxwellBlock& maxwell) {
  const FluidNames is(fluid.name);
  const double ratio = fluid.charge / fluid.mass;
  const std::string e = of(maxwell.name, "E");
  const auto nodes = maxwell.coupling == CouplingRule::reduced ? &Term::reduced : &Term::cell;
  Term electric{of(fluid.name, "electric")};
  electric.*
      nodes = {make_node<ElectricForce>(electric.name, ratio, is.density, is.momentum, e, is.momentum, is.energy, e)};
  if (maxwell.coupling == CouplingRule::upwind) electric.cell.push_back(resistive_force(fluid, maxwell));
  Term magnetic{of(fluid.name, "magnetic")};
  for (const char* field : {"B", "external B"}) {
    (magnetic.*nodes)
        .push_back(make_node<MagneticForce>(magnetic.name, ratio, is.momentum, of(maxwell.name, field), is.momentum));
    if (!maxwell.external_field) break;
  }
  electric.nature = magnetic.nature = Nature::oscillation;
  model.terms.insert(model.terms.end(), {electric, magnetic});
  model.closures.push_back(make_node<Share>(of(fluid.name, "current"), ratio, is.momentum, of(maxwell.name, "J")));
}

std::vector<int> grounded_sides(const Plasma& plasma) {
  std::vector<int> sides;
  for (const Condition& condition : plasma.maxwell.value().conditions) {
    if (condition.kind != "symmetry") sides.insert(sides.end(), condition.sides.begin(), condition.sides.end());
  }
  return sides;
}

std::vector<int> sides_open_to_charge(const Plasma& plasma) {
  std::set<int> sides;
  for (const FluidBlock& fluid : plasma.fluids) {
    for (const Condition& condition : fluid.conditions) {
      if (fluid.charge != 0 && !is_fluid_wall(condition)) sides.insert(condition.sides.begin(), condition.sides.end());
    }
  }
  return {sides.begin(), sides.end()};
}

std::vector<int> open_sides(const Plasma& plasma) {
  std::set<int> sides;
  for (const std::vector<int>& some : {grounded_sides(plasma), sides_open_to_charge(plasma)})
    sides.insert(some.begin(), some.end());
  return {sides.begin(), sides.end()};
}

std::map<std::string, Term> field_powers(Model& model, const MaxwellBlock& maxwell) {
  std::map<std::string, Term> powers;
  for (const Condition& condition : maxwell.conditions) {
    if (passes_no_energy(condition)) continue;
    Term& term = powers.try_emplace("sides", Term{of(maxwell.name, "curl")}).first->second;
    Condition own = condition;
    own.name += " (power)";
    term.boundary.push_back({condition.sides, side_node<PoyntingFlux>(model, maxwell, own, quantity::cell_sum)});
  }
  for (const auto& [name, acts] :
       {std::pair{"drive", maxwell.current.has_value()}, {"conduction", maxwell.conductivity.has_value()}}) {
    if (!acts) continue;
    const std::string term = of(maxwell.name, name);
    Names factors;
    for (int axis = 0; axis < 3; ++axis)
      factors.insert(factors.end(),
                     {component_name(current_of(term), axis), component_name(of(maxwell.name, "E"), axis)});
    const std::string power = model.define(term + " power", Expression::over("-a*b - c*d - e*f", factors));
    powers[name] = {term, {supply_node(term, power, quantity::cell_sum, 1)}};
  }
  return powers;
}

Term extra_mass_of_fields(const Plasma& plasma, bool conducts, double share_of_b) {
  const std::string& block = plasma.maxwell.value().name;
  const std::string e = of(block, "E");
  const std::string b = of(block, "B");
  const std::string heavy = of(block, "extra mass times B");
  Term term{"extra mass of the fields"};
  term.cell = {make_node<ScaledSupply<Vector>>(
                   term.name, of(block, conducts ? "permittivity of insulators" : "permittivity"), e, e),
               make_node<Share>(heavy, share_of_b, b, heavy), supply_node(term.name, heavy, b, 3)};
  term.weighing = Weighing::extra_mass;
  return term;
}

std::vector<Term> charging_currents(const Plasma& plasma) {
  const MaxwellBlock& maxwell = plasma.maxwell.value();
  std::vector<Term> terms;
  const auto add = [&](const std::string& term) {
    terms.push_back({term, {make_node<Carry>(term, current_of(term), quantity::potential)}});
  };
  if (maxwell.conductivity) add(of(maxwell.name, "conduction"));
  if (maxwell.current) add(of(maxwell.name, "drive"));
  return terms;
}

Term gauss_residual(const Plasma& plasma) {
  const std::string& block = plasma.maxwell.value().name;
  return {"Gauss's law",
          {make_node<GaussResidual>("Gauss's law", of(block, "permittivity"), of(block, "E"), quantity::charge,
                                    quantity::potential, quantity::potential)}};
}

Term gauss_scale(const Plasma& plasma) {
  const MaxwellBlock& maxwell = plasma.maxwell.value();
  const auto is_charged = [](const FluidBlock& fluid) { return fluid.charge != 0; };
  const std::string name = "scale of Gauss's law";
  if (std::any_of(plasma.fluids.begin(), plasma.fluids.end(), is_charged) ||
      maxwell.background_charge.constant() != 0.0) {
    return {name, {supply_node(name, quantity::unsigned_charge, quantity::potential, 1)}};
  }
  return {name,
          {make_node<ScreeningCharge>(name, of(maxwell.name, "permittivity"), quantity::inverse_width,
                                      of(maxwell.name, "E"), quantity::potential)}};
}

}  // namespace larmor
