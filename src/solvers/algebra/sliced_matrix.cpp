#include "solvers/algebra/sliced_matrix.hpp"

#include "core/device_rows.hpp"
#include "core/trilinos.hpp"
#include "larmor/detail/core/vec.hpp"
#include "larmor/detail/fem/layout.hpp"

namespace larmor {
namespace {

constexpr int warp = 32;

template <class Real>
constexpr bool is_single = std::is_same_v<Real, float>;

template <class Real, int Columns>
struct SlicedProduct {
  typename SlicedMatrix<Real>::Factors factors;
  const std::size_t* starts;
  const int* columns;
  const Real* values;
  const double *diagonal, *row_sums;
  int rows;
  Ghosted x[Columns] = {};
  const double* b[Columns] = {};
  double* y[Columns] = {};

  struct Sums {
    double of[Columns] = {};
  };

  KOKKOS_INLINE_FUNCTION Sums own_entries(int row) const {
    Sums own;
    const bool is_read = factors.own != 0 || (is_single<Real> && factors.product != 0);
    for (int k = 0; k < Columns && is_read; ++k) own.of[k] = x[k].owned[row];
    return own;
  }

  KOKKOS_INLINE_FUNCTION double term(std::size_t place, int k, const Sums& own) const {
    const double entry = *x[k].at(columns[place]);
    return values[place] * (is_single<Real> ? entry - own.of[k] : entry);
  }

  KOKKOS_FUNCTION void operator()(int row) const {
    constexpr int slice_rows = on_gpu ? warp : 1;
    const Sums own = own_entries(row);
    Sums sums;
    if (factors.product != 0) {
      const std::size_t first = starts[row / slice_rows];
      const int count = static_cast<int>((starts[row / slice_rows + 1] - first) / slice_rows);
#ifdef __CUDA_ARCH__
#pragma unroll 4
#endif
      for (int e = 0; e < count; ++e) {
        for (int k = 0; k < Columns; ++k)
          sums.of[k] += term(first + row % slice_rows + std::size_t(e) * slice_rows, k, own);
      }
    }
    finish(row, sums, own);
  }

  /// For slices of one row, which a warp shares.
  KOKKOS_FUNCTION void operator()(const Team& team) const {
    const int row = team.league_rank() * team.team_size() + team.team_rank();
    if (row >= rows) return;
    const Sums own = own_entries(row);
    Sums sums;
    for (int k = 0; k < Columns; ++k) {
      const auto add = [&](int e, double& sum) { sum += term(starts[row] + e, k, own); };
      Kokkos::parallel_reduce(Kokkos::ThreadVectorRange(team, int(starts[row + 1] - starts[row])), add, sums.of[k]);
    }
    Kokkos::single(Kokkos::PerThread(team), [&] { finish(row, sums, own); });
  }

