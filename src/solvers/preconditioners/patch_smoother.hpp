#pragma once

#include "larmor/detail/fem/layout.hpp"

namespace larmor {

/// Overlapping Schwarz: solves exactly for the unknowns of each cell, all components together, and averages.
/// Unlike a polynomial it does not mind a matrix far from symmetric, and unlike ILU it is parallel.
/// A patch borrows the unknowns of its cell that other ranks own, so the result does not depend on the partition.
class PatchSmoother {
 public:
  /// For a layout of fields whose unknowns cells share.
  PatchSmoother(const Layout& layout, MatrixPtr matrix);

  /// Inverts the patches of the matrix as it is now, without pivoting: its symmetric part must be positive.
  /// Collective, as is a correction.
  void update() const;
  void add_correction(double damping, const Array& residual, Array& x) const;

 private:
  MatrixPtr matrix_;
  int owned_;
  int patches_;
  int size_ = 0;
  DeviceArray<int> unknowns_;     ///< [patch][size], sorted; then -1. The borrowed ones count on from the owned.
  DeviceArray<int> borrowed_;     ///< Their columns in the matrix.
  DeviceArray<double> shares_;    ///< For each unknown, 1 / (the number of its patches).
  DeviceArray<double> inverses_;  ///< [patch][column][row]
  std::unique_ptr<Halo> halo_;
  ArrayPtr borrowed_residual_, borrowed_correction_;
};

}  // namespace larmor
