// Two kernels that carry many derivatives, in every way that Sacado offers and in Larmor's way.
// Flat: a thread takes all derivatives of a row or a cell. Hierarchical: a GPU's warp shares them out.

#include <Sacado.hpp>

#include "larmor/detail/core/crew.hpp"
#include "larmor/detail/core/dual.hpp"
#include "larmor/detail/core/vec.hpp"
#include "program.hpp"

namespace larmor::benchmarks {
namespace {

#ifdef SACADO_VIEW_CUDA_HIERARCHICAL
constexpr bool hierarchical = true;
#else
constexpr bool hierarchical = false;
#endif

/// A Fad's derivatives lie side by side, and `Sharers` threads take them in turn.
template <int Sharers>
using Contiguous = Kokkos::LayoutContiguous<Kokkos::LayoutRight, hierarchical && on_gpu ? Sharers : 1>;

double datum(int item, int entry, int derivative) {
  return 1 + (7 * item + 13 * entry + 29 * derivative) % 101 / 101.0;
}

/// [item][entry]. Derivative -1 is the value.
template <class View>
View make_data(int items, int entries, int derivatives, int padded) {
  View view("data", items, entries, padded + 1);
  const auto host = Kokkos::create_mirror_view(view);
  for (int i = 0; i < items; ++i) {
    for (int e = 0; e < entries; ++e) {
      host(i, e).val() = datum(i, e, -1);
      for (int d = 0; d < derivatives; ++d) host(i, e).fastAccessDx(d) = datum(i, e, d);
    }
  }
  Kokkos::deep_copy(view, host);
  return view;
}

template <class View, class Exact>
double largest_error(const View& view, int derivatives, const Exact& exact) {
  const auto host = Kokkos::create_mirror_view(view);
  Kokkos::deep_copy(host, view);
  double error = 0;
  for (int i = 0; i < host.extent_int(0); i += 1 + i / 8) {
    for (int e = 0; e < host.extent_int(1); ++e) {
      for (int d = -1; d < derivatives; ++d) {
        const double found = d < 0 ? host(i, e).val() : host(i, e).fastAccessDx(d);
        error = larger(error, std::abs(found / exact(i, e, d) - 1));
      }
    }
  }
  return error;
}

/// Calls `work(item, sum)` with a Fad to add up in, which is local or lies in scratch memory.
template <class Work, bool InScratch>
struct ForEachItem {
  using View = decltype(Work::result);
  using Sums = Kokkos::View<typename View::value_type*, Contiguous<Work::sharers>, ExecutionSpace::scratch_memory_space,
                            Kokkos::MemoryUnmanaged>;
  Work work;
  int items, derivatives;

  KOKKOS_FUNCTION void operator()(const Team& team) const {
    const int item = team.league_rank() * team.team_size() + team.team_rank();
    if constexpr (InScratch) {
      const Sums sums(team.team_scratch(0), team.team_size(), derivatives + 1);
      auto sum = sums(team.team_rank());
      if (item < items) work(item, sum);
    } else {
      typename Kokkos::ThreadLocalScalarType<View>::type sum = 0.0;
      if (item < items) work(item, sum);
    }
  }

  void operator()() const {
    const int vector = hierarchical && on_gpu ? Work::sharers : 1;
    const int size = !on_gpu ? 1 : hierarchical ? 256 / vector : 64;
    const int bytes = InScratch ? static_cast<int>(Sums::shmem_size(size, derivatives + 1)) : 0;
    Kokkos::parallel_for(
        "AD study", Teams((items + size - 1) / size, size, vector).set_scratch_size(0, Kokkos::PerTeam(bytes)), *this);
  }
};

struct Study {
  Results& results;

