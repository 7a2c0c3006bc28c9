#pragma once

#include "assembly/operators/assembled_form.hpp"

namespace larmor {

/// Overlapping Schwarz: solves exactly for the unknowns of each cell, all components together, and averages.
/// Unlike a polynomial it does not mind a matrix far from symmetric, and unlike ILU it is parallel.
/// A patch includes the unknowns of its cell that other ranks own, so the result does not depend on the partition.
class SchwarzSmoother {
 public:
  /// For a layout of fields whose unknowns cells share. The form must outlive it.
  SchwarzSmoother(const Layout& layout, const AssembledForm& form);

  /// Inverts the patches of the matrix as it is now. Collective, as is a correction.
  void update();
  void add_correction(double damping, const Array& residual, Array& x) const;

  // A GPU's compiler wants these two in public.
  /// Returns the largest product of a patch's largest entry and that of its inverse.
  template <class Real>
  double invert_into(const DeviceArray<Real>& all_inverses, const MatrixPtr& overlap_rows) const;
  template <class Real>
  void correct_with(const Real* inverses, double damping, const Array& residual, Array& x) const;

 private:
  const AssembledForm& form_;
  bool is_on_one_rank_;
  int owned_;
  int patches_;
  int size_ = 0;
  DeviceArray<int> unknowns_;   ///< [patch][size], sorted; then -1. Those of the overlap count on from the owned.
  DeviceArray<int> overlap_;    ///< Their columns in the matrix.
  DeviceArray<double> shares_;  ///< For each unknown, 1 / (the number of its patches).
  /// [patch][column][row], times the patch's scale. Reading them is most of the work, so they have single precision
  /// until a patch's condition calls for more.
  DeviceArray<float> short_inverses_;
  DeviceArray<double> inverses_;
  DeviceArray<double> scales_;
  std::unique_ptr<Halo> halo_;
  ArrayPtr overlap_residual_, overlap_correction_;
};

}  // namespace larmor
