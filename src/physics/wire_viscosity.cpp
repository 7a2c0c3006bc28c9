#include "larmor/detail/physics/viscosity.hpp"
#include "physics/wiring.hpp"

namespace larmor {

namespace {

using quantity::gradient;
using quantity::of;

/// Diffusion acts on the interpolants of u and T, so that it is the linear method in their nodal values. As quotients
/// of polynomials they could grow, or rest in false steady states.
Diffusing diffusing(const Wiring& wire, const std::string& fluid, bool is_outside = false) {
  const FluidNames is(fluid);
  const auto side = [&](const std::string& name) { return wire(is_outside ? quantity::outside(name) : name); };
  return {side(of(fluid, "viscosity")),
          side(of(fluid, "heat conductivity")),
          side(quantity::interpolant(is.u)),
          side(quantity::interpolant(is.temperature)),
          side(gradient(is.u)),
          side(gradient(is.temperature))};
}

/// On a face, p / n can be many times the temperature of any node. A coefficient that large would outweigh those within
/// the cell, and the method would lose its coercivity. So they read the interpolant of T, but stay positive.
void define_coefficients(Model& model, const FluidBlock& fluid) {
  const std::string temperature = FluidNames(fluid.name).temperature;
  const std::string bounded =
      model.define(of(fluid.name, "T for transport"),
                   Expression::over("max(a, 0.1*b)", {quantity::interpolant(temperature), temperature}));
  for (const auto& [name, given] :
       {std::pair{"viscosity", fluid.viscosity}, {"heat conductivity", fluid.heat_conductivity}}) {
    Expression coefficient = given.value_or(Expression{});
    std::replace(coefficient.variables.begin(), coefficient.variables.end(), temperature, bounded);
    model.define(of(fluid.name, name), coefficient);
  }
}

Node viscous_wall(Model& model, const FluidBlock& fluid, const Condition& condition, double penalty) {
  const FluidNames is(fluid.name);
  const bool is_open = !is_fluid_wall(condition);
  const double along = (is_open ? condition.gives("u") : condition.kind == "no-slip") ? 1 : 0;
  const Vec<double> axes = is_open ? given_axes(condition, "u") : Vec<double>{1, 1, 1};
  const bool gives_state = condition.kind == "prescribed" && condition.gives("n") && condition.gives("p");
  const double heat = gives_state || condition.gives("T") ? 1 : 0;
  const FluidNames beyond(quantity::outside(fluid.name));
  const std::string velocity =
      condition.kind == "prescribed" ? beyond.u : define_vector(model, fluid.name, condition, "u");
  const std::string temperature = gives_state ? beyond.temperature : define_scalar(model, fluid.name, condition, "T");
  return build_node(of(fluid.name, "viscous"), [=, name = fluid.name](const Wiring& wire) {
    return ViscousWall{penalty,
                       is_open ? 1.0 : 0.0,
                       along,
                       heat,
                       axes,
                       wire(quantity::normal),
                       wire(quantity::inverse_width),
                       wire(velocity),
                       wire(temperature),
                       diffusing(wire, name),
                       {wire(is.momentum), wire(is.energy)},
                       wire(is.momentum),
                       wire(is.energy)};
  });
}

}  // namespace

void add_viscosity(Model& model, const FluidBlock& fluid) {
  const std::string name = fluid.name;
  const FluidNames is(name);
  const double penalty = model.domain->order * (model.domain->order + model.domain->mesh.shape.trace_dimension());
  define_coefficients(model, fluid);

  Term term{of(name, "viscous")};
  term.nature = Nature::relaxation;
  term.cell = {build_node(term.name, [=](const Wiring& wire) {
    return ViscousFlux{diffusing(wire, name), {wire(is.momentum), wire(is.energy)}};
  })};
  term.interior_face = {build_node(term.name, [=](const Wiring& wire) {
    return ViscousFace{penalty,
                       wire(quantity::normal),
                       wire(quantity::inverse_width),
                       wire(quantity::outside(quantity::inverse_width)),
                       diffusing(wire, name),
                       diffusing(wire, name, true),
                       {wire(is.momentum), wire(is.energy)},
                       wire(is.momentum),
                       wire(is.energy)};
  })};
  for (const Condition& condition : fluid.conditions) {
    if (condition.kind == "absorbing") continue;
    term.boundary.push_back({condition.sides, viscous_wall(model, fluid, condition, penalty)});
  }
  model.terms.push_back(term);
}

}  // namespace larmor
