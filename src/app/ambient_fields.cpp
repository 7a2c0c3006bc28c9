#include "app/ambient_fields.hpp"

#include <algorithm>
#include <set>

#include "larmor/detail/core/error.hpp"

namespace larmor {
namespace {

using quantity::of;

/// Defines the initial values as quantities that can be read at any time, at a point or next to it.
class FrozenValues {
 public:
  explicit FrozenValues(Problem& problem) : definitions_(problem.definitions) {
    for (const auto& definition : problem.definitions) known_[definition.name] = definition.value;
    for (const auto& given : problem.initial) known_[quantity::initial(given.name)] = given.value;
    known_["t"] = Expression::number(0);
    for (const auto& definition : problem.definitions) defined_.insert(definition.name);
  }

  /// Null if it is 0 everywhere.
  const Expression* given(const std::string& output) const {
    const auto found = known_.find(quantity::initial(output));
    return found == known_.end() || found->second.constant() == 0.0 ? nullptr : &found->second;
  }

  std::string value(const std::string& output) { return frozen(quantity::initial(output), "", 0); }

  /// By central differences over a ten-thousandth of a cell.
  std::string slope(const std::string& output, int axis) {
    constexpr double share = 1e-4;
    const std::string name = quantity::initial(output);
    const std::string along = axis_names.at(axis);
    return define(text("d", along, " of ", name),
                  Expression::over("(a - b)*c/(2*share)",
                                   {frozen(name, along, share), frozen(name, along, -share), quantity::inverse_width},
                                   {{"share", share}}));
  }

  /// Along the outward normal of a side, from two points just within it.
  Expression outward_slope(const std::string& output) {
    constexpr double share = 1e-4;
    if (given(output) == nullptr) return {};
    const std::string name = quantity::initial(output);
    return Expression::over(
        "(a - b)*c/share",
        {frozen(name, quantity::normal, -share), frozen(name, quantity::normal, -2 * share), quantity::inverse_width},
        {{"share", share}});
  }

  std::string define(const std::string& name, const Expression& value) {
    if (defined_.insert(name).second) definitions_.push_back({name, value, "Initial Conditions"});
    return name;
  }

 private:
  /// The quantity at t = 0, at a point that is shifted by a share of a cell along an axis or the normal.
  std::string frozen(const std::string& name, const std::string& axis, double shift) {
    std::string twin = text(name, " at the start", axis.empty() ? "" : text(", ", axis, " + ", shift, " cells"));
    if (name == axis)
      return define(twin, Expression::over("a + shift/b", {name, quantity::inverse_width}, {{"shift", shift}}));
    if (axis == quantity::normal && std::count(axis_names.begin(), axis_names.end(), name) > 0) {
      return define(twin, Expression::over("a + shift*c/b", {name, quantity::inverse_width, text(axis, "_", name)},
                                           {{"shift", shift}}));
    }
    if (known_.count(name) == 0) return name;
    // It is marked first, since a deck's initial values may be circular. The DAG then says so.
    if (!defined_.insert(twin).second) return twin;
    Expression value = known_.at(name);
    for (std::string& variable : value.variables) variable = frozen(variable, axis, shift);
    definitions_.push_back({twin, value, "Initial Conditions"});
    return twin;
  }

