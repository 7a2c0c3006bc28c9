// Connects a fluid's nodes into fields, closures and terms.
#pragma once

#include "module/traits.hpp"
#include "physics/fluid/block.hpp"

namespace larmor {

void declare_fluid(const Builder& builder, const FluidBlock& fluid);
/// The state outside each side.
void declare_boundary_states(Model& model, const FluidBlock& fluid);
/// The keys of a FarField. Collective.
Settings far_field_keys(const Domain& domain, const FluidBlock& fluid, const FluidCondition& condition);
Term fluid_flux(const FluidBlock& fluid);
Term viscous_term(Model& model, const FluidBlock& fluid);

/// The term whose sources are the fluids' conserved variables, given the initial n, u and p.
Term initial_fluids(const std::vector<FluidBlock>& fluids);
/// The term whose cell sum is not 0 where one of the fluids has a strong jump at the boundary.
Term boundary_jumps(const std::vector<FluidBlock>& fluids);
/// The term whose sources, on prescribed sides, are the fluids' conserved variables in the state that they meet there.
Term prescribed_states(const std::vector<FluidBlock>& fluids);

}  // namespace larmor
