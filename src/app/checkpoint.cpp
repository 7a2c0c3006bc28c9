#include "app/checkpoint.hpp"

#include "core/runtime.hpp"
#include "larmor/detail/core/error.hpp"

namespace larmor {
namespace {

/// HDF5 takes a slash for a folder.
std::string table_of(std::string name, const Field& field) {
  for (const char letter : field.name) name += letter == '/' ? "%2F" : letter == '%' ? "%25" : std::string(1, letter);
  return name;
}

/// For a column of the state.
std::string table_of(const Field& field, const Problem& problem, int column) {
  return table_of(column == 0 ? "field " : text("derivative by ", problem.parameters[column - 1].name, " of "), field);
}

const std::string remembered = "step control's ", doubt_of = "doubt of ";

bool is_scalar(const Field& field, const Problem& problem) {
  const auto& scalars = problem.physics.scalars;
  return std::any_of(scalars.begin(), scalars.end(), [&](const ScalarBlock& scalar) {
    return field.variables.front().name == quantity::of(scalar.name, "u");
  });
}

/// The keys that give the unknowns their meaning. Others, such as a drive or a viscosity, may change at a restart.
Json physics_of(const Problem& problem) {
  Json keys{{"Order", problem.order}};
  for (const FluidBlock& fluid : problem.physics.fluids) {
    const std::string block = fluid.name + "/";
    keys.update({{block + "Type", "Fluid"},
                 {block + "Mass", fluid.mass},
                 {block + "Charge", fluid.charge},
                 {block + "Gamma", fluid.gamma}});
  }
  if (const auto& maxwell = problem.physics.maxwell) {
    const auto value_of = [](const Expression& e) {
      return e.constant() ? Json(e.constant().value_or(0)) : Json("not uniform");
    };
    const std::string block = maxwell->name + "/";
    keys.update({{block + "Type", "Maxwell"},
                 {block + "Permittivity", value_of(maxwell->permittivity)},
                 {block + "Permeability", value_of(maxwell->permeability)}});
  }
  for (const ScalarBlock& scalar : problem.physics.scalars)
    keys.update(
        {{scalar.name + "/Type", "Scalar"}, {scalar.name + "/Space", scalar.is_discontinuous ? "L2" : "HGrad"}});
  for (const PoissonBlock& poisson : problem.physics.potentials) keys[poisson.name + "/Type"] = "Mixed Poisson";
  return keys;
}

/// Empty if there is none.
std::string first_difference(const Json& saved, const Json& given) {
  for (const Json* keys : {&saved, &given}) {
    for (const auto& entry : keys->items()) {
      const Json there = saved.value(entry.key(), Json());
      const Json here = given.value(entry.key(), Json());
      const bool is_close = there.is_number() && here.is_number() &&
                            std::abs(there.get<double>() - here.get<double>()) <= 1e-12 * std::abs(here.get<double>());
      if (there == here || is_close) continue;
      const auto shown = [](const Json& value) { return value.is_null() ? "not given" : value.dump(); };
      return text("Physics/", entry.key(), " is ", shown(there), " there, and ", shown(here), " in the deck");
    }
  }
  return "";
}

/// What has been learnt about steps and sides holds as long as the deck chooses them in the same way.
Json stepping_of(const Problem& problem) {
  const TimeSettings& time = problem.time;
  Json rules = Json::array();
  for (const auto& rule : problem.term_rules)
    rules.push_back({rule.name, treatment_names.at(static_cast<int>(rule.value))});
  return {{"method", time.tableau.name},
          {"step", time.step.value_or(0)},
          {"cfl", time.cfl.value_or(0)},
          {"tolerance", time.tolerance.value_or(0)},
          {"terms", rules}};
}

/// JSON writes infinity as null.
double limit_from(const Json& value) { return value.is_null() ? StepControl::unlimited : value.get<double>(); }

/// Version 1 has no scalars but those of the floors, and of the step control no more than its limits.
Json migrated_from_version_1(Json saved) {
  constexpr double usual_gauss_residual = 5e-6;
  constexpr double any_gauss_residual = 1e100;  // Floors make charge.
  saved.update({{"scalars", Json::object()},
                {"gauss", usual_gauss_residual},
                {"terms", Json::object()},
                {"notes", Json::object()}});
  for (const auto& fluid : saved.at("from_floors").items()) {
    for (const int k : {0, 1}) saved["scalars"][floor_columns({fluid.key()}).at(k)] = fluid.value().at(k);
    if (fluid.value().at(0) != 0) saved["gauss"] = any_gauss_residual;
  }
  return saved;
}

Notes notes_from(const Json& saved) {
  Notes notes;
  for (const auto& topic : saved.items()) {
    for (const auto& note : topic.value().items()) notes[topic.key()][note.key()] = limit_from(note.value());
  }
  return notes;
}

Snapshot snapshot_from(const Json& saved, const Problem& problem) {
  Snapshot snapshot;
  snapshot.time = saved.at("time").get<double>();
  snapshot.steps = saved.at("steps").get<std::int64_t>();
  snapshot.rejected_steps = saved.at("rejected_steps").get<std::int64_t>();
  for (const auto& [name, count] : work_counts) snapshot.work.*count = saved.at("work").value(name, std::int64_t{0});
  snapshot.scalars = saved.at("scalars").get<Sizes>();
  snapshot.gauss_residual = saved.at("gauss").get<double>();
  snapshot.seeds.notes = notes_from(saved.value("seeds", Json::object()));
  if (saved.at("stepping") != stepping_of(problem)) return snapshot;
  const Json& control = saved.at("control");
  StepController::Memory& memory = snapshot.memory.emplace();
  memory.control = {limit_from(control.at("for_accuracy")), limit_from(control.at("after_failure")),
                    control.at("last_error").get<double>(), control.at("deep_failures").get<int>()};
  for (const auto& term : saved.at("terms").items()) {
    const int side = place_among(treatment_names, term.value().at("side").get<std::string>()).value();
    memory.terms[term.key()] = {Treatment(side), limit_from(term.value().at("rate")),
                                term.value().at("bound").get<double>()};
  }
  memory.notes = notes_from(saved.at("notes"));
  return snapshot;
}

}  // namespace

void write_checkpoint(const std::filesystem::path& path, const Problem& problem, Simulation& simulation,
                      const std::vector<double>& output_times) {
  const Snapshot now = simulation.snapshot();
  const StepController::Memory& memory = now.memory.value();
  const StepControl& control = memory.control;
  Json description{{"writer", version()},
                   {"physics", physics_of(problem)},
                   {"stepping", stepping_of(problem)},
                   {"time", now.time},
                   {"steps", now.steps},
                   {"rejected_steps", now.rejected_steps},
                   {"output_times", output_times},
                   {"control",
                    {{"for_accuracy", control.for_accuracy},
                     {"after_failure", control.after_failure},
                     {"last_error", control.last_error},
                     {"deep_failures", control.deep_failures}}},
                   {"scalars", now.scalars},
                   {"gauss", now.gauss_residual},
                   {"notes", memory.notes},
                   {"remembers_fields", !memory.fields.is_null()},
                   {"seeds", now.seeds.notes},
                   {"has_doubts", !now.seeds.doubts.is_null()},
                   {"terms", Json::object()}};
  for (const auto& [name, count] : work_counts) description["work"][name] = now.work.*count;
  for (const auto& [name, term] : memory.terms)
    description["terms"][name] = {
        {"side", treatment_names.at(static_cast<int>(term.side))}, {"rate", term.rate}, {"bound", term.bound}};

  const Layout& layout = *simulation.equations().layout;
  const Domain& domain = *layout.domain();
  std::map<std::string, CellTable> tables;
  for (const auto& parameter : problem.parameters) description["parameters"].push_back(parameter.name);
  for (const FieldPtr& field : layout.fields()) {
    if (field->is_cellwise()) continue;
    for (int k = 0; k < column_count(*now.unknowns); ++k)
      tables[table_of(*field, problem, k)] = {field->per_cell(), layout.by_cell(*field, *column_of(*now.unknowns, k))};
    if (!memory.fields.is_null())
      tables[table_of(remembered, *field)] = {field->per_cell(), layout.by_cell(*field, *memory.fields)};
    if (!now.seeds.doubts.is_null() && is_scalar(*field, problem))
      tables[table_of(doubt_of, *field)] = {field->per_cell(), layout.by_cell(*field, *now.seeds.doubts)};
  }
  if (problem.physics.maxwell) tables[GaussLaw::left_charge] = {domain.quadrature.size(), now.left_charge};
  write_checkpoint_file(path, domain.mesh, description, std::move(tables));
}

Checkpoint::Checkpoint(const std::filesystem::path& path, const Problem& problem, const Communicator& comm)
    : problem_(problem), file_(comm, path) {
  std::string difference;
  Names parameters;
  try {
    const Json saved = file_.version() == 1 ? migrated_from_version_1(file_.description()) : file_.description();
    has_remembered_fields_ = saved.value("remembers_fields", false);
    has_doubts_ = saved.value("has_doubts", false);
    difference = first_difference(saved.at("physics"), physics_of(problem));
    parameters = saved.value("parameters", Names{});
    snapshot_ = snapshot_from(saved, problem);
    output_times_ = saved.at("output_times").get<std::vector<double>>();
  } catch (const std::exception& error) {
    file_.refuse(text("is damaged: ", error.what()));
  }
  if (!difference.empty()) file_.refuse("is from other physics: " + difference);
  for (const auto& parameter : problem.parameters) {
    if (!contains(parameters, parameter.name)) file_.refuse(text("has no Sensitivities to '", parameter.name, "'"));
  }
  if (snapshot_.time > problem.time.end * (1 + 1e-12))
    file_.refuse(text("is at t = ", snapshot_.time, ", which is past Time/Final Time"));
}

Snapshot Checkpoint::read(const Equations& equations) {
  const Layout& layout = *equations.layout;
  file_.match(layout.domain()->mesh);
  Snapshot snapshot = snapshot_;
  snapshot.unknowns = make_array(layout.map(), 1 + static_cast<int>(problem_.parameters.size()));
  const ArrayPtr fields =
      snapshot.memory&& has_remembered_fields_ ? snapshot.memory->fields = layout.make_array() : ArrayPtr();
  if (has_doubts_) snapshot.seeds.doubts = layout.make_array();
  for (const FieldPtr& field : layout.fields()) {
    if (field->is_cellwise()) continue;
    if (has_doubts_ && is_scalar(*field, problem_))
      layout.set_by_cell(*field, file_.table(table_of(doubt_of, *field), field->per_cell()), *snapshot.seeds.doubts);
    if (!fields.is_null())
      layout.set_by_cell(*field, file_.table(table_of(remembered, *field), field->per_cell()), *fields);
    for (int k = 0; k < column_count(*snapshot.unknowns); ++k)
      layout.set_by_cell(*field, file_.table(table_of(*field, problem_, k), field->per_cell()),
                         *column_of(*snapshot.unknowns, k));
    if (field->space->family() == Family::hcurl)
      snapshot.left_charge = file_.table(GaussLaw::left_charge, layout.domain()->quadrature.size());
  }
  return snapshot;
}

}  // namespace larmor
