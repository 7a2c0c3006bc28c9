#pragma once

#include "solvers/algebra/sparse_lu.hpp"

namespace larmor {

/// Block Jacobi with a block for each group of cells, such as a line or a plane. A block may span ranks. It is factored
/// on the host, and everything is collective.
class LineSmoother {
 public:
  explicit LineSmoother(const LayoutPtr& layout) : layout_(layout), lu_(layout), correction_(layout->make_array()) {}

  /// Once. Cells, ghosts too, that have the same finite number form a group. Throws a Failure if the blocks cannot be
  /// factored. A constructor that threw could not end MUMPS.
  void factor(Matrix& matrix, const std::vector<double>& groups);
  void add_correction(double damping, const Array& residual, Array& x) const;

 private:
  LayoutPtr layout_;
  SparseLu lu_;
  ArrayPtr correction_;
  ArrayPtr in_groups_;  ///< 1 or 0.
};

}  // namespace larmor
