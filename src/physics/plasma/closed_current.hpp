#pragma once

#include "physics/plasma.hpp"
#include "physics/plasma/helmholtz.hpp"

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

  struct Verdict {
    Shape shape = Shape::closed;
    bool passes_sheets = false;  ///< It has that shape only if it may end on the sides that give B.
  };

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
  Verdict worst_verdict(int parameter) { return worst_verdicts_[parameter]; }
  void forget_verdicts() { worst_verdicts_.clear(); }
  /// The sides on which such a current may end.
  const std::vector<int>& grounded(const Verdict& verdict) const {
    return verdict.passes_sheets ? all_grounded_ : without_sheets_.grounded();
  }
  /// Says how much has been taken from the current, if that is over 1%.
  Names remarks() const;

 private:
  /// The correction of the current, or of one of its derivatives, as last asked for.
  struct Known {
    std::optional<double> time;
    ArrayPtr current, correction;    ///< The latter is added to the tested current. Null for nothing.
    std::optional<Verdict> verdict;  ///< None for a current that is as good as 0.
    double largest = 0;              ///< Of the current's norms so far.
  };

  ArrayPtr tested(const Form& drive, const Instant& instant) const;
  Helmholtz& parts(bool grounds_sheets);
  void judge(const Instant& instant, bool grounds_sheets, Known& known);
  void update(const Instant& instant, Known& known);
  const ArrayPtr& correction_at(const Instant& instant);

  const Model& model_;
  std::string block_, driving_term_;
  std::vector<int> all_grounded_;
  LayoutPtr layout_, edges_;
  Form drive_, other_drive_;
  Helmholtz without_sheets_;
  std::optional<Helmholtz> with_sheets_;
  std::map<int, Known> known_;  ///< By parameter.
  std::map<int, Verdict> worst_verdicts_;
  double largest_share_ = 0;
};

}  // namespace larmor
