#include "larmor/detail/core/linear_algebra.hpp"

#include <Teuchos_DefaultMpiComm.hpp>
#include <algorithm>
#include <cmath>

#include "core/device_rows.hpp"
#include "core/trilinos.hpp"

namespace larmor {
namespace {

constexpr auto counted_by_tpetra = std::numeric_limits<Tpetra::global_size_t>::max();
constexpr int most_fused = 6;

/// A map keeps the communicator alive, as a host may hold a vector longer than its assembler.
Teuchos::RCP<const Teuchos::Comm<int>> wrap(const Communicator& comm) {
  const Teuchos::RCP<const Teuchos::OpaqueWrapper<MPI_Comm>> raw =
      Teuchos::rcpWithEmbeddedObj(new Teuchos::OpaqueWrapper<MPI_Comm>(comm.raw()), comm);
  return Teuchos::rcp(new Teuchos::MpiComm<int>(raw));
}

/// Calls `work` with `count`, which is from 1 to `Most`, as a compile-time constant.
template <int Most, class Work>
void with_count(std::size_t count, const Work& work) {
  if (count == Most) return work(std::integral_constant<int, Most>());
  if constexpr (Most > 1) with_count<Most - 1>(count, work);
}

template <int Count>
struct Combine {
  double coefficients[Count];
  const double* parts[Count];
  double* result;

  KOKKOS_FUNCTION void operator()(std::ptrdiff_t i) const {
    double sum = 0;
    for (int k = 0; k < Count; ++k) sum += coefficients[k] * parts[k][i];
    result[i] = sum;
  }
};

/// Each work item takes a run of entries, so that a CPU can keep several partial sums in a vector register.
/// On a GPU they lie far apart, and its thread has all their loads under way at once.
template <int Count>
struct Dots {
  static constexpr std::ptrdiff_t run = on_gpu ? 8 : 1024;
  /// A GPU would keep an array of a size that is not known in shared memory.
  struct value_type {
    double of[Count];
  };
  const double* x = nullptr;
  const double* others[Count] = {};
  std::ptrdiff_t size = 0;

  KOKKOS_FUNCTION void init(value_type& sums) const { sums = {}; }
  KOKKOS_FUNCTION void join(value_type& sums, const value_type& more) const {
    for (int k = 0; k < Count; ++k) sums.of[k] += more.of[k];
  }
#if KOKKOS_VERSION < 30700
  KOKKOS_FUNCTION void join(volatile value_type& sums, const volatile value_type& more) const {
    for (int k = 0; k < Count; ++k) sums.of[k] = sums.of[k] + more.of[k];
  }
#endif

  KOKKOS_FUNCTION void operator()(std::ptrdiff_t item, value_type& sums) const {
    if constexpr (on_gpu) {
      const std::ptrdiff_t items = (size + run - 1) / run;
      for (int j = 0; j < run; ++j) {
        const std::ptrdiff_t place = item + j * items, i = place < size ? place : item;
        for (int k = 0; k < Count; ++k) {
          const double product = x[i] * others[k][i];
          sums.of[k] += place < size ? product : 0;
        }
      }
    } else {
      add_run(item, sums);
    }
  }

