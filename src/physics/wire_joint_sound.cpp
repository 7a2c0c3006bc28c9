// Open sides of a plasma, through which its joint sound must leave.
#include <algorithm>
#include <set>

#include "larmor/detail/core/error.hpp"
#include "larmor/detail/physics/fluid_closures.hpp"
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

/// The parts that the fluids play in the joint sound. Light ones give it their pressure and keep the plasma neutral.
/// Heavy ones give it their inertia: the other charged fluids, and the neutral ones that collide with those.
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

/// Defines quantities on some sides.
class SideFormulas {
 public:
  SideFormulas(Model& model, std::vector<int> sides) : model_(model), sides_(std::move(sides)) {}

  static std::string name_of(const std::string& what) { return "joint sound: " + what; }

  void add(const Node& node) { model_.boundary_states.push_back({sides_, node}); }

  std::string define(const std::string& what, const std::string& formula, const Names& inputs = {},
                     const Constants& constants = {}) {
    add(formula_node(name_of(what), Expression::over(formula, inputs, constants)));
    return name_of(what);
  }

  /// Adds k times a formula in a and b to the quantity that `sum` names, and renames that.
  void add_to(std::string& sum, double k, const std::string& formula, const std::string& a, const std::string& b) {
    sum = define(text("sum ", ++sums_), "c + k*(" + formula + ")", {a, b, sum}, {{"k", k}});
  }

 private:
  Model& model_;
  std::vector<int> sides_;
  int sums_ = 0;
};

/// The names of sums over the charged fluids, of the means of both sides.
struct ChargeSums {
  std::string light_charge, light_stiffness, unsigned_heavy_charge;
  std::string light_kinetic_energy;  ///< Inside.
  std::string net_jump;              ///< The net charge inside, less that outside.
};

ChargeSums sum_charges(SideFormulas& formulas, const Plasma& plasma, const Roles& roles, const std::string& zero) {
  ChargeSums sums{zero, zero, zero, zero, zero};
  for (const FluidBlock& fluid : plasma.fluids) {
    if (fluid.charge == 0) continue;
    const FluidNames is(fluid.name);
    const auto add = [&](std::string& sum, double k, const std::string& formula, const std::string& value) {
      formulas.add_to(sum, k, formula, value, outside(value));
    };
    const double ratio = fluid.charge / fluid.mass;
    add(sums.net_jump, ratio, "a - b", is.density);
    if (roles.is_light(fluid)) {
      add(sums.light_charge, ratio, "(a + b)/2", is.density);
      add(sums.light_stiffness, fluid.gamma, "(a + b)/2", is.p);
      formulas.add_to(sums.light_kinetic_energy, 1, "a", is.energy, is.p);
      formulas.add_to(sums.light_kinetic_energy, -1 / (fluid.gamma - 1), "b", is.energy, is.p);
    } else {
      add(sums.unsigned_heavy_charge, std::abs(ratio), "(a + b)/2", is.density);
    }
  }
  return sums;
}

/// 1, but for where there is no joint sound: without heavy charges, where the Debye length nears the size of the
/// domain, and where the light fluids near their own speed of sound.
std::string share_tied(SideFormulas& formulas, const Model& model, const Plasma& plasma, const ChargeSums& sums) {
  const std::string debye_length =
      formulas.define("Debye length", "sqrt(a*b)/abs(c)",
                      {sums.light_stiffness, of(plasma.maxwell.value().name, "permittivity"), sums.light_charge});
  const std::string squared_mach =
      formulas.define("squared Mach number", "2*a/b", {sums.light_kinetic_energy, sums.light_stiffness});
  return formulas.define("tied", "max(0, min(min(1, 10*a/abs(b)), min(2 - 2*c/length, 2 - 4*d)))",
                         {sums.unsigned_heavy_charge, sums.light_charge, debye_length, squared_mach},
                         {{"length", extent(model.domain->mesh)}});
}

