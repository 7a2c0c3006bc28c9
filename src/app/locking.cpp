#include "app/locking.hpp"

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

/// Whether the initial B is known to be everywhere over a tenth of its largest, and flows may near the Alfven speed.
/// They do not if nothing drives them, and the initial flow, the range of the pressure and that of B hold together
/// under a tenth of the least B^2 / mu.
bool may_outrun_alfven_waves(const Problem& problem, Model model, const LayoutPtr& layout) {
  const MaxwellBlock& maxwell = problem.physics.maxwell.value();
  const auto is_potential = [&](const Given<Expression>& given) {
    return matches(quantity::of(maxwell.name, "A_*"), given.name);
  };
  if (maxwell.external_field || std::any_of(problem.initial.begin(), problem.initial.end(), is_potential)) return false;
  const std::string permeability = quantity::of(maxwell.name, "permeability");
  const Names b{initial(maxwell.name, "B_x"), initial(maxwell.name, "B_y"), initial(maxwell.name, "B_z")};
  std::string flow = model.define("no flow", Expression{}), pressure = flow;
  for (const FluidBlock& fluid : problem.physics.fluids) {
    const auto its = [&](const char* output) { return initial(fluid.name, output); };
    flow = model.define("flow up to " + fluid.name,
                        Expression::over("a + mass*b*(c^2 + d^2 + e^2)",
                                         {flow, its("n"), its("u_x"), its("u_y"), its("u_z")}, {{"mass", fluid.mass}}));
    pressure = model.define("pressure up to " + fluid.name, Expression::over("a + b", {pressure, its("p")}));
  }
  const std::string tension =
      model.define("initial tension", Expression::over("(a^2 + b^2 + c^2)/d", {b[0], b[1], b[2], permeability}));
  std::vector<Monitor::Request> requests;
  for (const std::string& name : {flow, pressure, tension, permeability, b[0], b[1], b[2]})
    requests.insert(requests.end(), {{name, Summary::largest}, {name, Summary::smallest}});
  Monitor monitor(model, layout, requests);
  monitor.measure(0, *layout->make_array());
  const auto range = [&](const std::string& name) {
    return monitor(name, Summary::largest) - monitor(name, Summary::smallest);
  };
  double free_energy = monitor(flow, Summary::largest) + range(pressure);
  for (const std::string& part : b) free_energy += range(part) * range(part) / monitor(permeability, Summary::smallest);
  const double least_tension = monitor(tension, Summary::smallest);
  return least_tension > 0.01 * monitor(tension, Summary::largest) &&
         (!is_passive(problem.physics) || free_energy >= 0.1 * least_tension);
}

}  // namespace

bool needs_reduced_coupling(const Problem& problem, Model model, const LayoutPtr& layout) {
  constexpr double unstable_above = 1, locks_above = 10;
  if (!has_moving_charges(problem.physics) || !may_be_magnetised(problem)) return false;
  for (const auto& given : problem.initial)
    model.closures.push_back(formula_node(quantity::initial(given.name), given.value));
  const double width = skin_depths(problem.physics, model, layout);
  if (width >= locks_above && model.domain->mesh.dimension() > 1) return true;
  return width >= unstable_above && may_outrun_alfven_waves(problem, model, layout);
}

}  // namespace larmor