  KOKKOS_INLINE_FUNCTION void add_run(std::ptrdiff_t item, value_type& sums) const {
    constexpr int width = 32;
    const std::ptrdiff_t end = (item + 1) * run < size ? (item + 1) * run : size;
    for (int k = 0; k < Count; ++k) {
      double partial[width] = {};
      std::ptrdiff_t i = item * run;
      for (; i + width <= end; i += width) {
        for (int j = 0; j < width; ++j) partial[j] += x[i + j] * others[k][i + j];
      }
      for (; i < end; ++i) partial[0] += x[i] * others[k][i];
      for (const double part : partial) sums.of[k] += part;
    }
  }
};

}  // namespace

MapPtr contiguous_map(const Communicator& comm, std::size_t count) {
  return Teuchos::rcp(new Map(counted_by_tpetra, count, 0, wrap(comm)));
}

MapPtr listed_map(const Communicator& comm, const std::vector<std::int64_t>& global_indices) {
  const Teuchos::Array<GlobalIndex> list(global_indices.begin(), global_indices.end());
  return Teuchos::rcp(new Map(counted_by_tpetra, list(), 0, wrap(comm)));
}

std::int64_t global_size(const Map& map) { return static_cast<std::int64_t>(map.getGlobalNumElements()); }

/// Tpetra would also zero the host's mirror of a GPU's array, at the speed of one core.
ArrayPtr make_array(const MapPtr& map, int columns) {
  using Mirrored = Array::dual_view_type;
  if (Kokkos::SpaceAccessibility<Kokkos::HostSpace, Mirrored::t_dev::memory_space>::accessible)
    return Teuchos::rcp(new Array(map, columns));
  const auto rows = static_cast<std::size_t>(local_size(*map));
  Mirrored values(Mirrored::t_dev("array", rows, columns),
                  Mirrored::t_host(Kokkos::view_alloc(Kokkos::WithoutInitializing, "array"), rows, columns));
  values.modify_device();
  return Teuchos::rcp(new Array(map, values));
}

ArrayPtr make_array(const MapPtr& map, const std::vector<double>& column_after_column, int columns) {
  ArrayPtr array = make_array(map, columns);
  const std::size_t size = local_size(*map);
  for (int column = 0; column < columns; ++column) {
    Kokkos::deep_copy(DeviceArray<double>(write(*array, column), size),
                      Kokkos::View<const double*, Kokkos::HostSpace>(column_after_column.data() + column * size, size));
  }
  return array;
}

ArrayPtr zeros_like(const Array& x) { return make_array(x.getMap(), static_cast<int>(x.getNumVectors())); }
std::ptrdiff_t local_size(const Array& x) { return static_cast<std::ptrdiff_t>(x.getLocalLength()); }

int column_count(const Array& x) { return static_cast<int>(x.getNumVectors()); }

ArrayPtr column_of(Array& x, int column) {
  return column_count(x) == 1 ? Teuchos::rcpFromRef(x) : ArrayPtr(x.getVectorNonConst(column));
}

Teuchos::RCP<const Array> column_of(const Array& x, int column) {
  return column_count(x) == 1 ? Teuchos::rcpFromRef(x) : Teuchos::RCP<const Array>(x.getVector(column));
}

const double* read(const Array& x, int column) {
  const auto view = x.getLocalViewDevice(Tpetra::Access::ReadOnly);
  return view.data() + column * view.stride(1);
}

double* write(Array& x, int column) {
  const auto view = x.getLocalViewDevice(Tpetra::Access::ReadWrite);
  return view.data() + column * view.stride(1);
}

std::vector<double> to_host(const Array& x, int column) { return to_host(read(x, column), x.getLocalLength()); }

void from_host(const std::vector<double>& values, Array& x) {
  Kokkos::deep_copy(DeviceArray<double>(write(x), values.size()),
                    Kokkos::View<const double*, Kokkos::HostSpace>(values.data(), values.size()));
}

void combine(const Combination& combination, Array& result) {
  if (combination.empty()) return fill(result, 0);
  Combination left = combination;
  while (true) {
    const std::size_t count = std::min<std::size_t>(left.size(), most_fused);
    with_count<most_fused>(count, [&](auto fused) {
      Combine<fused()> kernel{};
      for (int column = 0; column < column_count(result); ++column) {
        for (int k = 0; k < fused(); ++k) {
          kernel.coefficients[k] = left[k].first;
          kernel.parts[k] = read(*left[k].second, column);
        }
        kernel.result = write(result, column);
        Kokkos::parallel_for("larmor::combine", Range(0, local_size(result)), kernel);
      }
    });
    if (count == left.size()) return;
    left.erase(left.begin() + 1, left.begin() + most_fused);
    left.front() = {1.0, &result};
  }
}

void copy(const Array& from, Array& to) { combine({{1.0, &from}}, to); }

void copy_entries(const DeviceArray<int>& places, const Array& from, Array& to) {
  const double* source = read(from);
  double* result = write(to);
  Kokkos::parallel_for(
      "larmor::copy_entries", range_over(places),
      KOKKOS_LAMBDA(std::ptrdiff_t i) { result[places(i)] = source[places(i)]; });
}

void fill(Array& x, double value) {
  for (int column = 0; column < column_count(x); ++column) {
    double* values = write(x, column);
    Kokkos::parallel_for(
        "larmor::fill", Range(0, local_size(x)), KOKKOS_LAMBDA(std::ptrdiff_t i) { values[i] = value; });
  }
}

void fill_random(Array& x, std::uint64_t seed) {
  double* values = write(x);
  const std::uint64_t first = (seed << 40U) + x.getMap()->getMinGlobalIndex();
  Kokkos::parallel_for(
      "larmor::fill_random", Range(0, local_size(x)), KOKKOS_LAMBDA(std::ptrdiff_t i) {
        std::uint64_t bits = (first + i + 1) * 0x9e3779b97f4a7c15U;  // SplitMix64
        bits = (bits ^ (bits >> 30U)) * 0xbf58476d1ce4e5b9U;
        bits = (bits ^ (bits >> 27U)) * 0x94d049bb133111ebU;
        values[i] = static_cast<double>(bits ^ (bits >> 31U)) * 0x1p-63 - 1;
      });
}

void multiply_entries(const Array& a, const Array& b, Array& product) {
  const double* left = read(a);
  const double* right = read(b);
  double* result = write(product);
  Kokkos::parallel_for(
      "larmor::multiply_entries", Range(0, local_size(a)),
      KOKKOS_LAMBDA(std::ptrdiff_t i) { result[i] = left[i] * right[i]; });
}

void keep_excess(double level, Array& x) {
  double* values = write(x);
  Kokkos::parallel_for(
      "larmor::keep_excess", Range(0, local_size(x)),
      KOKKOS_LAMBDA(std::ptrdiff_t i) { values[i] = values[i] > level ? values[i] - level : 0; });
}

void divide_entries(const Array& a, const Array& b, Array& quotient) {
  const double* left = read(a);
  const double* right = read(b);
  double* result = write(quotient);
  Kokkos::parallel_for(
      "larmor::divide_entries", Range(0, local_size(a)),
      KOKKOS_LAMBDA(std::ptrdiff_t i) { result[i] = left[i] / right[i]; });
}

void divide_where_finite(const Array& divisors, Array& x) {
  const double* divisor = read(divisors);
  double* value = write(x);
  Kokkos::parallel_for(
      "larmor::divide where finite", Range(0, local_size(x)), KOKKOS_LAMBDA(std::ptrdiff_t i) {
        const double quotient = value[i] / divisor[i];
        value[i] = std::isfinite(quotient) ? quotient : 0;
      });
}

std::vector<double> dots(const Array& x, const std::vector<const Array*>& others) {
  std::vector<double> local(others.size());
  for (std::size_t first = 0; first < others.size(); first += most_fused) {
    with_count<most_fused>(std::min<std::size_t>(others.size() - first, most_fused), [&](auto fused) {
      Dots<fused()> kernel;
      kernel.x = read(x);
      kernel.size = local_size(x);
      for (int k = 0; k < fused(); ++k) kernel.others[k] = read(*others[first + k]);
      typename Dots<fused()>::value_type sums{};
      Kokkos::parallel_reduce("larmor::dots", Range(0, (kernel.size + kernel.run - 1) / kernel.run), kernel, sums);
      std::copy_n(sums.of, fused(), &local[first]);
    });
  }
  std::vector<double> sums(others.size());
  Teuchos::reduceAll(*x.getMap()->getComm(), Teuchos::REDUCE_SUM, static_cast<int>(local.size()), local.data(),
                     sums.data());
  return sums;
}

double norm(const Array& x) { return std::sqrt(dots(x, {&x})[0]); }

double total(const Array& x) {
  double mean = 0;
  x.meanValue(Teuchos::arrayView(&mean, 1));
  return mean * static_cast<double>(x.getGlobalLength());
}

DeviceRows DeviceRows::of(const SparseRows& rows) {
  return {to_device("row offsets", rows.offsets), to_device("columns", rows.columns),
          rows.values.empty() ? DeviceArray<double>("values", rows.columns.size()) : to_device("values", rows.values)};
}

MatrixPtr make_matrix(const MapPtr& range, const MapPtr& domain, const MapPtr& column_map, const DeviceRows& rows) {
  using Graph = Matrix::crs_graph_type;
  const Graph::local_graph_device_type::row_map_type offsets = rows.offsets;
  const Graph::local_graph_device_type::entries_type::non_const_type columns = rows.columns;
  const Matrix::local_matrix_device_type::values_type values = rows.values;
  const auto graph = Teuchos::rcp(new Graph(range, column_map, offsets, columns));
  graph->fillComplete(domain, range);
  auto matrix = Teuchos::rcp(new Matrix(graph.getConst(), values));
  matrix->fillComplete(domain, range);
  return matrix;
}

MatrixPtr make_matrix(const MapPtr& range, const MapPtr& domain, const MapPtr& column_map, const SparseRows& rows) {
  return make_matrix(range, domain, column_map, DeviceRows::of(rows));
}

std::size_t sum_up(const DeviceArray<std::size_t>& counts) {
  std::size_t all = 0;
  Kokkos::parallel_scan(
      "larmor::sum up", range_over(counts),
      KOKKOS_LAMBDA(std::ptrdiff_t i, std::size_t & sum, bool is_final) {
        const std::size_t count = counts(i);
        if (is_final) counts(i) = sum;
        sum += count;
      },
      all);
  return all;
}

int local_rows(const Matrix& matrix) { return static_cast<int>(local_size(*matrix.getRowMap())); }

MatrixEntries entries(Matrix& matrix) {
  const auto local = matrix.getLocalMatrixDevice();
  return {local.graph.row_map.data(), local.graph.entries.data(), local.values.data()};
}

void fill(Matrix& matrix, double value) { Kokkos::deep_copy(matrix.getLocalMatrixDevice().values, value); }

void find_diagonal_roots(Matrix& matrix, Array& roots) {
  const MatrixEntries all = entries(matrix);
  double* result = write(roots);
  Kokkos::parallel_for(
      "larmor::diagonal roots", Range(0, local_size(roots)), KOKKOS_LAMBDA(int row) {
        const double diagonal = *all.find(row, row);
        result[row] = diagonal == 0 ? 1 : std::sqrt(std::fabs(diagonal));
      });
}

void multiply(const Matrix& matrix, const Array& x, Array& y, double alpha, double beta) {
  matrix.apply(x, y, Teuchos::NO_TRANS, alpha, beta);
}

void multiply_transposed(const Matrix& matrix, const Array& x, Array& y) { matrix.apply(x, y, Teuchos::TRANS); }

}  // namespace larmor
