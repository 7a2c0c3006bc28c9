#pragma once

#include "app/checks/flux_checks.hpp"
#include "app/diagnostics.hpp"

namespace larmor {

/// What a deck must keep true for its equations to mean anything, and what only the solution can show.
class Assumptions {
 public:
  Assumptions(const Problem& problem, const Equations& equations, const Scaling& scaling, const Diagnostics& diagnostics);

  // These are collective, and throw a Failure that names what is broken. The diagnostics must have measured the state.
  void start(const Moment& now);
  /// After the step with this number. What costs more than a sweep is checked at every eighth, and at the last.
  void check(const Moment& now, std::int64_t step, bool is_last);
  /// Takes the present residual of Gauss's law as the one that it must keep.
  void accept_charge() { first_gauss_residual_ = diagnostics_.gauss_residual(); }

 private:
  void check_bounds() const;
  void check_tables() const;
  void check_net_sources(const Moment& now) const;
  void check_charge() const;

  const Problem& problem_;
  const Equations& equations_;
  const Diagnostics& diagnostics_;
  std::vector<const PoissonBlock*> closed_potentials_;
  std::vector<const ReactionBlock*> tables_;
  std::optional<Monitor> monitor_;
  FluxChecks fluxes_;
  double first_gauss_residual_ = 0;
};

}  // namespace larmor
