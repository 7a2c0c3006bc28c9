#pragma once

#include "app/equations.hpp"
#include "assembly/cell_sums.hpp"
#include "assembly/monitor.hpp"
#include "core/failure.hpp"
#include "physics/budgets.hpp"
#include "physics/plasma/gauss_law.hpp"
#include "solvers/scaling.hpp"

namespace larmor {

/// What is measured of the state after every step.
class Diagnostics {
 public:
  Diagnostics(const Problem& problem, const Equations& equations, const std::optional<GaussLaw>& gauss,
              const Budgets& budgets);

  /// If the state is not finite, or n or p not positive, throws a Failure that names the field and the place,
  /// and keeps its last results.
  void measure(double time, const State& state);

  /// The columns of history.csv from `energy` on.
  Names columns() const;
  const std::vector<double>& row() const { return row_; }
  const Sizes& sizes() const { return sizes_; }
  double gauss_residual() const { return gauss_residual_; }
  /// On the same scale, the charge that conduction and driven currents have left.
  double left_charge() const { return left_charge_; }
  /// By the name of each budget.
  const Budgets::Totals& totals() const { return totals_; }
  /// Remarks on each fluid that has gained over 1% of its mass through sides that give no state outside.
  Names unasked_inflows() const;
  /// The largest rate at which a flux term's signals cross a cell.
  double crossing_rate(const Term& term) const { return crossing_rates_.at(term.name); }

 private:
  void refuse_if_unphysical() const;
  void refuse_if_vast() const;
  std::string cause_of(const std::string& field, bool is_finite) const;

  const Problem& problem_;
  const Model& model_;
  Monitor monitor_;
  std::vector<CellSums> fluxes_;
  std::vector<std::pair<std::string, CellSums>> integrals_;  ///< For their sensitivities.
  const std::optional<GaussLaw>& gauss_;
  const Budgets& budgets_;
  std::vector<double> row_;
  Sizes sizes_;
  double gauss_residual_ = 0, left_charge_ = 0;
  Budgets::Totals totals_;
  std::map<std::string, double> crossing_rates_;
};

}  // namespace larmor
