// Open sides of a plasma, through which its joint sound must leave.
#include <algorithm>
#include <set>

#include "larmor/detail/core/error.hpp"
#include "larmor/detail/physics/fluid_closures.hpp"
#include "larmor/detail/physics/joint_parts.hpp"
#include "larmor/detail/physics/joint_sound.hpp"
#include "mesh/cell_map.hpp"
#include "physics/wiring.hpp"

namespace larmor {
namespace {

using quantity::of;
using quantity::outside;

bool lets_waves_out(const Condition& side) {
  return side.kind == "outflow" || (side.kind == "prescribed" && side.gives("n") && side.gives("u") && side.gives("p"));
}

bool has_ambient_state(const Condition& side) { return side.kind == "outflow" && side.gives("initial n"); }

/// Whether every charged fluid has a condition of that sort at the side.
bool all_charged(const Plasma& plasma, int side, bool (*is_of_sort)(const Condition&)) {
  const auto holds_there = [&](const Condition& condition) {
    return is_of_sort(condition) && std::count(condition.sides.begin(), condition.sides.end(), side) > 0;
  };
  return std::all_of(plasma.fluids.begin(), plasma.fluids.end(), [&](const FluidBlock& fluid) {
    return fluid.charge == 0 || std::any_of(fluid.conditions.begin(), fluid.conditions.end(), holds_there);
  });
}

/// Which fluids are light. The heavy ones are the other charged fluids, and the neutral ones that collide with those.
class Roles {
 public:
  explicit Roles(const Plasma& plasma) : plasma_(plasma) {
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
    for (const CollisionBlock& block : plasma_.collisions) {
      const FluidBlock &a = plasma_.fluids[block.species[0]], &b = plasma_.fluids[block.species[1]];
      if (!block.is_off && (a.name == fluid.name || b.name == fluid.name) && !is_light(a) && !is_light(b) &&
          (a.charge != 0 || b.charge != 0))
        locks.push_back(&block);
    }
    return locks;
  }

 private:
  const Plasma& plasma_;
  double light_ratio_ = 0, ion_ratio_ = 0;
};

std::string joint(const std::string& what) { return "joint sound: " + what; }

template <template <class> class Kind>
ChargeSums<Kind> charge_sums(const Wiring& wire) {
  const auto sum = [&](const char* what) { return wire(joint(what)); };
  return {sum("light charge"), sum("light stiffness"), sum("light momentum flux"),
          sum("heavy charge"), sum("heavy stiffness"), sum("net jump")};
}

template <template <class> class Kind>
JointSums<Kind> joint_sums(const Wiring& wire) {
  const auto sum = [&](const char* what) { return wire(joint(what)); };
  return {sum("stiffness"),  sum("inertia"),         sum("pressure jump"), sum("velocity jump"), sum("mean flow"),
          sum("outer flow"), sum("outer stiffness"), sum("outer inertia"), sum("entropy jump"),  sum("screening")};
}

template <template <class> class Kind>
AmbientSums<Kind> ambient_sums(const Wiring& wire) {
  const auto sum = [&](const std::string& what) { return wire(joint("ambient " + what)); };
  return {sum("pressure"), sum("stiffness"), sum("inertia"), sum("pressure excess"), sum("velocity excess")};
}

/// What the nodes of one fluid are wired with.
struct Part {
  Part(const FluidBlock& fluid, const Roles& roles)
      : gamma(fluid.gamma),
        mass(fluid.mass),
        charge_to_mass(fluid.charge / fluid.mass),
        is_light(roles.is_light(fluid) ? 1 : 0),
        name(fluid.name),
        polarisation(joint(roles.is_light(fluid) ? "light Z" : "Z of " + fluid.name)) {}

  FluidState inside(const Wiring& wire) const { return FluidNames(name).state(wire); }
  FluidState beyond(const Wiring& wire) const { return FluidNames(outside(name)).state(wire); }

