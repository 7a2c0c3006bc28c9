// What the files that wire blocks into a model share.
#pragma once

#include "larmor/detail/assembly/basic_nodes.hpp"
#include "larmor/detail/physics/fluid_handles.hpp"
#include "physics/plasma.hpp"

namespace larmor {

/// The names of a fluid's quantities.
struct FluidNames {
  explicit FluidNames(const std::string& prefix)
      : density(quantity::of(prefix, "density")),
        momentum(quantity::of(prefix, "momentum")),
        energy(quantity::of(prefix, "energy")),
        n(quantity::of(prefix, "n")),
        u(quantity::of(prefix, "u")),
        p(quantity::of(prefix, "p")),
        temperature(quantity::of(prefix, "T")) {}

  FluidState state(const Wiring& wire) const { return {wire(density), wire(momentum), wire(energy), wire(u), wire(p)}; }

  template <template <class> class Kind>
  Conserved<Kind> conserved(const Wiring& wire) const {
    return {wire(density), wire(momentum), wire(energy)};
  }

  std::string density, momentum, energy, n, u, p, temperature;
};

/// Names the quantity that holds a variable's size.
inline std::string size_of(Model& model, const std::string& block, const std::string& variable) {
  model.blocks[variable] = block;
  return model.sizes[variable] = "size of " + variable;
}

/// Define one of a condition's values for a block, as zero if it is not given, and return the quantity's name.
std::string define_scalar(Model& model, const std::string& block, const Condition& condition, const std::string& value);
std::string define_vector(Model& model, const std::string& block, const Condition& condition, const std::string& value);
/// 1 for each component of a vector that a condition gives, and else 0.
Vec<double> given_axes(const Condition& condition, const std::string& value);

/// The prefix of the state that a fluid meets at its joint sides. At the others it meets that outside.
inline std::string met_by(const FluidBlock& fluid) { return "met by " + fluid.name; }
/// Defines those states. Collective.
void add_joint_sound(Model& model, const Plasma& plasma);
/// A condition's sides, by the prefix of the state that the fluid meets there.
std::map<std::string, std::vector<int>> sides_by_state(const FluidBlock& fluid, const Condition& condition);

Term fluid_flux(const Plasma& plasma, const FluidBlock& fluid);
void add_fluid(Model& model, const Plasma& plasma, const FluidBlock& fluid, const SpacePtr& space);
void add_viscosity(Model& model, const FluidBlock& fluid);
/// Fields that `move_fluids` are measured against the energy of everything, and others against their own.
void add_maxwell(Model& model, const MaxwellBlock& maxwell, bool move_fluids);
void add_lorentz_force(Model& model, const FluidBlock& fluid, const MaxwellBlock& maxwell);
/// The smooth drift, and the resistive field that the charged fluids feel besides E.
void add_upwind_coupling(Model& model, const Plasma& plasma);
Node resistive_force(const FluidBlock& fluid, const MaxwellBlock& maxwell);
void add_collisions(Model& model, const CollisionBlock& block, const std::vector<FluidBlock>& fluids);
void add_reaction(Model& model, const ReactionBlock& block, const std::vector<FluidBlock>& fluids);
void add_solid(Model& model, const SolidBlock& block, const std::vector<FluidBlock>& fluids);
void add_scalar(Model& model, const ScalarBlock& scalar, const SpacePtr& nodal);
void add_poisson(Model& model, const PoissonBlock& poisson);
void add_compiled(Model& model, const CompiledBlock& block);

}  // namespace larmor
