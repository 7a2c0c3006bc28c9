#include "physics/ten_moment/read_ten_moment.hpp"

#include "larmor/detail/core/error.hpp"
#include "module/frozen_values.hpp"
#include "physics/ten_moment/nodes/tensors.hpp"

namespace larmor {
namespace {

/// A list gives all of the diagonal or none of it, and then no p.
bool gives_diagonal(const Section& list, const std::string& fluid) {
  const auto is_given = [&](const std::string& name) { return list.has(quantity::of(fluid, name)); };
  if (std::none_of(normal_pressures.begin(), normal_pressures.end(), is_given)) return false;
  if (is_given("p")) list.refuse(quantity::of(fluid, "p"), "give either p, or p_xx, p_yy and p_zz, whose mean it is");
  for (const std::string& name : normal_pressures) list.require(quantity::of(fluid, name));
  return true;
}

void refuse_indefinite_constant(const Section& section, const std::string& fluid, const Condition& condition) {
  const auto value_of = [&](const std::string& name) { return condition.scalars.at(name).constant().value_or(NAN); };
  const Symmetric<double> tensor{{value_of("p_xx"), value_of("p_yy"), value_of("p_zz")},
                                 {value_of("p_xy"), value_of("p_xz"), value_of("p_yz")}};
  if (least_pivot(tensor.whole()) <= 0) section.refuse(fluid, "the pressure tensor must be positive definite");
}

}  // namespace

std::vector<KeyList> ten_moment_keys() {
  return {{"Fluid",
           "",
           {{"Moments", "`5`",
             "Or `10`, for a [pressure tensor](ten-moment.md): fields `p_xx`, `p_xy` to `p_zz`, and "
             "terms `rotation` and `relaxation`."},
            {"Closure Wavenumber", "none",
             "With 10 moments, k in the local closure: the tensor relaxes to isotropy at k sqrt(p / rho)."},
            {"Isotropisation Rate", "none",
             "With 10 moments, a further rate of that. Both may depend on place, time and state."}}}};
}

bool has_ten_moments(const Section& block) {
  if (block.with_defaults("Fluid").choice("Moments", {"5", "10"}) == "10") return true;
  for (const char* key : {"Closure Wavenumber", "Isotropisation Rate"}) {
    if (block.has(key)) block.refuse(key, "this needs Moments 10");
  }
  return false;
}

void read_ten_moment(const DeckReader& deck, TenMomentBlock& block) {
  FluidBlock& fluid = block.fluid;
  const Section list = deck.block(fluid.name);
  if (std::abs(fluid.gamma - 5.0 / 3) > 1e-3)
    list.refuse("Gamma", "a pressure tensor has three degrees of freedom, so it is 5/3");
  if (fluid.hllc) list.refuse("Face Flux", "with Moments 10 it is Rusanov");
  if (fluid.viscosity)
    list.refuse("Viscosity",
                "with Moments 10 the tensor holds the viscous stress: give the Isotropisation Rate p / viscosity");
  if (fluid.heat_conductivity)
    list.refuse("Heat Conductivity", "with Moments 10 there is no heat flux; a Closure Wavenumber stands in for one");
  for (const FluidSource& source : fluid.sources) {
    if (contains({"rotation", "relaxation"}, source.name))
      list.list("Sources").refuse(source.name, "a built-in term has this name");
  }
  fluid.gamma = 5.0 / 3;
  fluid.bears_shear = true;
  fluid.normal_gas = "normal gas of " + fluid.name;
  fluid.free_energy = block.own("free energy");
  block.closure_wavenumber =
      deck.coefficient_if_given(list, "Closure Wavenumber", Dependence::state, Bound::not_negative);
  block.isotropisation_rate =
      deck.coefficient_if_given(list, "Isotropisation Rate", Dependence::state, Bound::not_negative);
  const Section initial = deck.root.list("Initial Conditions");
  if (!gives_diagonal(initial, fluid.name)) initial.require(block.own("p"));
}

void allow_tensor(BoundaryRules& rules, std::vector<Given<Expression>>& definitions) {
  Names& values = rules.kinds.at("prescribed");
  values.insert(values.end(), pressure_components.begin(), pressure_components.end());
  rules.positive.insert(rules.positive.end(), normal_pressures.begin(), normal_pressures.end());
  rules.take = [take = rules.take, fluid = rules.block, &definitions](const Section& section, Condition condition) {
    if (gives_diagonal(section, fluid)) {
      Names parts;
      for (const std::string& name : normal_pressures) {
        parts.push_back(text(condition.name, ": given ", fluid, ".", name));
        definitions.push_back({parts.back(), condition.scalars.at(name), section.where(quantity::of(fluid, name))});
      }
      condition.scalars["p"] = Expression::over("(a + b + c)/3", parts);
    }
    for (const std::string& name : shear_stresses) {
      if (condition.gives(name) && !condition.gives("p"))
        section.refuse(quantity::of(fluid, name), "this needs p, or p_xx, p_yy and p_zz");
    }
    if (condition.gives("p")) {
      for (const std::string& name : pressure_components)
        condition.scalars.try_emplace(name,
                                      contains(normal_pressures, name) ? condition.scalars.at("p") : Expression{});
      refuse_indefinite_constant(section, fluid, condition);
    }
    take(section, condition);
  };
}

void keep_ambient_tensor(Problem& problem, const TenMomentBlock& block) {
  FrozenValues values(problem);
  const auto first = [&](const std::string& name) { return Expression::over("a", {values.value(block.own(name))}); };
  for (Condition& condition : block.fluid.conditions) {
    if (condition.kind != "outflow" && condition.kind != "prescribed") continue;
    for (const std::string& name : pressure_components) condition.scalars["initial " + name] = first(name);
  }
}

}  // namespace larmor
