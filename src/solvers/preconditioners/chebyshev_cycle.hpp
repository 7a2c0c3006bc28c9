#pragma once

#include "solvers/algebra/sliced_matrix.hpp"

namespace larmor {

/// A V-cycle over the levels that MueLu has built, with two Jacobi sweeps before and after, whose weights make a
/// Chebyshev polynomial. Each sweep is one kernel for all columns, and reads the finest matrix in single precision.
class ChebyshevCycle {
 public:
  struct Level {
    MatrixPtr matrix, restriction, prolongation;
    MapPtr next_map;  ///< The next level may be on fewer ranks. This is null on the others.
  };

  /// From the finest on, as far as this rank takes part. `coarsest` solves on the level after the last.
  ChebyshevCycle(const std::vector<Level>& levels, LinearOperator coarsest);

  void apply(const Array& b, Array& x) const;

 private:
  struct Stage {
    MapPtr map, coarse_map, next_map;
    std::unique_ptr<SlicedMatrix<double>> matrix;  ///< Null on the finest level.
    SlicedMatrix<double> restriction, prolongation;
    double largest_eigenvalue = 0;  ///< Of D^-1 A.
    mutable ArrayPtr scratch{}, coarse_b{}, coarse_x{}, next_b{}, next_x{};

    void make_room(int columns) const;
  };

  template <class Real>
  void descend(std::size_t level, const SlicedMatrix<Real>& matrix, const Array& b, Array& x) const;
  void solve_next(std::size_t level) const;

  SlicedMatrix<float> finest_;
  std::vector<Stage> stages_;
  LinearOperator coarsest_;
};

}  // namespace larmor
