#include "app/choose_coupling.hpp"

#include "assembly/monitor.hpp"
#include "larmor/detail/assembly/basic_nodes.hpp"
#include "physics/plasma/energy_guard.hpp"

namespace larmor {
namespace {

bool may_be_magnetised(const Problem& problem) {
  const MaxwellBlock& maxwell = problem.physics.maxwell.value();
  const auto gives_field = [&](const Given<Expression>& given) {
    return (matches(quantity::of(maxwell.name, "B_*"), given.name) ||
            matches(quantity::of(maxwell.name, "A_*"), given.name)) &&
           given.value.constant() != 0.0;
  };
  const auto drives = [](const Condition& condition) { return !condition.vectors.empty(); };
  return maxwell.external_field || maxwell.current ||
         std::any_of(problem.initial.begin(), problem.initial.end(), gives_field) ||
         std::any_of(maxwell.conditions.begin(), maxwell.conditions.end(), drives);
}

std::string initial(const std::string& block, const std::string& output) {
  return quantity::initial(quantity::of(block, output));
}

/// The least, over the charged fluids, of the most skin depths that a cell is wide.
double skin_depths(const Physics& physics, Model model, const LayoutPtr& layout) {
  std::vector<Monitor::Request> requests;
  for (const FluidBlock& fluid : physics.fluids) {
    if (fluid.charge == 0) continue;
    const Names factors{quantity::of(physics.maxwell.value().name, "permeability"), initial(fluid.name, "n"),
                        quantity::inverse_width};
    const Constants constants{{"axes", model.domain->mesh.dimension()},
                              {"ratio", fluid.charge * fluid.charge / fluid.mass}};
    const Expression depths = Expression::over("axes*sqrt(ratio*a*b)/c", factors, constants);
    requests.emplace_back(model.define("skin depths of " + fluid.name, depths), Summary::largest);
  }
  Monitor monitor(model, layout, requests);
  monitor.measure(0, *layout->make_array());
  double least = HUGE_VAL;
  for (const auto& [name, summary] : requests) least = std::min(least, monitor(name, summary));
  return least;
}

/// Bounds on the flows that the initial data can set off, which are infinite if there are none.
struct Flows {
  double alfven_mach_number = HUGE_VAL;
  double cells_crossed = HUGE_VAL;  ///< In the whole run.
};

/// Flows feed on the initial rho u^2, the range of the pressure and the squared range of B over mu.
Flows bound_flows(const Problem& problem, Model model, const LayoutPtr& layout) {
  const MaxwellBlock& maxwell = problem.physics.maxwell.value();
  if (!is_passive(problem.physics)) return {};
  const std::string permeability = quantity::of(maxwell.name, "permeability");
  const auto is_potential = [&](const Given<Expression>& given) {
    return matches(quantity::of(maxwell.name, "A_*"), given.name);
  };
  if (maxwell.external_field || std::any_of(problem.initial.begin(), problem.initial.end(), is_potential)) return {};
  const Names b{initial(maxwell.name, "B_x"), initial(maxwell.name, "B_y"), initial(maxwell.name, "B_z")};
  std::string flow = model.define("no flow", Expression{}), pressure = flow, mass = flow;
  for (const FluidBlock& fluid : problem.physics.fluids) {
    const auto its = [&](const char* output) { return initial(fluid.name, output); };
    const Constants constants{{"mass", fluid.mass}};
    flow = model.define("flow up to " + fluid.name,
                        Expression::over("a + mass*b*(c^2 + d^2 + e^2)",
                                         {flow, its("n"), its("u_x"), its("u_y"), its("u_z")}, constants));
    pressure = model.define("pressure up to " + fluid.name, Expression::over("a + b", {pressure, its("p")}));
    if (fluid.charge != 0)
      mass = model.define("mass up to " + fluid.name, Expression::over("a + mass*b", {mass, its("n")}, constants));
  }
  const std::string tension =
      model.define("initial tension", Expression::over("(a^2 + b^2 + c^2)/d", {b[0], b[1], b[2], permeability}));
  const std::string inverse_width = model.define("inverse width", Expression::over("a", {quantity::inverse_width}));
  std::vector<Monitor::Request> requests;
  for (const std::string& name : {flow, pressure, mass, tension, permeability, inverse_width, b[0], b[1], b[2]})
    requests.insert(requests.end(), {{name, Summary::largest}, {name, Summary::smallest}});
  Monitor monitor(model, layout, requests);
  monitor.measure(0, *layout->make_array());
  const auto least = [&](const std::string& name) { return monitor(name, Summary::smallest); };
  const auto range = [&](const std::string& name) { return monitor(name, Summary::largest) - least(name); };
  double free_energy = monitor(flow, Summary::largest) + range(pressure);
  for (const std::string& part : b) free_energy += range(part) * range(part) / least(permeability);
  const double speed = std::sqrt(free_energy / least(mass));
  return {std::sqrt(free_energy / least(tension)),
          problem.time.is_steady ? HUGE_VAL : speed * problem.time.end * monitor(inverse_width, Summary::largest)};
}

bool has_both_charges(const Physics& physics) {
  const auto has = [&](double sign) {
    return std::any_of(physics.fluids.begin(), physics.fluids.end(),
                       [&](const FluidBlock& fluid) { return sign * fluid.charge > 0; });
  };
  return has(1) && has(-1);
}

}  // namespace

CouplingRule choose_coupling(const Problem& problem, Model model, const LayoutPtr& layout) {
  constexpr double unstable_above = 1, locks_above = 10;  // Skin depths.
  constexpr double slow = 0.3, few_cells = 1;
  if (!has_moving_charges(problem.physics) || !may_be_magnetised(problem)) return CouplingRule::full;
  for (const auto& given : problem.initial)
    model.closures.push_back(formula_node(quantity::initial(given.name), given.value));
  const double width = skin_depths(problem.physics, model, layout);
  const bool locks = width >= locks_above && model.domain->mesh.dimension() > 1;
  // Charges on a fixed background have no Alfven waves, and the upwind rule would damp their whistlers.
  if (!has_both_charges(problem.physics)) return locks ? CouplingRule::reduced : CouplingRule::full;
  if (!(width >= unstable_above)) return CouplingRule::full;
  const Flows flows = bound_flows(problem, model, layout);
  if (!(flows.alfven_mach_number < slow)) return CouplingRule::upwind;
  if (!locks) return CouplingRule::full;
  return flows.cells_crossed < few_cells ? CouplingRule::reduced : CouplingRule::upwind;
}

}  // namespace larmor
