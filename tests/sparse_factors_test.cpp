#include <gtest/gtest.h>

#include <map>
#include <numeric>
#include <random>

#include "solvers/algebra/host_lu.hpp"

namespace larmor::test {
namespace {

using Sparse = std::vector<std::map<int, double>>;

/// Dense blocks on a ring, with a few one-way links between any unknowns. Up to two blocks are one supernode, and need
/// pivots.
Sparse random_matrix(int blocks, int block, std::mt19937& random) {
  std::uniform_real_distribution<double> value(-1, 1);
  const int count = blocks * block;
  Sparse matrix(count);
  for (int row = 0; row < count; ++row) {
    const int first = row - row % block;
    for (int k = 0; k < 2 * block; ++k) matrix[row][(first + k) % count] = value(random);
    if (random() % 8 == 0) matrix[row][static_cast<int>(random() % count)] = value(random);
    matrix[row][blocks <= 2 ? (row + 1) % count : row] = 4.0 * block;
  }
  return matrix;
}

HostRows rows_of(const Sparse& matrix, int first, int end) {
  HostRows rows{first, static_cast<int>(matrix.size())};
  for (int row = first; row < end; ++row) {
    for (const auto& [column, value] : matrix[row]) {
      rows.columns.push_back(column);
      rows.values.push_back(value);
    }
    rows.offsets.push_back(static_cast<int>(rows.columns.size()));
  }
  return rows;
}

/// Of these rows with the vector 1, 2, 3, ...
std::vector<double> product(const HostRows& rows) {
  std::vector<double> b(rows.count());
  for (int row = 0; row < rows.count(); ++row) {
    for (int k = rows.offsets[row]; k < rows.offsets[row + 1]; ++k) b[row] += rows.values[k] * (rows.columns[k] + 1);
  }
  return b;
}

void expect_counting(const std::vector<double>& x) {
  for (std::size_t i = 0; i < x.size(); ++i) ASSERT_NEAR(x[i], static_cast<double>(i + 1), 1e-9) << i;
}

TEST(MultifrontalFactors, SolveRandomMatricesWhosePatternAndValuesChange) {
  std::mt19937 random(1);
  const std::unique_ptr<WholeFactors> factors = multifrontal_factors(1e9);
  for (const int blocks : {1, 2, 7, 60}) {
    for (const int block : {1, 3, 11}) {
      HostRows rows = rows_of(random_matrix(blocks, block, random), 0, blocks * block);
      for (const bool has_new_pattern : {true, false}) {
        for (double& value : rows.values) value *= 1 + 0.01 * static_cast<double>(random() % 10);
        ASSERT_EQ(factors->factor(rows, has_new_pattern), WholeFactors::Outcome::done) << blocks << " " << block;
        std::vector<double> x = product(rows);
        factors->solve(x);
        expect_counting(x);
      }
    }
  }
}

TEST(MultifrontalFactors, RefuseWhatDoesNotFit) {
  std::mt19937 random(1);
  EXPECT_EQ(multifrontal_factors(1e4)->factor(rows_of(random_matrix(60, 3, random), 0, 180), true),
            WholeFactors::Outcome::too_large);
}

void expect_to_take_the_rows_of_all_ranks(const std::unique_ptr<Factors>& factors) {
  const Communicator comm;
  std::mt19937 random(2);
  const Sparse matrix = random_matrix(10 * comm.size(), 4, random);
  ASSERT_TRUE(factors->factor(rows_of(matrix, 40 * comm.rank(), 40 * (comm.rank() + 1)), true));
  std::vector<double> x = product(rows_of(matrix, 0, comm.is_root() ? 40 * comm.size() : 0));
  factors->solve(x);
  expect_counting(x);
}

TEST(SparseFactors, TakeTheRowsOfAllRanks) {
  expect_to_take_the_rows_of_all_ranks(factors_on_root(Communicator(), 1e9, multifrontal_factors(1e9)));
  if constexpr (LARMOR_MUMPS) expect_to_take_the_rows_of_all_ranks(mumps_factors(Communicator(), 1e9));
}

/// Each leaf has two neighbours in the clique. Minimum degree takes the leaves first, with their own diagonals as
/// pivots.
HostRows clique_with_leaves(int count, double diagonal) {
  std::mt19937 random(3);
  std::uniform_real_distribution<double> value(0.5, 1);
  const int clique = count - count / 4;
  Sparse matrix(count);
  for (int row = 0; row < clique; ++row) {
    for (int column = 0; column < clique; ++column) matrix[row][column] = value(random) * (row == column ? 8 : 1);
  }
  for (int leaf = clique; leaf < count; ++leaf) {
    for (const int node : {2 * (leaf - clique), 2 * (leaf - clique) + 1}) {
      matrix[leaf][node] = value(random);
      matrix[node][leaf] = value(random);
    }
    matrix[leaf][leaf] = diagonal;
  }
  return rows_of(matrix, 0, count);
}

TEST(MultifrontalFactors, WinBackTheDigitsThatSmallPivotsCost) {
  const std::unique_ptr<WholeFactors> factors = multifrontal_factors(1e9);
  for (const double diagonal : {1e-7, 1e-10, 10.0}) {
    const HostRows rows = clique_with_leaves(40, diagonal);
    ASSERT_EQ(factors->factor(rows, true), WholeFactors::Outcome::done) << diagonal;
    std::vector<double> x = product(rows);
    factors->solve(x);
    expect_counting(x);
  }
}

TEST(HostLu, GivesAMatrixThatNeedsPivotsFromAfarToALibrary) {
  constexpr int count = 40;
  for (const double diagonal : {0.0, 1e-16}) {
    const HostRows rows = clique_with_leaves(count, diagonal);
    EXPECT_EQ(multifrontal_factors(1e9)->factor(rows, true), WholeFactors::Outcome::singular);
    std::vector<std::int64_t> columns(count);
    std::iota(columns.begin(), columns.end(), 0);
    HostLu lu(Communicator(MPI_COMM_SELF), count, columns, false, 1e9);
    lu.factor(rows, std::vector<double>(count, 1));
    std::vector<double> x = product(rows);
    lu.solve(x);
    expect_counting(x);
  }
}

}  // namespace
}  // namespace larmor::test
