#pragma once

#include "assembly/form.hpp"
#include "physics/plasma.hpp"
#include "physics/plasma/potential_solver.hpp"

namespace larmor {

/// Quadrature gives a closed driven current some divergence, and some net flow round a periodic mesh or from one
/// conductor to another. No curl of B balances those, so where nothing conducts their E grows without end, and after
/// many crossings of light it outweighs the induced one. This takes them from the current.
///
/// Such a part counts as an error if it is small, and no larger than what another quadrature changes. Everything is
/// collective.
class ClosedCurrent {
 public:
  /// The drive may depend on place and time alone.
  ClosedCurrent(const Model& model, LayoutPtr layout, const Plasma& plasma);

  /// The name of a term of the fields' block.
  std::string term(const std::string& name) const { return quantity::of(block_, name); }
  /// Whether the drive has been rid of its divergence at this time.
  bool is_corrected(double time) { return !correction_at({time}).is_null(); }
  /// Adds a multiple of the correction to the drive's term, and of its derivatives to further columns.
  void add(double time, double factor, Array& result);
  /// Whether the drive, or its derivative by a parameter, has had a true divergence since that was last forgotten.
  bool has_charged(int parameter) const { return charging_.count(parameter) > 0; }
  void forget_charging() { charging_.clear(); }
  /// Says how much has been taken from the current, if that is over 1%.
  Names remarks() const;

 private:
  enum class Shape { closed, open, unresolved };

  /// The correction of the current, or of one of its derivatives, as last asked for.
  struct Known {
    std::optional<double> time;
    ArrayPtr current, correction;  ///< The latter is added to the tested current. Null for nothing.
    Shape shape = Shape::closed;
  };

  ArrayPtr tested(const Form& drive, const Instant& instant) const;
  ArrayPtr times_mass(const Array& field) const;
  /// Adds to `field` the gradient after which `current` + M `field` has no divergence, to 1e-5 for each pass. Returns
  /// false if there was only round-off.
  bool cancel_divergence(const Array& current, int passes, Array& field);
  /// Those with no curl and no divergence, orthonormal under M.
  const std::vector<ArrayPtr>& harmonic_fields();
  /// The same for the net flows of `current` that are within its difference from the `other` quadrature's. Returns
  /// their largest share of the gross flow.
  double cancel_net_flows(const Array& current, const Array& other, Array& field);
  void judge(const Instant& instant, Known& known);
  void update(const Instant& instant, Known& known);
  const ArrayPtr& correction_at(const Instant& instant);

  const Model& model_;
  std::string block_;
  std::vector<int> grounded_;
  LayoutPtr layout_, edges_, potentials_;
  Form drive_, other_drive_, mass_;
  MatrixPtr gradient_;
  std::optional<PotentialSolver> solver_;
  std::optional<std::vector<ArrayPtr>> harmonic_fields_;
  std::map<int, Known> known_;  ///< By parameter.
  std::set<int> charging_;
  double largest_share_ = 0;
};

}  // namespace larmor
