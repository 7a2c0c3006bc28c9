#include "suite/bench.hpp"

#include <deque>
#include <iomanip>
#include <list>
#include <numeric>

#include "assembly/backend/kernel_store.hpp"
#include "core/median_time.hpp"
#include "core/memory.hpp"
#include "core/runtime.hpp"
#include "deck/read_problem.hpp"
#include "larmor/detail/core/error.hpp"
#include "module/initial_data.hpp"
#include "simulation/simulation.hpp"
#include "suite/bench_decks.hpp"
#include "suite/bench_report.hpp"

namespace larmor {
namespace {

/// The present row of the history, by column.
Readings history_of(const Simulation& simulation) {
  Readings row;
  auto value = simulation.diagnostics().row().begin();
  for (const std::string& column : simulation.diagnostics().columns()) row[column] = *value++;
  return row;
}

double drift(const Readings& before, const Readings& after, const std::string& column) {
  return std::abs(after.at(column) / before.at(column) - 1);
}

/// A run does its first steps with the interpreter, while its kernels are compiled. The benchmarks time what follows.
void compile_kernels_of(const std::function<void()>& task) {
  KernelStore* store = KernelStore::current().get();
  if (store == nullptr || store->choice != KernelChoice::automatic) return;
  task();
  store->choice = KernelChoice::generated;
  task();
  store->choice = KernelChoice::automatic;
}

class Bench {
 public:
  Bench(const BenchOptions& options, const Communicator& comm, const Console& console)
      : options_(options), comm_(comm), console_(console), report_(comm, console) {}

  const Json& json() { return report_.json(); }

  /// The fluxes and the update of one Runge-Kutta stage. A drift U carries the steady flow along, so the rate is
  /// -U . grad u. That is the derivative of the initial state by a shift along the drift.
  void fluid(const Problem& /*gas at rest*/) {
    constexpr double shift = 1e-6;
    const Problem gas = drifting_gas(0);
    const Simulation simulation(gas, comm_, console_);
    const Array& u = simulation.state();
    Machinery machinery(gas, simulation.equations());
    DiscreteSystem system(simulation.equations(), gas.solver, machinery);
    const ArrayPtr rate = zeros_like(u);
    const ArrayPtr next = zeros_like(u);
    time("explicit fluid stage", u, [&] {
      system.explicit_terms(0, u, *rate);
      combine({{1.0, &u}, {1e-3, rate.get()}}, *next);
    });
    const Problem later = drifting_gas(shift);
    const ArrayPtr error = initial_state(later, Equations(later, simulation.equations().model.domain), console_);
    combine({{1 / shift, error.get()}, {-1 / shift, &u}}, *error);
    const double size = norm(*error);
    combine({{1.0, error.get()}, {-1.0, rate.get()}}, *error);
    // The error of truncation is 4 to 5 h^order.
    const double truncation = 6 * std::pow(std::cbrt(gas.mesh.cells), -gas.order);
    require_of_benchmark("the relative error of the rate", norm(*error) / size, std::max(truncation, 1e-4));
  }

  void plasma(const Problem& problem) {
    const Kokkos::Timer clock;
    Simulation simulation(problem, comm_, console_);
    const Readings before = history_of(simulation);
    Json& entry = steps("stiff two-fluid ARK3 step", problem, simulation, clock);
    const Readings after = history_of(simulation);
    require_of_benchmark("the drift of the energy", drift(before, after, "energy"), 1e-5);
    require_of_benchmark("Gauss's law", after.at("gauss"), 1e-8);
    const double bytes = peak_memory(comm_) / entry["unknowns"].get<double>();
    entry["peak_host_bytes_per_unknown"] = bytes;
    report_.remark(text("at most ", std::llround(bytes), " bytes an unknown on the host"));
    const Json step = entry;
    for (const char* key : {"nonlinear_iterations_per_step", "linear_iterations_per_step", "seconds_of_all_steps"})
      report_.json()[key] = step[key];

    const Equations& equations = simulation.equations();
    for (const Treatment treatment : {Treatment::explicitly, Treatment::implicitly}) {
      const std::string name = "two-fluid " + treatment_names.at(static_cast<int>(treatment));
      residual_and_product(name,
                           {name, equations.model, equations.terms(treatment), equations.layout, equations.layout},
                           simulation.state());
    }
  }