  std::vector<Given<Expression>>& definitions_;
  std::map<std::string, Expression> known_;
  std::set<std::string> defined_;
};

/// A component of the initial E, or of B + curl A, unless it is 0.
std::optional<Expression> ambient(FrozenValues& values, const std::string& block, const std::string& field, int axis,
                                  int dimension) {
  const std::string name = component_name(of(block, field), axis);
  const Expression* given = values.given(name);
  Names parts;
  std::string sum = "0";
  const auto add = [&](char sign, const std::string& part) {
    sum += {sign, static_cast<char>('a' + parts.size())};
    parts.push_back(part);
  };
  if (given != nullptr) add('+', values.value(name));
  for (const int turn : {1, 2}) {
    const int along = (axis + turn) % 3;
    const std::string potential = component_name(of(block, "A"), (axis + 3 - turn) % 3);
    if (field == "B" && along < dimension && values.given(potential) != nullptr)
      add(turn == 1 ? '+' : '-', values.slope(potential, along));
  }
  return parts.empty() ? std::nullopt : std::optional(Expression::over(sum, parts));
}

/// In a plasma the field passes sound from one fluid to the other, so the wave that leaves fixes only the sum of their
/// pressures. A charged fluid whose n is given therefore has the pressure of its initial entropy.
void add_initial_state(FrozenValues& values, const FluidBlock& fluid, Condition& condition) {
  const auto first = [&](const std::string& value) {
    return Expression::over("a", {values.value(of(fluid.name, value))});
  };
  condition.scalars["initial n"] = first("n");
  condition.scalars["initial p"] = first("p");
  for (int axis = 0; axis < 3; ++axis) condition.vectors["initial u"].at(axis) = first(component_name("u", axis));
  if (fluid.charge == 0 || !condition.gives("n") || condition.gives("p")) return;
  const std::string given =
      values.define(text(condition.name, ": given ", fluid.name, ".n"), condition.scalars.at("n"));
  condition.scalars["p"] =
      Expression::over("a*(b/c)^gamma", {values.value(of(fluid.name, "p")), given, values.value(of(fluid.name, "n"))},
                       {{"gamma", fluid.gamma}});
}

/// What drives and brakes a neutral fluid, or all the charged ones, which move together.
struct Drive {
  bool is_fed = false, has_inlet = false, is_pushed = false, has_friction = false;
  bool lasts = false;  ///< Whether anything can keep a flow going.
};

Drive drive_of(const FluidBlock& own, const Physics& physics, int dimension) {
  const auto moves = [](const Expression& part) { return part.constant() != 0.0; };
  Drive drive;
  drive.lasts = physics.fluids.size() > 1 || physics.maxwell || !physics.solids.empty() || !physics.compiled.empty();
  for (const FluidBlock& fluid : physics.fluids) {
    if (own.charge != 0 ? fluid.charge == 0 : &fluid != &own) continue;
    drive.lasts |= !fluid.sources.empty();
    for (const FluidSource& source : fluid.sources) drive.is_pushed |= source.momentum || source.acceleration;
    for (const Condition& side : fluid.conditions) {
      drive.has_friction |= side.kind == "no-slip" && dimension > 1;
      drive.lasts |= !side.scalars.empty() || !side.vectors.empty();
      if (side.kind != "prescribed") continue;
      drive.is_fed = true;
      drive.is_pushed |= side.gives("p");
      drive.has_inlet |=
          side.gives("u") && std::any_of(side.vectors.at("u").begin(), side.vectors.at("u").end(), moves);
    }
  }
  return drive;
}

}  // namespace

void keep_ambient_fields(Problem& problem) {
  if (!problem.physics.maxwell) return;
  MaxwellBlock& maxwell = *problem.physics.maxwell;
  FrozenValues values(problem);
  for (Condition& condition : maxwell.conditions) {
    if (condition.kind != "absorbing") continue;
    for (const std::string field : {"E", "B"}) {
      for (int axis = 0; axis < 3; ++axis) {
        if (contains(condition.given_components, component_name(field, axis))) continue;
        if (const auto value = ambient(values, maxwell.name, field, axis, problem.mesh.shape.dimension))
          condition.vectors[field].at(axis) = *value;
      }
    }
  }
}

void keep_ambient_scalars(Problem& problem) {
  if (problem.time.is_steady) return;
  FrozenValues values(problem);
  for (ScalarBlock& scalar : problem.physics.scalars) {
    for (Condition& condition : scalar.conditions) {
      if (scalar.is_in_system && condition.kind == "outflow")
        condition.scalars["initial slope"] = values.outward_slope(of(scalar.name, "u"));
    }
  }
}

void keep_ambient_fluids(Problem& problem) {
  // Sound of the angular frequency w is reflected by a share of about c / (2 w L crossings), after Poinsot and Lele.
  constexpr double crossings_in_time = 2, at_once = 1e-30;
  FrozenValues values(problem);
  std::vector<FluidBlock>& fluids = problem.physics.fluids;
  std::vector<Drive> drives(fluids.size());
  std::transform(fluids.begin(), fluids.end(), drives.begin(), [&](const FluidBlock& fluid) {
    return drive_of(fluid, problem.physics, problem.mesh.shape.dimension);
  });
  bool is_plasma_fed = false;
  for (std::size_t s = 0; s < fluids.size(); ++s) is_plasma_fed |= fluids[s].charge != 0 && drives[s].is_fed;
  for (std::size_t s = 0; s < fluids.size(); ++s) {
    FluidBlock& fluid = fluids[s];
    const Drive& drive = drives[s];
    // A side that lets sound out holds back a good part of what friction takes. That slows a flow which no inlet holds.
    const bool is_held = problem.time.is_steady || (drive.has_friction && drive.is_pushed && !drive.has_inlet);
    for (Condition& condition : fluid.conditions) {
      const bool is_outflow = condition.kind == "outflow";
      const bool is_drawn = is_held || (drive.has_friction && drive.lasts);
      if (condition.kind == "prescribed" || (is_outflow && (is_plasma_fed ? !is_held : fluid.charge == 0 && !is_drawn)))
        add_initial_state(values, fluid, condition);
      if (!is_outflow || !is_drawn) continue;
      condition.scalars["p"] = Expression::over("a", {values.value(of(fluid.name, "p"))});
      condition.crossings_to_ambient = is_held ? at_once : crossings_in_time;
    }
  }
}

}  // namespace larmor
