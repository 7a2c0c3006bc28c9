#include "solvers/algebra/sliced_matrix.hpp"

#include "core/device_rows.hpp"
#include "core/trilinos.hpp"
#include "larmor/detail/core/vec.hpp"
#include "larmor/detail/fem/layout.hpp"

namespace larmor {
namespace {

/// The threads of a warp read neighbouring entries.
constexpr int slice_rows = on_gpu ? 32 : 1;

template <class Real>
constexpr bool is_single = std::is_same_v<Real, float>;

template <class Real, int Columns>
struct SlicedProduct {
  typename SlicedMatrix<Real>::Factors factors;
  const std::size_t* starts;
  const int* columns;
  const Real* values;
  const double *diagonal, *row_sums;
  Ghosted x[Columns] = {};
  const double* b[Columns] = {};
  double* y[Columns] = {};

  KOKKOS_FUNCTION void operator()(int row) const {
    double sums[Columns] = {}, own[Columns] = {};
    const bool reads_own = factors.own != 0 || (is_single<Real> && factors.product != 0);
    for (int k = 0; k < Columns && reads_own; ++k) own[k] = x[k].owned[row];
    if (factors.product != 0) {
      const std::size_t first = starts[row / slice_rows];
      const int count = static_cast<int>((starts[row / slice_rows + 1] - first) / slice_rows);
      const int* its_columns = columns + first + row % slice_rows;
      const Real* its_values = values + first + row % slice_rows;
#ifdef __CUDA_ARCH__
#pragma unroll 8
#endif
      for (std::ptrdiff_t e = 0; e < count; ++e) {
        const int column = its_columns[e * slice_rows];
        const double value = its_values[e * slice_rows];
        for (int k = 0; k < Columns; ++k)
          sums[k] += value * (is_single<Real> ? *x[k].at(column) - own[k] : *x[k].at(column));
      }
      for (int k = 0; k < Columns && is_single<Real>; ++k) sums[k] = diagonal[row] * (sums[k] + row_sums[row] * own[k]);
    }
    const double scale = factors.is_over_diagonal ? 1 / diagonal[row] : 1;
    for (int k = 0; k < Columns; ++k) {
      const double given = factors.right_side != 0 ? factors.right_side * b[k][row] : 0;
      y[k][row] = scale * (factors.product * sums[k] + given) + factors.own * own[k];
    }
  }
};

}  // namespace

template <class Real>
SlicedMatrix<Real>::SlicedMatrix(Matrix& matrix, bool is_square) : rows_(local_rows(matrix)) {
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
  const int rows = rows_, slices = (rows + slice_rows - 1) / slice_rows;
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
  if (ghosts_.is_null() || column_count(*ghosts_) != column_count(y)) ghosts_ = make_array(ghost_map_, column_count(y));
  if (factors.product != 0) halo_->fetch(x, *ghosts_);
  if (column_count(y) == 3) return apply_to<3>(factors, x, b, y);
  column_count(y) == 2 ? apply_to<2>(factors, x, b, y) : apply_to<1>(factors, x, b, y);
}

template <class Real>
template <int Columns>
void SlicedMatrix<Real>::apply_to(const Factors& factors, const Array& x, const Array& b, Array& y) const {
  SlicedProduct<Real, Columns> kernel{factors,        starts_.data(),   columns_.data(),
                                      values_.data(), diagonal_.data(), row_sums_.data()};
  for (int k = 0; k < Columns; ++k) {
    kernel.x[k] = {read(x, k), read(*ghosts_, k), static_cast<int>(local_size(x))};
    kernel.b[k] = read(b, k);
    kernel.y[k] = write(y, k);
  }
  Kokkos::parallel_for("larmor::sliced product", Range(0, rows_), kernel);
}

template class SlicedMatrix<float>;
template class SlicedMatrix<double>;

}  // namespace larmor
