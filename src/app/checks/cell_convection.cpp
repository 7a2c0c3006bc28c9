#include "app/checks/cell_convection.hpp"

#include "assembly/monitor.hpp"
#include "core/failure.hpp"

namespace larmor {

void refuse_convection_within_cells(const Problem& problem, const Equations& equations, double time, const Array& u) {
  constexpr double most_roughness = 2, most_peclet = 10;
  for (const FluidBlock& fluid : problem.physics.fluids) {
    if (!fluid.heat_conductivity) continue;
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
}

}  // namespace larmor
