#pragma once

#include "larmor/detail/assembly/graph/keys.hpp"
#include "module/condition.hpp"

namespace larmor {

struct FluidCondition : Condition {
  /// At an outflow whose "p" is the ambient pressure: how soon that is restored, in crossings of the domain by sound.
  double crossings_to_ambient = HUGE_VAL;
  /// The sides at which the fluid meets the state `met_by` it, which another module defines, and not that outside.
  std::vector<int> joint_sides{};
};

/// Rates of a fluid's conserved variables, and a force for each mass that does its own work.
struct FluidSource {
  std::string name;
  std::optional<Expression> mass{}, energy{};
  std::optional<VectorExpression> momentum{}, acceleration{};
  bool changes = true;  ///< Whether any of them reads the time or the state.
};

struct FluidBlock {
  std::string name;
  double mass = 0;
  double charge = 0;
  double gamma = 0;
  bool hllc = false;
  bool captures_shocks = false;
  double least_number = 0, least_pressure = 0;
  std::optional<Expression> viscosity{}, heat_conductivity{};
  std::vector<FluidSource> sources{};
  std::vector<FluidCondition> conditions{};
  bool may_be_driven = false;  ///< Whether another block can keep its flow going.
  bool may_evolve = false;     ///< Whether a source, an exchange or a C++ term can change its uniform state.
  bool reacts = false;         ///< Whether the deck has reactions, which can use a fluid up.
  bool bears_shear = false;    ///< Without a viscosity.
  std::optional<std::string> free_energy{};  ///< A further energy density that can set off flows, as a quantity.
  /// The prefix of the gas whose waves cross an open side, if that is not the fluid itself. Its Gamma is 3, and another
  /// module defines its state, "initial p" and the "gamma" of its sound.
  std::optional<std::string> normal_gas{};

  bool has_floors() const { return least_number > 0 || least_pressure > 0; }
  bool diffuses() const { return viscosity || heat_conductivity; }
};

/// Whether it is of a kind that no fluid passes.
inline bool is_fluid_wall(const Condition& condition) {
  return condition.kind == "slip" || condition.kind == "no-slip";
}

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

  std::string density, momentum, energy, n, u, p, temperature;
};

/// The fluid as its open sides see it.
FluidBlock gas_at_sides(const FluidBlock& fluid);

/// The prefix of the state that a fluid meets at its joint sides.
inline std::string met_by(const FluidBlock& fluid) { return "met by " + fluid.name; }

/// What a fluid's nodes are built from: its constants, and the prefix of the state outside.
Settings settings_of(const FluidBlock& fluid);
/// Whether the initial state may lie beyond an outflow. A plasma's joint sound has a far field of its own, and a side
/// that keeps an ambient pressure needs none. Another module may give the values "far field gamma", "far field
/// viscosity", "far field rate", which adds to that of diffusion, "far field reach", a factor on both, and "far field
/// equilibrium", the weight with which shocks are kept.
bool may_have_far_field(const FluidBlock& fluid, const FluidCondition& condition);
/// Whether the side may leave both p and u.n free, for as long as sound takes to cross the domain.
bool lets_sound_out(const FluidCondition& condition);
/// The keys "Gives u_x" and so on.
Settings given_axes(const Condition& condition);
inline Settings all_axes() { return {{"Gives u_x", 1.0}, {"Gives u_y", 1.0}, {"Gives u_z", 1.0}}; }
/// A condition's sides, by the prefix of the state that the fluid meets there.
std::map<std::string, std::vector<int>> sides_by_state(const FluidBlock& fluid, const FluidCondition& condition);

}  // namespace larmor