  void diffusion(const Problem& problem) {
    const Equations equations = Equations::in_full(problem, comm_);
    const ArrayPtr u = initial_state(problem, equations, console_);
    const Form form("diffusion", equations.model, equations.model.terms, equations.layout, equations.layout);
    residual_and_product("diffusion", form, *u);

    const Kokkos::Timer clock;
    const Linearisation linearisation(form);
    const AssembledForm assembled(form.kernel(), linearisation.matrices(), equations.layout, equations.layout);
    assembled.matrix();
    const double setup = comm_.max(clock.seconds());
    Json& entry = time("diffusion assembled Jacobian", *u, [&] {
      linearisation.update({}, *u);
      assembled.update();
    });
    entry["setup_seconds"] = setup;
    report_.remark(text("set-up ", std::setprecision(3), setup, " s"));
    const ArrayPtr v = zeros_like(*u);
    const ArrayPtr product = zeros_like(*u);
    multiply(*assembled.matrix(), *u, *product);
    entry["u_J_u"] = dots(*u, {product.get()})[0];
    fill_random(*v, 4);
    multiply(*assembled.matrix(), *v, *product);
    const double size = norm(*product);
    form.add_derivative({0, -1}, *u, *v, *product);
    require_of_benchmark("the matrix against J v", norm(*product) / size, 1e-12);
  }

  /// A step of backward Euler loses just the energy of the change that it makes.
  void maxwell(const Problem& problem) {
    const Kokkos::Timer clock;
    Simulation simulation(problem, comm_, console_);
    Json& entry = steps("implicit Maxwell step, order 1", problem, simulation, clock);
    const double speed = problem.mesh.cells / entry["seconds"].get<double>();
    entry["cell_steps_per_second"] = speed;
    report_.remark(text(std::setprecision(3), speed / 1e6, "e6 cell-steps a second"));

    const ArrayPtr change = zeros_like(simulation.state());
    copy(simulation.state(), *change);
    const double before = history_of(simulation).at("energy");
    simulation.advance(problem.time.end);
    combine({{-1.0, change.get()}, {1.0, &simulation.state()}}, *change);
    Monitor monitor(simulation.equations().model, simulation.equations().layout,
                    {{quantity::total_energy, Summary::integral}});
    monitor.measure(0, *change);
    const double lost = before - history_of(simulation).at("energy");
    require_of_benchmark("the loss of energy", std::abs(lost - monitor(quantity::total_energy)) / before, 1e-6);
  }

  void fronts(const Problem& /*gas*/) {
    cost_of_fronts("gas", bench_decks::steady_gas, bench_decks::gas_front, {"gas"});
    cost_of_fronts("plasma", bench_decks::stiff_plasma, bench_decks::plasma_front, {"electron", "ion"});
  }

 private:
  /// As it is after some time.
  Problem drifting_gas(double time) const {
    Names deck = bench_decks::steady_gas;
    deck.insert(deck.end(), {"Initial Conditions/gas.u_z=1", text("Definitions/phase=2*pi*(x + y + z - ", time, ")")});
    return bench_problem(deck, options_);
  }

  /// Steps of a smooth flow without capturing and with it, and steps with a front. They take turns, so that all see the
  /// machine in the same mood.
  void cost_of_fronts(const std::string& name, const Names& deck, const Names& front, const Names& fluids) {
    constexpr int warming_steps = 3, timed_steps = 15;
    std::array<Names, 3> decks{deck, deck, deck};
    for (const std::string& fluid : fluids) decks[0].push_back("Physics/" + fluid + "/Shock Capturing=false");
    decks[2].insert(decks[2].end(), front.begin(), front.end());
    std::list<Problem> problems;
    std::deque<Simulation> runs;
    for (const Names& settings : decks)
      runs.emplace_back(problems.emplace_back(bench_problem(settings, options_)), comm_, console_);
    const Readings before = history_of(runs[2]);
    for (Simulation& run : runs) compile_kernels_of([&] { run.advance(problems.front().time.end); });
    std::array<std::vector<double>, 3> seconds;
    for (int step = -warming_steps; step < timed_steps; ++step) {
      for (std::size_t k = 0; k < runs.size(); ++k) {
        const Kokkos::Timer clock;
        runs[k].advance(problems.front().time.end);
        if (step >= 0) seconds.at(k).push_back(comm_.max(clock.seconds()));
      }
    }
    const Readings after = history_of(runs[2]);
    require_of_benchmark("the drift of the energy at a front", drift(before, after, "energy"), 1e-3);
    require_of_benchmark("the drift of the mass at a front", drift(before, after, fluids.front() + ".mass"), 1e-8);
    require_of_benchmark("Gauss's law at a front", after.at("gauss"), 1e-7);

    const auto total = [&](int k) { return std::accumulate(seconds.at(k).begin(), seconds.at(k).end(), 0.0); };
    const std::vector<bool> rough = runs[2].rough_cells();
    const double share = comm_.sum(double(std::count(rough.begin(), rough.end(), true))) / problems.front().mesh.cells;
    Json& entry = report_.record(name + " step with a front", runs[2].state(), total(2) / timed_steps);
    entry["troubled_share"] = share;
    entry["over_smooth_step"] = total(2) / total(1);
    entry["smooth_step_over_uncaptured"] = total(1) / total(0);
    report_.remark(text(std::setprecision(3), total(2) / total(1), " smooth steps, with ", 100 * share,
                        "% of the cells troubled; a smooth step takes ", total(1) / total(0), " without capturing"));
  }

