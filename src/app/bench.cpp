#include "app/bench.hpp"

#include <algorithm>
#include <iomanip>

#include "app/bench_decks.hpp"
#include "app/read_problem.hpp"
#include "app/simulation.hpp"
#include "core/error.hpp"
#include "core/runtime.hpp"
#include "io/json.hpp"

namespace larmor {
namespace {

class Bench {
 public:
  Bench(const BenchOptions& options, const Communicator& comm, const Console& console)
      : options_(options), comm_(comm), console_(console) {}

  const Json& report() const { return report_; }

  Problem problem(const Names& settings) const {
    Entry deck{"bench", "bench", true};
    for (const Names* list : {&bench_decks::common, &settings}) {
      for (const std::string& setting : *list) apply_setting(deck, setting);
    }
    apply_setting(deck, "Definitions/cells=" + options_.cells);
    apply_setting(deck, "Physics/Order=" + options_.order);
    return read_problem(deck);
  }

  /// a = b + s c, on vectors far larger than any cache.
  void triad() {
    const MapPtr map = contiguous_map(comm_, (on_gpu ? 100'000'000 : 30'000'000) / comm_.size());
    const ArrayPtr a = make_array(map);
    const ArrayPtr b = make_array(map);
    const ArrayPtr c = make_array(map);
    fill_random(*b, 1);
    fill_random(*c, 2);
    const double seconds = median_seconds([&] { combine({{1.0, b.get()}, {3.0, c.get()}}, *a); });
    const std::vector<double> sums = dots(*b, {a.get(), b.get(), c.get()});
    require("the triad", std::abs(sums[0] / (sums[1] + 3 * sums[2]) - 1), 1e-9);
    triad_seconds_ = seconds / static_cast<double>(global_size(*map));
    report_["version"] = version();
    report_["ranks"] = comm_.size();
    report_["triad_bytes_per_second"] = 3 * sizeof(double) / triad_seconds_;
    console_.out << version() << ", ranks " << comm_.size() << "\n"
                 << text("STREAM triad: ", std::setprecision(4), 3e-9 * sizeof(double) / triad_seconds_, " GB/s\n\n");
    print_row("work", "unknowns", "ms", "1e6 unknowns/s", "triad passes");
  }

  /// The fluxes and the update of one Runge-Kutta stage. The flow is steady, so only truncation error may move it.
  void fluid_stage(const Problem& gas) {
    const Simulation simulation(gas, comm_, console_);
    const Array& u = simulation.state();
    Machinery machinery(gas, simulation.equations());
    DiscreteSystem system(simulation.equations(), gas.solver, machinery);
    const ArrayPtr rate = zeros_like(u);
    const ArrayPtr next = zeros_like(u);
    record("explicit fluid stage", u, median_seconds([&] {
             system.explicit_terms(0, u, *rate);
             combine({{1.0, &u}, {1e-3, rate.get()}}, *next);
           }));
    require("the steady flow's rate", norm(*rate) / norm(u), 8 * std::pow(std::cbrt(gas.mesh.cells), -gas.order));
  }

  void residuals(const Simulation& simulation) {
    const Equations& equations = simulation.equations();
    const Array& u = simulation.state();
    const ArrayPtr v = zeros_like(u);
    const ArrayPtr product = zeros_like(u);
    const ArrayPtr moved = zeros_like(u);
    fill_random(*v, 3);
    multiply_entries(u, *v, *v);
    for (const Treatment treatment : {Treatment::explicitly, Treatment::implicitly}) {
      const std::string name = "two-fluid " + treatment_names.at(static_cast<int>(treatment));
      const Form form(name, equations.model, equations.terms(treatment), equations.layout, equations.layout);
      record(name + " residual", u, median_seconds([&] {
               fill(*product, 0);
               form.add({}, u, *product);
             }));
      record(name + " J v", u, median_seconds([&] {
               fill(*product, 0);
               form.add_derivative({}, u, *v, *product);
             }));
      const double size = norm(*product);
      for (const double step : {1e-7, -1e-7}) {
        combine({{1.0, &u}, {step, v.get()}}, *moved);
        form.add({0, -0.5 / step}, *moved, *product);
      }
      require(name + " J v against differences of the residual", norm(*product) / size, 1e-3);
    }
  }

  /// The first step builds the preconditioner and is left out, as in any median.
  void whole_step(const Problem& plasma, Simulation& simulation) {
    const std::vector<double> before = simulation.diagnostics().row();
    record("stiff two-fluid ARK3 step", simulation.state(),
           median_seconds([&] { simulation.advance(plasma.time.end); }));
    const std::vector<double>& after = simulation.diagnostics().row();
    require("the drift of the energy", std::abs(after[0] / before[0] - 1), 1e-5);
    require("Gauss's law", after.back(), 1e-8);
    const auto per_step = [&](std::int64_t count) { return static_cast<double>(count) / double(simulation.steps()); };
    const Work& work = simulation.work();
    report_["nonlinear_iterations_per_step"] = per_step(work.nonlinear_iterations);
    report_["linear_iterations_per_step"] = per_step(work.linear_iterations);
    for (const auto& [phase, seconds] : work.seconds) report_["seconds_of_all_steps"][phase] = seconds;
    console_.out << text("\nA step took ", std::setprecision(3), per_step(work.nonlinear_iterations), " Newton and ",
                         per_step(work.linear_iterations), " GMRES iterations.\n");
  }

 private:
  template <class Task>
  double median_seconds(const Task& task) const {
    constexpr int repetitions = 7;
    std::vector<double> times;
    for (int i = 0; i < repetitions; ++i) {
      Kokkos::fence();
      comm_.max(0);
      const Kokkos::Timer clock;
      task();
      Kokkos::fence();
      times.push_back(comm_.max(clock.seconds()));
    }
    std::sort(times.begin(), times.end());
    return times[repetitions / 2];
  }

  static void require(const std::string& what, double error, double limit) {
    if (!(error <= limit)) throw RunError(text("the benchmark is wrong: ", what, " is off by ", error));
  }

  template <class Count, class Figure>
  void print_row(const std::string& work, Count unknowns, Figure milliseconds, Figure speed, Figure passes) const {
    console_.out << text(std::left, std::setw(29), work, std::right, std::fixed, std::setw(10), unknowns,
                         std::setprecision(2), std::setw(11), milliseconds, std::setprecision(1), std::setw(16), speed,
                         std::setw(14), passes)
                 << std::endl;
  }

  void record(const std::string& work, const Array& u, double seconds) {
    const double unknowns = comm_.sum(static_cast<double>(local_size(u)));
    const double passes = seconds / unknowns / triad_seconds_;
    print_row(work, std::llround(unknowns), 1e3 * seconds, unknowns / seconds / 1e6, passes);
    Json& entry = report_["results"][work];
    entry["unknowns"] = std::llround(unknowns);
    entry["seconds"] = seconds;
    entry["triad_passes"] = passes;
  }

  const BenchOptions& options_;
  Communicator comm_;
  Console console_;
  double triad_seconds_ = 0;  ///< For each entry.
  Json report_;
};

}  // namespace

void bench(const BenchOptions& options, const Communicator& comm, const Console& console) {
  Bench bench(options, comm, console);
  const Problem gas = bench.problem(bench_decks::steady_gas);
  const Problem plasma = bench.problem(bench_decks::stiff_plasma);
  bench.triad();
  bench.fluid_stage(gas);
  Simulation simulation(plasma, comm, console);
  bench.residuals(simulation);
  bench.whole_step(plasma, simulation);
  if (!options.json_file.empty()) write_json(comm, options.json_file, bench.report());
}

}  // namespace larmor
