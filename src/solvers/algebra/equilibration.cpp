#include "solvers/algebra/equilibration.hpp"

#include <algorithm>
#include <cmath>

#include "solvers/algebra/field_balance.hpp"

namespace larmor {

HostRows host_rows(Matrix& matrix, int rows) {
  if (rows == 0) return {};
  const MatrixEntries on_device = entries(matrix);
  const std::vector<std::size_t> offsets = to_host(on_device.offsets, rows + 1);
  return {0, 0, std::vector<int>(offsets.begin(), offsets.end()), to_host(on_device.columns, offsets.back()),
          to_host(on_device.values, offsets.back())};
}

std::vector<double> with_ghosts_on_host(const Layout& layout, const Array& x) {
  std::vector<double> values = to_host(x);
  const std::vector<double> ghosts = to_host(layout.with_ghosts(x, 0).ghosts, layout.ghost_count());
  values.insert(values.end(), ghosts.begin(), ghosts.end());
  return values;
}

std::vector<double> sizes_of_columns(const Layout& layout, const HostRows& rows, const Array& weights) {
  std::vector<double> sizes = with_ghosts_on_host(layout, weights);
  for (double& size : sizes) size = 1 / size;
  balance_fields(layout, rows, sizes);
  return sizes;
}

HostRows Equilibration::scaled(const HostRows& rows, const std::vector<double>& sizes) {
  is_kept_.resize(rows.values.size());
  row_scales_.resize(rows.count());
  HostRows result{rows.first_row, rows.global_size};
  result.is_late = rows.is_late;
  const auto entry = [&](int k) { return rows.values[k] * sizes[rows.columns[k]]; };
  for (int row = 0; row < rows.count(); ++row) {
    double largest = 0;
    for (int k = rows.offsets[row]; k < rows.offsets[row + 1]; ++k) largest = std::max(largest, std::abs(entry(k)));
    row_scales_[row] = 1 / largest;
    for (int k = rows.offsets[row]; k < rows.offsets[row + 1]; ++k) {
      const double value = entry(k) * row_scales_[row];
      if (!is_kept_[k] && std::abs(value) <= negligible_ && rows.columns[k] != row) continue;
      has_new_pattern_ = has_new_pattern_ || !is_kept_[k];
      is_kept_[k] = true;
      result.columns.push_back(rows.columns[k]);
      result.values.push_back(value);
    }
    result.offsets.push_back(static_cast<int>(result.columns.size()));
  }
  return result;
}

}  // namespace larmor
