#include "app/read_physics.hpp"

#include <algorithm>
#include <numeric>

#include "app/keys.hpp"
#include "app/read_equations.hpp"
#include "io/function_table.hpp"
#include "io/input_files.hpp"
#include "larmor/detail/core/error.hpp"

namespace larmor {

namespace {

using quantity::of;

class BlockReader {
 public:
  BlockReader(const Section& physics, const Vocabulary& vocabulary, const Communicator& comm, Problem& problem)
      : physics_(physics), vocabulary_(vocabulary), comm_(comm), problem_(problem) {}

  void read(FluidBlock& fluid) const {
    const Section block = open(fluid.name, "Fluid");
    fluid.mass = block.positive("Mass");
    fluid.charge = block.real("Charge");
    fluid.gamma = block.real("Gamma");
    if (fluid.gamma <= 1) block.refuse("Gamma", text("expected a number over 1, not ", fluid.gamma));
    if (fluid.charge != 0 && !problem_.physics.maxwell)
      block.refuse("Charge", "a charged fluid needs a block of Type Maxwell");
    fluid.hllc = block.choice("Face Flux", {"Rusanov", "HLLC"}) == "HLLC";
    fluid.captures_shocks = block.flag("Shock Capturing");
    if (block.has("Density Floor")) fluid.least_number = block.positive("Density Floor");
    if (block.has("Pressure Floor")) fluid.least_pressure = block.positive("Pressure Floor");
    fluid.viscosity = coefficient_if_given(block, "Viscosity", Dependence::state, Bound::not_negative);
    fluid.heat_conductivity = coefficient_if_given(block, "Heat Conductivity", Dependence::state, Bound::not_negative);
    const Section sources = block.list("Sources");
    for (const std::string& name : sources.keys()) {
      if (contains({"flux", "electric", "magnetic", "viscous"}, name))
        sources.refuse(name, "a built-in term has this name");
      const Section source = checked(sources.list(name), "Source");
      if (source.entries().empty()) source.refuse("", "expected at least one of " + joined(keys_of("Source")));
      fluid.sources.push_back({name, vocabulary_.read_if_given(source, "Mass", Dependence::state),
                               vocabulary_.read_if_given(source, "Energy", Dependence::state),
                               vocabulary_.read_vector(source, "Momentum", Dependence::state),
                               vocabulary_.read_vector(source, "Acceleration", Dependence::state)});
      fluid.sources.back().changes = changes(fluid.sources.back());
    }
  }

  void read(MaxwellBlock& maxwell) const {
    const Section block = open(maxwell.name, "Maxwell");
    maxwell.permittivity = coefficient(block, "Permittivity", Dependence::place, Bound::positive);
    maxwell.permeability = coefficient(block, "Permeability", Dependence::place, Bound::positive);
    maxwell.background_charge = coefficient(block, "Background Charge", Dependence::place, Bound::none);
    maxwell.conductivity = coefficient_if_given(block, "Conductivity", Dependence::state, Bound::not_negative);
    maxwell.current = vocabulary_.read_vector(block, "Current", Dependence::state);
    maxwell.external_field = vocabulary_.read_vector(block, "External B", Dependence::place);
    const std::string coupling = block.choice("Coupling", {"auto", "full", "reduced", "upwind"});
    if (const auto place = place_among(coupling_names, coupling)) maxwell.coupling = CouplingRule(*place);
  }

  void read(CollisionBlock& collisions) const {
    const Section block = open(collisions.name, "Collisions");
    const std::vector<int> species = fluids(block, "Species");
    if (species.size() != 2 || species[0] == species[1])
      block.refuse("Species", "expected two different fluids, {a, b}");
    collisions.species = {species[0], species[1]};
    collisions.frequency = coefficient(block, "Frequency", Dependence::state, Bound::not_negative);
  }

