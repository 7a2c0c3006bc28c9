#pragma once

// The hierarchical kernel. Include this only where a list of node types is turned into a Kernel.

#include <algorithm>

#include "assembly/basic_nodes.hpp"
#include "assembly/program.hpp"
#include "core/dual.hpp"
#include "core/error.hpp"

// On a CPU each step is a function of its own with everything inlined, so that its loop is vectorised.
#ifdef KOKKOS_ENABLE_CUDA
#define LARMOR_STEP KOKKOS_INLINE_FUNCTION
#else
#define LARMOR_STEP __attribute__((noinline, flatten))
#endif

namespace larmor {
namespace detail {

/// A node at every point of a batch.
template <class Function, class Real>
struct Evaluate {
  NodeCall call;
  Function function;

  KOKKOS_FUNCTION void operator()(const Batch& batch) const {
    const int count = call.points * lanes;
    const Instant instant = batch.arguments.instant;
    const double weight = instant.factor(call.weighing);
    double* first = numbers(batch.scratch);
    for_each(batch.team, count, [&](int i) {
      Point<Real> at(first + i, count, instant.time, weight, instant.parameter);
      function(at);
    });
  }
};

template <class Step>
LARMOR_STEP void take_step(const StepHeader* header, const Batch& batch) {
  // A CPU works from a copy, which tells the compiler that writes to scratch cannot change the step.
  const std::conditional_t<on_gpu, const Step&, Step> step = *reinterpret_cast<const Step*>(header + 1);
  step(batch);
}

template <class... Steps>
struct Interpreter {
  const unsigned char* code;
  const unsigned char* code_end;
  const int* cell_list;
  double* stored;
  int cell_count, stored_rows, lasting_rows, repetitions;
  int scratch_level, scratch_bytes;
  Arguments arguments;

  KOKKOS_FUNCTION void operator()(const Team& team) const {
    char* memory = static_cast<char*>(team.team_scratch(scratch_level).get_shmem(scratch_bytes));
    memory += -reinterpret_cast<std::uintptr_t>(memory) % sizeof(Pack);
    const int first = team.league_rank() * lanes;
    Batch batch{team,
                arguments,
                reinterpret_cast<Pack*>(memory) + lasting_rows,
                packs(stored) + std::size_t(team.league_rank()) * stored_rows,
                {},
                cell_count - first < lanes ? cell_count - first : lanes,
                0};
    for (int lane = 0; lane < lanes; ++lane) {
      const int i = first + (lane < batch.count ? lane : batch.count - 1);
      batch.cells[lane] = cell_list != nullptr ? cell_list[i] : i;
    }
    for (; batch.repetition < repetitions; ++batch.repetition) {
      for (const unsigned char* next = code; next != code_end;) {
        const auto* header = reinterpret_cast<const StepHeader*>(next);
        dispatch(header, batch, std::index_sequence_for<Steps...>());
        team.team_barrier();
        next += header->size;
      }
    }
  }

  template <std::size_t... Types>
  KOKKOS_FORCEINLINE_FUNCTION void dispatch(const StepHeader* header, const Batch& batch,
                                            std::index_sequence<Types...> /*types*/) const {
    const int type = header->type;
    static_cast<void>(((type == int{Types} && (take_step<Steps>(header, batch), true)) || ...));
  }
};

template <class Steps, class... Functions>
class CompiledKernel;

template <class... Steps, class... Functions>
class CompiledKernel<TypeList<Steps...>, Functions...> final : public Kernel {
 public:
  int step_type(const Node& node, bool differentiated) const override {
    const std::type_index types[] = {typeid(Functions)...};
    const std::size_t place = std::find(std::begin(types), std::end(types), node.type) - std::begin(types);
    if (place == sizeof...(Functions)) throw InputError(text("the kernel lacks the type of node '", node.name, "'"));
    return static_cast<int>(sizeof...(Steps) + place + (differentiated ? sizeof...(Functions) : 0));
  }

  void launch(const Program& program, const Workset& cells, const Arguments& arguments) const override {
    constexpr int most_shared_bytes = 47000;
    constexpr int warp = 32;
    const int bytes = (program.lasting_rows + program.passing_rows + 1) * int{sizeof(Pack)};
    const int level = on_gpu && bytes <= most_shared_bytes ? 0 : 1;
    const int team_size = on_gpu ? std::min(4, (program.points + warp - 1) / warp) * warp : 1;
    const Interpreter<Steps..., Evaluate<Functions, double>..., Evaluate<Functions, Dual>...> interpreter{
        program.code.data(),
        program.code.data() + program.code.size(),
        cells.list.size() > 0 ? cells.list.data() : nullptr,
        cells.stored.data(),
        cells.count,
        cells.stored_rows,
        program.lasting_rows,
        program.repetitions,
        level,
        bytes,
        arguments};
    Kokkos::parallel_for(program.label,
                         Teams(batches_of(cells.count), team_size).set_scratch_size(level, Kokkos::PerTeam(bytes)),
                         interpreter);
  }
};

template <class... Functions>
KernelPtr compile(TypeList<Functions...> /*all*/) {
  return std::make_shared<CompiledKernel<EngineSteps, Functions...>>();
}

template <class... First, class... Second, class... Rest>
KernelPtr compile(TypeList<First...> /*first*/, TypeList<Second...> /*second*/, Rest... rest) {
  return compile(TypeList<First..., Second...>{}, rest...);
}

}  // namespace detail

/// The kernel for the basic nodes and those of the given TypeLists.
template <class... Lists>
KernelPtr compile_kernel() {
  return detail::compile(BasicNodes{}, Lists{}...);
}

}  // namespace larmor
