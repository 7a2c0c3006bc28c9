// A fluid's flux in the cells, between them, and at each kind of side.
#include "larmor/detail/physics/open_sides.hpp"
#include "physics/wiring.hpp"

namespace larmor {
namespace {

using quantity::of;
using quantity::outside;

/// `other` is the prefix of the state on the face's other side.
template <class FaceFlux>
auto wired_flux(const FluidBlock& fluid, const std::string& other) {
  return [is = FluidNames(fluid.name), beyond = FluidNames(other), gamma = fluid.gamma](const Wiring& wire) {
    return FaceFlux{gamma, wire(quantity::normal), is.state(wire), beyond.state(wire), is.conserved<Source>(wire)};
  };
}

template <class FaceFlux>
Node face_flux(const FluidBlock& fluid, const std::string& other) {
  return build_node(of(fluid.name, "flux"), wired_flux<FaceFlux>(fluid, other));
}

Node chosen_face_flux(const FluidBlock& fluid) {
  return fluid.hllc ? face_flux<HllcFlux>(fluid, outside(fluid.name))
                    : face_flux<RusanovFlux>(fluid, outside(fluid.name));
}

Node flux_at_given_side(const FluidBlock& fluid, const Condition& condition, const std::string& other) {
  return build_node(of(fluid.name, "flux"), [axes = given_axes(condition, "u"),
                                             whole = wired_flux<RusanovFlux>(fluid, other)](const Wiring& wire) {
    return FluxAtGivenSide{axes, whole(wire)};
  });
}

Node flux_at_side(const FluidBlock& fluid, const Condition& condition) {
  const std::string other = outside(fluid.name);
  if (condition.kind == "absorbing") {
    return build_node(of(fluid.name, "flux"),
                      [is = FluidNames(fluid.name), beyond = FluidNames(other)](const Wiring& wire) {
                        return OutsideFlux{wire(quantity::normal), beyond.state(wire), is.conserved<Source>(wire)};
                      });
  }
  if (condition.kind != "prescribed") return chosen_face_flux(fluid);
  if (fluid.hllc || fluid.charge == 0 || !condition.gives("n") || !condition.gives("p"))
    return face_flux<HllcFlux>(fluid, other);
  return flux_at_given_side(fluid, condition, other);
}

/// Under HLLC, a flow of cold ions between two such sides would be unstable.
Node flux_at_joint_side(const FluidBlock& fluid, const Condition& condition) {
  return condition.kind == "outflow" ? face_flux<RusanovFlux>(fluid, met_by(fluid))
                                     : flux_at_given_side(fluid, condition, met_by(fluid));
}

}  // namespace

Term fluid_flux(const Plasma& plasma, const FluidBlock& fluid) {
  const FluidNames is(fluid.name);
  Term term{of(fluid.name, "flux")};
  term.cell = {build_node(term.name, [is](const Wiring& wire) {
    return EulerFlux{is.state(wire), wire(is.momentum), wire(is.energy)};
  })};
  const bool is_reduced = fluid.charge != 0 && plasma.maxwell.value().coupling == CouplingRule::reduced;
  (is_reduced ? term.reduced : term.cell).push_back(make_node<Carry>(term.name + " (mass)", is.momentum, is.density));
  term.interior_face = {chosen_face_flux(fluid)};
  for (const Condition& condition : fluid.conditions) {
    for (const auto& [other, sides] : sides_by_state(fluid, condition))
      term.boundary.push_back({sides, (other == met_by(fluid) ? flux_at_joint_side : flux_at_side)(fluid, condition)});
  }
  term.nature = Nature::flow;
  term.carried = fluid.name;
  term.crossing_rate = of(fluid.name, "crossing rate");
  return term;
}

}  // namespace larmor
