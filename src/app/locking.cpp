#include "app/locking.hpp"

#include "assembly/monitor.hpp"
#include "larmor/detail/assembly/basic_nodes.hpp"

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

}  // namespace

bool full_coupling_locks(const Problem& problem, Model model, const LayoutPtr& layout) {
  constexpr double locks_above = 10;
  const int dimension = model.domain->mesh.dimension();
  if (dimension == 1 || !may_be_magnetised(problem)) return false;
  for (const auto& given : problem.initial)
    model.closures.push_back(formula_node(quantity::initial(given.name), given.value));
  std::vector<Monitor::Request> requests;
  for (const FluidBlock& fluid : problem.physics.fluids) {
    if (fluid.charge == 0) continue;
    const Names factors{quantity::of(problem.physics.maxwell.value().name, "permeability"),
                        quantity::initial(quantity::of(fluid.name, "n")), quantity::inverse_width};
    const Expression depths = Expression::over(
        "axes*sqrt(ratio*a*b)/c", factors, {{"axes", dimension}, {"ratio", fluid.charge * fluid.charge / fluid.mass}});
    requests.emplace_back(model.define("skin depths of " + fluid.name, depths), Summary::largest);
  }
  if (requests.empty()) return false;
  Monitor monitor(model, layout, requests);
  monitor.measure(0, *layout->make_array());
  return std::all_of(requests.begin(), requests.end(), [&](const Monitor::Request& request) {
    return monitor(request.first, request.second) >= locks_above;
  });
}

}  // namespace larmor
