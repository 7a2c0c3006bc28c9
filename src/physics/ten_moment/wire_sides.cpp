// The state outside each kind of side.

#include "larmor/detail/assembly/graph/basic_nodes.hpp"
#include "mesh/cell_map.hpp"
#include "physics/fluid/nodes/closures.hpp"
#include "physics/fluid/wiring.hpp"
#include "physics/ten_moment/nodes/sides.hpp"
#include "physics/ten_moment/wiring.hpp"

namespace larmor {
namespace {

using quantity::of;
using quantity::outside;

bool is_open(const Condition& condition) { return condition.kind == "outflow" || condition.kind == "prescribed"; }

/// Takes the place of the node that gives a five-moment fluid its state outside.
void replace_outside(Model& model, const FluidBlock& fluid, const Condition& condition, const Node& node) {
  const auto defines_it = [&](const Port& port) {
    return port.role == Role::define && port.quantity == outside(of(fluid.name, "density"));
  };
  const auto state =
      std::find_if(model.boundary_states.begin(), model.boundary_states.end(), [&](const BoundaryNode& old) {
        return old.sides == condition.sides && std::any_of(old.node.ports.begin(), old.node.ports.end(), defines_it);
      });
  if (state == model.boundary_states.end())
    throw std::logic_error(fluid.name + " has no state outside " + condition.name);
  state->node = node;
}

/// Defines the six components that a condition has under some prefix, and returns the prefix of the quantities.
std::string define_tensor(Model& model, const FluidBlock& fluid, const Condition& condition, const std::string& which) {
  std::string tensor = side_tensor(fluid, condition, which);
  for (const std::string& name : pressure_components)
    model.define(of(tensor, name), condition.scalars.at(which + name));
  model.closures.push_back(make_node<TensorAtSide>(tensor, tensor));
  return tensor;
}

/// Turns the pressures that a condition gives into normal ones, and returns the keys of the side's own tensor: the
/// given one, or else the initial one.
Settings turn_to_normal(Model& model, const FluidBlock& fluid, Condition& condition) {
  const std::string first = define_tensor(model, fluid, condition, "initial ");
  const std::string tensor = condition.gives("p_xx") ? define_tensor(model, fluid, condition, "") : first;
  if (tensor != first) {
    condition.scalars["p"] = Expression::over("a", {of(tensor, "p_nn")});
  } else if (condition.gives("p")) {
    const std::string mean = model.define(first + ": p at the side", condition.scalars.at("p"));
    condition.scalars["p"] = Expression::over("a*b/c", {mean, of(first, "p_nn"), of(first, "p")});
  }
  condition.scalars["initial p"] = Expression::over("a", {of(first, "p_nn")});
  return {{"Fluid", fluid.name},
          {"Tensor", tensor},
          {"Feeds", condition.kind == "prescribed" ? 1.0 : 0.0},
          {"Gives Velocity", condition.gives("u") && !condition.gives("p") ? 1.0 : 0.0}};
}

/// About exp(-nu L / c) of an anisotropy lasts through the domain. As that falls, sound comes to have gamma = 5/3.
void declare_lasting_part(Model& model, const TenMomentBlock& block) {
  const std::string rate = block.own("rate of relaxation");
  if (!block.relaxes()) model.define(rate, Expression{});
  const std::string lasting = model.define(
      block.own("lasting part"),
      block.relaxes() ? Expression::over("exp(-a*L/sqrt(3*b/c))", {rate, block.own("p"), block.own("density")},
                                         {{"L", extent(model.domain->mesh)}})
                      : Expression::number(1));
  model.define(of(block.fluid.normal_gas.value(), "gamma"), Expression::over("(5 + 4*a)/3", {lasting}));
}

/// Defines (A : A0) / (A0 : A0), held between 0 and 1, for the anisotropies A = P / p - I inside and A0 at the start. A
/// is the inward mean, since gas that enters would feed on the trace.
std::string define_projection(Model& model, const TenMomentBlock& block, const std::string& start) {
  Names inputs;
  for (const Names& components : {normal_pressures, shear_stresses}) {
    for (const std::string& component : components) inputs.push_back(of(start, component));
  }
  const std::string square = model.define(
      of(start, "A0 : A0"), Expression::over("9*(a^2 + b^2 + c^2 + 2*(d^2 + e^2 + f^2))/(a + b + c)^2 - 3", inputs));
  const std::string mean = quantity::inward_mean(block.fluid.name);
  for (const std::string& part : {normal_anisotropy(mean), shear_anisotropy(mean)}) {
    for (int axis = 0; axis < 3; ++axis) inputs.push_back(component_name(part, axis));
  }
  const std::string product =
      model.define(of(start, "A : A0"),
                   Expression::over("3*(a*g + b*h + c*i + 2*(d*j + e*k + f*l))/(a + b + c) - (g + h + i)", inputs));
  return model.define(of(start, "projection"), Expression::over("max(0, min(1, a/max(b, 1e-12)))", {product, square}));
}

/// Beyond an outflow, P - p I of the initial tensor falls as in a uniform gas. Unless that is known to be as exp(-nu
/// t), it is read off the gas inside, which costs a little reflection while the anisotropy lasts.
void relax_initial_tensor(Model& model, const TenMomentBlock& block, Condition& condition) {
  const std::string start = side_tensor(block.fluid, condition, "unrelaxed ");
  for (const std::string& name : pressure_components)
    model.define(of(start, name), condition.scalars.at("initial " + name));
  const std::string left =
      block.relaxes_exponentially
          ? model.define(of(start, "decay"), Expression::over("exp(-a*b)", {block.own("rate of relaxation"), "t"}))
          : define_projection(model, block, start);
  for (const std::string& name : pressure_components) {
    condition.scalars.at("initial " + name) = Expression::over(
        "e*a + (1 - e)*k*(b + c + d)", {of(start, name), of(start, "p_xx"), of(start, "p_yy"), of(start, "p_zz"), left},
        {{"k", contains(normal_pressures, name) ? 1.0 / 3 : 0}});
  }
}

/// The gas beyond an open side has that gamma. Its lasting part relaxes at an outflow, so the far field draws on it
/// that much faster. Within a shock's relaxation zone a gas is off the Hugoniot curve, and were it put on that curve, a
/// shock that is being swept out would stall. Returns the keys of that gas.
Settings fit_gas_beyond(Model& model, const TenMomentBlock& block, const FluidBlock& gas, FluidCondition& condition) {
  const std::string first = side_tensor(block.fluid, condition, "initial ");
  const std::string rate = block.own("rate of relaxation"), lasting = block.own("lasting part");
  condition.scalars["far field rate"] = Expression::over("a*b", {rate, lasting});
  // Stresses that never relax last as under an endless viscosity.
  condition.scalars["far field viscosity"] = Expression::over("a/max(b, 1e-30)", {block.own("p"), rate});
  condition.scalars["far field gamma"] = Expression::over("a", {of(gas.name, "gamma")});
  // A flow that outruns the sound of the relaxed gas feels no far field, although frozen sound is faster still.
  const std::string mach = block.own("relaxed Mach number");
  condition.scalars["far field reach"] =
      Expression::over("1 - min(1, 3*(1 - a))*max(0, min(1, 10*b - 9))", {lasting, mach});
  condition.scalars["far field equilibrium"] =
      Expression::over("max(0, min(1, 1.5 - 10*(1 - a)*abs(b/c - 1)))", {lasting, of(gas.name, "p"), block.own("p")});

  const bool is_whole =
      condition.kind == "prescribed" && condition.gives("n") && condition.gives("u") && condition.gives("p");
  const bool has_state = is_whole || may_have_far_field(gas, condition);
  const std::string which = is_whole ? "" : "initial ";
  return given_axes(condition) +
         Settings{
             {"Lasting", lasting},
             {"Gives Whole", is_whole ? 1.0 : 0.0},
             {"Own n", has_state ? model.define(first + ": n", condition.scalars.at(which + "n")) : block.own("n")},
             {"Own u", has_state ? model.define(first + ": u", condition.vectors.at(which + "u")) : block.own("u")}};
}

/// u.n over the speed of sound of the isotropic gas.
Expression relaxed_mach_number(const TenMomentBlock& block) {
  Names inputs{block.own("density"), block.own("p")};
  for (int axis = 0; axis < 3; ++axis)
    inputs.insert(inputs.end(), {component_name(block.own("u"), axis), component_name(quantity::normal, axis)});
  return Expression::over("(c*d + e*f + g*h)*sqrt(0.6*a/b)", inputs);
}

/// An open side treats the normal gas as it would a five-moment fluid.
void declare_open_sides(Model& model, const TenMomentBlock& block) {
  const FluidBlock& fluid = block.fluid;
  const std::vector<int> sides = sides_where(fluid.conditions, is_open);
  if (sides.empty()) return;
  FluidBlock gas = gas_at_sides(fluid);
  declare_lasting_part(model, block);
  for (FluidCondition& condition : gas.conditions) {
    if (!is_open(condition)) continue;
    if (condition.kind == "outflow" && (block.relaxes() || block.fluid.may_evolve))
      relax_initial_tensor(model, block, condition);
    Settings settings = settings_of(gas) + turn_to_normal(model, fluid, condition);
    settings = settings + fit_gas_beyond(model, block, gas, condition) + far_field_keys(*model.domain, gas, condition);
    const auto image = [&](const std::string& of_gas, const std::string& name) {
      return make_node<OpenSideImage>(of(name, "density"), gas.name,
                                      settings + Settings{{"Beyond", of_gas}, {"Image", name}});
    };
    replace_outside(model, fluid, condition, image(outside(gas.name), outside(fluid.name)));
    if (condition.joint_sides.empty()) continue;
    for (const Node& node : {image(met_by(gas), met_by(fluid)),
                             make_node<VelocityAndPressure>(of(met_by(fluid), "p"), met_by(fluid), settings_of(fluid)),
                             formula_node(of(gas.name, "initial p"), condition.scalars.at("initial p"))})
      model.boundary_states.push_back({condition.joint_sides, node});
  }
  declare_boundary_states(model, gas);
  const std::string mean = quantity::inward_mean(gas.name);
  for (const Node& node :
       {make_node<NormalGas>(gas.name, gas.name, {{"State", fluid.name}}),
        make_node<NormalGas>(mean, mean, {{"State", quantity::inward_mean(fluid.name)}}),
        make_node<VelocityAndPressure>(of(gas.name, "u, p"), gas.name, settings_of(gas)),
        make_node<VelocityAndPressure>(outside(of(gas.name, "u, p")), outside(gas.name), settings_of(gas)),
        formula_node(block.own("relaxed Mach number"), relaxed_mach_number(block)),
        formula_node(of(gas.name, "n"), Expression::over("a", {of(fluid.name, "n")}))})
    model.boundary_states.push_back({sides, node});
  // For wall friction: relaxation at the rate nu gives a viscosity of p / nu, and without it no laminar flow develops.
  model.define(of(gas.name, "viscosity"),
               block.relaxes()
                   ? Expression::over("b > 0 ? a/b : 0", {of(fluid.name, "p"), block.own("rate of relaxation")})
                   : Expression{});
}

}  // namespace

std::string side_tensor(const FluidBlock& fluid, const Condition& condition, const std::string& which) {
  return condition.name + ": " + which + "tensor of " + fluid.name;
}

void declare_outside(Model& model, const TenMomentBlock& block) {
  const FluidBlock& fluid = block.fluid;
  const std::string name = outside(block.field());
  for (const FluidCondition& condition : fluid.conditions) {
    if (is_open(condition)) continue;
    model.boundary_states.push_back(
        {condition.sides, condition.kind == "slip"
                              ? make_node<MirroredAnisotropy>(name, fluid.name)
                              : make_node<CopiedAnisotropy>(name, outside(fluid.name), {{"From", fluid.name}})});
    if (condition.kind != "no-slip") continue;
    const std::string velocity = define_vector(model, block.field(), condition, "u");
    replace_outside(model, fluid, condition,
                    make_node<NoSlipImage>(of(fluid.name, condition.kind), fluid.name, {{"Velocity", velocity}}));
  }
  declare_open_sides(model, block);
}

}  // namespace larmor
