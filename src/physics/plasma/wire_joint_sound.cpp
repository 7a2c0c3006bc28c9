// Open sides of a plasma, through which its joint sound must leave.
#include <algorithm>
#include <set>

#include "larmor/detail/assembly/graph/basic_nodes.hpp"
#include "larmor/detail/core/error.hpp"
#include "mesh/cell_map.hpp"
#include "physics/fluid/module.hpp"
#include "physics/fluid/nodes/closures.hpp"
#include "physics/plasma/nodes/joint_sound.hpp"
#include "physics/plasma/wiring.hpp"

namespace larmor {
namespace {

using quantity::joint;
using quantity::of;

bool lets_waves_out(const Condition& side) {
  return side.kind == "outflow" || (side.kind == "prescribed" && side.gives("n") && side.gives("u") && side.gives("p"));
}

bool has_ambient_state(const Condition& side) { return side.kind == "outflow" && side.gives("initial n"); }

/// Whether every charged fluid has a condition of that sort at the side.
bool all_charged(const Plasma& plasma, int side, bool (*is_of_sort)(const Condition&)) {
  const auto holds_there = [&](const Condition& condition) {
    return is_of_sort(condition) && condition.holds_on(side);
  };
  return std::all_of(plasma.fluids.begin(), plasma.fluids.end(), [&](const FluidBlock& fluid) {
    return fluid.charge == 0 || std::any_of(fluid.conditions.begin(), fluid.conditions.end(), holds_there);
  });
}

/// Which fluids are light. The heavy ones are the other charged fluids, and the neutral ones that collide with those.
class Roles {
 public:
  Roles(const Problem& problem, const Plasma& plasma) : problem_(problem), plasma_(plasma) {
    for (const FluidBlock& fluid : plasma.fluids) {
      const double ratio = fluid.charge / fluid.mass;
      if (std::abs(ratio) > std::abs(light_ratio_) || (ratio < 0 && ratio == -light_ratio_)) light_ratio_ = ratio;
    }
    for (const FluidBlock& fluid : plasma.fluids) {
      const double ratio = fluid.charge / fluid.mass;
      if (ratio * light_ratio_ < 0 && std::abs(ratio) > std::abs(ion_ratio_)) ion_ratio_ = ratio;
    }
  }

  /// The highest q / m among the charges that are opposite to the light ones, or 0 if there are none.
  double ion_ratio() const { return ion_ratio_; }
  bool is_light(const FluidBlock& fluid) const { return fluid.charge / fluid.mass / light_ratio_ > 0.25; }
  bool takes_part(const FluidBlock& fluid) const { return fluid.charge != 0 || !locks_of(fluid).empty(); }

  /// The collisions that lock a fluid to other heavy ones.
  std::vector<const CollisionBlock*> locks_of(const FluidBlock& fluid) const {
    std::vector<const CollisionBlock*> locks;
    for (const CollisionBlock& block : plasma_.exchanges.collisions) {
      const FluidBlock &a = plasma_.fluids[block.species[0]], &b = plasma_.fluids[block.species[1]];
      if (!problem_.is_off(block.name, "exchange") && (a.name == fluid.name || b.name == fluid.name) && !is_light(a) &&
          !is_light(b) && (a.charge != 0 || b.charge != 0))
        locks.push_back(&block);
    }
    return locks;
  }

