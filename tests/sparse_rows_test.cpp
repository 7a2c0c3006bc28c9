#include <gtest/gtest.h>

#include <random>
#include <set>

#include "core/sorted_rows.hpp"
#include "solvers/algebra/sliced_matrix.hpp"

namespace larmor {
namespace {

TEST(SparseRows, BothWaysSortThemAndDropRepeats) {
  constexpr int columns = 50;
  std::mt19937 random(3);
  SparseRows listed, expected;
  for (int row = 0; row < 90; ++row) {
    std::set<int> distinct;
    for (int k = 0; k < row; ++k) distinct.insert(listed.columns.emplace_back(random() % columns));
    expected.columns.insert(expected.columns.end(), distinct.begin(), distinct.end());
    listed.offsets.push_back(listed.columns.size());
    expected.offsets.push_back(expected.columns.size());
  }
  std::vector<DeviceRows> results{sorted_by_counting(DeviceRows::of(listed))};
  if (!on_gpu) results.push_back(sorted_by_marking(DeviceRows::of(listed), columns));
  for (const DeviceRows& rows : results) {
    EXPECT_EQ(to_host(rows.offsets.data(), rows.offsets.size()), expected.offsets);
    EXPECT_EQ(to_host(rows.columns.data(), rows.columns.size()), expected.columns);
  }
}

/// Conduction along a chain on each rank, with entries that single precision cannot hold, and whose rows add up to 0.
TEST(SlicedMatrix, InSinglePrecisionLosesNothingToALargeConstant) {
  constexpr int rows = 70;
  const auto conductance = [](int link) {
    return link < 0 || link == rows - 1 ? 0 : std::ldexp(1e9 + 7777 * link, -200);
  };
  SparseRows chain;
  for (int row = 0; row < rows; ++row) {
    for (int column = std::max(row - 1, 0); column < std::min(row + 2, rows); ++column) {
      chain.columns.push_back(column);
      chain.values.push_back(column == row ? conductance(row - 1) + conductance(row)
                                           : -conductance(std::min(row, column)));
    }
    chain.offsets.push_back(chain.columns.size());
  }
  const MapPtr map = contiguous_map(Communicator(), rows);
  const MatrixPtr matrix = make_matrix(map, map, map, chain);
  const ArrayPtr x = make_array(map), raised = make_array(map), expected = make_array(map), found = make_array(map);
  fill_random(*x, 1);
  multiply(*matrix, *x, *expected);
  fill(*raised, 1e8);
  combine({{1.0, raised.get()}, {1.0, x.get()}}, *raised);
  SlicedMatrix<float>(*matrix, true).find_residual(*expected, *raised, *found);
  EXPECT_LT(norm(*found), 1e-6 * norm(*expected));
}

}  // namespace
}  // namespace larmor