  KOKKOS_INLINE_FUNCTION void finish(int row, Sums sums, const Sums& own) const {
    for (int k = 0; k < Columns && is_single<Real>; ++k)
      sums.of[k] = diagonal[row] * (sums.of[k] + row_sums[row] * own.of[k]);
    const double scale = factors.is_over_diagonal ? 1 / diagonal[row] : 1;
    for (int k = 0; k < Columns; ++k) {
      const double given = factors.right_side != 0 ? factors.right_side * b[k][row] : 0;
      y[k][row] = scale * (factors.product * sums.of[k] + given) + factors.own * own.of[k];
    }
  }
};

}  // namespace

template <class Real>
SlicedMatrix<Real>::SlicedMatrix(Matrix& matrix, bool is_square)
    : rows_(local_rows(matrix)), slice_rows_(on_gpu && rows_ >= 100000 ? warp : 1) {
  const Map &column_map = *matrix.getColMap(), &domain = *matrix.getDomainMap();
  std::vector<int> renumbered(local_size(column_map));
  std::vector<std::int64_t> ghosts;
  for (int column = 0; column < static_cast<int>(renumbered.size()); ++column) {
    const GlobalIndex global = column_map.getGlobalElement(column);
    renumbered[column] = domain.getLocalElement(global);
    if (renumbered[column] >= 0) continue;
    renumbered[column] = static_cast<int>(local_size(domain) + ghosts.size());
    ghosts.push_back(global);
  }
  const Teuchos::Array<GlobalIndex> list(ghosts.begin(), ghosts.end());
  ghost_map_ = Teuchos::rcp(new Map(std::numeric_limits<Tpetra::global_size_t>::max(), list(), 0, domain.getComm()));
  halo_ = std::make_unique<Halo>(matrix.getDomainMap(), ghost_map_);
  copy_entries(entries(matrix), to_device("renumbered columns", renumbered), is_square);
}

template <class Real>
void SlicedMatrix<Real>::copy_entries(const MatrixEntries& matrix, const DeviceArray<int>& renumbered, bool is_square) {
  const int rows = rows_, slice_rows = slice_rows_, slices = (rows + slice_rows - 1) / slice_rows;
  const auto starts = starts_ = DeviceArray<std::size_t>("starts of slices", slices + 1);
  Kokkos::parallel_for(
      "larmor::measure slices", Range(0, slices), KOKKOS_LAMBDA(int slice) {
        for (int row = slice * slice_rows; row < (slice + 1) * slice_rows && row < rows; ++row)
          starts(slice) = larger(starts(slice), (matrix.offsets[row + 1] - matrix.offsets[row]) * slice_rows);
      });
  // What pads a row is 0, in the first column.
  const auto columns = columns_ = DeviceArray<int>("sliced columns", sum_up(starts));
  const auto values = values_ = DeviceArray<Real>("sliced values", columns.size());
  const auto diagonals = diagonal_ = DeviceArray<double>("diagonal", is_square ? rows : 0);
  const auto sums = row_sums_ = DeviceArray<double>("row sums", is_single<Real> ? rows : 0);
  Kokkos::parallel_for(
      "larmor::slice a matrix", Range(0, rows), KOKKOS_LAMBDA(int row) {
        double diagonal = 0, sum = 0;
        for (std::size_t e = matrix.offsets[row]; e < matrix.offsets[row + 1]; ++e) {
          if (renumbered(matrix.columns[e]) == row) diagonal += matrix.values[e];
          sum += matrix.values[e];
        }
        if (diagonal == 0) diagonal = 1;
        if (is_square) diagonals(row) = diagonal;
        if (is_single<Real>) sums(row) = sum / diagonal;
        std::size_t place = starts(row / slice_rows) + row % slice_rows;
        for (std::size_t e = matrix.offsets[row]; e < matrix.offsets[row + 1]; ++e, place += slice_rows) {
          columns(place) = renumbered(matrix.columns[e]);
          values(place) = static_cast<Real>(is_single<Real> ? matrix.values[e] / diagonal : matrix.values[e]);
        }
      });
}

template <class Real>
void SlicedMatrix<Real>::apply(const Factors& factors, const Array& x, const Array& b, Array& y) const {
  if (column_count(y) > 3) throw std::logic_error("a sliced matrix takes at most three vectors at once");
  if (ghosts_.is_null() || column_count(*ghosts_) != column_count(y)) ghosts_ = make_array(ghost_map_, column_count(y));
  if (factors.product != 0) halo_->fetch(x, *ghosts_);
  if (column_count(y) == 3) return apply_to<3>(factors, x, b, y);
  column_count(y) == 2 ? apply_to<2>(factors, x, b, y) : apply_to<1>(factors, x, b, y);
}

template <class Real>
template <int Columns>
void SlicedMatrix<Real>::apply_to(const Factors& factors, const Array& x, const Array& b, Array& y) const {
  SlicedProduct<Real, Columns> kernel{
      factors, starts_.data(), columns_.data(), values_.data(), diagonal_.data(), row_sums_.data(), rows_};
  for (int k = 0; k < Columns; ++k) {
    kernel.x[k] = {read(x, k), read(*ghosts_, k), static_cast<int>(local_size(x))};
    kernel.b[k] = read(b, k);
    kernel.y[k] = write(y, k);
  }
  if (on_gpu && slice_rows_ == 1 && factors.product != 0) {
    constexpr int team_rows = 4;
    Kokkos::parallel_for("larmor::product by rows", Teams((rows_ + team_rows - 1) / team_rows, team_rows, warp),
                         kernel);
  } else {
    Kokkos::parallel_for("larmor::product by slices", Range(0, rows_), kernel);
  }
}

template class SlicedMatrix<float>;
template class SlicedMatrix<double>;

}  // namespace larmor
