#include "app/read_conditions.hpp"

#include <algorithm>
#include <set>

#include "larmor/detail/core/error.hpp"

namespace larmor {

namespace {

using quantity::of;

/// A block that needs conditions, with the values that each kind of them takes.
struct Bounded {
  std::string name;
  const std::map<std::string, Names>* kinds;
  Dependence dependence;
  std::vector<Condition>* conditions;
  bool is_plasma = true;  ///< Then u, E and B are vectors, and the other values are positive.

  bool covers(int side) const {
    return std::any_of(conditions->begin(), conditions->end(),
                       [&](const Condition& c) { return std::count(c.sides.begin(), c.sides.end(), side) > 0; });
  }
};

const std::map<std::string, Names> fluid_kinds{
    {"slip", {"T"}}, {"no-slip", {"u", "T"}}, {"outflow", {}}, {"absorbing", {}}, {"prescribed", {"n", "u", "p"}}};
const std::map<std::string, Names> maxwell_kinds{
    {"conductor", {}}, {"symmetry", {}}, {"absorbing", {"E", "B"}}, {"prescribed", {"E", "B"}}};
const std::map<std::string, Names> scalar_kinds{
    {"prescribed", {"u"}}, {"flux", {"flux", "u"}}, {"insulated", {}}, {"outflow", {}}};
const std::map<std::string, Names> poisson_kinds{{"prescribed", {"phi"}}, {"insulated", {}}};

/// Adds the keys that it can take to `keys`.
Condition read_condition(const Section& section, const Bounded& block, const Vocabulary& vocabulary, Names& keys) {
  Names kinds;
  for (const auto& kind : *block.kinds) kinds.push_back(kind.first);
  Condition condition{section.name(), section.choice(block.name, kinds), {}};
  for (const std::string& value : block.kinds->at(condition.kind)) {
    const std::string key = of(block.name, value);
    if (block.is_plasma && contains({"u", "E", "B"}, value)) {
      for (int axis = 0; axis < 3; ++axis) {
        if (section.has(keys.emplace_back(component_name(key, axis))))
          condition.given_components.push_back(component_name(value, axis));
      }
      if (const auto vector = vocabulary.read_vector(section, key, block.dependence))
        condition.vectors[value] = *vector;
      continue;
    }
    keys.push_back(key);
    if (!section.has(key)) continue;
    condition.scalars[value] =
        vocabulary.read(section, key, condition.kind == "flux" ? Dependence::state : block.dependence);
    if (block.is_plasma && condition.scalars[value].constant().value_or(1) <= 0)
      section.refuse(key, "expected a positive number");
  }
  return condition;
}

void refuse_if_idle(const Section& section, const FluidBlock& fluid) {
  const Condition& condition = fluid.conditions.back();
  if (condition.gives("T") && !fluid.heat_conductivity)
    section.refuse(of(fluid.name, "T"), "a wall's temperature acts only on a fluid with a Heat Conductivity");
  if (condition.kind == "no-slip" && !fluid.viscosity)
    section.refuse(fluid.name, "no-slip needs a fluid with a Viscosity; without one, say slip");
  if (condition.kind == "prescribed" && condition.scalars.empty() && condition.vectors.empty()) {
    section.refuse(fluid.name, "prescribed needs at least one of n, u and p; with none, say outflow");
  }
}

}  // namespace

std::vector<int> read_sides(const Section& section, const Parts& sides) {
  const Names names = names_in(sides);
  std::set<int> parts;
  for (const int named : section.places("Sides", names, "side, or it is periodic:")) {
    for (int part = 0; part < static_cast<int>(sides.size()); ++part) {
      if (contains(sides[part], names[named])) parts.insert(part);
    }
  }
  return {parts.begin(), parts.end()};
}

void read_boundaries(const Section& conditions, const Vocabulary& vocabulary, const Parts& sides, Physics& physics) {
  std::vector<Bounded> blocks;
  for (FluidBlock& fluid : physics.fluids)
    blocks.push_back({fluid.name, &fluid_kinds, Dependence::state, &fluid.conditions});
  if (physics.maxwell)
    blocks.push_back({physics.maxwell->name, &maxwell_kinds, Dependence::time, &physics.maxwell->conditions});
  for (ScalarBlock& scalar : physics.scalars)
    blocks.push_back({scalar.name, &scalar_kinds, scalar.is_discontinuous ? Dependence::state : Dependence::time,
                      &scalar.conditions, false});
  for (PoissonBlock& poisson : physics.potentials)
    blocks.push_back({poisson.name, &poisson_kinds, Dependence::time, &poisson.conditions, false});
  for (const std::string& name : conditions.keys()) {
    const Section section = conditions.list(name);
    Names keys{"Sides"};
    for (const Bounded& block : blocks) {
      keys.push_back(block.name);
      if (section.has(block.name)) block.conditions->push_back(read_condition(section, block, vocabulary, keys));
    }
    section.allow(keys);
    for (const FluidBlock& fluid : physics.fluids) {
      if (section.has(fluid.name)) refuse_if_idle(section, fluid);
    }
    for (const Bounded& block : blocks) {
      if (!section.has(block.name)) continue;
      Condition& condition = block.conditions->back();
      if (condition.kind == "prescribed" && condition.gives("E") && condition.gives("B"))
        section.refuse(block.name, "prescribe either E or B, not both");
      if (condition.kind == "prescribed" && condition.scalars.empty() && condition.vectors.empty()) {
        const std::string value = of(block.name, block.kinds->at(condition.kind).front());
        section.refuse(block.name,
                       text("prescribed needs a value, such as ", value, block.is_plasma ? "_y" : "", " = 0"));
      }
      if (condition.kind == "flux" && condition.scalars.size() != 1)
        section.refuse(block.name, text("flux needs the outward flux, once, as ", of(block.name, "flux")));
      for (const int side : read_sides(section, sides)) {
        if (block.covers(side))
          section.refuse(block.name, text("side ", joined(sides[side], " and "), " has a condition already"));
        condition.sides.push_back(side);
      }
    }
  }
  for (const Bounded& block : blocks) {
    Names bare;
    for (int side = 0; side < static_cast<int>(sides.size()); ++side) {
      if (!block.covers(side)) bare.push_back(joined(sides[side], " and "));
    }
    if (bare.empty()) continue;
    conditions.refuse("", text("'", block.name, "' has no condition on ", joined(bare),
                               ". Give it one, or list it in Mesh/Periodic"));
  }
}

/// One initial value may use another.
void read_initial(const Section& section, const Vocabulary& vocabulary, Problem& problem) {
  const Names outputs = problem.physics.outputs();
  Names potential;
  for (int axis = 0; axis < 3 && problem.physics.maxwell; ++axis) {
    potential.push_back(component_name(of(problem.physics.maxwell->name, "A"), axis));
  }
  Names keys = outputs;
  keys.insert(keys.end(), potential.begin(), potential.end());
  section.allow(keys);
  for (const FluidBlock& fluid : problem.physics.fluids) {
    section.require(of(fluid.name, "n"));
    section.require(of(fluid.name, "p"));
  }
  const bool has_potential =
      std::any_of(potential.begin(), potential.end(), [&](const auto& k) { return section.has(k); });
  for (const std::string& key : has_potential ? keys : outputs) {
    Expression value =
        section.has(key) ? vocabulary.read(section, key, Dependence::time, outputs) : Expression::number(0);
    for (std::string& name : value.variables) {
      if (contains(outputs, name)) name = quantity::initial(name);
    }
    problem.initial.push_back({key, value, section.where(key)});
  }
}

}  // namespace larmor