  void read(ReactionBlock& reaction) const {
    const Section block = open(reaction.name, "Reaction");
    reaction.reactants = fluids(block, "Reactants");
    reaction.products = fluids(block, "Products");
    if (reaction.reactants.size() > 3) block.refuse("Reactants", "expected at most three");
    if (reaction.products.size() > 6) block.refuse("Products", "expected at most six");
    refuse_unless_balanced(block, reaction, &FluidBlock::mass, "mass");
    refuse_unless_balanced(block, reaction, &FluidBlock::charge, "charge");
    if (block.has("Rate") == block.has("Rate Table")) block.refuse("", "expected exactly one of Rate and Rate Table");
    if (block.has("Rate Table")) {
      read_table(block, reaction);
    } else {
      reaction.rate = coefficient(block, "Rate", Dependence::state, Bound::not_negative);
      for (const char* key : {"Table Argument", "Table Columns", "Interpolation"}) {
        if (block.has(key)) block.refuse(key, "this goes with a Rate Table");
      }
    }
    reaction.energy_cost = block.real("Energy Cost");
    const std::vector<int> payers =
        block.has("Paid By") ? fluids(block, "Paid By") : std::vector{reaction.reactants.front()};
    if (payers.size() > 1) block.refuse("Paid By", "expected one fluid");
    reaction.payer = payers.front();
  }

  void read(SolidBlock& solid) const {
    const Section block = open(solid.name, "Solid");
    solid.level_set = coefficient(block, "Level Set", Dependence::time, Bound::none);
    if (vocabulary_.reads(solid.level_set, [&](const std::string& name) { return vocabulary_.is_parameter(name); }))
      block.refuse("Level Set", "a body's shape has no derivative, so it cannot depend on a name in Sensitivities");
    solid.rate = block.positive("Rate");
    solid.species.resize(problem_.physics.fluids.size());
    std::iota(solid.species.begin(), solid.species.end(), 0);
    if (block.has("Species")) solid.species = fluids(block, "Species");
    if (solid.species.empty()) block.refuse("", "a solid acts on fluids, and there is none");
    solid.velocity = vocabulary_.read_vector(block, "Velocity", Dependence::time).value_or(VectorExpression{});
    solid.temperature = coefficient_if_given(block, "Temperature", Dependence::time, Bound::positive);
  }

 private:
  Section open(const std::string& name, const std::string& type) const { return checked(physics_.list(name), type); }

  bool changes(const FluidSource& source) const {
    std::vector<Expression> parts{source.mass.value_or(Expression{}), source.energy.value_or(Expression{})};
    for (const VectorExpression& vector :
         {source.momentum.value_or(VectorExpression{}), source.acceleration.value_or(VectorExpression{})})
      parts.insert(parts.end(), vector.begin(), vector.end());
    return std::any_of(parts.begin(), parts.end(),
                       [&](const Expression& part) { return vocabulary_.dependence_of(part) >= Dependence::time; });
  }

  std::vector<int> fluids(const Section& block, const std::string& key) const {
    Names names;
    for (const FluidBlock& fluid : problem_.physics.fluids) names.push_back(fluid.name);
    return block.places(key, names, "fluid");
  }

  /// The model calls a coefficient by its key in lower case.
  Expression coefficient(const Section& block, const std::string& key, Dependence allowed, Bound bound) const {
    Expression value = vocabulary_.read(block, key, allowed);
    if (!block.has(key)) return value;
    const Given<Bound> check{of(block.name(), lower_case(key)), bound, block.where(key)};
    problem_.coefficients.push_back(check);
    if (bound != Bound::none && vocabulary_.dependence_of(value) >= Dependence::time)
      problem_.changing_coefficients.push_back(check);
    return value;
  }

  std::optional<Expression> coefficient_if_given(const Section& block, const std::string& key, Dependence allowed,
                                                 Bound bound) const {
    return block.has(key) ? std::optional(coefficient(block, key, allowed, bound)) : std::nullopt;
  }

  void refuse_unless_balanced(const Section& block, const ReactionBlock& reaction, double FluidBlock::*property,
                              const std::string& name) const {
    double gain = 0;
    double size = 0;
    for (const auto* side : {&reaction.reactants, &reaction.products}) {
      for (const int species : *side) {
        const double value = problem_.physics.fluids[species].*property;
        gain += side == &reaction.products ? value : -value;
        size += std::abs(value);
      }
    }
    if (std::abs(gain) <= 1e-12 * size) return;
    block.refuse("Products", text("their ", name, " differs from the reactants' by ", gain,
                                  ". To balance it exactly, write one as the sum of others"));
  }

