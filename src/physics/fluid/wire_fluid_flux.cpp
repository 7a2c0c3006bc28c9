// A fluid's flux in the cells, between them, and at each kind of side.

#include "larmor/detail/assembly/graph/basic_nodes.hpp"
#include "physics/fluid/nodes/open_sides.hpp"
#include "physics/fluid/wiring.hpp"

namespace larmor {
namespace {

using quantity::of;

template <class Struct>
Node flux_of(const FluidBlock& fluid, const Settings& more = {}) {
  return make_node<Struct>(of(fluid.name, "flux"), fluid.name, settings_of(fluid) + more);
}

Node chosen_face_flux(const FluidBlock& fluid) {
  return fluid.hllc ? flux_of<HllcFlux>(fluid) : flux_of<RusanovFlux>(fluid);
}

Node flux_at_side(const FluidBlock& fluid, const FluidCondition& condition) {
  if (condition.kind == "absorbing") return flux_of<OutsideFlux>(fluid);
  // StressAtOutflow balances the upwind flux of the incoming wave. Rusanov's is off by a factor of order the Mach
  // number.
  if (condition.kind == "outflow" && lets_sound_out(condition) && fluid.diffuses() && fluid.charge == 0)
    return flux_of<HllcFlux>(fluid);
  if (condition.kind != "prescribed") return chosen_face_flux(fluid);
  if (fluid.hllc || fluid.charge == 0 || !condition.gives("n") || !condition.gives("p"))
    return flux_of<HllcFlux>(fluid);
  return flux_of<FluxAtGivenSide>(fluid, given_axes(condition));
}

/// Under HLLC, a flow of cold ions between two such sides would be unstable.
Node flux_at_joint_side(const FluidBlock& fluid, const FluidCondition& condition) {
  const Settings met{{"Outside", met_by(fluid)}};
  return condition.kind == "outflow" ? flux_of<RusanovFlux>(fluid, met)
                                     : flux_of<FluxAtGivenSide>(fluid, met + given_axes(condition));
}

}  // namespace

Term fluid_flux(const FluidBlock& fluid) {
  const FluidNames is(fluid.name);
  Term term{of(fluid.name, "flux")};
  term.cell = {flux_of<EulerFlux>(fluid), flux_node(term.name + " (mass)", is.momentum, is.density)};
  term.interior_face = {chosen_face_flux(fluid)};
  for (const FluidCondition& condition : fluid.conditions) {
    for (const auto& [other, sides] : sides_by_state(fluid, condition)) {
      const Node flux = (other == met_by(fluid) ? flux_at_joint_side : flux_at_side)(fluid, condition);
      term.boundary.push_back({sides, flux, is_fluid_wall(condition)});
    }
  }
  term.nature = Nature::flow;
  term.carried = fluid.name;
  term.crossing_rate = of(fluid.name, "crossing rate");
  return term;
}

}  // namespace larmor