/// Free heavy fluids move as their q / m, and locked ones alike. They count as locked by nu tau / (1 + nu tau), where
/// tau is the time in which sound crosses a cell.
std::string heavy_polarisation(SideFormulas& formulas, const Plasma& plasma, const Roles& roles,
                               const FluidBlock& fluid, const ChargeSums& sums, std::string friction) {
  const FluidNames is(fluid.name);
  for (const CollisionBlock* block : roles.locks_of(fluid)) {
    formulas.add_to(friction, 1, "a*b", of(block->name, "frequency"),
                    FluidNames(plasma.fluids[block->species[0]].name).density);
  }
  return formulas.define(
      "Z of " + fluid.name, "free + (1 - free)*a/(a + b*c*sqrt(abs(ions*d/e) + gamma*f/b))",
      {friction, is.density, quantity::inverse_width, sums.light_stiffness, sums.light_charge, is.p},
      {{"free", fluid.charge / fluid.mass / roles.ion_ratio()}, {"ions", roles.ion_ratio()}, {"gamma", fluid.gamma}});
}

template <template <class> class Kind>
JointSums<Kind> joint_sums(const Wiring& wire) {
  const auto sum = [&](const char* what) { return wire(SideFormulas::name_of(what)); };
  return {sum("stiffness"), sum("inertia"),    sum("pressure jump"), sum("velocity jump"),
          sum("mean flow"), sum("outer flow"), sum("entropy jump"),  sum("screening")};
}

/// The names of what is one fluid's own in the joint sound.
struct Part {
  std::string polarisation, charged_jump, tied;
};

void add_to_sums(SideFormulas& formulas, const FluidBlock& fluid, const Part& part) {
  formulas.add(build_node(SideFormulas::name_of(fluid.name), [part, name = fluid.name, gamma = fluid.gamma,
                                                              ratio = fluid.charge / fluid.mass](const Wiring& wire) {
    return AddToJointSums{gamma,
                          ratio,
                          wire(quantity::normal),
                          wire(part.polarisation),
                          wire(part.charged_jump),
                          FluidNames(name).state(wire),
                          FluidNames(outside(name)).state(wire),
                          joint_sums<Sum>(wire)};
  }));
}

template <template <class> class Kind>
AmbientSums<Kind> ambient_sums(const Wiring& wire) {
  const auto sum = [&](const std::string& what) { return wire(SideFormulas::name_of("ambient " + what)); };
  return {sum("stiffness"), sum("inertia"), sum("pressure excess"), sum("velocity excess")};
}

void add_to_ambient_sums(Model& model, const FluidBlock& fluid, const Condition& condition, const Part& part) {
  const std::string n = define_scalar(model, fluid.name, condition, "initial n");
  const std::string u = define_vector(model, fluid.name, condition, "initial u");
  const std::string p = define_scalar(model, fluid.name, condition, "initial p");
  SideFormulas(model, condition.sides)
      .add(build_node(SideFormulas::name_of("ambient " + fluid.name),
                      [=, name = fluid.name, gamma = fluid.gamma, mass = fluid.mass](const Wiring& wire) {
                        return AddToAmbientSums{gamma,
                                                mass,
                                                wire(quantity::normal),
                                                wire(part.polarisation),
                                                FluidNames(outside(name)).state(wire),
                                                {wire(n), wire(u), wire(p)},
                                                ambient_sums<Sum>(wire)};
                      }));
}

/// It is 0 but at those sides where every charged fluid has an ambient state.
void add_lacking_pressure(Model& model, const Plasma& plasma, const std::set<int>& sides) {
  const std::string name = SideFormulas::name_of("lacking pressure");
  const auto is_charged = [](const FluidBlock& fluid) { return fluid.charge != 0; };
  const double gamma = std::find_if(plasma.fluids.begin(), plasma.fluids.end(), is_charged)->gamma;
  const Node of_ambient = build_node(name, [=](const Wiring& wire) {
    return LackingPressure{gamma, ambient_sums<In>(wire), wire(name)};
  });
  for (const int side : sides)
    SideFormulas(model, {side})
        .add(all_charged(plasma, side, has_ambient_state) ? of_ambient : formula_node(name, Expression{}));
}

