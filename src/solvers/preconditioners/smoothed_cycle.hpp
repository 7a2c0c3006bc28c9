#pragma once

#include "assembly/operators/linearisation.hpp"
#include "solvers/preconditioners/line_smoother.hpp"
#include "solvers/preconditioners/schwarz_smoother.hpp"

namespace larmor {

/// Sweeps of patch smoothing before and after some corrections, each of which acts on the residual that the last one
/// left. Where the operator is anisotropic, lines or planes of cells are solved for on both sides of the corrections
/// too.
class SmoothedCycle {
 public:
  /// The form's matrix is that of the point matrices, or a Schur complement of it. The form must outlive the cycle.
  SmoothedCycle(const KernelPtr& kernel, LayoutPtr layout, const std::vector<PointMatrices>& matrices,
                const AssembledForm& form, int sweeps, bool is_schur_complement = false);

  /// If the operator `is_local`, its mass term rules in every direction.
  void update(bool is_local = false);
  /// A correction adds to its second argument.
  void apply(const Array& b, Array& x, const std::vector<LinearOperator>& corrections) const;

 private:
  const Array& residual_of(const Array& b, const Array& x) const;
  template <class Smoother>
  double damping_of(const Smoother& smoother) const;

  LayoutPtr layout_;
  PointMatrices cells_;
  const AssembledForm& form_;
  std::vector<LinearForm>
      products_;  ///< They read less memory than the matrix has, but at order 1 a CPU gains nothing by that.
  SchwarzSmoother patches_;
  std::optional<LineSmoother> lines_;
  bool has_room_for_lines_ = true;
  int sweeps_;
  double patch_damping_ = 1, line_damping_ = 1;
  ArrayPtr residual_, probe_;
};

}  // namespace larmor
