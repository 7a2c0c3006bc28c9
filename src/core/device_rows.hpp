#pragma once

#include "larmor/detail/core/linear_algebra.hpp"

namespace larmor {

/// SparseRows on the device. Tpetra would keep a copy on the host too, which takes longer than to fill them.
struct DeviceRows {
  DeviceArray<std::size_t> offsets;
  DeviceArray<int> columns;
  DeviceArray<double> values;

  static DeviceRows of(const SparseRows& rows);
  MatrixEntries entries() const { return {offsets.data(), columns.data(), values.data()}; }
};

/// The matrix shares their memory.
MatrixPtr make_matrix(const MapPtr& range, const MapPtr& domain, const MapPtr& column_map, const DeviceRows& rows);

/// Replaces counts by the sums of those before them, and returns the total.
std::size_t sum_up(const DeviceArray<std::size_t>& counts);

}  // namespace larmor
