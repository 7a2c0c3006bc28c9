#pragma once

#include "app/equations.hpp"
#include "assembly/cell_sums.hpp"
#include "assembly/monitor.hpp"
#include "core/error.hpp"
#include "physics/plasma/gauss_law.hpp"
#include "solvers/scaling.hpp"

namespace larmor {

/// A field is not finite, or a density or a pressure not positive.
struct UnphysicalState : RunError {
  UnphysicalState(const std::string& what, std::string cause) : RunError(what), advice(std::move(cause)) {}

  std::string advice;  ///< What can have made it so.
};

/// What is measured of the state after every step.
class Diagnostics {
 public:
  Diagnostics(const Problem& problem, const Equations& equations, const std::optional<GaussLaw>& gauss);

  /// If the state is not finite, or n or p not positive, throws an UnphysicalState that names the field and the place,
  /// and keeps its last results.
  void measure(double time, const State& state);

  /// The columns of history.csv from `energy` on.
  Names columns() const;
  const std::vector<double>& row() const { return row_; }
  const Sizes& sizes() const { return sizes_; }
  double volume() const { return volume_; }
  /// The largest rate at which a flux term's signals cross a cell.
  double crossing_rate(const Term& term) const { return crossing_rates_.at(term.name); }

 private:
  void refuse_if_unphysical() const;
  std::string cause_of(const std::string& field, bool is_finite) const;

  const Problem& problem_;
  const Model& model_;
  Monitor monitor_;
  std::vector<CellSums> fluxes_;
  std::vector<std::pair<std::string, CellSums>> integrals_;  ///< For their sensitivities.
  const std::optional<GaussLaw>& gauss_;
  std::vector<double> row_;
  Sizes sizes_;
  double volume_ = 0;
  std::map<std::string, double> crossing_rates_;
};

}  // namespace larmor
