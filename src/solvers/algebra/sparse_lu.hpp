#pragma once

#include "solvers/algebra/flux_unknowns.hpp"
#include "solvers/algebra/host_lu.hpp"

namespace larmor {

/// The inverse of a sparse matrix among the unknowns of a layout, whose entries change within a fixed pattern. It works
/// on the host, and is collective.
class SparseLu {
 public:
  /// Entries are left out for as long as they are at most `negligible`, once scaled.
  explicit SparseLu(LayoutPtr layout, double negligible = 0);

  /// An unknown times its weight is of order 1. Throws a Failure if the matrix is singular, or FactorsTooLarge.
  void factor(Matrix& matrix, const Array& weights);
  void factor(const HostRows& rows, const Array& weights);
  /// The same with weights from the diagonal, which fit a weak form.
  void factor(Matrix& matrix);
  void solve(const Array& b, Array& x) const;

 private:
  /// Makes room for this rank's flux unknowns, and forgets the pattern.
  void renumber(int fluxes);

  LayoutPtr layout_;
  bool is_narrow_;
  double most_bytes_ = 0, negligible_;
  std::optional<FluxUnknowns> flux_unknowns_;
  HostRows pattern_;  ///< Of this rank's last rows with flux unknowns; empty if no rank had any.
  std::optional<HostLu> lu_;
};

}  // namespace larmor
