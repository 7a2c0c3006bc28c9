#pragma once

#include "app/divergence_laws.hpp"
#include "assembly/monitor.hpp"
#include "limiters/limiter.hpp"
#include "solvers/scaling.hpp"

namespace larmor {

/// What is measured of the state after every step.
class Diagnostics {
 public:
  Diagnostics(const Problem& problem, const Equations& equations);

  void start_step();
  void note_stage(const StageShare& stage);
  /// If the state is not finite, or n or p not positive, throws a RunError that names the field and the place, and
  /// keeps its last results. `all` has the state, and then its derivatives by the parameters.
  void measure(double time, const Array& all, const std::vector<Addition>& from_floors);

  std::vector<double> left_charge() const { return gauss_ ? gauss_->left_charge() : std::vector<double>(); }
  void set_left_charge(const std::vector<double>& by_cell) {
    if (gauss_) gauss_->set_left_charge(by_cell);
  }

  /// The columns of history.csv from `energy` on.
  Names columns() const;
  const std::vector<double>& row() const { return row_; }
  const Sizes& sizes() const { return sizes_; }
  double volume() const { return volume_; }
  /// The largest rate at which a flux term's signals cross a cell.
  double crossing_rate(const Term& term) const { return crossing_rates_.at(term.name); }

 private:
  void refuse_if_unphysical() const;

  const Problem& problem_;
  const Model& model_;
  Monitor monitor_;
  std::vector<CellSums> fluxes_;
  std::vector<std::pair<std::string, CellSums>> integrals_;  ///< For their sensitivities.
  std::optional<GaussLaw> gauss_;
  std::vector<double> row_;
  Sizes sizes_;
  double volume_ = 0;
  std::map<std::string, double> crossing_rates_;
};

}  // namespace larmor
