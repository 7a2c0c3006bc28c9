#include "app/read_problem.hpp"

#include <algorithm>
#include <cmath>

#include "app/keys.hpp"
#include "app/read_conditions.hpp"
#include "app/read_mesh.hpp"
#include "app/read_physics.hpp"
#include "core/error.hpp"

namespace larmor {
namespace {

constexpr int most_sample_points = 1'000'000;

Butcher read_butcher(const Section& section, const std::string& part, std::size_t stages) {
  const std::string key = part + " A";
  const std::vector<double> entries = section.reals(key);
  Butcher method{{}, section.reals(part + " b")};
  if (method.b.size() != stages) section.refuse(part + " b", text("expected ", stages, " weights"));
  if (entries.size() != stages * stages)
    section.refuse(key, text("expected ", stages * stages, " numbers, row by row"));
  for (std::size_t i = 0; i < stages; ++i) {
    const double* row = &entries[i * stages];
    const std::size_t length = part == "Implicit" ? i + 1 : i;
    if (std::any_of(row + length, row + stages, [](double a) { return a != 0; })) {
      section.refuse(key, text("row ", i + 1, " must be zero from column ", length + 1, " on"));
    }
    if (length > i && row[i] < 0) section.refuse(key, "the diagonal cannot be negative");
    method.a.emplace_back(row, row + length);
  }
  return method;
}

Tableau read_tableau(const Section& section) {
  constexpr std::size_t most_stages = 20;
  constexpr double typed_accuracy = 1e-8;
  const std::size_t stages = section.reals("Explicit b").size();
  if (stages < 1 || stages > most_stages) section.refuse("Explicit b", text("expected 1 to ", most_stages, " weights"));
  Tableau tableau{"the deck's tableau", section.integer("Order", 1, 6), read_butcher(section, "Explicit", stages), {}};
  if (section.has("Implicit A") || section.has("Implicit b")) {
    tableau.implicit_part = read_butcher(section, "Implicit", stages);
  }
  const auto check_order = [&](const Tableau& method, const std::string& key) {
    for (int order = 1; order <= method.order; ++order) {
      const double defect = method.order_defect(order);
      if (defect > typed_accuracy)
        section.refuse(key, text("the tableau misses an order condition of order ", order, " by ", defect));
    }
  };
  check_order(tableau, "Order");
  if (!section.has("Embedded b")) return tableau;
  const std::vector<double>& embedded = tableau.explicit_part.embedded = section.reals("Embedded b");
  if (embedded.size() != stages || embedded == tableau.explicit_part.b)
    section.refuse("Embedded b", text("expected ", stages, " weights, other than Explicit b"));
  if (tableau.implicit_part) tableau.implicit_part->embedded = embedded;
  check_order(tableau.embedded(), "Embedded b");
  return tableau;
}

double read_duration(const Section& section, const std::string& key) {
  const std::string& word = section.word(key);
  if (word.find(':') == std::string::npos || word.find('?') != std::string::npos) return section.positive(key);
  std::istringstream parts(word);
  std::array<double, 3> counts{};
  std::array<char, 2> colons{};
  parts >> counts[0] >> colons[0] >> counts[1] >> colons[1] >> counts[2];
  const double seconds = 3600 * counts[0] + 60 * counts[1] + counts[2];
  if (parts.fail() || !parts.eof() || colons != std::array{':', ':'} || seconds <= 0)
    section.refuse(key, text("expected seconds, or hours:minutes:seconds, not '", word, "'"));
  return seconds;
}

TimeSettings read_time(const Section& section) {
  TimeSettings time;
  if (section.entries().empty()) {
    time.is_steady = true;
    time.tableau = find_tableau("IMEX Euler");
    return time;
  }
  time.end = section.positive("Final Time");
  if (section.has("Tableau") && section.has("Method")) section.refuse("Method", "give either this or a Tableau");
  time.tableau = section.has("Tableau") ? read_tableau(checked(section.list("Tableau"), "Tableau"))
                                        : find_tableau(section.choice("Method", method_names()));
  time.where_method = section.where(section.has("Tableau") ? "Tableau" : "Method");
  int given = 0;
  for (const auto& [key, value] :
       {std::pair{"Time Step", &time.step}, {"CFL", &time.cfl}, {"Tolerance", &time.tolerance}}) {
    if (!section.has(key)) continue;
    *value = section.positive(key);
    time.where_step = section.where(key);
    ++given;
  }
  if (given != 1) section.refuse("", "expected exactly one of Time Step, CFL and Tolerance");
  if (time.tolerance && (*time.tolerance < 1e-14 || *time.tolerance >= 1))
    section.refuse("Tolerance", "it is relative, so expected a number from 1e-14 to under 1");
  if (time.tolerance && !time.tableau.has_embedded()) {
    section.refuse("Tolerance", time.tableau.name + " has no embedded weights; ARK2, ARK3, ARK4 and ARK5 have");
  }
  if (section.has("Wall Time")) time.wall_seconds = read_duration(section, "Wall Time");
  if (section.has("Stop When")) time.stop = {"", section.expression("Stop When"), section.where("Stop When")};
  return time;
}

SolverSettings read_solver(const Section& section, const TimeSettings& time) {
  const auto tolerance = [&](const std::string& key) {
    if (section.positive(key) >= 1) section.refuse(key, "it is relative, so expected a number under 1");
    return section.real(key);
  };
  SolverSettings solver;
  section.fill_in("Nonlinear Tolerance", std::min(solver.nonlinear_tolerance, time.tolerance.value_or(1)));
  solver.nonlinear_tolerance = tolerance("Nonlinear Tolerance");
  if (section.has("Linear Tolerance")) solver.linear_tolerance = tolerance("Linear Tolerance");
  solver.assembled_jacobian = section.choice("Jacobian", {"matrix-free", "assembled"}) == "assembled";
  solver.belos = section.list("Belos").parameters();
  solver.muelu = section.list("MueLu").parameters();
  return solver;
}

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
  for (const std::string& name : samples.keys()) {
    if (name.find_first_of("/\\") != std::string::npos || lower_case(name) == "history") {
      samples.refuse(name, "a sample names a file, so it cannot hold a slash or be 'history'");
    }
    output.samples.push_back(
        {name, read_sample(checked(samples.list(name), "Sample"), problem.mesh.shape.dimension), samples.where(name)});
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
    for (const std::string& name : list.keys())
      output.measures.push_back({name, {summary, vocabulary.read(list, name, Dependence::state)}, list.where(name)});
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
  Vocabulary vocabulary;
  const Section root = checked({deck, vocabulary.constants()}, "Deck");
  Problem problem;
  problem.physics = outline_physics(root.list("Physics"), library);
  problem.mesh = read_given_mesh(root.list("Mesh"), comm, arrays);
  vocabulary.set_regions(problem.mesh.regions);
  vocabulary.add_fields(problem.physics.outputs());
  vocabulary.add_fields(problem.physics.derived());
  vocabulary.add_slopes(problem.physics.outputs());
  for (const FluidBlock& fluid : problem.physics.fluids) vocabulary.add_slopes({quantity::of(fluid.name, "T")});
  problem.parameters = vocabulary.read_definitions(root.list("Definitions"), read_parameters(root));
  problem.constants = vocabulary.constants();
  problem.definitions = vocabulary.definitions();
  finish_mesh(root.list("Mesh"), vocabulary, problem.mesh);
  read_physics(root.list("Physics"), library, vocabulary, comm, problem);
  read_boundaries(root.list("Boundary Conditions"), vocabulary, problem.mesh.sides, problem.physics);
  read_initial(root.list("Initial Conditions"), vocabulary, problem);
  problem.term_rules = read_term_rules(root.list("Terms"));
  problem.time = read_time(checked(root.list("Time"), "Time"));
  problem.solver = read_solver(checked(root.list("Solver"), "Solver"), problem.time);
  problem.output = read_output(checked(root.list("Output"), "Output"), vocabulary, problem);
  if (!problem.parameters.empty()) check_sensitivities(root.list("Output"), problem);
  problem.deck = std::move(deck);
  return problem;
}

}  // namespace larmor
