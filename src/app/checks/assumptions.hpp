#pragma once

#include "app/checks/faint_conduction.hpp"
#include "app/checks/flux_checks.hpp"
#include "app/checks/steep_scalars.hpp"
#include "app/diagnostics.hpp"

namespace larmor {

/// What a deck must keep true for its equations to mean anything, and what only the solution can show.
class Assumptions {
 public:
  Assumptions(const Problem& problem, const Equations& equations, const Scaling& scaling,
              const Diagnostics& diagnostics);

  // These are collective, and throw a Failure that names what is broken. The diagnostics must have measured the state.
  /// After the step with this number. What costs more than a sweep is checked at every eighth, and at the last.
  void check(const Moment& now, std::int64_t step, bool is_last, double first_gauss_residual);
  /// That part alone. For a mere guess at the state, only of sources that do not read it.
  void check_net_sources(const Moment& now, bool is_guess = false);

 private:
  /// One without a prescribed side.
  struct ClosedPotential {
    const PoissonBlock* block;
    CellSums source;
  };

  /// L^2 times the mean of df / dphi.
  double screening_of(const ClosedPotential& potential, const Moment& now) const;
  void check_level(const ClosedPotential& potential, const Moment& now) const;
  void check_bounds() const;
  void check_tables() const;
  void check_charge(double first_gauss_residual) const;

  const Problem& problem_;
  const Equations& equations_;
  const Scaling& scaling_;
  const Diagnostics& diagnostics_;
  std::vector<ClosedPotential> closed_potentials_;
  std::vector<const ReactionBlock*> tables_;
  std::optional<Monitor> monitor_;
  FluxChecks fluxes_;
  SteepScalars steep_scalars_;
  std::optional<FaintConduction> faint_conduction_;
};

}  // namespace larmor
