#pragma once

#include "larmor/detail/fem/layout.hpp"
#include "solvers/algebra/factors.hpp"

namespace larmor {

/// What it takes to factor a matrix on a mesh, from the size of the cut that halves it.
struct LuWork {
  /// For a matrix that couples the unknowns of each cell, and of the cells across its faces.
  LuWork(double unknowns, double cells, int dimension);
  /// Collective.
  explicit LuWork(const Layout& layout);

  double unknowns;
  double separator;  ///< The unknowns in one layer of cells.

  /// Whether KLU2 is the faster library.
  bool is_narrow() const;
  /// Whether the factors cost about what a few multigrid solves do.
  bool is_cheap() const;
  /// Whether they are still worth finding where iterations stall.
  bool is_affordable() const;
  /// The time to assemble and factor, in iterations of GMRES.
  double solves_per_factorisation() const;
};

/// The inverse of a sparse matrix whose entries change within a fixed pattern. It works on the host.
///
/// Columns are scaled by the sizes of their unknowns, and rows by their largest entries, so that the pivots do not
/// depend on the units. Entries that have always been zero are left out. Everything is collective.
class SparseLu {
 public:
  /// Each rank may use so many bytes.
  SparseLu(const Communicator& comm, const LuWork& work, double most_bytes);

  /// `sizes` has one for each column that `rows` can name; `global` gives those their global numbers.
  /// Throws a Failure if the matrix is singular, or FactorsTooLarge.
  void factor(const HostRows& rows, const std::vector<double>& sizes, const std::vector<int>& global);
  /// This rank's part, in place.
  void solve(std::vector<double>& x) const;

 private:
  Communicator comm_;
  std::unique_ptr<Factors> factors_;
  std::vector<bool> is_kept_;
  bool is_pattern_stale_ = true;  ///< Whether entries are kept that the factors have not seen.
  std::vector<double> row_scales_, column_scales_;
  mutable std::vector<double> whole_;
  std::vector<int> counts_, starts_;  ///< Of each rank's rows.
};

/// The same for a matrix among the unknowns of a layout.
class LayoutLu {
 public:
  explicit LayoutLu(LayoutPtr layout);

  /// An unknown times its weight is of order 1. Without weights the diagonal gives them,
  /// which fits a weak form.
  void factor(Matrix& matrix, const Array* weights = nullptr);
  void solve(const Array& b, Array& x) const;

 private:
  LayoutPtr layout_;
  std::vector<int> global_columns_;
  SparseLu lu_;
};

/// This rank's rows with their local column numbers.
HostRows host_rows(Matrix& matrix, int rows);
/// 1 / weight for the owned unknowns and then for the ghosts. Collective.
std::vector<double> sizes_of_columns(const Layout& layout, const Array& weights);
/// What LU factors may take on each rank. Collective.
double memory_for_factors(const Communicator& comm);

}  // namespace larmor
