#include "cli/commands.hpp"

#include <iomanip>

#include "core/runtime.hpp"
#include "io/folder_lock.hpp"
#include "io/graphviz.hpp"
#include "larmor/detail/core/error.hpp"
#include "module/memory_estimate.hpp"
#include "output/checkpoint.hpp"
#include "output/result_folder.hpp"
#include "output/results.hpp"
#include "timeint/schedule.hpp"

namespace larmor {
namespace {

/// A steady solve has no result before it ends, so a signal fails it.
struct SteadySolveInterrupted : RunError {
  explicit SteadySolveInterrupted(const std::string& signal)
      : RunError(signal + " ends the steady solve before it has a result"), signal(signal) {}

  std::string signal;
};

void settle(Simulation& simulation, Interruptions& interruptions, const Communicator& comm, const Console& console) {
  // Belos would print any std::exception that passes through it.
  struct Signal {
    std::string name;
  };
  try {
    simulation.settle(console, [&] {
      if (const std::string name = interruptions.reason(comm, {}); !name.empty()) throw Signal{name};
    });
  } catch (const Signal& signal) {
    throw SteadySolveInterrupted(signal.name);
  }
}

Ending ending_by(const CollectiveError& error) {
  if (const auto* cut = dynamic_cast<const SteadySolveInterrupted*>(&error)) return {"interrupted", cut->signal};
  const auto* failure = dynamic_cast<const Failure*>(&error);
  return {"failed", error.what(), failure != nullptr ? name_of(failure->reason) : ""};
}

double next_output(const Problem& problem, const Simulation& simulation) {
  return next_multiple(simulation.time(), problem.output.interval, problem.time.end);
}

bool is_at_end(const Problem& problem, const Simulation& simulation) {
  return simulation.time() >= problem.time.end * (1 - 1e-12);
}

double first_step(const Problem& problem, const Simulation& simulation) {
  return problem.time.is_steady ? 0 : simulation.step_towards(next_output(problem, simulation));
}

void describe_problem(const Problem& problem, const Simulation& simulation, const Console& console) {
  const Equations& equations = simulation.equations();
  const Communicator& comm = equations.model.domain->mesh.comm;
  const MeshPlan& mesh = problem.mesh;
  console.out << version() << "\n"
              << mesh.size << " " << mesh.shape.name() << " of order " << problem.order << ", "
              << global_size(*equations.layout->map()) << " unknowns on " << comm.size()
              << (comm.size() == 1 ? " rank" : " ranks") << "\n";
  if (!mesh.regions.empty()) {
    for (const auto& [title, names] : {std::pair{"sides", names_in(mesh.sides)},
                                       {"of these, inside the mesh", mesh.groups.plates},
                                       {"groups that become sides if the deck names them", mesh.groups.unused},
                                       {"regions", names_in(mesh.regions)}}) {
      if (!names.empty()) console.out << title << ": " << joined(names) << "\n";
    }
  }
  for (const std::string& table : problem.tables) console.out << table << "\n";
  console.out << (problem.time.is_steady ? "steady, as the deck has no Time list"
                                         : text(problem.time.tableau.name, " from t = ", simulation.time(), " to ",
                                                problem.time.end, ", first step ", first_step(problem, simulation)))
              << "\n";
  for (const auto& [name, choice] : equations.choices) {
    if (!choice.reason.empty()) console.out << choice.reason << "\n";
  }
  for (const std::string& remark : mesh.remarks) console.warn(mesh.where + ": " + remark);
}

void list_terms(const Equations& equations, std::ostream& out) {
  for (const Treatment treatment : {Treatment::explicitly, Treatment::implicitly, Treatment::off}) {
    Names names;
    for (const Term& term : equations.terms(treatment)) names.push_back(term.name);
    if (!names.empty()) out << treatment_names.at(static_cast<int>(treatment)) << ": " << joined(names) << "\n";
  }
  out << std::flush;
}

void judge_first_step(const Problem& problem, const Simulation& simulation, const Console& console) {
  const StepController& controller = simulation.controller();
  controller.splitting().judge(console, simulation.now(),
                               controller.asked_step(simulation.time(), next_output(problem, simulation)),
                               simulation.steps() == 0);
}

/// Returns what interrupted the run, if anything did.
std::string step_to_end(const Problem& problem, Simulation& simulation, Results& results, Interruptions& interruptions,
                        const Console& console) {
  const Communicator& comm = simulation.equations().model.domain->mesh.comm;
  const double end = problem.time.end;
  const Work& work = simulation.work();
  const double checkpoint_interval = problem.output.checkpoint_interval.value_or(end);
  Progress progress(console, simulation.time(), end);
  interruptions.reason(comm, {});
  double output_time = next_output(problem, simulation);
  double checkpoint_time = next_multiple(simulation.time(), checkpoint_interval, end);
  while (!is_at_end(problem, simulation) && !results.has_stopped()) {
    const std::int64_t nonlinear = work.nonlinear_iterations;
    const std::int64_t linear = work.linear_iterations;
    double dt = 0;
    try {
      dt = simulation.advance(output_time);
    } catch (const Failure& failure) {
      throw failure.within(text("step ", simulation.steps() + 1, " from t = ", simulation.time(), ": "));
    }
    results.write_history(dt, work.nonlinear_iterations - nonlinear, work.linear_iterations - linear);
    progress.show(simulation.steps(), simulation.time(), dt, work.nonlinear_iterations - nonlinear,
                  work.linear_iterations - linear);
    if (simulation.time() == end || results.has_stopped()) break;
    if (simulation.time() == output_time) {
      results.write_output();
      output_time = next_output(problem, simulation);
    }
    if (simulation.time() >= checkpoint_time - step_slack * dt) {
      results.write_checkpoint();
      checkpoint_time = next_multiple(simulation.time(), checkpoint_interval, end);
    }
    if (std::string reason = interruptions.reason(comm, problem.time.wall_seconds); !reason.empty()) return reason;
  }
  results.write_output();
  return "";
}

/// Returns the scalars whose decay the run must follow, if it has to start again for that. Earlier attempts
/// have taken `wasted_seconds`.
Names try_run(const Problem& problem, const RunOptions& options, FolderLock& lock, double wasted_seconds,
              const Communicator& comm, const Console& console) {
  std::optional<Checkpoint> checkpoint;
  Simulation::Resume resume;
  std::optional<std::vector<double>> output_times;
  if (options.restarts) {
    output_times = checkpoint.emplace(options.directory / checkpoint_name, problem, comm).output_times();
    resume = [&](const Equations& equations, const Extensions& extensions) {
      return checkpoint.value().read(equations, extensions);
    };
  }
  Simulation simulation(problem, comm, console, resume);
  checkpoint.reset();
  Results results(problem, simulation);
  if (options.restarts && is_at_end(problem, simulation) &&
      !comm.on_root([&] { return is_done(options.directory) ? "done" : ""; }).empty()) {
    console.warn("the run is done, so nothing is changed. To go on, raise Time/Final Time");
    return {};
  }
  const Work before = simulation.work();
  if (!problem.time.is_steady) judge_first_step(problem, simulation, console);
  simulation.work() = before;
  if (wasted_seconds > 0) simulation.work().seconds["earlier_attempts"] = wasted_seconds;
  describe_problem(problem, simulation, console);
  if (!problem.time.is_steady) list_terms(simulation.equations(), console.out);
  if (wasted_seconds == 0 && options.interruptions.reason(comm, {}) == "SIGINT")
    throw RunError("SIGINT ends the run before it has changed any file");
  lock.make_folder();
  results.open(options.directory, console, output_times);

  Interruptions& interruptions = options.interruptions;
  const double setup_seconds = interruptions.seconds() - wasted_seconds;
  const bool keeps_checkpoints = options.restarts || problem.output.checkpoint_interval || problem.time.wall_seconds;
  std::string reason;
  try {
    if (problem.time.is_steady) settle(simulation, interruptions, comm, console);
    if (!options.restarts) {
      results.write_history(0, simulation.work().nonlinear_iterations, simulation.work().linear_iterations);
      results.write_output();
    }
    if (problem.output.checkpoint_interval) results.write_checkpoint();
    reason = step_to_end(problem, simulation, results, interruptions, console);
    if (keeps_checkpoints || !reason.empty()) results.write_checkpoint();
  } catch (const CollectiveError& error) {
    if (!options.restarts && !simulation.blocks_to_follow().empty()) return simulation.blocks_to_follow();
    try {
      results.write_summary(ending_by(error), setup_seconds, interruptions.seconds());
    } catch (const RunError& too) {
      console.warn(too.what());
    }
    throw;
  }
  results.write_summary({reason.empty() ? "done" : "interrupted", reason}, setup_seconds, interruptions.seconds());
  if (results.has_stopped()) console.out << "Stop When holds at t = " << simulation.time() << "\n";
  if (!reason.empty())
    console.out << reason << " ends the run at t = " << simulation.time() << "; --restart goes on from there\n";
  if (simulation.rejected_steps() > 0 && problem.time.step) {
    console.warn(text(simulation.rejected_steps(),
                      " steps failed and were taken again shorter; Time Step is too long for this problem"));
  }
  for (const std::string& remark : simulation.remarks()) console.warn(remark);
  Timers phases = simulation.work().seconds;
  for (const auto& [phase, seconds] : before.seconds) phases[phase] -= seconds;
  phases["setup"] = setup_seconds;
  print_time_table(console.out, phases, interruptions.seconds());
  const std::int64_t steps = problem.time.is_steady ? simulation.work().nonlinear_iterations : simulation.steps();
  console.out << steps << (problem.time.is_steady ? " Newton step" : " step") << (steps == 1 ? "" : "s") << " in "
              << describe_duration(interruptions.seconds()) << "; results are in " << options.directory.string()
              << std::endl;
  return {};
}

}  // namespace

void run(const Problem& problem, const RunOptions& options, const Communicator& comm, const Console& console) {
  if (problem.time.is_steady && options.restarts) throw InputError("--restart needs a deck with a Time list");
  FolderLock lock(comm, options.directory);
  Problem attempt = problem;
  for (double wasted_seconds = 0;; wasted_seconds = options.interruptions.seconds()) {
    const Names lost = try_run(attempt, options, lock, wasted_seconds, comm, console);
    if (lost.empty()) return;
    console.out << "A decay that steps have passed over grows back, so the run starts again and follows that of "
                << joined(lost) << "\n";
    for (const std::string& block : lost) {
      attempt.followed_decays.push_back(block);
      apply_setting(attempt.deck, text("Physics/", block, "/Follow Decay=true"));
    }
  }
}

void check(const Problem& problem, const Communicator& comm, const Console& console) {
  Simulation simulation(problem, comm, console);
  const Results results(problem, simulation);
  describe_problem(problem, simulation, console);
  const MemoryEstimate memory = estimate_memory(problem, simulation.equations().choices, comm.size());
  console.out << "about " << std::ceil((memory.state + memory.samples) * comm.size() / 1e6)
              << " MB of memory for the problem's data"
              << (memory.fronts > 0
                      ? text(", and ", std::ceil(memory.fronts * comm.size() / 1e6), " MB more once there is a front")
                      : "")
              << "\n\n";

  if (problem.time.is_steady) return;
  const double dt = simulation.controller().asked_step(0, next_output(problem, simulation));
  simulation.controller().splitting().print_table(console.out, simulation.now(), dt);
  judge_first_step(problem, simulation, console);
}

void graph(const Problem& problem, const Console& console) {
  const Equations equations = Equations::in_miniature(problem);
  const Layout& layout = *equations.layout;
  const Parts& sides = problem.mesh.sides;
  std::vector<DagGroup> groups;
  for (const Treatment treatment : {Treatment::explicitly, Treatment::implicitly}) {
    const auto dag_at = [&](Place place, int side) {
      return make_dag(equations.model, equations.terms(treatment), layout, layout, place, side);
    };
    DagGroup group{treatment_names.at(static_cast<int>(treatment)),
                   {{"cells", dag_at(Place::cell, Mesh::no_side)},
                    {"reduced points",
                     make_dag(equations.model, reduced_parts(equations.terms(treatment)), layout, layout, Place::cell)},
                    {"faces", dag_at(Place::interior_face, Mesh::no_side)}}};
    for (int side = 0; side < static_cast<int>(sides.size()); ++side) {
      group.dags.emplace_back("side " + joined(sides[side], " and "), dag_at(Place::boundary_face, side));
    }
    groups.push_back(group);
  }
  write_graphviz(console.out, groups);
}

}  // namespace larmor