void add_met_state(Model& model, const FluidBlock& fluid, const Condition& condition, const std::vector<int>& sides,
                   const Part& part) {
  const FluidNames met(met_by(fluid));
  const Vec<double> axes = condition.kind == "outflow" ? Vec<double>{1, 1, 1} : given_axes(condition, "u");
  const double ratio = fluid.charge / fluid.mass;
  SideFormulas there(model, sides);
  there.add(build_node(met.density, [=, name = fluid.name, gamma = fluid.gamma](const Wiring& wire) {
    return BehindJointSound{gamma,
                            ratio,

                            axes,
                            wire(quantity::normal),
                            wire(part.polarisation),
                            wire(part.tied),
                            wire(SideFormulas::name_of("lacking pressure")),
                            FluidNames(name).state(wire),
                            FluidNames(outside(name)).state(wire),
                            joint_sums<In>(wire),
                            met.conserved<Out>(wire)};
  }));
  there.add(make_node<VelocityAndPressure>(met.p, fluid.gamma, met.density, met.momentum, met.energy, met.u, met.p));
}

}  // namespace

std::vector<int> sides_of_joint_sound(const Plasma& plasma, const FluidBlock& fluid, const Condition& condition) {
  if (!plasma.maxwell || !lets_waves_out(condition)) return {};
  const Roles roles(plasma);
  if (roles.ion_ratio() == 0 || !roles.takes_part(fluid)) return {};
  std::vector<int> sides;
  std::copy_if(condition.sides.begin(), condition.sides.end(), std::back_inserter(sides),
               [&](int side) { return all_charged(plasma, side, lets_waves_out); });
  return sides;
}

void add_joint_sound(Model& model, const Plasma& plasma) {
  std::set<int> all_sides;
  for (const FluidBlock& fluid : plasma.fluids) {
    for (const Condition& condition : fluid.conditions) {
      for (const int side : sides_of_joint_sound(plasma, fluid, condition)) all_sides.insert(side);
    }
  }
  if (all_sides.empty()) return;
  const Roles roles(plasma);
  SideFormulas formulas(model, {all_sides.begin(), all_sides.end()});
  const std::string zero = formulas.define("nothing", "0");
  const ChargeSums sums = sum_charges(formulas, plasma, roles, zero);
  const std::string charged_jump = formulas.define("charged jump", "a/b", {sums.net_jump, sums.light_charge});
  const std::string tied = share_tied(formulas, model, plasma, sums);

  const std::string of_light = SideFormulas::name_of("Z of the light fluids");
  std::string moved_charge = zero;
  for (const FluidBlock& fluid : plasma.fluids) {
    if (!roles.takes_part(fluid)) continue;
    const double ratio = fluid.charge / fluid.mass;
    const bool is_light = roles.is_light(fluid);
    const std::string z = is_light ? of_light : heavy_polarisation(formulas, plasma, roles, fluid, sums, zero);
    if (!is_light) {
      const std::string density = FluidNames(fluid.name).density;
      const std::string mean = formulas.define("mean " + density, "(a + b)/2", {density, outside(density)});
      formulas.add_to(moved_charge, ratio, "a*b", z, mean);
    }
    const Part part{z, is_light ? charged_jump : zero,
                    fluid.charge != 0 ? tied : formulas.define("tied " + fluid.name, "a*b", {tied, z})};
    add_to_sums(formulas, fluid, part);
    for (const Condition& condition : fluid.conditions) {
      add_met_state(model, fluid, condition, sides_of_joint_sound(plasma, fluid, condition), part);
      if (has_ambient_state(condition)) add_to_ambient_sums(model, fluid, condition, part);
    }
  }
  add_lacking_pressure(model, plasma, all_sides);
  formulas.add(formula_node(of_light, Expression::over("-a/b", {moved_charge, sums.light_charge})));
}

}  // namespace larmor
