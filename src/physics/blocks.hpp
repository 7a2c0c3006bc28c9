// The blocks of a deck's Physics list, as data.
#pragma once

#include <map>
#include <optional>

#include "larmor/detail/assembly/node.hpp"
#include "larmor/detail/core/expression.hpp"

namespace larmor {

/// What holds for one block on some sides.
struct Condition {
  std::string name;
  std::string kind;
  std::vector<int> sides;
  std::map<std::string, Expression> scalars{};  ///< By the name after the block's, such as "T".
  std::map<std::string, VectorExpression> vectors{};
  Names given_components{};  ///< Of the vectors, such as "B_z".
  /// At an outflow whose "p" is the ambient pressure: how soon that is restored, in crossings of the domain by sound.
  double crossings_to_ambient = HUGE_VAL;
  /// At an outflow of a system of scalars: the quantity by which the state outside exceeds the last cell's mean.
  std::optional<std::string> rise_to_side{};
  /// Of a fluid: those of the sides through which it lets the plasma's joint sound out.
  std::vector<int> joint_sides{};

  bool gives(const std::string& value) const { return scalars.count(value) + vectors.count(value) > 0; }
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
  std::vector<Condition> conditions{};

  bool has_floors() const { return least_number > 0 || least_pressure > 0; }
  bool diffuses() const { return viscosity || heat_conductivity; }
};

/// Whether it is of a kind that no fluid passes.
inline bool is_fluid_wall(const Condition& condition) {
  return condition.kind == "slip" || condition.kind == "no-slip";
}

/// How the fluids and the fields act on each other within a cell.
enum class CouplingRule { full, reduced, upwind };
inline const Names coupling_names{"full", "reduced", "upwind"};

struct MaxwellBlock {
  std::string name;
  Expression permittivity{}, permeability{}, background_charge{};
  std::optional<CouplingRule> coupling{};  ///< If not given, the problem decides.
  Names explicit_fluids{};                 ///< Those whose electric force cannot be implicit.
  std::optional<Expression> conductivity{};
  std::optional<VectorExpression> current{}, external_field{};
  std::vector<Condition> conditions{};
};

struct CollisionBlock {
  std::string name;
  std::array<int, 2> species{};  ///< Places among the fluids.
  Expression frequency{};
  bool is_off = false;
};

struct ReactionBlock {
  std::string name;
  std::vector<int> reactants{}, products{};
  Expression rate{};  ///< The rate coefficient; with a table, the table's argument.
  std::vector<double> table_arguments{}, table_rates{};
  bool logarithmic = false;
  double energy_cost = 0;
  int payer = 0;
};

struct SolidBlock {
  std::string name;
  std::vector<int> species{};
  Expression level_set{};
  double rate = 0;
  VectorExpression velocity{};
  std::optional<Expression> temperature{};
};

struct ScalarTerm {
  std::string name;
  std::optional<VectorExpression> flux{};
  std::optional<Expression> source{}, wave_speed{};
  bool diffuses = false;          ///< Whether it is in HGrad, with a flux that reads a derivative.
  bool may_carry_tracer = false;  ///< Whether its speed reads no field, and its flux none but its own.
  /// Whether its flux is nonlinear: in L2 in the scalars there, and in HGrad in its own where that has no gradient.
  bool steepens = false;
  bool is_off = false;
};

/// du/dt + div(flux) = source, summed over its terms.
struct ScalarBlock {
  std::string name;
  bool is_discontinuous = false;
  bool captures_shocks = false;
  bool is_in_system = false;  ///< In L2: its flux reads one of some scalars whose fluxes read each other.
  double size = 0;
  bool follows_decay = false;
  std::vector<ScalarTerm> terms{};
  std::vector<Condition> conditions{};
};

/// q + grad phi = 0 and div q = source.
struct PoissonBlock {
  std::string name;
  Expression source{};
  bool reads_state = false, reads_potential = false;  ///< The source does.
  std::vector<Condition> conditions{};
};

/// A term or a closure that a program has compiled, with the expressions that the deck gives it.
struct CompiledBlock {
  std::string name, type;
  std::optional<Node> node{};
  std::map<std::string, Expression> expressions{};
};

}  // namespace larmor
