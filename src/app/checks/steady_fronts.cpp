#include "app/checks/steady_fronts.hpp"

#include "core/failure.hpp"
#include "fronts/fronts.hpp"
#include "physics/fluid/fluid_sensor.hpp"

namespace larmor {

void refuse_steady_fronts(const Problem& problem, const Equations& equations, double time, const Array& u) {
  std::vector<Capture> watched;
  for (FluidBlock fluid : problem.physics.fluids) {
    if (!fluid.captures_shocks || equations.treatment(quantity::of(fluid.name, "flux")) == Treatment::off) continue;
    fluid.conditions.clear();  // A jump to the state outside, as at an absorbing side, is no front in the mesh.
    watched.push_back(
        {fluid.name,
         {},
         std::make_shared<FluidSensor>(equations.model, equations.layout, std::vector{fluid}, std::nullopt),
         {}});
  }
  if (watched.empty()) return;
  Fronts fronts(equations.model, equations.layout, watched, 0);
  State state{zeros_like(u)};
  copy(u, *state.fields);
  fronts.sense(time, state);
  if (Fronts::roughness(state) <= Sensor::precaution) return;
  throw Failure(Reason::no_steady_state,
                "in the steady state found, " + fronts.roughest_place(state) + ", which only steps in time capture",
                "Resolve it with a finer mesh, or give the deck a Time list");
}

}  // namespace larmor
