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

  /// From now on, quantities are those at this share of the way from a side to `inward_position`, with these fields at
  /// their initial values.
  void move_inward(double share, const Names& fields) {
    inward_share_ = share;
    fields_ = fields;
  }

  std::string value(const std::string& output) { return frozen(quantity::initial(output)); }
  std::string slope(const std::string& output, int axis) { return derivative(quantity::initial(output), axis); }

  /// By central differences over a ten-thousandth of a cell.
  std::string derivative(const std::string& name, int axis, bool through_fields_alone = false) {
    constexpr double share = 1e-4;
    const std::string ahead = frozen(name, {axis_names.at(axis), share, through_fields_alone});
    const std::string behind = frozen(name, {axis_names.at(axis), -share, through_fields_alone});
    return define(
        "slope up to " + ahead,
        Expression::over("(a - b)*c/(2*share)", {ahead, behind, quantity::inverse_width}, {{"share", share}}));
  }

  /// The quantity at t = 0.
  std::string frozen(const std::string& name) { return frozen(name, {"", 0, false}); }

  std::string define(const std::string& name, const Expression& value) {
    if (defined_.insert(name).second) definitions_.push_back({name, value, "Initial Conditions"});
    known_.emplace(name, value);
    return name;
  }

 private:
  struct Shift {
    std::string axis;
    double cells;
    bool is_of_fields_alone;
  };

  std::string frozen(const std::string& name, const Shift& shift) {
    std::string twin = text(name, " at the start", inward_share_ > 0 ? ", inward" : "",
                            shift.axis.empty() ? "" : text(", ", shift.axis, " + ", shift.cells, " cells"),
                            shift.is_of_fields_alone ? " in fields" : "");
    if (contains(fields_, name)) {
      return given(name) == nullptr ? define(twin, Expression{})
                                    : frozen(quantity::initial(name), {shift.axis, shift.cells, false});
    }
    const double cells = name == shift.axis && !shift.is_of_fields_alone ? shift.cells : 0;
    if (inward_share_ > 0 && std::count(axis_names.begin(), axis_names.end(), name) > 0) {
      const Names parts{name, quantity::inverse_width, text(quantity::inward_position, "_", name)};
      return define(
          twin, Expression::over("a + cells/b + share*(c - a)", parts, {{"cells", cells}, {"share", inward_share_}}));
    }
    if (cells != 0)
      return define(twin, Expression::over("a + cells/b", {name, quantity::inverse_width}, {{"cells", cells}}));
    if (known_.count(name) == 0) return name;
    // It is marked first, since a deck's initial values may be circular. The DAG then says so.
    if (!defined_.insert(twin).second) return twin;
    Expression value = known_.at(name);
    for (std::string& variable : value.variables) variable = frozen(variable, shift);
    definitions_.push_back({twin, value, "Initial Conditions"});
    return twin;
  }

  std::vector<Given<Expression>>& definitions_;
  std::map<std::string, Expression> known_;
  std::set<std::string> defined_;
  Names fields_;
  double inward_share_ = 0;
};

/// The factor on the initial slopes along x with which they would balance this scalar's source S:
/// (S - dF/dx at fixed u) / (dF/du du/dx), for its flux F along that axis. It is 0 if the slopes drive nothing.
std::string balancing_factor(FrozenValues& values, const ScalarBlock& scalar, int axis) {
  const std::string none = values.define("no flux or source of " + scalar.name, Expression{});
  std::string flux = none, source = none;
  const auto add = [&](std::string& sum, const std::string& name, const Expression& part) {
    sum = values.define("sum up to " + name, Expression::over("a + b", {sum, values.define(name, part)}));
  };
  for (const ScalarTerm& term : scalar.terms) {
    if (term.is_off) continue;
    const std::string name = of(scalar.name, term.name) + " at a side";
    if (term.source) add(source, name + ": source", *term.source);
    if (term.flux) add(flux, component_name(name + ": flux", axis), term.flux->at(axis));
  }
  const Names parts{values.frozen(source), values.derivative(flux, axis), values.derivative(flux, axis, true)};
  return values.define(component_name("balancing factor of " + scalar.name, axis),
                       Expression::over("c == 0 ? 0 : (a - b + c)/c", parts));
}

/// That of the equation which is nearest to rest, or 0 if none has a factor between 0 and 2.
std::string factor_on_slopes(FrozenValues& values, const std::vector<ScalarBlock>& scalars, int axis) {
  std::string factor = values.define("factor on unbalanced slopes", Expression{});
  for (const ScalarBlock& scalar : scalars) {
    if (!scalar.is_in_system) continue;
    factor = values.define(
        component_name("factor on slopes up to " + scalar.name, axis),
        Expression::over("abs(b - 1) < abs(a - 1) ? b : a", {factor, balancing_factor(values, scalar, axis)}));
  }
  return factor;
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
  Names fields;
  for (const ScalarBlock& scalar : scalars) fields.push_back(of(scalar.name, "u"));
  values.move_inward(2.0 / 3, fields);  // The slope there takes the mean of a parabola to its value at the side.
  for (const auto& [scalar, outflow] : outflows) {
    const std::string u = of(scalar->name, "u");
    std::string rise = values.define("no rise of " + u, Expression{});
    for (int axis = 0; axis < problem.mesh.shape.dimension; ++axis) {
      const Names parts{rise, factor_on_slopes(values, scalars, axis), values.derivative(u, axis), axis_names.at(axis),
                        component_name(quantity::inward_position, axis)};
      rise = values.define(component_name("rise of " + u, axis), Expression::over("a + b*c*(d - e)", parts));
    }
    outflow->rise_to_side = rise;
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
