#pragma once

#include "assembly/form.hpp"
#include "physics/plasma.hpp"
#include "physics/plasma/potential_solver.hpp"

namespace larmor {

/// Quadrature gives a closed driven current some divergence. Where nothing conducts, its charge piles up, and after
/// many crossings of light its E outweighs the induced one. This takes that gradient part from the current.
///
/// A current counts as closed if that part is small, and another quadrature finds quite another. Everything is
/// collective.
class ClosedCurrent {
 public:
  /// The drive may depend on place and time alone.
  ClosedCurrent(const Model& model, LayoutPtr layout, const Plasma& plasma);

  /// Whether the drive is closed at this time, and has such a part.
  bool is_corrected(double time);
  /// Adds a multiple of the correction to the drive's term, and of its derivatives to further columns.
  void add(double time, double factor, Array& result);

 private:
  ArrayPtr tested(const Form& drive, const Instant& instant) const;
  /// What must be added to a tested current, after so many passes. Null if its divergence is round-off.
  ArrayPtr correction_of(const Array& current, int passes);

  const Model& model_;
  LayoutPtr layout_, edges_, potentials_;
  std::string permittivity_;
  Form drive_, other_drive_, mass_;
  MatrixPtr gradient_;
  std::optional<PotentialSolver> solver_;
  std::optional<double> time_;
  ArrayPtr correction_;  ///< At that time. Null for none.
};

}  // namespace larmor
