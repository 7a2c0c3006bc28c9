#pragma once

// The hierarchical kernel. Include this only where a list of node types is turned into a Kernel.

#include <algorithm>
#include <tuple>

#include "assembly/basic_nodes.hpp"
#include "assembly/program.hpp"
#include "assembly/team_shape.hpp"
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
    double* numbers_of_batch = numbers(batch.scratch);
    const auto point = [&](int i) {
      return Point<Real>(numbers_of_batch + i, count, instant.time, weight, instant.parameter);
    };
    if constexpr (std::is_same_v<Function, Formula>) {
      constexpr int width = on_gpu ? 1 : 32 * lanes;
      for (int first = batch.crew.rank; first < count; first += width * batch.crew.size) {
        function.template at_points<Real, width>(on_gpu || count - first > width ? width : count - first,
                                                 [&](int k) { return point(first + k); });
      }
    } else {
      for_each(batch.crew, count, [&](int i) {
        Point<Real> at = point(i);
        function(at);
      });
    }
  }
};

template <class Step>
inline constexpr bool is_formula = false;
template <class Real>
inline constexpr bool is_formula<Evaluate<Formula, Real>> = true;

/// Whether a step's work is mostly to move data to or from main memory.
template <class Step, class = void>
inline constexpr bool streams = false;
template <class Step>
inline constexpr bool streams<Step, std::enable_if_t<Step::streams>> = true;

template <class Step>
LARMOR_STEP void take_step(const StepHeader* header, const Batch& batch) {
  // A copy tells the compiler that writes to scratch cannot change the step. A GPU could not index one in registers.
  const std::conditional_t<on_gpu && is_formula<Step>, const Step&, Step> step = *reinterpret_cast<const Step*>(header + 1);
  step(batch);
}

/// Takes a team's batches through a program. `Level` is that of the scratch memory.
template <int Level, class... Steps>
struct Interpreter {
  const unsigned char* code;
  const unsigned char* code_end;
  const int* cell_list;
  double* stored;
  int cell_count, stored_rows, lasting_rows, repetitions;
  TeamShape shape;
  Arguments arguments;

  KOKKOS_FUNCTION void operator()(const Team& team) const {
    char* memory = static_cast<char*>(team.team_scratch(Level).get_shmem(shape.scratch_bytes()));
    if constexpr (!on_gpu) memory += -reinterpret_cast<std::uintptr_t>(memory) % sizeof(Pack);
#ifdef __CUDA_ARCH__
    if constexpr (Level == 0) __builtin_assume(__isShared(memory));
#endif
    // Neighbouring threads take the same item of different batches, which lie in different banks of scratch. To
    // stream they take neighbouring items of one batch.
    const int thread = team.team_rank();
    const auto seated = [&](int seat, int rank) {
      return batch_of(team.league_rank() * shape.batches + seat, {rank, shape.crew},
                      reinterpret_cast<Pack*>(memory) + (seat * shape.rows + lasting_rows),
                      seat < shape.batches && rank < shape.crew);
    };
    Batch computing = shape.mode & 1 ? seated(thread / shape.crew, thread % shape.crew) : seated(thread % shape.batches, thread / shape.batches);
    Batch streaming = shape.mode & 2 ? seated(thread % shape.batches, thread / shape.batches) : seated(thread / shape.crew, thread % shape.crew);
    for (int repetition = 0; repetition < repetitions; ++repetition) {
      computing.repetition = streaming.repetition = repetition;
      for (const unsigned char* next = code; next != code_end;) {
        const auto* header = reinterpret_cast<const StepHeader*>(next);
        const auto [type, size] = *header;
        dispatch<0, sizeof...(Steps)>(type, header, computing, streaming);
        team.team_barrier();
        next += size;
      }
    }
  }

  KOKKOS_FORCEINLINE_FUNCTION Batch batch_of(int number, Crew crew, Pack* scratch, bool is_seated) const {
    const int left = is_seated ? cell_count - number * lanes : 0;
    Batch batch{on_gpu ? crew : Crew{}, arguments, scratch, packs(stored) + std::size_t(number) * stored_rows, number, {},
                left < lanes ? left : lanes, 0};
    for (int lane = 0; lane < lanes && left > 0; ++lane) {
      const int i = number * lanes + (lane < left ? lane : left - 1);
      batch.cells[lane] = cell_list != nullptr ? cell_list[i] : i;
    }
    return batch;
  }

  template <int First, int End>
  KOKKOS_FORCEINLINE_FUNCTION void dispatch(int type, const StepHeader* header, const Batch& computing,
                                            const Batch& streaming) const {
    if constexpr (End - First == 1) {
      using Step = std::tuple_element_t<First, std::tuple<Steps...>>;
      const Batch& batch = streams<Step> ? streaming : computing;
      if (batch.count > 0) take_step<Step>(header, batch);
    } else {
      // The first type is the most frequent by far.
      constexpr int middle = First == 0 ? 1 : (First + End) / 2;
      type < middle ? dispatch<First, middle>(type, header, computing, streaming)
                    : dispatch<middle, End>(type, header, computing, streaming);
    }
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
    const TeamShape shape = TeamShape::of(program);
    if constexpr (on_gpu) {
      if (shape.scratch_bytes() <= TeamShape::most_shared_bytes) return launch_at<0>(program, cells, shape, arguments);
    }
    launch_at<1>(program, cells, shape, arguments);
  }

 private:
  template <int Level>
  static void launch_at(const Program& program, const Workset& cells, TeamShape shape, const Arguments& arguments) {
    const Interpreter<Level, Steps..., Evaluate<Functions, double>..., Evaluate<Functions, Dual>...> interpreter{
        program.code.data(),
        program.code.data() + program.code.size(),
        cells.list.size() > 0 ? cells.list.data() : nullptr,
        cells.stored.data(),
        cells.count,
        cells.stored_rows,
        program.lasting_rows,
        program.repetitions,
        shape,
        arguments};
    // These bounds leave a thread 128 registers.
    Kokkos::TeamPolicy<ExecutionSpace, Kokkos::LaunchBounds<TeamShape::most_threads, 2>> teams(
        (batches_of(cells.count) + shape.batches - 1) / shape.batches, shape.threads());
    Kokkos::parallel_for(program.label, teams.set_scratch_size(Level, Kokkos::PerTeam(shape.scratch_bytes())), interpreter);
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
