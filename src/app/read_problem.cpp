#include "app/read_problem.hpp"

#include <algorithm>
#include <cmath>

#include "app/ambient_fields.hpp"
#include "app/keys.hpp"
#include "app/read_conditions.hpp"
#include "app/read_equations.hpp"
#include "app/read_mesh.hpp"
#include "app/read_physics.hpp"
#include "app/read_solver.hpp"
#include "app/read_time.hpp"
#include "app/switches.hpp"
#include "app/thresholds.hpp"
#include "app/time_scales.hpp"
#include "larmor/detail/core/error.hpp"

namespace larmor {
namespace {

constexpr int most_sample_points = 1'000'000;
constexpr std::size_t most_points_of_all_samples = 20'000'000;

void append_line(const Position& from, const Position& to, int count, std::vector<Position>& points) {
  points.push_back(from);
  for (int i = 1; i < count; ++i) {
    Position& point = points.emplace_back(to);
    for (int d = 0; d < 3 && i < count - 1; ++d) point[d] = from[d] + (to[d] - from[d]) * i / (count - 1);
  }
}

std::vector<Position> read_sample(const Section& sample, std::size_t dimension) {
  const int count = sample.integer("Count", 1, most_sample_points);
  const Position from = read_position(sample, "From", dimension);
  const Position to = count == 1 && !sample.has("To") ? from : read_position(sample, "To", dimension);
  const bool is_plane = sample.has("Rows") || sample.has("Across");
  std::vector<Position> shifts;
  append_line({}, is_plane ? read_position(sample, "Across", dimension) : Position{},
              is_plane ? sample.integer("Rows", 1, most_sample_points / count) : 1, shifts);
  std::vector<Position> points;
  for (const auto& [x, y, z] : shifts)
    append_line({from[0] + x, from[1] + y, from[2] + z}, {to[0] + x, to[1] + y, to[2] + z}, count, points);
  return points;
}

void refuse_moving_jumps(const Problem& problem, const ExpressionGraph& graph, const std::vector<Given<int>>& roots) {
  for (const Given<int>& root : roots) {
    if (problem.parameters.empty() || !has_moving_jump(graph, root.value, problem.parameters)) continue;
    throw InputError(root.where +
                     ": this jumps where a comparison changes, and Sensitivities cannot follow a jump that moves. "
                     "Smooth it with tanh, or write it with min and max");
  }
}

OutputSettings read_output(const Section& section, const Vocabulary& vocabulary, const Problem& problem) {
  constexpr double most_outputs = 1e9;
  OutputSettings output;
  if (section.has("Directory")) output.directory = section.path("Directory");
  output.writes_fields = section.flag("Fields");
  if (section.has("Checkpoint Interval")) output.checkpoint_interval = section.positive("Checkpoint Interval");
  if (!problem.time.is_steady) {
    section.fill_in("Interval", problem.time.end);
    output.interval = std::min(section.positive("Interval"), problem.time.end);
    if (problem.time.end / output.interval > most_outputs) {
      section.refuse("Interval", text("it asks for more than ", most_outputs, " outputs"));
    }
  } else if (output.checkpoint_interval) {
    section.refuse("Checkpoint Interval", "without a Time list the problem is steady, and has no checkpoints");
  }
  const Section samples = section.list("Samples");
  std::size_t points = 0;
  for (const std::string& name : samples.keys()) {
    if (name.find_first_of("/\\") != std::string::npos || lower_case(name) == "history") {
      samples.refuse(name, "a sample names a file, so it cannot hold a slash or be 'history'");
    }
    output.samples.push_back(
        {name, read_sample(checked(samples.list(name), "Sample"), problem.mesh.shape.dimension), samples.where(name)});
    if ((points += output.samples.back().value.size()) > most_points_of_all_samples)
      samples.refuse(name, text("all samples together may have ", most_points_of_all_samples, " points"));
  }
  const Section quantities = section.list("Quantities");
  for (const std::string& name : quantities.keys()) {
    if (contains(problem.physics.outputs(), name) || contains({"t", "x", "y", "z"}, name))
      quantities.refuse(name, "samples already have a column of this name");
    output.quantities.push_back({name, vocabulary.read(quantities, name, Dependence::state), quantities.where(name)});
  }
  for (const auto& [key, summary] :
       {std::pair{"Integrals", Summary::integral}, {"Maxima", Summary::largest}, {"Minima", Summary::smallest}}) {
    const Section list = section.list(key);
    for (const std::string& name : list.keys()) {
      output.measures.push_back({name, {summary, vocabulary.read(list, name, Dependence::state)}, list.where(name)});
      if (summary == Summary::integral && !output.measures.back().value.expression.constant())
        refuse_moving_jumps(problem, vocabulary.graph(), {vocabulary.last_root()});
    }
  }
  const Section fluxes = section.list("Boundary Fluxes");
  for (const std::string& name : fluxes.keys()) {
    const Section flux = checked(fluxes.list(name), "Boundary Flux");
    const auto vector = vocabulary.read_vector(flux, "Flux", Dependence::state);
    if (!vector) flux.refuse("", "expected Flux_x, Flux_y or Flux_z");
    output.fluxes.push_back({name, {read_sides(flux, problem.mesh.sides), *vector}, flux.where()});
  }
  return output;
}

std::vector<Given<Treatment>> read_term_rules(const Section& section) {
  std::vector<Given<Treatment>> rules;
  for (const Entry& entry : section.entries()) {
    const Section rule = section.only(entry);
    const auto chosen =
        std::find(treatment_names.begin(), treatment_names.end(), rule.choice(entry.name, treatment_names));
    rules.push_back({entry.name, Treatment(chosen - treatment_names.begin()), rule.where(entry.name)});
  }
  return rules;
}

Names read_parameters(const Section& root) {
  const Section output = root.list("Output");
  if (!output.has("Sensitivities")) return {};
  const Names definitions = root.list("Definitions").keys();
  Names names;
  for (const int place : output.places("Sensitivities", definitions, "definition")) names.push_back(definitions[place]);
  return names;
}

/// What rules turn off is known before the terms are built.
void apply_term_rules(Problem& problem) {
  const auto is_off = [&](const std::string& block, const std::string& term) {
    return problem.rule_for(quantity::of(block, term)) == Treatment::off;
  };
  for (ScalarBlock& scalar : problem.physics.scalars) {
    for (ScalarTerm& term : scalar.terms) term.is_off = is_off(scalar.name, term.name);
  }
  for (CollisionBlock& block : problem.physics.collisions) block.is_off = is_off(block.name, "exchange");
  for (const FluidBlock& fluid : problem.physics.fluids) {
    if (fluid.charge != 0 && !is_off(fluid.name, "flux") && !problem.time.is_steady) share_weights(problem.time);
  }
}

void limit_slopes_at_order_1(const Problem& problem, const Section& definitions, Vocabulary& vocabulary) {
  Names in_hcurl;
  Names in_hdiv;
  if (const auto& maxwell = problem.physics.maxwell) {
    in_hcurl.push_back(quantity::of(maxwell->name, "E"));
    in_hdiv.push_back(quantity::of(maxwell->name, "B"));
  }
  for (const PoissonBlock& poisson : problem.physics.potentials) in_hdiv.push_back(quantity::of(poisson.name, "q"));
  vocabulary.limit_slopes(in_hcurl, in_hdiv, problem.mesh.shape);
  for (const auto& [name, expression, where] : problem.definitions)
    vocabulary.refuse_missing_slopes(definitions, name, expression);
}

std::vector<int> vertices_of(const std::vector<Given<int>>& roots) {
  std::vector<int> vertices(roots.size());
  std::transform(roots.begin(), roots.end(), vertices.begin(), [](const Given<int>& root) { return root.value; });
  return vertices;
}

void check_sensitivities(const Section& output, const Problem& problem) {
  if (output.list("Integrals").entries().empty())
    output.refuse("Sensitivities", "they are of the Integrals, and there is none");
  for (const FluidBlock& fluid : problem.physics.fluids) {
    if (fluid.has_floors())
      output.refuse("Sensitivities", text("'", fluid.name, "' has floors, which have no derivatives"));
  }
}

}  // namespace

Problem read_problem(Entry deck, const Communicator& comm, const TermLibrary& library,
                     const std::optional<MeshArrays>& arrays) {
  expect_text(deck);
  Vocabulary vocabulary;
  const Section root = checked({deck, vocabulary.constants()}, "Deck");
  Problem problem;
  problem.physics = outline_physics(root.list("Physics"), library);
  problem.mesh = read_given_mesh(root, comm, arrays);
  vocabulary.set_regions(problem.mesh.regions);
  vocabulary.add_fields(problem.physics.outputs());
  vocabulary.add_fields(problem.physics.derived());
  vocabulary.add_slopes(problem.physics.outputs());
  for (const FluidBlock& fluid : problem.physics.fluids) vocabulary.add_slopes({quantity::of(fluid.name, "T")});
  problem.order = with_defaults(root.list("Physics"), "Physics").integer("Order", 1, 4);
  problem.parameters = vocabulary.read_definitions(root.list("Definitions"), read_parameters(root));
  problem.constants = vocabulary.constants();
  problem.definitions = vocabulary.definitions();
  finish_mesh(root.list("Mesh"), vocabulary, problem.mesh);
  if (problem.order == 1) limit_slopes_at_order_1(problem, root.list("Definitions"), vocabulary);
  read_physics(root.list("Physics"), library, vocabulary, comm, problem);
  read_boundaries(root.list("Boundary Conditions"), vocabulary, problem.mesh.sides, problem.physics);
  const std::vector<Given<int>> of_equations = vocabulary.take_roots();
  read_initial(root.list("Initial Conditions"), vocabulary, problem);
  refuse_moving_jumps(problem, vocabulary.graph(), of_equations);
  refuse_moving_jumps(problem, vocabulary.graph(), vocabulary.take_roots());
  keep_ambient_fields(problem);
  problem.term_rules = read_term_rules(root.list("Terms"));
  problem.time = read_time(checked(root.list("Time"), "Time"));
  keep_ambient_fluids(problem);
  problem.solver = read_solver(checked(root.list("Solver"), "Solver"), problem.time);
  problem.output = read_output(checked(root.list("Output"), "Output"), vocabulary, problem);
  apply_term_rules(problem);
  relate_scalars(root.list("Physics"), vocabulary, problem.physics.scalars);
  keep_ambient_scalars(problem);
  find_joint_sides(problem.physics);
  find_time_scales(vocabulary.graph(), vertices_of(of_equations), vertices_of(vocabulary.take_roots()), problem);
  Names fields = problem.physics.outputs();
  for (const std::string& name : problem.physics.derived()) fields.push_back(name);
  problem.time.thresholds = find_thresholds(vocabulary.graph(), vertices_of(of_equations), fields, problem);
  if (!problem.parameters.empty()) check_sensitivities(root.list("Output"), problem);
  problem.deck = std::move(deck);
  return problem;
}

}  // namespace larmor