  template <class Task>
  void record(const std::string& kernel, const std::string& variant, int items, int bytes, int flops,
              const Task& task) {
    results.push_back({{"kernel", kernel},
                       {"variant", variant},
                       {"items", items},
                       {"bytes_per_item", bytes},
                       {"flops_per_item", flops},
                       {"seconds", median_seconds(Communicator(MPI_COMM_SELF), task)}});
  }
};

const std::string style = hierarchical ? "hierarchical " : "flat ";

/// c = A b
template <class View>
struct MatrixVector {
  static constexpr int sharers = 8;
  static constexpr int derivatives = 8;
  static constexpr int columns = 100;
  View matrix, vector, result;

  template <class Sum>
  KOKKOS_FUNCTION void operator()(int row, Sum& sum) const {
    sum = 0.0;
    for (int j = 0; j < columns; ++j) sum += matrix(row, j) * vector(0, j);
    result(row, 0) = sum;
  }
};

template <class Layout>
void matrix_vector(Study& study, const std::string& layout, int rows) {
  using View = Kokkos::View<Sacado::Fad::SFad<double, 8>**, Layout, ExecutionSpace>;
  using Work = MatrixVector<View>;
  constexpr int n = Work::derivatives;
  const Work work{make_data<View>(rows, Work::columns, n, n), make_data<View>(1, Work::columns, n, n),
                  make_data<View>(rows, 1, n, n)};
  study.record("matrix-vector", style + layout, rows, 8 * (n + 1) * (Work::columns + 1), (2 + 4 * n) * Work::columns,
               ForEachItem<Work, false>{work, rows, n});
  require_close("the product", largest_error(work.result, n, [](int i, int, int d) {
                  double sum = 0;
                  for (int j = 0; j < Work::columns; ++j)
                    sum += datum(i, j, d) * datum(0, j, -1) + (d < 0 ? 0 : datum(i, j, -1) * datum(0, j, d));
                  return sum;
                }));
}

constexpr int functions = 8;
constexpr int derivatives = 50;
constexpr int integrands = 8 * 4;  ///< At each of 8 points: three components of the flux, and the source.

/// residual(cell, function) = sum over the integrands of their product with a weighted function or its gradient.
template <class View, class BasisLayout>
struct Integral {
  static constexpr int sharers = 32;
  static constexpr int per_item = hierarchical ? 1 : functions;
  View values, result;
  Kokkos::View<double***, BasisLayout, ExecutionSpace> basis;

  Integral(int cells, int padded)
      : values(make_data<View>(cells, integrands, derivatives, padded)),
        result(make_data<View>(cells, functions, derivatives, padded)),
        basis("basis", cells, functions, integrands) {
    const auto host = Kokkos::create_mirror_view(basis);
    for (int n = 0; n < cells * functions * integrands; ++n) {
      const int cell = n / (functions * integrands);
      host(cell, n / integrands % functions, n % integrands) = datum(cell, n / integrands % functions, n % integrands);
    }
    Kokkos::deep_copy(basis, host);
  }

  template <class Sum>
  KOKKOS_FUNCTION void operator()(int item, Sum& sum) const {
    for (int n = item * per_item; n < (item + 1) * per_item; ++n) {
      sum = 0.0;
      for (int k = 0; k < integrands; ++k) sum += values(n / functions, k) * basis(n / functions, n % functions, k);
      result(n / functions, n % functions) = sum;
    }
  }

