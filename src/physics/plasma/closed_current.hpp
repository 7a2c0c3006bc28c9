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
  /// One that is `flowing` has no divergence, but a true net flow.
  enum class Shape { closed, flowing, open, unresolved };

  /// The currents that depend on place and time alone: the drive, and the sheets n x H on sides that give B.
  struct Given {
    std::vector<Term> terms;
    std::vector<int> sheets;
  };

  /// Nothing if there are none, or if the drive reads a field.
  static std::optional<Given> given_in(const Model& model, const LayoutPtr& layout, const MaxwellBlock& maxwell,
                                       bool has_drive);

  ClosedCurrent(const Model& model, LayoutPtr layout, const Plasma& plasma, const Given& given);

  /// The name of a term of the fields' block.
  std::string term(const std::string& name) const { return quantity::of(block_, name); }
  /// The correction is explicit or implicit as this term is.
  const std::string& driving_term() const { return driving_term_; }
  /// Whether the drive has been rid of its divergence at this time.
  bool is_corrected(double time) { return !correction_at({time}).is_null(); }
  /// Adds a multiple of the correction to the drive's term, and of its derivatives to further columns.
  void add(double time, double factor, Array& result);
  /// The worst that the current, or its derivative by a parameter, has had since that was last forgotten.
  Shape worst_shape(int parameter) { return worst_shapes_[parameter]; }
  void forget_shapes() { worst_shapes_.clear(); }
  /// The sides on which a closed current may end. Those of the sheets join them once a current has passed through one.
  const std::vector<int>& grounded() const { return grounded_; }
  /// Says how much has been taken from the current, if that is over 1%.
  Names remarks() const;

 private:
  /// The correction of the current, or of one of its derivatives, as last asked for.
  struct Known {
    std::optional<double> time;
    ArrayPtr current, correction;  ///< The latter is added to the tested current. Null for nothing.
    Shape shape = Shape::closed;
    double largest = 0;  ///< Of the current's norms so far.
  };

  void ground(const std::vector<int>& sides);
  ArrayPtr tested(const Form& drive, const Instant& instant) const;
  ArrayPtr times_mass(const Array& field) const;
  /// Adds to `field` the gradient after which `current` + M `field` has no divergence, to 1e-5 for each pass. Returns
  /// false if there was only round-off.
  bool cancel_divergence(const Array& current, int passes, Array& field);
  const std::vector<ArrayPtr>& harmonics();
  /// The same for the net flows of the known current that are within its difference from the `other` quadrature's.
  /// Returns their largest share of the gross flow.
  double cancel_net_flows(const Array& other, Known& known, Array& field);
  void judge(const Instant& instant, Known& known);
  void update(const Instant& instant, Known& known);
  const ArrayPtr& correction_at(const Instant& instant);

  const Model& model_;
  std::string block_, driving_term_;
  std::vector<int> sheets_, grounded_;
  LayoutPtr layout_, edges_, potentials_;
  Form drive_, other_drive_, mass_;
  MatrixPtr gradient_;
  std::optional<PotentialSolver> solver_;
  std::optional<std::vector<ArrayPtr>> harmonics_;
  std::map<int, Known> known_;  ///< By parameter.
  std::map<int, Shape> worst_shapes_;
  double largest_share_ = 0;
};

}  // namespace larmor
