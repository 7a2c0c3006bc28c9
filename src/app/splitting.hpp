#pragma once

#include "app/diagnostics.hpp"
#include "io/progress.hpp"

namespace larmor {

/// What the last review found of a term.
struct Placement {
  Treatment side;
  double rate;
};
using Placements = std::map<std::string, Placement>;

/// Knows how fast each term is, and from that the stable step and the side for each automatic term.
class Splitting {
 public:
  /// The spectral radius of a term's Jacobian, now.
  using Estimator = std::function<double(const Term&)>;

  Splitting(const Problem& problem, Equations& equations, const Diagnostics& diagnostics, Estimator estimator);

  /// Estimates again the rates that the step or a side depends on, and places the automatic terms for steps of
  /// `wanted` unless the deck gives a CFL number. Returns whether any has moved. A fixed step needs the rates only at
  /// first and at a front.
  bool review(double wanted, bool has_front = false);
  Placements placements() const;
  /// Goes back to an earlier review, for the terms whose rates have not doubled since.
  void restore(const Placements& earlier);
  /// The longest step at which the explicit terms are stable, by the rates of the last review.
  double stable_step() const { return limit_ / explicit_rate(equations_.treatments); }
  /// The same if some more terms were explicit.
  double stable_step(const std::function<bool(const std::string&)>& is_explicit_too) const;

  /// For each term: its side, its rate, that times `dt`, and the stable step if it changed sides.
  void print_table(std::ostream& out, double dt);
  /// Warns of explicit terms that are too fast for the step, and throws an InputError if they are hopeless.
  void judge(const Console& console, double dt) const;

 private:
  using Sides = std::vector<Treatment>;

  double rate(std::size_t term) const;
  double explicit_rate(const Sides& sides) const;
  Sides place(double wanted) const;
  void choose_pacemakers(const std::vector<std::size_t>& automatic, Sides& sides) const;

  const Problem& problem_;
  Equations& equations_;
  const std::vector<Term>& terms_;
  const Diagnostics& diagnostics_;
  Estimator estimator_;
  double limit_;               ///< Of the rate times the step.
  std::vector<double> rates_;  ///< Of the terms that have no crossing rate.
  bool has_rates_ = false;
};

}  // namespace larmor
