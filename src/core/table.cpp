#include "larmor/detail/core/table.hpp"

#include <Teuchos_LAPACK.hpp>
#include <cmath>
#include <stdexcept>

namespace larmor {

Table Table::transposed() const {
  Table result = zeros(columns, rows);
  for (int i = 0; i < rows; ++i) {
    for (int j = 0; j < columns; ++j) result(j, i) = (*this)(i, j);
  }
  return result;
}

bool Table::is_identity() const {
  if (rows != columns) return false;
  for (int i = 0; i < rows * columns; ++i) {
    if (values[i] != (i / columns == i % columns ? 1 : 0)) return false;
  }
  return true;
}

Table Table::without_round_off() const {
  Table result = *this;
  for (double& value : result.values) {
    if (std::abs(value - std::round(value)) < 1e-13) value = std::round(value);
  }
  return result;
}

Table Table::inverse() const {
  Table factors = *this;
  Table result = zeros(rows, rows);
  for (int i = 0; i < rows; ++i) result(i, i) = 1;
  std::vector<int> pivots(rows);
  int info = 0;
  Teuchos::LAPACK<int, double>().GESV(rows, rows, factors.values.data(), rows, pivots.data(), result.values.data(),
                                      rows, &info);
  if (info != 0) throw std::logic_error("a table to be inverted is singular");
  return result;
}

Table operator*(const Table& a, const Table& b) {
  Table product = Table::zeros(a.rows, b.columns);
  for (int i = 0; i < a.rows; ++i) {
    for (int k = 0; k < a.columns; ++k) {
      for (int j = 0; j < b.columns; ++j) product(i, j) += a(i, k) * b(k, j);
    }
  }
  return product;
}

}  // namespace larmor
