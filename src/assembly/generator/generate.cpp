#include "assembly/generator/generate.hpp"

#include <cctype>

#include "assembly/generator/printer.hpp"
#include "larmor/detail/core/error.hpp"

namespace larmor {
namespace {

std::string identifier_of(std::string label) {
  std::replace_if(
      label.begin(), label.end(), [](unsigned char c) { return c > 127 || std::isalnum(c) == 0; }, '_');
  return "larmor_" + label;
}

/// The sizes of crew to try, rising. On a tensor cell the first gives each thread a line of points along the last axis,
/// and a point of each face.
std::vector<int> crews_for(const Plan& plan) {
  constexpr int points_of_a_thread = 4;
  std::vector<int> crews;
  if (plan.layer_points > 0) {
    for (int layers = 1; layers * plan.layer_points < warp_size; ++layers) {
      if (plan.cell_points % (layers * plan.layer_points) == 0) crews.push_back(layers * plan.layer_points);
    }
  } else {
    for (int crew = 1; crew < warp_size; crew *= 2) {
      if (crew * points_of_a_thread >= plan.cell_points) crews.push_back(crew);
    }
  }
  crews.push_back(warp_size);
  return crews;
}

struct Candidate {
  CrewProgram program;
  Lowering lowering;
  Schedule schedule;
  SharedMemory shared;

  Candidate(const Plan& plan, double time, int crew)
      : program(crew, plan.lasting_rows, plan.passing_rows),
        lowering(plan, time, program),
        schedule(program),
        shared(program, schedule) {}

  int warp_bytes() const {
    return warp_size / program.crew * shared.numbers_per_cell * static_cast<int>(sizeof(double));
  }

  /// A thread has registers for 127 doubles, and a multiprocessor needs about eight warps to stay busy.
  double slowdown() const {
    constexpr double most_live = 110, most_warp_bytes = 24 * 1024;
    const double spilling = std::max(1.0, schedule.most_live / most_live);
    return spilling * spilling * std::max(1.0, warp_bytes() / most_warp_bytes);
  }
  /// Instructions of a warp for each cell.
  double cost() const {
    const int cells = warp_size / program.crew;
    return static_cast<double>(schedule.items.size()) * slowdown() / cells;
  }
};

}  // namespace

GeneratedKernel generate(const Plan& plan, double time) {
  constexpr int most_shared_bytes = 96 * 1024;  // Of a block. A device that has less refuses the kernel.
  constexpr std::size_t most_items = 200000;
  std::unique_ptr<Candidate> best;
  for (const int crew : crews_for(plan)) {
    auto next = std::make_unique<Candidate>(plan, time, crew);
    if (next->warp_bytes() > most_shared_bytes || next->schedule.items.size() > most_items) continue;
    if (!best || next->cost() < best->cost()) best = std::move(next);
    if (best->slowdown() == 1) break;
  }
  if (!best) throw Untraceable(text("the kernel '", plan.label, "' would be too large"));
  const int crew = best->program.crew, warps = best->warp_bytes() > 16 * 1024 ? 1 : 2;
  GeneratedKernel kernel{
      identifier_of(plan.label),   "", crew, warps * warp_size, warps * (warp_size / crew), warps * best->warp_bytes(),
      best->lowering.timed_nodes()};
  print(best->program, best->schedule, best->shared, kernel);
  return kernel;
}

}  // namespace larmor
