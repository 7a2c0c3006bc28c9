#pragma once

#include "app/equations.hpp"
#include "assembly/boundary_values.hpp"
#include "physics/budgets.hpp"
#include "physics/captures.hpp"
#include "physics/fluid/floors.hpp"
#include "physics/plasma/charge_filter.hpp"
#include "physics/plasma/closed_current.hpp"
#include "physics/plasma/gauss_law.hpp"
#include "physics/plasma/tied_current.hpp"
#include "solvers/linear/cell_constraints.hpp"
#include "solvers/linear/mass_solver.hpp"
#include "solvers/nonlinear/stage_solver.hpp"
#include "timeint/stage_log.hpp"

namespace larmor {

/// What a simulation needs whichever side its terms are on.
struct Machinery {
  Machinery(const Problem& problem, const Equations& equations);

  /// Returns whether the charge filter has any cells to act in, in this state. Collective.
  bool select_filtered_cells(const Array& u, bool spares_troubled);

  /// Collective.
  void find_cellwise_fields(double time, Array& u);

  const Model& model;
  LayoutPtr layout;
  const Plasma& plasma;
  bool has_wide_cells;  ///< Magnetised ones of over a skin depth.
  Work work;
  MassSolver mass;
  BoundaryValues boundary;
  Floors floors;
  Fronts fronts;
  std::optional<GaussLaw> gauss;
  std::optional<ClosedCurrent> closed_current;
  std::optional<ChargeFilter> charge_filter;  ///< Made when it is first needed.
  std::optional<TiedCurrent> tied_current;    ///< Under upwind coupling.
  Budgets budgets;
  StageLog stages;
  Scaling scaling;
  std::unique_ptr<CellConstraints> cell_constraints;  ///< Null if there are none.
  std::unique_ptr<StageSolver> constraints;           ///< Null if there are no others.
  Sizes sizes;                                        ///< What Newton's method scales its residuals by.
  Names tiny_seeds;  ///< Variables whose entries must be exact however far under those sizes they are.
};

/// The equations, split as they are now, as the time stepper sees them.
///
/// Column 0 of an array is the thing itself, and column k + 1 its derivative by parameter k. Each operation carries
/// those along, so that any method gives the exact derivatives of its own results.
class DiscreteSystem final : public SplitSystem {
 public:
  /// Implicit stages also have the `extra_masses`.
  DiscreteSystem(const Equations& equations, const SolverSettings& settings, Machinery& machinery,
                 const std::vector<Term>& extra_masses = {});

  bool has_explicit_terms() const override { return has_explicit_terms_; }
  bool has_implicit_terms() const override { return stages_ != nullptr; }
  bool has_mass() const override { return !machinery_.mass.is_identity(); }
  void explicit_terms(double time, const Array& u, Array& result) override;
  void implicit_terms(double time, const Array& u, Array& result) override;
  void multiply_mass(const Array& u, Array& result) override;
  void solve_mass(Array& x) override;
  void prescribe(double time, Array& x, const Array* start) override;
  bool prescribes_values() const override { return prescribes_values_; }
  void constrain(double time, Array& u) override;
  void solve_stage(double time, double a, const Array& b, Array& u) override { solve(*stages_, {time, -a}, b, u); }
  void filter(const Array& near, Array& x) override;

  /// For the steps from this state, with the cells that are troubled now. Upwind coupling filters those too.
  void choose_filter(const Array& u) { is_filtered_ = machinery_.select_filtered_cells(u, !machinery_.tied_current); }
  void solve_stage(const Instant& instant, const Array& b, Array& u) { solve(*stages_, instant, b, u); }
  /// Whether a term is a drive that has been rid of its divergence at this time.
  bool leaves_no_charge(const std::string& term, double time, const Array& u) const;
  double contrast() const { return stages_->contrast(); }
  /// Solves G(time, u) = 0, starting from u.
  void solve_steady(double time, Array& u);
  /// Takes from an estimated error what the next stages will damp: x = (M - a G'(u))^-1 M x, after Shampine.
  void damp(const Array& u, Array& x) {
    if (stages_) damp(stages_->last_instant(), u, x);
  }
  /// The same with the weight -a of another instant. There must be implicit terms.
  void damp(Instant instant, const Array& u, Array& x);

 private:
  /// Adds a multiple of what closes the drive, if that is on this side.
  void close_current(Treatment side, double time, double factor, const Array& u, Array& result) const;
  void solve(StageSolver& solver, const Instant& instant, const Array& b, Array& u) const;
  void solve_columns(StageSolver& solver, const Instant& instant, const Array& b, Array& u) const;

  Machinery& machinery_;
  /// Of the drive, if it is to be closed. Explicit light takes too few crossings for that to matter.
  Treatment side_of_closed_current_ = Treatment::off;
  bool has_explicit_terms_, prescribes_values_;
  bool is_filtered_ = false;
  Form explicit_form_, implicit_form_, mass_form_;
  Form captured_form_, uncaptured_form_;  ///< The explicit one in two parts, for steps with troubled cells.
  std::unique_ptr<StageSolver> stages_;
};

}  // namespace larmor
