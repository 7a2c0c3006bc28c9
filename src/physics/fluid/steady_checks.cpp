#include "physics/fluid/steady_checks.hpp"

#include "assembly/operators/monitor.hpp"
#include "mesh/cell_map.hpp"
#include "module/steady_fronts.hpp"
#include "physics/fluid/floors.hpp"
#include "physics/fluid/fluid_sensor.hpp"

namespace larmor {
namespace {

/// A subsonic and a supersonic state can have the same flux. Nodes that alternate between them are a root too, with no
/// jump on any face: the density goes there and back within a cell.
void refuse_shocks_within_cells(const FluidBlock& fluid, const Equations& equations, double time, const Array& u) {
  constexpr double most_detour = 0.3;
  const Mesh& mesh = equations.model.domain->mesh;
  const auto its = [&](const std::string& name) { return quantity::of(fluid.name, name); };
  Model model = equations.model;
  const std::string mach = model.define(
      its("squared Mach number"),
      Expression::over("(a^2 + b^2 + c^2)*d/(gamma*e)", {its("u_x"), its("u_y"), its("u_z"), its("density"), its("p")},
                       {{"gamma", fluid.gamma}}));
  std::string flaw;
  for (int axis = 0; axis < mesh.dimension(); ++axis) {
    const Names slope{text("d", axis_names.at(axis), "(", its("n"), ")")};
    const std::string rise = model.define(text(its("rise "), axis), Expression::over("a", slope));
    const std::string path = model.define(text(its("path "), axis), Expression::over("abs(a)", slope));
    Monitor monitor(model, equations.layout,
                    {{mach, Summary::smallest},
                     {mach, Summary::largest},
                     {its("n"), Summary::integral},
                     {rise, Summary::integral},
                     {path, Summary::integral}});
    monitor.measure(time, u);
    const std::vector<double> slowest = monitor.by_cell(0), fastest = monitor.by_cell(1), number = monitor.by_cell(2),
                              rises = monitor.by_cell(3), paths = monitor.by_cell(4);
    for (int cell = 0; cell < mesh.owned_cells && flaw.empty(); ++cell) {
      const double detour = (paths[cell] - std::abs(rises[cell])) * widths_of(mesh, cell).at(axis) / number[cell];
      if (slowest[cell] < 1 && fastest[cell] > 1 && detour > most_detour) flaw = cell_place(mesh, cell);
    }
  }
  if (flaw = mesh.comm.first_of(flaw); flaw.empty()) return;
  throw Failure(Reason::no_steady_state,
                text("the only steady state found is an artefact of the mesh: ", fluid.name,
                     " passes the speed of sound twice in the cell at ", flaw),
                "Start nearer to the steady state, or give the deck a Time list");
}

/// A velocity that alternates within a cell moves no mass out of it, but buoyancy can drive it, and it can pump heat.
/// That is refused where it outweighs conduction.
void refuse_convection_within_cells(const FluidBlock& fluid, const Equations& equations, double time, const Array& u) {
  constexpr double most_roughness = 2, most_peclet = 10;
  const auto its = [&](const std::string& name) { return quantity::of(fluid.name, name); };
  const auto slope = [&](const std::string& axis) { return text("d", axis, "(", its("u_" + axis), ")"); };
  Model model = equations.model;
  const std::string roughness = model.define(
      its("squared h div u"),
      Expression::over("((a + b + c)/d)^2", {slope("x"), slope("y"), slope("z"), quantity::inverse_width}));
  const std::string speed =
      model.define(its("squared speed"), Expression::over("a^2 + b^2 + c^2", {its("u_x"), its("u_y"), its("u_z")}));
  const std::string peclet =
      model.define(its("Peclet number of div u"),
                   Expression::over("sqrt(a)/b*capacity*c/d",
                                    {roughness, quantity::inverse_width, its("n"), its("heat conductivity")},
                                    {{"capacity", fluid.gamma / (fluid.gamma - 1)}}));
  Monitor monitor(model, equations.layout,
                  {{roughness, Summary::integral}, {speed, Summary::integral}, {peclet, Summary::largest}});
  monitor.measure(time, u);
  if (monitor(roughness) > most_roughness * most_roughness * monitor(speed) &&
      monitor(peclet, Summary::largest) > most_peclet) {
    throw Failure(Reason::no_steady_state,
                  text("the only steady state found is an artefact of the mesh: ", fluid.name,
                       " convects within the cell at ", monitor.place(peclet, Summary::largest)),
                  "Start nearer to the steady state, or refine the mesh");
  }
}

/// A wall has no grip on a vacuum, so a fluid that has emptied a point of one can seem steady whatever the wall does.
void refuse_vacuum_within_cells(const FluidBlock& fluid, const Equations& equations, double time, const Array& u) {
  constexpr double most_contrast = 1e6;
  const Mesh& mesh = equations.model.domain->mesh;
  Model model = equations.model;
  const std::string size =
      model.define(quantity::of(fluid.name, "size of n"), Expression::over("abs(a)", {quantity::of(fluid.name, "n")}));
  Monitor monitor(model, equations.layout, {{size, Summary::smallest}, {size, Summary::largest}},
                  Quadrature::interpolation(mesh.shape, model.domain->order));  // These points take in the faces.
  monitor.measure(time, u);
  const std::vector<double> thinnest = monitor.by_cell(0), densest = monitor.by_cell(1);
  std::string flaw;
  for (int cell = 0; cell < mesh.owned_cells && flaw.empty(); ++cell) {
    if (densest[cell] > most_contrast * thinnest[cell]) flaw = cell_place(mesh, cell);
  }
  if (flaw = mesh.comm.first_of(flaw); flaw.empty()) return;
  throw Failure(Reason::no_steady_state,
                text("the only steady state found is an artefact of the mesh: ", fluid.name,
                     " has a vacuum within the cell at ", flaw),
                "Check that heat and mass can leave as fast as they come, or give the deck a Time list");
}

void refuse_state_under_floors(const std::vector<FluidBlock>& fluids, const Equations& equations, const Array& u) {
  State state{zeros_like(u)};
  copy(u, *state.unknowns);
  Floors(equations.model, equations.layout, fluids).apply(state);
  for (const FluidBlock& fluid : fluids) {
    const auto [mass, energy] = floor_columns(fluid);
    if (state.scalar(mass) == 0 && state.scalar(energy) == 0) continue;
    throw Failure(Reason::under_floor, text("the steady state of ", fluid.name, " lies under its ",
                                            state.scalar(mass) > 0 ? "Density Floor" : "Pressure Floor"));
  }
}

}  // namespace

void SteadyFluidCheck::of_steady_candidate(const Moment& now) {
  for (const FluidBlock& fluid : fluids_) {
    refuse_vacuum_within_cells(fluid, equations_, now.time, *now.fields);
    if (fluid.heat_conductivity) refuse_convection_within_cells(fluid, equations_, now.time, *now.fields);
  }
}

void SteadyFluidCheck::of_steady_state(const Moment& now) {
  refuse_state_under_floors(fluids_, equations_, now.unknowns);
  std::vector<FluidBlock> captured;
  std::vector<Capture> captures;
  for (FluidBlock fluid : fluids_) {
    if (!fluid.captures_shocks || !equations_.has_active(quantity::of(fluid.name, "flux"))) continue;
    fluid.conditions.clear();  // A jump to the state outside, as at an absorbing side, is no front in the mesh.
    captures.push_back(capture_of(equations_, {fluid}));
    captured.push_back(fluid);
  }
  refuse_steady_fronts(equations_, captures, now);
  for (const FluidBlock& fluid : captured) refuse_shocks_within_cells(fluid, equations_, now.time, *now.fields);
}

}  // namespace larmor
