#include "physics/fluid/block.hpp"

namespace larmor {

FluidBlock gas_at_sides(const FluidBlock& fluid) {
  FluidBlock gas = fluid;
  if (!fluid.normal_gas) return gas;
  gas.name = *fluid.normal_gas;
  gas.gamma = 3;
  return gas;
}

Settings settings_of(const FluidBlock& fluid) {
  return {{"Mass", fluid.mass},
          {"Gamma", fluid.gamma},
          {"q/m", fluid.charge / fluid.mass},
          {"Outside", quantity::outside(fluid.name)}};
}

bool may_have_far_field(const FluidBlock& fluid, const FluidCondition& condition) {
  return condition.kind == "outflow" && condition.gives("initial n") && !condition.gives("p") &&
         condition.joint_sides.empty() && !sides_of_kind(fluid.conditions, "prescribed").empty();
}

bool lets_sound_out(const FluidCondition& condition) {
  if (condition.kind == "outflow") return condition.crossings_to_ambient >= 1;
  return condition.kind == "prescribed" && !condition.gives("p") && condition.given_components.size() < 3;
}

Settings given_axes(const Condition& condition) {
  Settings settings;
  for (int axis = 0; axis < 3; ++axis) {
    const std::string component = component_name("u", axis);
    settings["Gives " + component] = contains(condition.given_components, component) ? 1.0 : 0.0;
  }
  return settings;
}

std::map<std::string, std::vector<int>> sides_by_state(const FluidBlock& fluid, const FluidCondition& condition) {
  std::map<std::string, std::vector<int>> sides;
  for (const int side : condition.sides) {
    const bool is_joint = std::count(condition.joint_sides.begin(), condition.joint_sides.end(), side) > 0;
    sides[is_joint ? met_by(fluid) : quantity::outside(fluid.name)].push_back(side);
  }
  return sides;
}

}  // namespace larmor