 private:
  const Problem& problem_;
  const Plasma& plasma_;
  double light_ratio_ = 0, ion_ratio_ = 0;
};

/// What the nodes of one fluid are built from.
Settings part_of(const FluidBlock& fluid, const Roles& roles) {
  const bool is_light = roles.is_light(fluid);
  const FluidBlock gas = gas_at_sides(fluid);
  return settings_of(gas) + Settings{{"Gamma of Sound", of(gas.name, "gamma")},
                                     {"Is Light", is_light ? 1.0 : 0.0},
                                     {"Z", joint(is_light ? "light Z" : "Z of " + fluid.name)}};
}

std::vector<Node> heavy_polarisation(const Plasma& plasma, const Roles& roles, const FluidBlock& fluid) {
  std::string friction = joint("friction of " + fluid.name);
  std::vector<Node> nodes{formula_node(friction, Expression{})};
  for (const CollisionBlock* block : roles.locks_of(fluid)) {
    const Names inputs{friction, of(block->name, "frequency"),
                       FluidNames(plasma.fluids[block->species[0]].name).density};
    friction = joint(text("friction of ", fluid.name, " up to ", block->name));
    nodes.push_back(formula_node(friction, Expression::over("a + b*c", inputs)));
  }
  const Settings settings{{"q/m of Ions", roles.ion_ratio()}, {"Friction", friction}};
  nodes.push_back(make_node<HeavyPolarisation>(joint("Z of " + fluid.name), gas_at_sides(fluid).name,
                                               part_of(fluid, roles) + settings));
  return nodes;
}

Node add_to_ambient_sums(Model& model, const FluidBlock& fluid, const Settings& part, const Condition& condition) {
  const Settings ambient{{"Ambient n", define_scalar(model, fluid.name, condition, "initial n")},
                         {"Ambient u", define_vector(model, fluid.name, condition, "initial u")},
                         {"Ambient p", fluid.normal_gas ? of(*fluid.normal_gas, "initial p")
                                                        : define_scalar(model, fluid.name, condition, "initial p")}};
  return make_node<AddToAmbientSums>(joint("ambient " + fluid.name), gas_at_sides(fluid).name, part + ambient);
}

Node lacking_pressure(bool has_ambient) {
  const std::string name = joint("lacking pressure");
  return has_ambient ? make_node<LackingPressure>(name, "") : formula_node(name, Expression{});
}

std::vector<Node> met_state(const FluidBlock& fluid, const Settings& part, const Condition& condition) {
  const FluidBlock gas = gas_at_sides(fluid);
  const std::string met = met_by(gas);
  const Settings axes = condition.kind == "outflow" ? all_axes() : given_axes(condition);
  return {make_node<BehindJointSound>(of(met, "density"), gas.name, part + axes + Settings{{"Met", met}}),
          make_node<VelocityAndPressure>(of(met, "p"), met, part)};
}

}  // namespace

void find_joint_sides(Problem& problem) {
  const Plasma plasma(problem.physics);
  const Roles roles(problem, plasma);
  if (roles.ion_ratio() == 0) return;
  for (FluidBlock& fluid : problem.physics.get<FluidModule>().fluids) {
    for (FluidCondition& condition : fluid.conditions) {
      if (!lets_waves_out(condition) || !roles.takes_part(fluid)) continue;
      std::copy_if(condition.sides.begin(), condition.sides.end(), std::back_inserter(condition.joint_sides),
                   [&](int side) { return all_charged(plasma, side, lets_waves_out); });
    }
  }
}

void declare_joint_sound(const Builder& builder, const Plasma& plasma) {
  Model& model = builder.model;
  std::set<int> all_sides;
  for (const FluidBlock& fluid : plasma.fluids) {
    for (const FluidCondition& condition : fluid.conditions)
      all_sides.insert(condition.joint_sides.begin(), condition.joint_sides.end());
  }
  if (all_sides.empty()) return;
  const auto define_on = [&](const std::vector<int>& sides, const std::vector<Node>& nodes) {
    for (const Node& node : nodes) model.boundary_states.push_back({sides, node});
  };
  const std::vector<int> sides(all_sides.begin(), all_sides.end());
  const Roles roles(builder.problem, plasma);
  define_on(sides, {make_node<LightPolarisation>(joint("light Z"), plasma.maxwell.name,
                                                 {{"Extent", extent(model.domain->mesh)}})});
  for (const int side : sides) define_on({side}, {lacking_pressure(all_charged(plasma, side, has_ambient_state))});
  for (const FluidBlock& fluid : plasma.fluids) {
    if (!roles.takes_part(fluid)) continue;
    const Settings part = part_of(fluid, roles);
    if (!fluid.normal_gas) model.define(of(fluid.name, "gamma"), Expression::number(fluid.gamma));
    if (fluid.charge != 0)
      define_on(sides, {make_node<AddToChargeSums>(joint("charge of " + fluid.name), gas_at_sides(fluid).name, part)});
    if (!roles.is_light(fluid)) define_on(sides, heavy_polarisation(plasma, roles, fluid));
    define_on(sides, {make_node<AddToJointSums>(joint("wave in " + fluid.name), gas_at_sides(fluid).name, part)});
    for (const FluidCondition& condition : fluid.conditions) {
      define_on(condition.joint_sides, met_state(fluid, part, condition));
      if (has_ambient_state(condition))
        define_on(condition.sides, {add_to_ambient_sums(model, fluid, part, condition)});
    }
  }
}

}  // namespace larmor