  template <class Task>
  Json& time(const std::string& work, const Array& u, const Task& task) {
    compile_kernels_of(task);
    return report_.record(work, u, median_seconds(comm_, task));
  }

  void residual_and_product(const std::string& name, const Form& form, const Array& u) {
    const ArrayPtr v = zeros_like(u);
    const ArrayPtr product = zeros_like(u);
    const ArrayPtr moved = zeros_like(u);
    fill_random(*v, 3);
    multiply_entries(u, *v, *v);
    time(name + " residual", u, [&] {
      fill(*product, 0);
      form.add({}, u, *product);
    });
    time(name + " J v", u, [&] {
      fill(*product, 0);
      form.add_derivative({}, u, *v, *product);
    });
    const double size = norm(*product);
    for (const double step : {1e-7, -1e-7}) {
      combine({{1.0, &u}, {step, v.get()}}, *moved);
      form.add({0, -0.5 / step}, *moved, *product);
    }
    require_of_benchmark(name + " J v against differences of the residual", norm(*product) / size, 1e-3);
  }

  /// The first step builds the preconditioner, and counts as set-up.
  Json& steps(const std::string& name, const Problem& problem, Simulation& simulation,
              const Kokkos::Timer& since_start) {
    simulation.advance(problem.time.end);
    const double setup = comm_.max(since_start.seconds());
    const auto step = [&] { simulation.advance(problem.time.end); };
    compile_kernels_of(step);
    const Work& work = simulation.work() = {};
    const auto untimed = simulation.steps();
    Kokkos::Profiling::markEvent("timed steps");
    Json& entry = report_.record(name, simulation.state(), median_seconds(comm_, step));
    Kokkos::Profiling::markEvent("end of timed steps");
    const auto per_step = [&](std::int64_t count) { return double(count) / double(simulation.steps() - untimed); };
    entry["setup_seconds"] = setup;
    entry["nonlinear_iterations_per_step"] = per_step(work.nonlinear_iterations);
    entry["linear_iterations_per_step"] = per_step(work.linear_iterations);
    for (const auto& [phase, seconds] : work.seconds) entry["seconds_of_all_steps"][phase] = seconds;
    report_.remark(text(std::setprecision(3), per_step(work.nonlinear_iterations), " Newton and ",
                        per_step(work.linear_iterations), " GMRES iterations; set-up with the first step ", setup,
                        " s"));
    return entry;
  }

  const BenchOptions& options_;
  Communicator comm_;
  Console console_;
  BenchReport report_;
};

struct Benchmark {
  std::string name;
  const Names& deck;
  void (Bench::*run)(const Problem&);
};

}  // namespace

Problem bench_problem(const Names& deck, const BenchOptions& options) {
  Entry entry{"bench", "bench", true};
  const Names sizes{"Definitions/cells=" + options.cells, "Physics/Order=" + options.order};
  for (const Names* settings : {&sizes, &bench_decks::common, &deck, &options.settings}) {
    for (const std::string& setting : *settings) apply_setting(entry, setting);
  }
  return read_problem(entry);
}

void bench(const BenchOptions& options, const Communicator& comm, const Console& console) {
  const Benchmark all[] = {{"fluid", bench_decks::steady_gas, &Bench::fluid},
                           {"plasma", bench_decks::stiff_plasma, &Bench::plasma},
                           {"diffusion", bench_decks::diffusion, &Bench::diffusion},
                           {"maxwell", bench_decks::light, &Bench::maxwell},
                           {"fronts", bench_decks::steady_gas, &Bench::fronts}};
  std::vector<std::pair<const Benchmark*, Problem>> chosen;
  for (const Benchmark& benchmark : all) {
    if (options.only.empty() || contains(options.only, benchmark.name))
      chosen.emplace_back(&benchmark, bench_problem(benchmark.deck, options));
  }
  for (const std::string& name : options.only) {
    if (!contains(benchmark_names, name))
      throw InputError(text("there is no benchmark '", name, "'. ", suggestion(name, benchmark_names)));
  }
  Bench bench(options, comm, console);
  for (const auto& [benchmark, problem] : chosen) (bench.*benchmark->run)(problem);
  if (!options.json_file.empty()) write_json(comm, options.json_file, bench.json());
}

}  // namespace larmor
