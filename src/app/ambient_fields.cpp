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
    const std::string name = quantity::initial(output);
    const std::string along = axis_names.at(axis);
    return define(text("d", along, " of ", name),
                  Expression::over("(a - b)*c/(2*share)",
                                   {frozen(name, along, share), frozen(name, along, -share), quantity::inverse_width},
                                   {{"share", share}}));
  }

  /// From now on, what reads this field reads its initial value.
  void freeze_field(const std::string& output) { fields_.insert(output); }

  /// The quantity just within a side, where `outward_change` is centred.
  std::string on_side(const std::string& name) { return frozen(name, quantity::normal, -1.5 * share); }

  /// From two points just within a side: the derivative along its outward normal, or the part of that which comes
  /// `through_fields`; or along `inward_position`, the rise from there to the side.
  std::string outward_change(const std::string& name, const std::string& along) {
    const Names values{frozen(name, along, -share), frozen(name, along, -2 * share), quantity::inverse_width};
    const char* formula = along == quantity::inward_position ? "(a - b)/share" : "(a - b)*c/share";
    return define(text("change of ", name, " along ", along), Expression::over(formula, values, {{"share", share}}));
  }
  static inline const std::string through_fields = "the normal, in fields alone";

  std::string define(const std::string& name, const Expression& value) {
    if (defined_.insert(name).second) definitions_.push_back({name, value, "Initial Conditions"});
    known_.emplace(name, value);
    return name;
  }

 private:
  static constexpr double share = 1e-4;

  /// The quantity at t = 0, at a point that is shifted by a share of a cell along an axis, or as in `outward_change`.
  std::string frozen(const std::string& name, const std::string& axis, double shift) {
    std::string twin = text(name, " at the start", axis.empty() ? "" : text(", ", axis, " + ", shift, " cells"));
    if (name == axis)
      return define(twin, Expression::over("a + shift/b", {name, quantity::inverse_width}, {{"shift", shift}}));
    if (fields_.count(name) > 0) {
      if (given(name) == nullptr) return define(twin, Expression{});
      return frozen(quantity::initial(name), axis == through_fields ? quantity::normal : axis, shift);
    }
    const bool is_coordinate = std::count(axis_names.begin(), axis_names.end(), name) > 0;
    if (is_coordinate && axis == quantity::inward_position)
      return define(twin, Expression::over("a + shift*(a - b)", {name, text(axis, "_", name)}, {{"shift", shift}}));
    if (is_coordinate && axis == quantity::normal) {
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
  std::set<std::string> defined_, fields_;
};

/// The factor on the initial slopes along a side's normal n with which this scalar's equation would be at rest there:
/// (S - dF.n/dn at fixed u) / (dF.n/du du/dn), for its source S and its flux F. It is 0 if the slopes drive nothing.
std::string balancing_factor(FrozenValues& values, const ScalarBlock& scalar) {
  const std::string none = values.define("no flux or source of " + scalar.name, Expression{});
  std::string flux = none, source = none;
  const auto add = [&](std::string& sum, const std::string& name, const Expression& part, const std::string& weight) {
    const Names parts{sum, values.define(name, part), weight};
    sum = values.define("sum up to " + name, Expression::over("a + b*c", parts));
  };
  const std::string one = values.define("weight of a source", Expression::number(1));
  for (const ScalarTerm& term : scalar.terms) {
    if (term.is_off) continue;
    const std::string name = of(scalar.name, term.name) + " on a side";
    if (term.source) add(source, name + ": source", *term.source, one);
    for (int axis = 0; axis < 3 && term.flux; ++axis)
      add(flux, component_name(name + ": flux", axis), term.flux->at(axis), component_name(quantity::normal, axis));
  }
  return values.define("balancing factor of " + scalar.name,
                       Expression::over("c == 0 ? 0 : (a - b + c)/c",
                                        {values.on_side(source), values.outward_change(flux, quantity::normal),
                                         values.outward_change(flux, FrozenValues::through_fields)}));
}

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
  std::vector<ScalarBlock>& scalars = problem.physics.scalars;
  std::vector<std::pair<const ScalarBlock*, Condition*>> outflows;
  for (ScalarBlock& scalar : scalars) {
    for (Condition& condition : scalar.conditions) {
      if (scalar.is_in_system && condition.kind == "outflow") outflows.emplace_back(&scalar, &condition);
    }
  }
  // The initial state of a steady solve is only a guess, whose slope must not shape the result.
  if (problem.time.is_steady || outflows.empty()) return;
  FrozenValues values(problem);
  for (const ScalarBlock& scalar : scalars) values.freeze_field(of(scalar.name, "u"));
  // The equation that is nearest to rest decides, unless its factor is not between 0 and 2.
  std::string factor = values.define("factor on unbalanced slopes", Expression{});
  for (const ScalarBlock& scalar : scalars) {
    if (!scalar.is_in_system) continue;
    factor =
        values.define("factor on slopes up to " + scalar.name,
                      Expression::over("abs(b - 1) < abs(a - 1) ? b : a", {factor, balancing_factor(values, scalar)}));
  }
  for (const auto& [scalar, outflow] : outflows) {
    outflow->rise_to_side =
        Expression::over("a*b", {factor, values.outward_change(of(scalar->name, "u"), quantity::inward_position)});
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
