#include "assembly/trace_variable.hpp"
#include "fem/measures.hpp"
#include "larmor/detail/physics/body_forces.hpp"
#include "larmor/detail/physics/fluid_boundaries.hpp"
#include "larmor/detail/physics/fluid_closures.hpp"
#include "larmor/detail/physics/jump_sensor.hpp"
#include "larmor/detail/physics/open_sides.hpp"
#include "larmor/detail/physics/totals.hpp"
#include "mesh/cell_map.hpp"
#include "physics/wiring.hpp"

namespace larmor {

namespace {

using quantity::gradient;
using quantity::of;
using quantity::outside;

FieldPtr state_field(const FluidBlock& fluid, const SpacePtr& space) {
  const FluidNames is(fluid.name);
  const auto add_kinetic = [&](double sign, const std::string& sum) {
    return std::make_shared<Node>(make_node<AddKineticEnergy>(sum, sign, is.density, is.momentum, is.energy, sum));
  };
  const auto thermal = add_kinetic(-1, of(fluid.name, "thermal energy"));
  Field field{of(fluid.name, "state"), space, {{is.density, 1}, {is.momentum, 3}, {is.energy, 1}}};
  field.strong = true;
  // Were the total energy interpolated, the error in the kinetic energy of a shear layer would be a pressure on its
  // faces, which drives a flow that feeds the shear.
  field.trace_variable = std::make_shared<TraceVariable>(TraceVariable{thermal, add_kinetic(1, is.energy)});
  field.interpolants = {thermal, std::make_shared<Node>(make_node<VelocityAndTemperature>(
                                     of(fluid.name, "u, T"), fluid.mass, fluid.gamma, is.density, is.momentum,
                                     is.energy, is.u, is.temperature))};
  return std::make_shared<Field>(field);
}

Node from_primitives(const FluidBlock& fluid, const FluidNames& given, const FluidNames& result) {
  return build_node(result.density, [=, mass = fluid.mass, gamma = fluid.gamma](const Wiring& wire) {
    return FromPrimitives{mass, gamma, wire(given.n), wire(given.u), wire(given.p), result.conserved<Out>(wire)};
  });
}

Unheld unheld(const Wiring& wire, const std::string& fluid, double gamma, double charge) {
  return {gamma, charge != 0 ? 1.0 : 0.0, wire(quantity::normal), FluidNames(fluid).state(wire),
          FluidNames(quantity::inward_mean(fluid)).conserved<In>(wire)};
}

/// The names of the initial state at a side, if the condition has that.
FluidNames initial_or(FluidNames names, Model& model, const FluidBlock& fluid, const Condition& condition) {
  if (!condition.gives("initial n")) return names;
  names.n = define_scalar(model, fluid.name, condition, "initial n");
  names.u = define_vector(model, fluid.name, condition, "initial u");
  names.p = define_scalar(model, fluid.name, condition, "initial p");
  return names;
}

Node given_state(Model& model, const FluidBlock& fluid, const Condition& condition) {
  FluidNames given(fluid.name);
  if (condition.gives("n")) given.n = define_scalar(model, fluid.name, condition, "n");
  if (condition.gives("u")) given.u = define_vector(model, fluid.name, condition, "u");
  if (condition.gives("p")) given.p = define_scalar(model, fluid.name, condition, "p");
  const FluidNames first = initial_or(given, model, fluid, condition);
  const FluidNames beyond(outside(fluid.name));
  const auto gives = [&](const std::string& value) { return condition.gives(value) ? 1.0 : 0.0; };
  return build_node(beyond.density, [=, name = fluid.name, mass = fluid.mass, gamma = fluid.gamma,
                                     charge = fluid.charge, n = gives("n"), u = gives("u"), p = gives("p"),
                                     axes = given_axes(condition, "u")](const Wiring& wire) {
    const auto handles = [&](const FluidNames& state) {
      return GivenState{wire(state.n), wire(state.u), wire(state.p)};
    };
    return PartlyGiven{unheld(wire, name, gamma, charge), mass, n, u, p, axes, handles(given), handles(first),
                       beyond.conserved<Out>(wire)};
  });
}

/// A steady flow has a pressure at the side that is off by its fall over half a cell, divided by the share that draws
/// it back. Between plates at a distance 2 V / A, the fall is 3 mu u (A / V)^2 for each length.
Node outflow(Model& model, const FluidBlock& fluid, const Condition& condition) {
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
  const std::string viscosity = walls.empty() ? is.p : of(fluid.name, "viscosity");
  const bool keeps_shocks =
      fluid.charge == 0 && condition.gives("initial n") && !condition.gives("p") && condition.joint_sides.empty();
  const FluidNames first = keeps_shocks ? initial_or(is, model, fluid, condition) : is;
  return build_node(of(fluid.name, condition.kind), [=, name = fluid.name, mass = fluid.mass, gamma = fluid.gamma,
                                                     charge = fluid.charge](const Wiring& wire) {
    return Outflow{unheld(wire, name, gamma, charge),
                   pull,
                   friction,
                   wire(viscosity),
                   wire(ambient),
                   mass,
                   keeps_shocks ? 1.0 : 0.0,
                   {wire(first.n), wire(first.u), wire(first.p)},
                   FluidNames(outside(name)).conserved<Out>(wire)};
  });
}

Node state_outside(Model& model, const FluidBlock& fluid, const Condition& condition) {
  const FluidNames is(fluid.name);
  const FluidNames beyond(outside(fluid.name));
  const std::string name = of(fluid.name, condition.kind);
  if (condition.kind == "prescribed") return given_state(model, fluid, condition);
  if (is_fluid_wall(condition)) {
    return build_node(name, [=](const Wiring& wire) {
      return SlipWall{wire(quantity::normal), is.conserved<In>(wire), beyond.conserved<Out>(wire)};
    });
  }
  if (condition.kind == "outflow") return outflow(model, fluid, condition);
  return build_node(name, [=, gamma = fluid.gamma](const Wiring& wire) {
    return FanIntoVacuum{gamma, wire(quantity::normal), is.state(wire), beyond.conserved<Out>(wire)};
  });
}

Term source_term(Model& model, const FluidBlock& fluid, const FluidSource& source) {
  const FluidNames is(fluid.name);
  Term term{of(fluid.name, source.name)};
  term.has_fixed_rate = !source.changes;
  const auto supply = [&](const std::string& what, const auto& value, const std::string& variable, int width) {
    if (value)
      term.cell.push_back(supply_node(term.name, model.define(term.name + ": " + what, *value), variable, width));
  };
  supply("mass", source.mass, is.density, 1);
  supply("momentum", source.momentum, is.momentum, 3);
  supply("energy", source.energy, is.energy, 1);
  if (source.acceleration) {
    term.cell.push_back(make_node<Acceleration>(term.name,
                                                model.define(term.name + ": acceleration", *source.acceleration),
                                                is.density, is.momentum, is.momentum, is.energy));
  }
  return term;
}

}  // namespace

void add_fluid(Model& model, const Plasma& plasma, const FluidBlock& fluid, const SpacePtr& space) {
  const FluidNames is(fluid.name);
  model.fields.push_back(state_field(fluid, space));
  const std::string crossing_rate = model.terms.emplace_back(fluid_flux(plasma, fluid)).crossing_rate;
  model.closures.insert(
      model.closures.end(),
      {make_node<VelocityAndPressure>(of(fluid.name, "u, p"), fluid.gamma, is.density, is.momentum, is.energy, is.u,
                                      is.p),
       make_node<NumberAndTemperature>(of(fluid.name, "n, T"), fluid.mass, is.density, is.p, is.n, is.temperature),
       make_node<CrossingRate>(crossing_rate, fluid.gamma, is.density, is.u, is.p, quantity::inverse_width,
                               crossing_rate),
       make_node<FluidTotals>(of(fluid.name, "totals"), fluid.charge / fluid.mass, is.density, is.energy,
                              quantity::total_energy, quantity::charge, quantity::unsigned_charge),
       make_node<FluidSizes>(of(fluid.name, "sizes"), is.density, is.energy, size_of(model, fluid.name, is.density),
                             size_of(model, fluid.name, is.momentum), size_of(model, fluid.name, is.energy)),
       make_node<Share>(gradient(is.n), 1 / fluid.mass, gradient(is.density), gradient(is.n)),
       make_node<Share>(gradient(is.p), fluid.gamma - 1, gradient(of(fluid.name, "thermal energy")), gradient(is.p))});
  for (const Condition& condition : fluid.conditions)
    model.boundary_states.push_back({condition.sides, state_outside(model, fluid, condition)});
  for (const FluidSource& source : fluid.sources) model.terms.push_back(source_term(model, fluid, source));
}

Term initial_fluids(const Plasma& plasma) {
  Term term{"initial fluids"};
  for (const FluidBlock& fluid : plasma.fluids) {
    const FluidNames is(fluid.name);
    const FluidNames was(quantity::initial(fluid.name));
    term.cell.insert(
        term.cell.end(),
        {from_primitives(fluid, was, was), supply_node(term.name, was.density, is.density, 1),
         supply_node(term.name, was.momentum, is.momentum, 3), supply_node(term.name, was.energy, is.energy, 1)});
  }
  return term;
}

Term prescribed_states(const std::vector<FluidBlock>& fluids) {
  Term term{"prescribed states"};
  for (const FluidBlock& fluid : fluids) {
    const FluidNames is(fluid.name);
    for (const Condition& condition : fluid.conditions) {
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
    for (const Condition& condition : fluid.conditions) {
      // What is outside an outflow is made of the cell's own state.
      if (condition.kind == "outflow") continue;
      for (const auto& [other, sides] : sides_by_state(fluid, condition)) {
        const auto build = [is = FluidNames(fluid.name), beyond = FluidNames(other),
                            gamma = fluid.gamma](const Wiring& wire) {
          return BoundaryJump{gamma, is.state(wire), beyond.state(wire), wire(quantity::cell_sum)};
        };
        term.boundary.push_back({sides, build_node(term.name, build)});
      }
    }
  }
  term.reads_boundary_states = true;
  return term;
}

}  // namespace larmor
