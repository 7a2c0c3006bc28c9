#pragma once

// What Larmor does with Tpetra's maps, vectors and matrices, declared without Tpetra's heavy headers.

#include <Teuchos_RCP.hpp>
#include <Tpetra_CrsMatrix_fwd.hpp>
#include <Tpetra_Import_fwd.hpp>
#include <Tpetra_Map_fwd.hpp>
#include <Tpetra_MultiVector_fwd.hpp>
#include <cstdint>
#include <functional>
#include <memory>
#include <utility>
#include <vector>

#include "larmor/detail/core/communicator.hpp"
#include "larmor/detail/core/device.hpp"

namespace larmor {

using Map = Tpetra::Map<>;
using Array = Tpetra::MultiVector<double>;  ///< A distributed vector; it has one column unless it says otherwise.
using Matrix = Tpetra::CrsMatrix<double>;
using MapPtr = Teuchos::RCP<const Map>;
using ArrayPtr = Teuchos::RCP<Array>;
using MatrixPtr = Teuchos::RCP<Matrix>;

/// Sets the second argument to a linear function of the first.
using LinearOperator = std::function<void(const Array&, Array&)>;

/// Numbers `count` entries on each rank, rank after rank.
MapPtr contiguous_map(const Communicator& comm, std::size_t count);
MapPtr listed_map(const Communicator& comm, const std::vector<std::int64_t>& global_indices);

std::int64_t global_size(const Map& map);

/// Copies of entries that other ranks own.
class Halo {
 public:
  Halo(const MapPtr& owned, const MapPtr& copies);
  /// `meanwhile` runs while the messages are under way. It must not use the copies, or this halo.
  void fetch(const Array& owned, Array& copies, const std::function<void()>& meanwhile = {}) const;
  void add_to_owners(const Array& copies, Array& owned) const;
  /// The matrix's rows for the copies, cut down to the columns that it has on this rank. Null if no rank has copies.
  MatrixPtr fetch_rows(const Matrix& matrix) const;

 private:
  Teuchos::RCP<const Tpetra::Import<>> import_;
  struct Messages;
  std::shared_ptr<Messages> messages_;  ///< Null if some rank has copies of its own entries.
};

ArrayPtr make_array(const MapPtr& map, int columns = 1);
ArrayPtr make_array(const MapPtr& map, const std::vector<double>& column_after_column, int columns = 1);
ArrayPtr zeros_like(const Array& x);
std::ptrdiff_t local_size(const Array& x);
int column_count(const Array& x);
/// A view of one column.
ArrayPtr column_of(Array& x, int column);
Teuchos::RCP<const Array> column_of(const Array& x, int column);

/// This rank's entries of a column, in device memory.
const double* read(const Array& x, int column = 0);
double* write(Array& x, int column = 0);
std::vector<double> to_host(const Array& x, int column = 0);
void from_host(const std::vector<double>& values, Array& x);

/// The sum of coefficient times vector over its parts.
using Combination = std::vector<std::pair<double, const Array*>>;

/// result = combination, column by column, in one pass over memory for every few parts. `result` may be the first part.
void combine(const Combination& combination, Array& result);
void copy(const Array& from, Array& to);
void copy_entries(const DeviceArray<int>& places, const Array& from, Array& to);
void fill(Array& x, double value);
/// Values in [-1, 1) that depend only on the seed and the global index.
void fill_random(Array& x, std::uint64_t seed);
void multiply_entries(const Array& a, const Array& b, Array& product);
/// x = max(x - level, 0), and 0 for NaN.
void keep_excess(double level, Array& x);
void divide_entries(const Array& a, const Array& b, Array& quotient);
/// x /= divisors, and 0 where that is not finite.
void divide_where_finite(const Array& divisors, Array& x);

/// The inner product of `x` with each of `others`.
std::vector<double> dots(const Array& x, const std::vector<const Array*>& others);
double norm(const Array& x);
double total(const Array& x);

/// This rank's rows of a sparse matrix, with sorted local column numbers.
struct SparseRows {
  std::vector<std::size_t> offsets{0};
  std::vector<int> columns;
  std::vector<double> values;  ///< Empty for all zeros.
};

/// `column_map` says which entries of the domain the local column numbers stand for.
MatrixPtr make_matrix(const MapPtr& range, const MapPtr& domain, const MapPtr& column_map, const SparseRows& rows);

/// A matrix's entries as kernels reach them.
struct MatrixEntries {
  const std::size_t* offsets;
  const int* columns;
  double* values;

  /// The place of an entry, or null if it is outside the pattern.
  KOKKOS_INLINE_FUNCTION double* find(int row, int column) const {
    std::size_t first = offsets[row];
    std::size_t count = offsets[row + 1] - first;
    if (count == 0) return nullptr;
    for (; count > 1; count -= count / 2) first += columns[first + count / 2] <= column ? count / 2 : 0;
    return columns[first] == column ? values + first : nullptr;
  }
};

int local_rows(const Matrix& matrix);
MatrixEntries entries(Matrix& matrix);
void fill(Matrix& matrix, double value);
/// The square root of the size of each diagonal entry, or 1 where that is 0.
void find_diagonal_roots(Matrix& matrix, Array& roots);

/// y = alpha A x + beta y.
void multiply(const Matrix& matrix, const Array& x, Array& y, double alpha = 1, double beta = 0);
/// y = A^T x.
void multiply_transposed(const Matrix& matrix, const Array& x, Array& y);

}  // namespace larmor
