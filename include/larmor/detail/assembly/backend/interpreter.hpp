#pragma once

// What a team of the hierarchical kernel does.

#include <algorithm>
#include <tuple>

#include "larmor/detail/assembly/backend/team_shape.hpp"
#include "larmor/detail/assembly/graph/basic_nodes.hpp"

namespace larmor::detail {

/// A node at every point of a batch.
template <class Function, class Real>
struct Evaluate {
  NodeCall call;
  Function function;

  KOKKOS_FUNCTION void operator()(const Batch& batch) const {
    const int count = call.points * lanes;
    const Instant instant = batch.arguments->instant;
    const double weight = instant.factor(call.weighing);
    double* numbers_of_batch = numbers(batch.scratch);
    for_each(batch.crew, count, [&](int i) {
      Point<Real> at({numbers_of_batch + i, count, instant.time, weight, instant.parameter});
      function(at);
    });
  }
};

template <class Step>
inline constexpr bool is_formula = false;
template <class Real>
inline constexpr bool is_formula<Evaluate<Formula, Real>> = true;

/// A batch, and the step that it has come to.
struct Cursor {
  const StepHeader* header;
  Batch batch;
};

template <class Step>
KOKKOS_INLINE_FUNCTION void run_step(const Cursor& at) {
  // A copy tells the compiler that writes to scratch cannot change the step. A GPU could not index one in registers.
  const std::conditional_t<on_gpu && is_formula<Step>, const Step&, Step> step =
      *reinterpret_cast<const Step*>(at.header + 1);
  if (at.batch.count > 0) step(at.batch);
}

// Each step is a function of its own with everything inlined, so that a CPU vectorises its loops. On a GPU the cursor
// passes through it, so that a step which runs out of registers costs the others nothing.
#ifdef __CUDA_ARCH__
template <int Level, class Step>
__device__ __noinline__ Cursor pass_through(const Cursor at) {
  __builtin_assume(__isGlobal(at.header));
  if constexpr (Level == 0) __builtin_assume(__isShared(at.batch.scratch));
  if constexpr (Level == 0) __builtin_assume(__isShared(at.batch.arguments));
  run_step<Step>(at);
  return at;
}

template <int Level, class Step>
KOKKOS_FORCEINLINE_FUNCTION void take_step(Cursor& at) {
  at = pass_through<Level, Step>(at);
}
#else
template <int Level, class Step>
__attribute__((noinline, flatten)) void take_step(const Cursor& at) {
  run_step<Step>(at);
}
#endif

/// Takes a team's batches through a program. `Level` is that of the scratch memory.
template <int Level, class... Steps>
struct Interpreter {
  const StepHeader *first_step, *end_of_steps;
  const int* cell_list;
  double* stored;
  int cell_count, stored_rows, lasting_rows, repetitions;
  TeamShape shape;
  Arguments arguments;

  KOKKOS_FUNCTION void operator()(const Team& team) const {
    char* memory = static_cast<char*>(team.team_scratch(Level).get_shmem(shape.scratch_bytes()));
    if constexpr (!on_gpu) memory += -reinterpret_cast<std::uintptr_t>(memory) % sizeof(Pack);
    // Steps get the arguments by their address, and a GPU would copy its own to each thread for that.
    auto* shared_arguments = reinterpret_cast<Arguments*>(memory);
    if (team.team_rank() == 0) *shared_arguments = arguments;
    if constexpr (!on_gpu) shared_arguments->is_in_order = cell_list == nullptr && team.league_size() == 1;
    team.team_barrier();

    const int seat = on_gpu ? team.team_rank() / shape.crew : 0;
    Cursor at{nullptr,
              {on_gpu ? Crew{team.team_rank() - seat * shape.crew, shape.crew} : Crew{}, shared_arguments,
               reinterpret_cast<Pack*>(memory) + (TeamShape::rows_of_arguments + seat * shape.rows + lasting_rows)}};
    for (int group = team.league_rank(); group * shape.batches * lanes < cell_count; group += team.league_size()) {
      load(at.batch, group * shape.batches + seat, seat < shape.batches);
      for (at.batch.repetition = 0; at.batch.repetition < repetitions; ++at.batch.repetition) {
        for (at.header = first_step; at.header != end_of_steps; at.header += at.header->size / sizeof(StepHeader)) {
          if constexpr (!on_gpu) {
            if (at.header->type == StepHeader::host_step) {
              const HostStep& step = *reinterpret_cast<const HostStep*>(at.header + 1);
              step.run(step.data, at.batch);
              continue;
            }
          }
          dispatch<0, sizeof...(Steps)>(at.header->type, at);
          team.team_barrier();
        }
      }
    }
  }

  KOKKOS_FORCEINLINE_FUNCTION void load(Batch& batch, int number, bool is_seated) const {
    const int left = is_seated ? cell_count - number * lanes : 0;
    batch.stored = packs(stored) + std::size_t(number) * stored_rows;
    batch.stored_rows = stored_rows;
    batch.number = number;
    batch.count = left < lanes ? left : lanes;
    for (int lane = 0; lane < lanes && left > 0; ++lane) {
      const int i = number * lanes + (lane < left ? lane : left - 1);
      batch.cells[lane] = cell_list != nullptr ? cell_list[i] : i;
    }
  }

  template <int First, int End>
  KOKKOS_FORCEINLINE_FUNCTION void dispatch(int type, Cursor& at) const {
    using Step = std::tuple_element_t<First, std::tuple<Steps...>>;
    if constexpr (End - First > 1) {
      // The first type is the most frequent by far.
      constexpr int middle = First == 0 ? 1 : (First + End) / 2;
      type < middle ? dispatch<First, middle>(type, at) : dispatch<middle, End>(type, at);
    } else if constexpr (!std::is_same_v<Step, step::SkipCovered>) {
      take_step<Level, Step>(at);
    } else if constexpr (!on_gpu) {
      const Step& skip = *reinterpret_cast<const Step*>(at.header + 1);
      if (skip.recent.cover(at.batch)) at.header += skip.distance / sizeof(StepHeader);
    }
  }
};

}  // namespace larmor::detail
