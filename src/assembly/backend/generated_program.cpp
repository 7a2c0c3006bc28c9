#include "assembly/backend/generated_program.hpp"

namespace larmor {

bool GeneratedProgram::run(const Workset& cells, const Arguments& arguments) {
  KernelStore* store = KernelStore::current().get();
  if (store == nullptr || store->choice == KernelChoice::interpreted) return false;
  if (has_failed_ && store->choice == KernelChoice::automatic) return false;
  const Toolchain::Launcher* ready = nullptr;
  try {
    ready = launcher(*store, cells, arguments.instant.time);
  } catch (const std::exception& error) {
    if (store->choice == KernelChoice::generated) throw;
    has_failed_ = true;
    store->report(error.what());
  }
  if (ready != nullptr) launch(*ready, cells, arguments);
  return ready != nullptr;
}

/// Generating takes some milliseconds, so it waits until the interpreter has spent as many. What runs once never pays.
const Toolchain::Launcher* GeneratedProgram::launcher(KernelStore& store, const Workset& cells, double time) {
  constexpr double seconds_per_step = 1e-6, seconds_per_cell_and_step = 5e-10,
                   worthwhile_seconds = 2e-3;  // On an H100.
  const bool waits = store.choice == KernelChoice::generated;
  if (!entry_ && !waits && interpreted_seconds_ < worthwhile_seconds) {
    interpreted_seconds_ += static_cast<double>(plan_.steps.size()) * plan_.repetitions *
                            (seconds_per_step + cells.count * seconds_per_cell_and_step);
    return nullptr;
  }
  if (!entry_ || !follow_time(time)) generate_for(store, time);
  if (!waits && !entry_->launcher && entry_->binary.wait_for(std::chrono::seconds(0)) != std::future_status::ready)
    return nullptr;
  return &store.launcher(*entry_, kernel_);
}

void GeneratedProgram::generate_for(KernelStore& store, double time) {
  kernel_ = generate(plan_, time_ = time);
  integers_ = to_device("integers of a kernel", kernel_.integers);
  reals_ = to_device("reals of a kernel", kernel_.reals);
  entry_ = store.request(kernel_);
  kernel_.source = std::string();
}

/// False if a node has taken another branch.
bool GeneratedProgram::follow_time(double time) {
  if (time == time_) return true;
  for (TimedNode& timed : kernel_.timed_nodes) {
    auto trace = std::make_shared<const NodeTrace>(timed.node, time);
    if (!trace->has_the_shape_of(*timed.trace)) return false;
    timed.trace = std::move(trace);
  }
  time_ = time;
  return true;
}

void GeneratedProgram::launch(const Toolchain::Launcher& launcher, const Workset& cells, const Arguments& arguments) {
  const Instant& instant = arguments.instant;
  const auto vector = [&](Input input) {
    const Ghosted& given = arguments.inputs[input];
    return LaunchParameters::Vector{given.owned, given.ghosts, given.owned_size};
  };
  LaunchParameters first{};
  first.state = vector(state);
  first.direction = vector(direction);
  first.output = arguments.output;
  first.sums_for_others = arguments.sums_for_others;
  first.stored = cells.stored.data();
  first.list = cells.list.size() > 0 ? cells.list.data() : nullptr;
  first.integers = integers_.data();
  first.reals = reals_.data();
  first.count = cells.count;
  first.stored_rows = cells.stored_rows;
  first.varied_parameter = instant.parameter;
  first.time = instant.time;
  for (std::size_t k = 0; k < first.weights.size(); ++k) first.weights.at(k) = instant.factor(static_cast<Weighing>(k));
  std::vector<double> constants;
  for (const TimedNode& timed : kernel_.timed_nodes) {
    for (const double constant : timed.trace->constants()) constants.push_back(constant);
  }
  std::vector<void*> parameters;
  for (std::size_t byte = 0; byte < sizeof first; byte += sizeof(std::uint64_t))
    parameters.push_back(reinterpret_cast<char*>(&first) + byte);
  for (double& constant : constants) parameters.push_back(&constant);
  for (std::uint64_t& word : kernel_.parameters) parameters.push_back(&word);

  std::uint64_t id = 0;
  const bool is_profiled = Kokkos::Profiling::profileLibraryLoaded();
  if (is_profiled) Kokkos::Profiling::beginParallelFor("larmor::" + plan_.label, 0, &id);
  launcher({(cells.count + kernel_.block_cells - 1) / kernel_.block_cells, plan_.repetitions, kernel_.block_threads,
            kernel_.shared_bytes},
           parameters);
  if (is_profiled) Kokkos::Profiling::endParallelFor(id);
}

}  // namespace larmor