  void read_table(const Section& block, ReactionBlock& reaction) const {
    reaction.rate = vocabulary_.read(block, "Table Argument", Dependence::state);
    reaction.logarithmic = block.choice("Interpolation", {"linear", "logarithmic"}) == "logarithmic";
    const std::string file = block.path("Rate Table");
    std::optional<std::array<int, 2>> columns;
    if (block.has("Table Columns")) {
      const std::vector<int> given = block.integers("Table Columns", 1, 1000);
      if (given.size() != 2 || given[0] == given[1]) block.refuse("Table Columns", "expected two different columns");
      columns = {given[0], given[1]};
    }
    FunctionTable table;
    try {
      table = parse_function_table(read_input_file(comm_, file), file, columns);
    } catch (const InputError& error) {
      block.refuse("Rate Table", error.what());
    }
    const double least = *std::min_element(table.values.begin(), table.values.end());
    if (least < 0) block.refuse("Rate Table", text("a rate cannot be negative, as ", least, " is"));
    if (reaction.logarithmic && std::min(least, table.arguments.front()) <= 0)
      block.refuse("Interpolation", "logarithmic needs a table of positive numbers");
    problem_.tables.push_back(table.description);
    reaction.table_arguments = table.arguments;
    reaction.table_rates = table.values;
    problem_.coefficients.push_back({of(reaction.name, "argument"), Bound::none, block.where("Table Argument")});
  }

  const Section& physics_;
  const Vocabulary& vocabulary_;
  Communicator comm_;
  Problem& problem_;
};

}  // namespace

Physics outline_physics(const Section& physics, const TermLibrary& library) {
  constexpr std::size_t most_blocks = 256;
  if (physics.entries().size() > most_blocks) physics.refuse("", text("there are more than ", most_blocks, " blocks"));
  Physics blocks;
  blocks.kernel = library.kernel ? library.kernel : builtin_kernel();
  Names types{"Fluid", "Maxwell", "Collisions", "Reaction", "Solid", "Scalar", "Mixed Poisson"};
  for (const auto& builder : library.builders) {
    if (place_among(types, builder.first))
      physics.refuse("", text("the program's term '", builder.first, "' has the name of a built-in Type"));
    types.push_back(builder.first);
  }
  for (const std::string& name : physics.keys()) {
    if (contains(keys_of("Physics"), name)) continue;
    if (!physics.has_list(name)) physics.refuse(name, "unknown key. Physics takes Order, and a list for each block");
    if (name == "Sides") physics.refuse(name, "boundary conditions use this name; give the block another");
    const std::string type = physics.list(name).choice("Type", types);
    if (type == "Fluid") blocks.fluids.push_back({name});
    if (type == "Collisions") blocks.collisions.push_back({name});
    if (type == "Reaction") blocks.reactions.push_back({name});
    if (type == "Solid") blocks.solids.push_back({name});
    if (type == "Scalar") blocks.scalars.push_back({name});
    if (type == "Mixed Poisson") blocks.potentials.push_back({name});
    if (library.builders.count(type) != 0) blocks.compiled.push_back({name, type});
    if (type != "Maxwell") continue;
    if (blocks.maxwell)
      physics.refuse(name, text("there can be one Maxwell block, and '", blocks.maxwell->name, "' is it"));
    blocks.maxwell = MaxwellBlock{name};
  }
  if (blocks.outputs().empty()) physics.refuse("", "expected a block of Type Fluid, Maxwell, Scalar or Mixed Poisson");
  return blocks;
}

void read_physics(const Section& physics, const TermLibrary& library, Vocabulary& vocabulary, const Communicator& comm,
                  Problem& problem) {
  Physics& blocks = problem.physics;
  for (CompiledBlock& block : blocks.compiled) read_compiled(physics.list(block.name), library, vocabulary, block);
  for (ScalarBlock& block : blocks.scalars) read_scalar(physics.list(block.name), vocabulary, block);
  for (PoissonBlock& block : blocks.potentials) read_poisson(physics.list(block.name), vocabulary, block);
  const BlockReader reader(physics, vocabulary, comm, problem);
  for (FluidBlock& block : blocks.fluids) reader.read(block);
  if (blocks.maxwell) reader.read(*blocks.maxwell);
  for (CollisionBlock& block : blocks.collisions) reader.read(block);
  for (ReactionBlock& block : blocks.reactions) reader.read(block);
  for (SolidBlock& block : blocks.solids) reader.read(block);
}

}  // namespace larmor