  double gamma, mass, charge_to_mass, is_light;
  std::string name, polarisation;
};

Node add_to_charge_sums(const Part& part) {
  return build_node(joint("charge of " + part.name), [part](const Wiring& wire) {
    return AddToChargeSums{part.gamma,        part.charge_to_mass, part.is_light,
                           part.inside(wire), part.beyond(wire),   charge_sums<Sum>(wire)};
  });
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
  const Part part(fluid, roles);
  nodes.push_back(build_node(part.polarisation, [=, ion_ratio = roles.ion_ratio()](const Wiring& wire) {
    return HeavyPolarisation{part.gamma,
                             part.charge_to_mass,
                             ion_ratio,
                             wire(friction),
                             wire(quantity::inverse_width),
                             part.inside(wire),
                             part.beyond(wire),
                             charge_sums<In>(wire),
                             wire(part.polarisation),
                             wire(joint("moved charge"))};
  }));
  return nodes;
}

Node light_polarisation(const std::string& permittivity, double length) {
  return build_node(joint("light Z"), [=](const Wiring& wire) {
    return LightPolarisation{length,

                             wire(permittivity),
                             wire(quantity::inverse_width),
                             wire(joint("moved charge")),
                             charge_sums<In>(wire),
                             wire(joint("light Z")),
                             wire(joint("charged jump")),
                             wire(joint("tied"))};
  });
}

Node add_to_joint_sums(const Part& part) {
  return build_node(joint("wave in " + part.name), [part](const Wiring& wire) {
    return AddToJointSums{part.gamma,
                          part.charge_to_mass,
                          part.is_light,
                          wire(quantity::normal),
                          wire(part.polarisation),
                          wire(joint("charged jump")),
                          part.inside(wire),
                          part.beyond(wire),
                          joint_sums<Sum>(wire)};
  });
}

Node add_to_ambient_sums(Model& model, const Part& part, const Condition& condition) {
  const std::string n = define_scalar(model, part.name, condition, "initial n");
  const std::string u = define_vector(model, part.name, condition, "initial u");
  const std::string p = define_scalar(model, part.name, condition, "initial p");
  return build_node(joint("ambient " + part.name), [=](const Wiring& wire) {
    return AddToAmbientSums{part.gamma,
                            part.mass,
                            wire(quantity::normal),
                            wire(part.polarisation),
                            part.beyond(wire),
                            {wire(n), wire(u), wire(p)},
                            ambient_sums<Sum>(wire)};
  });
}

Node lacking_pressure(bool has_ambient) {
  const std::string name = joint("lacking pressure");
  if (!has_ambient) return formula_node(name, Expression{});
  return build_node(name, [=](const Wiring& wire) { return LackingPressure{ambient_sums<In>(wire), wire(name)}; });
}

std::vector<Node> met_state(const Part& part, const FluidNames& met, const Condition& condition) {
  const Vec<double> axes = condition.kind == "outflow" ? Vec<double>{1, 1, 1} : given_axes(condition, "u");
  const auto build = [=](const Wiring& wire) {
    return BehindJointSound{part.gamma,
                            part.charge_to_mass,
                            axes,
                            wire(quantity::normal),
                            wire(part.polarisation),
                            wire(joint("tied")),
                            wire(joint("lacking pressure")),
                            part.inside(wire),
                            part.beyond(wire),
                            joint_sums<In>(wire),
                            met.conserved<Out>(wire)};
  };
  return {build_node(met.density, build),
          make_node<VelocityAndPressure>(met.p, part.gamma, met.density, met.momentum, met.energy, met.u, met.p)};
}

}  // namespace

void find_joint_sides(Plasma& plasma) {
  const Roles roles(plasma);
  if (roles.ion_ratio() == 0) return;
  for (FluidBlock& fluid : plasma.fluids) {
    for (Condition& condition : fluid.conditions) {
      if (!lets_waves_out(condition) || !roles.takes_part(fluid)) continue;
      std::copy_if(condition.sides.begin(), condition.sides.end(), std::back_inserter(condition.joint_sides),
                   [&](int side) { return all_charged(plasma, side, lets_waves_out); });
    }
  }
}

std::map<std::string, std::vector<int>> sides_by_state(const FluidBlock& fluid, const Condition& condition) {
  std::map<std::string, std::vector<int>> sides;
  for (const int side : condition.sides) {
    const bool is_joint = std::count(condition.joint_sides.begin(), condition.joint_sides.end(), side) > 0;
    sides[is_joint ? met_by(fluid) : outside(fluid.name)].push_back(side);
  }
  return sides;
}

void add_joint_sound(Model& model, const Plasma& plasma) {
  std::set<int> all_sides;
  for (const FluidBlock& fluid : plasma.fluids) {
    for (const Condition& condition : fluid.conditions)
      all_sides.insert(condition.joint_sides.begin(), condition.joint_sides.end());
  }
  if (all_sides.empty()) return;
  const auto define_on = [&](const std::vector<int>& sides, const std::vector<Node>& nodes) {
    for (const Node& node : nodes) model.boundary_states.push_back({sides, node});
  };
  const std::vector<int> sides(all_sides.begin(), all_sides.end());
  const Roles roles(plasma);
  define_on(sides, {light_polarisation(of(plasma.maxwell.value().name, "permittivity"), extent(model.domain->mesh))});
  for (const int side : sides) define_on({side}, {lacking_pressure(all_charged(plasma, side, has_ambient_state))});
  for (const FluidBlock& fluid : plasma.fluids) {
    if (!roles.takes_part(fluid)) continue;
    const Part part(fluid, roles);
    if (fluid.charge != 0) define_on(sides, {add_to_charge_sums(part)});
    if (!roles.is_light(fluid)) define_on(sides, heavy_polarisation(plasma, roles, fluid));
    define_on(sides, {add_to_joint_sums(part)});
    for (const Condition& condition : fluid.conditions) {
      define_on(condition.joint_sides, met_state(part, FluidNames(met_by(fluid)), condition));
      if (has_ambient_state(condition)) define_on(condition.sides, {add_to_ambient_sums(model, part, condition)});
    }
  }
}

}  // namespace larmor
