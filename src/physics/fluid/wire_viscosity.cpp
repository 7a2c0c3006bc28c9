#include "mesh/cell_map.hpp"
#include "physics/fluid/nodes/viscosity.hpp"
#include "physics/fluid/wiring.hpp"

namespace larmor {

namespace {

using quantity::gradient;
using quantity::of;

/// The names of the coefficients that the penalty takes.
struct PenaltyCoefficients {
  std::string viscosity, conductivity;

  Settings settings() const { return {{"Viscosity of Penalty", viscosity}, {"Conductivity of Penalty", conductivity}}; }
};

bool varies_with_temperature(const Expression& coefficient, const FluidNames& is) {
  return contains(coefficient.variables, is.temperature) || contains(coefficient.variables, is.p);
}

/// The coefficient at another temperature, and the same density.
std::string define_at(Model& model, const std::string& name, Expression coefficient, const FluidNames& is,
                      const std::string& temperature) {
  for (std::string& variable : coefficient.variables) {
    if (variable == is.temperature) variable = temperature;
    if (variable == is.p) variable = model.define("p for " + name, Expression::over("a*b", {is.n, temperature}));
  }
  return model.define(name, coefficient);
}

/// The method is coercive only if its penalty grows with the ratio of a face's coefficient to the least in the cell.
/// So coefficients read the interpolant of T, since p / n on a face can be many times that of any node; it is held
/// over h |grad T| / 20. And the penalty's are multiplied by their ratio to those at a lower T. That stands for the
/// coldest node, by a fit to the steepness s = h |grad T| / T with which heat fronts of Spitzer's T^2.5 are stable.
PenaltyCoefficients define_coefficients(Model& model, const FluidBlock& fluid) {
  const FluidNames is(fluid.name);
  const auto define = [&](const std::string& name, const std::string& formula, const Names& inputs) {
    return model.define(of(fluid.name, name), Expression::over(formula, inputs));
  };
  const std::string slope = gradient(is.temperature);
  const std::string rise =
      define("squared rise of T", "(a^2 + b^2 + c^2)/d^2",
             {component_name(slope, 0), component_name(slope, 1), component_name(slope, 2), quantity::inverse_width});
  const std::string here =
      define("T for transport", "a > 0 && b < 400*a^2 ? a : sqrt(b)/20", {quantity::interpolant(is.temperature), rise});
  const std::string s2 = define("squared steepness", "a/b^2", {rise, here});
  const std::string cold = define("lower T", "a*(1 + 0.1*b^2/(1 + b^2/256))^-0.4", {here, s2});
  const auto for_penalty = [&](const std::string& name, const Expression& given) {
    std::string coefficient = define_at(model, of(fluid.name, name), given, is, here);
    if (!varies_with_temperature(given, is)) return coefficient;
    return define(name + " of the penalty", "a > b ? a*(a/max(b, a/100)) : a",
                  {coefficient, define_at(model, of(fluid.name, "lower " + name), given, is, cold)});
  };
  return {for_penalty("viscosity", fluid.viscosity.value_or(Expression{})),
          for_penalty("heat conductivity", fluid.heat_conductivity.value_or(Expression{}))};
}

/// A cold gas hardly conducts, and would not feel a hot wall. As between cells, the penalty takes the mean of both
/// sides' conductivities, if that is the larger.
std::string define_conductivity_at_wall(Model& model, const FluidBlock& fluid, const std::string& side,
                                        const std::string& temperature, const std::string& of_penalty) {
  const FluidNames is(fluid.name);
  const Expression given = fluid.heat_conductivity.value_or(Expression{});
  if (!varies_with_temperature(given, is)) return of_penalty;
  const std::string inside = of(fluid.name, "heat conductivity");
  return model.define(
      side + ": " + of_penalty,
      Expression::over("max(a, (b + c)/2)",
                       {of_penalty, inside, define_at(model, side + ": " + inside, given, is, temperature)}));
}

Node viscous_wall(Model& model, const FluidBlock& fluid, const Condition& condition, double penalty,
                  PenaltyCoefficients of_penalty) {
  const bool is_open = !is_fluid_wall(condition);
  const double along = (is_open ? condition.gives("u") : condition.kind == "no-slip") ? 1 : 0;
  const Settings axes = is_open ? given_axes(condition) : all_axes();
  const bool gives_state = condition.kind == "prescribed" && condition.gives("n") && condition.gives("p");
  const double heat = gives_state || condition.gives("T") ? 1 : 0;
  FluidNames beyond(quantity::outside(fluid.name));
  if (gives_state && condition.gives("u")) {
    // The state outside has taken in the waves that leave, but diffusion has the given one as Dirichlet data.
    const std::string held = condition.name + ": held " + fluid.name;
    beyond.u = model.define(of(held, "u"), condition.vectors.at("u"));
    beyond.temperature =
        model.define(of(held, "T"), Expression::over("a/b", {model.define(of(held, "p"), condition.scalars.at("p")),
                                                             model.define(of(held, "n"), condition.scalars.at("n"))}));
  }
  const std::string velocity =
      condition.kind == "prescribed" ? beyond.u : define_vector(model, fluid.name, condition, "u");
  const std::string temperature = gives_state ? beyond.temperature : define_scalar(model, fluid.name, condition, "T");
  if (heat == 1)
    of_penalty.conductivity =
        define_conductivity_at_wall(model, fluid, condition.name, temperature, of_penalty.conductivity);
  const Settings settings{{"Penalty", penalty},     {"Is Open", is_open ? 1.0 : 0.0},
                          {"Gives u Along", along}, {"Gives T", heat},
                          {"Given u", velocity},    {"Given T", temperature}};
  return make_node<ViscousWall>(of(fluid.name, "viscous"), fluid.name, settings + axes + of_penalty.settings());
}

}  // namespace

Term viscous_term(Model& model, const FluidBlock& fluid) {
  const double penalty = model.domain->order * (model.domain->order + model.domain->mesh.shape.trace_dimension());
  const PenaltyCoefficients of_penalty = define_coefficients(model, fluid);

  Term term{of(fluid.name, "viscous")};
  term.nature = Nature::relaxation;
  term.cell = {make_node<ViscousFlux>(term.name, fluid.name)};
  term.interior_face = {
      make_node<ViscousFace>(term.name, fluid.name, of_penalty.settings() + Settings{{"Penalty", penalty}})};
  for (const FluidCondition& condition : fluid.conditions) {
    if (condition.kind == "absorbing") continue;
    term.boundary.push_back({condition.sides, viscous_wall(model, fluid, condition, penalty, of_penalty)});
    if (!lets_sound_out(condition)) continue;
    const std::string freedom =
        condition.kind == "outflow"
            ? of(fluid.name, "freedom of outflow")
            : model.define(condition.name + ": freedom of " + fluid.name, Expression::number(1));
    const Settings settings{
        {"Balances Heat", fluid.charge == 0 ? 1.0 : 0.0}, {"Freedom", freedom}, {"Extent", extent(model.domain->mesh)}};
    term.boundary.push_back(
        {condition.sides, make_node<StressAtOutflow>(term.name + " (outflow)", fluid.name,
                                                     settings_of(fluid) + given_axes(condition) + settings)});
  }
  return term;
}

}  // namespace larmor
