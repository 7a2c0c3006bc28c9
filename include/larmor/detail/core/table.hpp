#pragma once

#include <vector>

namespace larmor {

/// A small dense matrix, row by row.
struct Table {
  int rows = 1;
  int columns = 1;
  std::vector<double> values{1.0};

  static Table zeros(int rows, int columns) {
    return {rows, columns, std::vector<double>(std::size_t(rows) * columns)};
  }

  double& operator()(int row, int column) { return values[row * columns + column]; }
  double operator()(int row, int column) const { return values[row * columns + column]; }
  Table transposed() const;
  Table inverse() const;
  bool is_identity() const;
  bool operator==(const Table& other) const { return columns == other.columns && values == other.values; }
  /// Exact zeros and ones let kernels skip identities and keep matrices sparse.
  Table without_round_off() const;
};

Table operator*(const Table& a, const Table& b);

}  // namespace larmor
