#include <algorithm>

#include "larmor/detail/core/error.hpp"
#include "larmor/detail/physics/scalar.hpp"
#include "mesh/cell_map.hpp"
#include "physics/physics.hpp"
#include "physics/wiring.hpp"

namespace larmor {
namespace {

using quantity::of;
using quantity::outside;

std::vector<int> sides_of_kind(const std::vector<Condition>& conditions, const std::string& kind) {
  std::vector<int> sides;
  for (const Condition& condition : conditions) {
    if (condition.kind == kind) sides.insert(sides.end(), condition.sides.begin(), condition.sides.end());
  }
  return sides;
}

void add_own_size(Model& model, const std::string& block, const std::string& variable, const Expression& square) {
  model.define(size_of(model, block, variable), square);
  model.may_vanish.push_back(variable);
}

/// A field in HGrad takes its prescribed values in its unknowns. On the boundary it is the same outside.
std::shared_ptr<Field> add_continuous(Model& model, const std::string& block, const std::string& value,
                                      const std::vector<Condition>& conditions) {
  const std::string name = of(block, value);
  const auto space = std::make_shared<Space>(model.domain, Family::hgrad, model.domain->order,
                                             sides_of_kind(conditions, "prescribed"));
  auto field = std::make_shared<Field>(Field{name, space, {{name, 1}}});
  model.fields.push_back(field);
  for (const Condition& condition : conditions) {
    if (condition.kind == "prescribed")
      model.prescribed.push_back({name, condition.sides, define_scalar(model, block, condition, value)});
    model.boundary_states.push_back({condition.sides, formula_node(outside(name), Expression::over("a", {name}))});
    model.boundary_states.push_back(
        {condition.sides, make_node<Share>(name, 1.0, quantity::gradient(name), outside(quantity::gradient(name)))});
  }
  return field;
}

/// Some waves of a system enter through an outflow. Were they handed their own values at the face, they would feed on
/// the extrapolated polynomial. So they get the mean over the cell's depth, carried to the face.
Expression state_beyond(const std::string& u, const Condition& condition) {
  if (condition.kind == "prescribed") return condition.scalars.at("u");
  if (!condition.rise_to_side) return Expression::over("a", {u});
  return Expression::over("a + b", {quantity::inward_mean(u), *condition.rise_to_side});
}

void add_discontinuous(Model& model, const ScalarBlock& scalar, const SpacePtr& nodal) {
  const std::string u = of(scalar.name, "u");
  model.fields.push_back(make_field(u, nodal, true));
  for (const Condition& condition : scalar.conditions)
    model.boundary_states.push_back({condition.sides, formula_node(outside(u), state_beyond(u, condition))});
}

void add_flux(Model& model, const ScalarBlock& scalar, const ScalarTerm& given, Term& term) {
  const std::string u = of(scalar.name, "u");
  const std::string flux = model.define(term.name + ": flux", given.flux.value());
  term.cell.push_back(make_node<Carry>(term.name, flux, u));
  std::vector<int> free_sides, sides_with_state;
  for (const Condition& condition : scalar.conditions) {
    const bool has_state = condition.kind == "prescribed" || condition.rise_to_side;
    if (!has_state && condition.kind != "outflow") continue;
    std::vector<int>& sides = has_state ? sides_with_state : free_sides;
    sides.insert(sides.end(), condition.sides.begin(), condition.sides.end());
  }
  term.boundary.push_back({free_sides, make_node<FreeOutflow>(term.name, quantity::normal, flux, u)});
  if (!scalar.is_discontinuous) return;
  const std::string speed = model.define(term.name + ": wave speed", given.wave_speed.value());
  term.carried = scalar.name;
  term.crossing_rate =
      model.define(term.name + ": crossing rate", Expression::over("abs(a)*b", {speed, quantity::inverse_width}));
  term.interior_face = {make_node<ScalarFaceFlux>(term.name, given.may_carry_tracer ? 1.0 : 0.0, quantity::normal, u,
                                                  outside(u), speed, outside(speed), flux, outside(flux), u)};
  term.boundary.push_back({sides_with_state, term.interior_face.front()});
}

}  // namespace

void add_scalar(Model& model, const ScalarBlock& scalar, const SpacePtr& nodal) {
  const std::string u = of(scalar.name, "u");
  if (scalar.is_discontinuous) {
    add_discontinuous(model, scalar, nodal);
  } else {
    add_continuous(model, scalar.name, "u", scalar.conditions);
  }
  add_own_size(model, scalar.name, u,
               Expression::over("a^2 + least", {u}, {{"least", scalar.size * scalar.size + Model::least_size}}));
  std::optional<std::size_t> first_flux;
  for (const ScalarTerm& given : scalar.terms) {
    Term term{of(scalar.name, given.name)};
    if (given.source)
      term.cell.push_back(supply_node(term.name, model.define(term.name + ": source", *given.source), u, 1));
    if (given.flux) add_flux(model, scalar, given, term);
    if (given.flux) term.nature = given.diffuses ? Nature::diffusion : Nature::advection;
    if (given.flux && !given.is_off && !first_flux) first_flux = model.terms.size();
    model.terms.push_back(term);
  }
  for (const Condition& condition : scalar.conditions) {
    if (condition.kind != "flux") continue;
    const std::string outward = define_scalar(model, scalar.name, condition, condition.gives("u") ? "u" : "flux");
    Term& term =
        first_flux ? model.terms[*first_flux] : model.terms.emplace_back(Term{of(scalar.name, condition.name)});
    term.has_boundary_source = true;
    term.boundary.push_back(
        {condition.sides,
         supply_node(term.name, model.define("minus " + outward, Expression::over("-a", {outward})), u, 1)});
  }
}

ScalarTransportNames define_transport(Model& model, const ScalarBlock& scalar) {
  ScalarTransportNames is(scalar);
  std::string speeds = model.define("no speed of " + is.u, Expression{});
  for (const ScalarTerm& given : scalar.terms) {
    const std::string term = of(scalar.name, given.name);
    model.closures.push_back(make_node<Share>(is.flux, 1.0, term + ": flux", is.flux));
    const Expression sum = Expression::over("a + abs(b)", {speeds, term + ": wave speed"});
    speeds = model.define(&given == &scalar.terms.back() ? is.speed : "speeds up to " + term, sum);
  }
  return is;
}

void add_poisson(Model& model, const PoissonBlock& poisson) {
  const std::string phi = of(poisson.name, "phi");
  const std::string q = of(poisson.name, "q");
  const DomainPtr& domain = model.domain;
  add_continuous(model, poisson.name, "phi", poisson.conditions)->algebraic = true;
  const auto faces =
      std::make_shared<Space>(domain, Family::hdiv, domain->order, sides_of_kind(poisson.conditions, "insulated"));
  model.fields.push_back(std::make_shared<Field>(Field{q, faces, {{q, 3}}, false, true}));
  const double area = std::pow(extent(domain->mesh), 2);
  const std::string source = model.define(of(poisson.name, "source"), poisson.source);
  // Both share one scale. Before they are solved for, the source tells it: phi is about f L^2 / 10.
  add_own_size(model, poisson.name, phi,
               Expression::over("a^2 + area*(b^2 + c^2 + d^2) + (area*e/10)^2 + least",
                                {phi, component_name(q, 0), component_name(q, 1), component_name(q, 2), source},
                                {{"area", area}, {"least", Model::least_size}}));
  add_own_size(model, poisson.name, q, Expression::over("a/area", {model.sizes.at(phi)}, {{"area", area}}));
  Term term{of(poisson.name, "least squares")};
  term.weighing = Weighing::constraint;
  term.cell = {make_node<LeastSquaresPoisson>(term.name, area, q, quantity::gradient(phi), quantity::divergence(q),
                                              source, phi, q, q)};
  if (poisson.reads_potential) {
    // With this the rows of phi are those of Galerkin's method. Without it, they would say nothing of its level.
    const std::string surplus =
        model.define(of(poisson.name, "surplus"), Expression::over("a - b", {source, quantity::divergence(q)}));
    term.cell.push_back(supply_node(surplus + " in phi", surplus, phi, 1));
  }
  model.constraints.push_back(term);
}

void add_compiled(Model& model, const CompiledBlock& block) {
  for (const auto& [name, expression] : block.expressions) model.define(name, expression);
  const Node& node = block.node.value();
  bool is_term = false;
  for (const Port& port : node.ports) {
    is_term = is_term || port.role >= Role::source;
    for (const FieldPtr& field : model.fields) {
      const bool has_it = std::any_of(field->variables.begin(), field->variables.end(),
                                      [&](const Variable& variable) { return variable.name == port.quantity; });
      if (has_it && port.role == Role::flux && field->is_l2())
        throw InputError(
            text(node.name, " adds a flux to ", port.quantity, ", which is in L2 and would need one on faces too"));
    }
  }
  if (is_term) model.terms.push_back({node.name, {node}});
  if (!is_term) model.closures.push_back(node);
}

}  // namespace larmor
