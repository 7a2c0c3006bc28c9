#pragma once

#include <algorithm>
#include <optional>

#include "assembly/model.hpp"
#include "physics/blocks.hpp"

namespace larmor {

/// Five-moment fluids, the field that the charged ones move in, and what acts between them.
struct Plasma {
  std::vector<FluidBlock> fluids{};
  std::optional<MaxwellBlock> maxwell{};
  std::vector<CollisionBlock> collisions{};
  std::vector<ReactionBlock> reactions{};
  std::vector<SolidBlock> solids{};
};

inline bool has_moving_charges(const Plasma& plasma) {
  return plasma.maxwell && std::any_of(plasma.fluids.begin(), plasma.fluids.end(),
                                       [](const FluidBlock& fluid) { return fluid.charge != 0; });
}

namespace quantity {

inline const std::string total_energy = "total energy";
inline const std::string charge = "total charge";
inline const std::string unsigned_charge = "total unsigned charge";
inline const std::string magnetic_field_squared = "squared B";
inline const std::string divergence_squared = "squared div B over the inverse cell width";
/// The field that only upwind coupling has.
inline const std::string smooth_drift = "smooth drift";
/// The field that Gauss's law is tested with.
inline const std::string potential = "scalar potential";

/// A block's quantity or term.
inline std::string of(const std::string& block, const std::string& name) { return block + "." + name; }
/// The quantity that holds an output's initial value.
inline std::string initial(const std::string& name) { return "initial " + name; }

}  // namespace quantity

/// The names of the mass and of the energy that a fluid's floors have added, in a state and in the history.
inline std::array<std::string, 2> floor_columns(const FluidBlock& fluid) {
  return {quantity::of(fluid.name, "floor_mass"), quantity::of(fluid.name, "floor_energy")};
}

CouplingRule coupling_of(const Model& model);

/// Sets the `joint_sides` of the fluids' conditions: those at which every charged fluid lets waves out.
void find_joint_sides(Plasma& plasma);

/// The term whose sources are the fluids' conserved variables, given the initial n, u and p.
Term initial_fluids(const Plasma& plasma);

/// The term whose cell sum is not 0 where one of the fluids has a strong jump at the boundary.
Term boundary_jumps(const std::vector<FluidBlock>& fluids);
/// The term whose sources, on prescribed sides, are the fluids' conserved variables in the state that they meet there.
Term prescribed_states(const std::vector<FluidBlock>& fluids);
/// The sides on which electric flux can end.
std::vector<int> grounded_sides(const Plasma& plasma);
/// The sides through which charge or electric flux can pass, where Gauss's law is not tested.
std::vector<int> open_sides(const Plasma& plasma);
/// Those of them that are no wall to some charged fluid.
std::vector<int> sides_open_to_charge(const Plasma& plasma);
/// Terms of the potential, named as those of the model whose currents leave charge that no fluid holds.
std::vector<Term> charging_currents(const Plasma& plasma);
/// Terms whose cell sums are the power that the fields get from "sides", "drive" and "conduction", as far as there are
/// any. Each has the name of the model's term that gives it.
std::map<std::string, Term> field_powers(Model& model, const MaxwellBlock& maxwell);
/// Terms of the potential: the residual of Gauss's law, and what it is measured against.
Term gauss_residual(const Plasma& plasma);
Term gauss_scale(const Plasma& plasma);

/// The mass of E in insulators, which are everywhere unless the block `conducts`, and a share of that of B.
Term extra_mass_of_fields(const Plasma& plasma, bool conducts, double share_of_b);

}  // namespace larmor
