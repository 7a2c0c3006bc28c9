#pragma once

#include "app/control/yardstick.hpp"
#include "io/progress.hpp"

namespace larmor {

/// Finds a steady state of equations whose terms are all implicit.
class SteadySearch {
 public:
  /// Gives the machinery the sizes of a new state, or throws a Failure if that is unphysical.
  using Measure = std::function<void(const Array&)>;

  SteadySearch(const Problem& problem, const Equations& equations, Machinery& machinery, RateProbe& probe, double time,
               Measure measure, const Console& progress);

  /// Newton's method, where Dirichlet values hold every field. If not, or if that fails, pseudo-transient continuation:
  /// backward Euler steps that grow until they change nothing. Throws a Failure if they find no steady state.
  void run(Array& u);

 private:
  /// The extremes, over the terms that have one, of their fastest rates; 0 if none has.
  struct Rates {
    double slow = 0, fast = 0;
  };

  SolverSettings observed_settings();
  Rates rates_at(const Array& u) const;
  /// By block, and by block and parameter: the change from `u` to `next`, relative to the latter.
  Sizes changes(const Array& u, const Array& next, double step);
  void march(Array& u);

  const Problem& problem_;
  const Equations& equations_;
  Machinery& machinery_;
  RateProbe& probe_;
  double time_;
  Measure measure_;
  Console console_;
  Kokkos::Timer since_shown_;
  DiscreteSystem system_;
  Yardstick yardstick_;
  Notes peaks_;  ///< Of the sensitivities.
};

}  // namespace larmor
