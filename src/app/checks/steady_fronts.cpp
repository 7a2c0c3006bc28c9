#include "app/checks/steady_fronts.hpp"

#include "assembly/monitor.hpp"
#include "core/failure.hpp"
#include "fronts/fronts.hpp"
#include "mesh/cell_map.hpp"
#include "physics/captures.hpp"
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

bool can_shock(const std::vector<ScalarBlock>& scalars) {
  return std::any_of(scalars.begin(), scalars.end(), [](const ScalarBlock& scalar) {
    return scalar.is_discontinuous &&
           std::any_of(scalar.terms.begin(), scalar.terms.end(), [](const ScalarTerm& term) { return term.steepens; });
  });
}

}  // namespace

void refuse_steady_fronts(const Problem& problem, const Equations& equations, double time, const Array& u) {
  std::vector<Capture> watched;
  const auto is_watched = [&](const FluidBlock& fluid) {
    return fluid.captures_shocks && equations.treatment(quantity::of(fluid.name, "flux")) != Treatment::off;
  };
  for (FluidBlock fluid : problem.physics.fluids) {
    if (!is_watched(fluid)) continue;
    fluid.conditions.clear();  // A jump to the state outside, as at an absorbing side, is no front in the mesh.
    watched.push_back(
        {fluid.name,
         {},
         std::make_shared<FluidSensor>(equations.model, equations.layout, std::vector{fluid}, std::nullopt),
         {}});
  }
  const auto is_on = [&](const std::string& term) { return equations.treatment(term) != Treatment::off; };
  constexpr double least_share = 0.3;  // A steady flux is often uniform, and its spread then only the mesh's error.
  const auto scalars = capture_scalars(problem.physics, equations.model, equations.layout, is_on, least_share);
  if (scalars && can_shock(problem.physics.scalars)) watched.push_back(*scalars);
  if (watched.empty()) return;
  Fronts fronts(equations.model, equations.layout, watched, 0);
  State state{zeros_like(u)};
  copy(u, *state.fields);
  fronts.sense(time, state);
  if (Fronts::roughness(state) > Sensor::precaution) {
    throw Failure(Reason::no_steady_state,
                  "in the steady state found, " + fronts.roughest_place(state) + ", which only steps in time capture",
                  "Resolve it with a finer mesh, or give the deck a Time list");
  }
  for (const FluidBlock& fluid : problem.physics.fluids) {
    if (is_watched(fluid)) refuse_shocks_within_cells(fluid, equations, time, u);
  }
}

}  // namespace larmor
