#include "larmor/detail/physics/viscosity.hpp"
#include "physics/wiring.hpp"

namespace larmor {

namespace {

using quantity::gradient;
using quantity::of;

/// `fluid` may be a name from outside.
Diffusing diffusing(const Wiring& wire, const std::string& fluid) {
  const FluidNames is(fluid);
  return {wire(of(fluid, "viscosity")), wire(of(fluid, "heat conductivity")), wire(is.u), wire(is.temperature),
          wire(gradient(is.u)),         wire(gradient(is.temperature))};
}

Node viscous_wall(Model& model, const FluidBlock& fluid, const Condition& condition, double penalty) {
  const FluidNames is(fluid.name);
  const bool is_open = condition.kind == "prescribed";
  const double along = (is_open ? condition.gives("u") : condition.kind == "no-slip") ? 1 : 0;
  const double across = is_open ? along : 1;
  const double heat = (is_open ? condition.gives("n") && condition.gives("p") : condition.gives("T")) ? 1 : 0;
  const FluidNames beyond(quantity::outside(fluid.name));
  const std::string velocity = is_open ? beyond.u : define_vector(model, fluid.name, condition, "u");
  const std::string temperature = is_open ? beyond.temperature : define_scalar(model, fluid.name, condition, "T");
  return build_node(of(fluid.name, "viscous"), [=, name = fluid.name](const Wiring& wire) {
    return ViscousWall{penalty,
                       along,
                       across,
                       heat,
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

void add_gradients(Model& model, const FluidBlock& fluid) {
  const FluidNames is(fluid.name);
  model.closures.push_back(
      build_node(of(fluid.name, "gradients"), [is, mass = fluid.mass, gamma = fluid.gamma](const Wiring& wire) {
        return VelocityAndTemperatureGradients{mass,
                                               gamma,
                                               is.state(wire),
                                               wire(gradient(is.density)),
                                               wire(gradient(is.momentum)),
                                               wire(gradient(is.energy)),
                                               wire(gradient(is.u)),
                                               wire(gradient(is.temperature))};
      }));
  model.closures.push_back(make_node<Share>(gradient(is.n), 1 / fluid.mass, gradient(is.density), gradient(is.n)));
  VectorExpression of_pressure;
  for (int axis = 0; axis < 3; ++axis) {
    of_pressure.at(axis) = Expression::over("a*b + c*d", {is.n, component_name(gradient(is.temperature), axis),
                                                          is.temperature, component_name(gradient(is.n), axis)});
  }
  model.define(gradient(is.p), of_pressure);
}

void add_viscosity(Model& model, const FluidBlock& fluid) {
  const std::string name = fluid.name;
  const FluidNames is(name);
  const double penalty = model.domain->order * (model.domain->order + model.domain->mesh.shape.trace_dimension());
  model.define(of(name, "viscosity"), fluid.viscosity.value_or(Expression{}));
  model.define(of(name, "heat conductivity"), fluid.heat_conductivity.value_or(Expression{}));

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
                       diffusing(wire, quantity::outside(name)),
                       {wire(is.momentum), wire(is.energy)},
                       wire(is.momentum),
                       wire(is.energy)};
  })};
  for (const Condition& condition : fluid.conditions) {
    if (condition.kind == "outflow" || condition.kind == "absorbing") continue;
    term.boundary.push_back({condition.sides, viscous_wall(model, fluid, condition, penalty)});
  }
  model.terms.push_back(term);
}

}  // namespace larmor