  template <class Task>
  void measure(Study& study, const std::string& variant, const Task& task) const {
    Kokkos::deep_copy(result, 0.0);
    study.record("integral", variant, basis.extent_int(0),
                 8 * ((derivatives + 1) * (integrands + functions) + functions * integrands),
                 2 * (derivatives + 1) * functions * integrands, task);
    require_close("the integral, " + variant, largest_error(result, derivatives, [](int cell, int function, int d) {
                    double sum = 0;
                    for (int k = 0; k < integrands; ++k) sum += datum(cell, k, d) * datum(cell, function, k);
                    return sum;
                  }));
  }
};

template <class Fad>
void integral(Study& study, const std::string& name, int cells, int padded = derivatives) {
  using Default = ExecutionSpace::array_layout;
  using View = Kokkos::View<Fad**, std::conditional_t<hierarchical, Contiguous<32>, Default>, ExecutionSpace>;
  using Work = Integral<View, std::conditional_t<hierarchical, Kokkos::LayoutRight, Default>>;
  const Work work(cells, padded);
  const int items = cells * functions / Work::per_item;
  work.measure(study, style + name, ForEachItem<Work, false>{work, items, padded});
  work.measure(study, style + name + " with scratch", ForEachItem<Work, true>{work, items, padded});
}

#ifndef SACADO_VIEW_CUDA_HIERARCHICAL
using Contiguously = Integral<Kokkos::View<Sacado::Fad::SFad<double, derivatives>**, Contiguous<1>, ExecutionSpace>,
                              Kokkos::LayoutRight>;

/// Larmor's way: a team takes a cell, and each thread one derivative of it as a dual number, so that it reads every
/// integrand once and all its sums fit in registers.
template <bool InScratch>
struct DualPerThread {
  static constexpr int basis_size = functions * integrands;
  Contiguously work;

  KOKKOS_FUNCTION void operator()(const Team& team) const {
    const int cell = team.league_rank();
    const Crew crew{team.team_rank(), team.team_size()};
    const double* basis = &work.basis(cell, 0, 0);
    if constexpr (InScratch) {
      auto* copy = static_cast<double*>(team.team_scratch(0).get_shmem(basis_size * sizeof(double)));
      for_each(crew, basis_size, [&](int i) { copy[i] = basis[i]; });
      team.team_barrier();
      basis = copy;
    }
    for_each(crew, derivatives, [&](int d) {
      Dual sums[functions];
      for (Dual& sum : sums) sum = 0.0;
      for (int k = 0; k < integrands; ++k) {
        Dual value(work.values(cell, k).val());
        value.fastAccessDx(0) = work.values(cell, k).fastAccessDx(d);
        for (int b = 0; b < functions; ++b) sums[b] += value * basis[b * integrands + k];
      }
      for (int b = 0; b < functions; ++b) {
        work.result(cell, b).fastAccessDx(d) = sums[b].fastAccessDx(0);
        if (d == 0) work.result(cell, b).val() = sums[b].val();
      }
    });
  }

  void operator()() const {
    Teams teams(work.basis.extent_int(0), on_gpu ? 64 : 1);
    Kokkos::parallel_for("AD study", teams.set_scratch_size(0, Kokkos::PerTeam(InScratch ? basis_size * 8 : 0)), *this);
  }
};
#endif

void measure_all(int cells, Results& results) {
#ifdef KOKKOS_ENABLE_CUDA
  cudaDeviceSetLimit(cudaLimitMallocHeapSize, 1 << 28);  // For DFad.
#endif
  Study study{results};
  matrix_vector<Contiguous<8>>(study, "contiguous", 5 * cells);
#ifndef SACADO_VIEW_CUDA_HIERARCHICAL
  matrix_vector<Kokkos::LayoutLeft>(study, "strided", 5 * cells);
  const Contiguously work(cells, derivatives);
  work.measure(study, "a dual per thread", DualPerThread<false>{work});
  work.measure(study, "a dual per thread with scratch", DualPerThread<true>{work});
#endif
  // A warp can share out only a static size that it divides.
  constexpr int padded = hierarchical && on_gpu ? 64 : derivatives;
  integral<Sacado::Fad::SFad<double, padded>>(study, "SFad", cells, padded);
  integral<Sacado::Fad::SLFad<double, 64>>(study, "SLFad", cells);
  integral<Sacado::Fad::DFad<double>>(study, "DFad", cells);
}

}  // namespace
}  // namespace larmor::benchmarks

int main(int argc, char** argv) {
  return larmor::benchmarks::run_program(argc, argv, 16000, larmor::benchmarks::measure_all);
}
