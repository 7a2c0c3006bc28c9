#include "app/discrete_system.hpp"

#include "app/choose_coupling.hpp"

namespace larmor {
namespace {

Form form_of(const std::string& name, const Equations& equations, const std::vector<Term>& terms) {
  return {name, equations.model, terms, equations.layout, equations.layout};
}

void add_derivatives(const Form& form, double time, const Array& u, Array& result) {
  for (int k = 1; k < column_count(u); ++k)
    form.add_derivative(Instant{time}.varying(k - 1), *column_of(u, 0), *column_of(u, k), *column_of(result, k));
}

/// Of the explicit terms: the fluxes that sub-cells can take over, or all else.
std::vector<Term> captured_or_not(const Equations& equations, const Fronts& fronts, bool captured) {
  std::vector<Term> parts;
  for (const Term& term : equations.terms(Treatment::explicitly)) {
    if (fronts.transports(term.name)) {
      parts.push_back(captured ? term.transport_part() : term.local_part());
    } else if (!captured) {
      parts.push_back(term);
    }
  }
  return parts;
}

std::vector<Capture> captures_of(const Problem& problem, const Equations& equations, MassSolver& mass) {
  if (problem.time.is_steady) return {};
  const auto is_on = [&](const std::string& term) { return equations.treatment(term) != Treatment::off; };
  return make_captures(problem.physics, equations.model, equations.layout, is_on, mass,
                       problem.solver.nonlinear_tolerance);
}

bool has_prescribed_scalar(const Model& model) {
  return std::any_of(model.prescribed.begin(), model.prescribed.end(), [&](const PrescribedValues& values) {
    const Field& field = *model.field(values.field);
    return field.space->family() == Family::hgrad && !field.algebraic;
  });
}

/// A plasma takes up the stray charge of the sides' sheets, but a coil may lie in the vacuum around it.
std::optional<ClosedCurrent::Given> currents_to_close(const Problem& problem, const Equations& equations) {
  const Physics& physics = problem.physics;
  if (!physics.maxwell) return std::nullopt;
  const Names active = equations.names_of_active();
  if (has_moving_charges(physics) &&
      (problem.time.is_steady || !contains(active, quantity::of(physics.maxwell->name, "drive"))))
    return std::nullopt;
  return ClosedCurrent::given_in(equations.model, equations.layout, *physics.maxwell, active);
}

/// Sub-cells have no sensitivities. With those, polynomials keep a flow whose jumps are under a tenth of its values.
double least_roughness(const Problem& problem) { return problem.parameters.empty() ? 0 : 0.25; }

}  // namespace

Machinery::Machinery(const Problem& problem, const Equations& equations)
    : model(equations.model),
      layout(equations.layout),
      plasma(problem.physics),
      has_wide_cells(has_wide_magnetised_cells(problem, equations)),
      mass(equations.model, equations.layout, work),
      boundary(equations.model, equations.layout),
      floors(equations.model, equations.layout, problem.physics.fluids),
      fronts(equations.model, equations.layout, captures_of(problem, equations, mass), least_roughness(problem)),
      budgets(equations.model, equations.layout, problem.physics, problem.time.is_steady),
      scaling(equations.model, equations.layout),
      cell_constraints(CellConstraints::of(equations.model, equations.layout)) {
  const auto needs_solver = [](const FieldPtr& field) { return field->algebraic && !field->is_cellwise(); };
  if (std::any_of(model.fields.begin(), model.fields.end(), needs_solver))
    constraints =
        std::make_unique<StageSolver>(equations.model, equations.layout, std::vector<Term>{}, problem.solver, work);
  if (problem.physics.maxwell) gauss.emplace(equations.model, equations.layout, problem.physics);
  if (coupling_of(model) == CouplingRule::upwind) tied_current.emplace(model, layout, plasma);
  if (const auto given = currents_to_close(problem, equations))
    closed_current.emplace(equations.model, equations.layout, problem.physics, *given);
}

void Machinery::find_cellwise_fields(double time, Array& u) {
  if (!cell_constraints) return;
  const Timed timed(work.seconds, "cell_constraints");
  cell_constraints->solve(time, u);
}

bool Machinery::select_filtered_cells(const Array& u, bool spares_troubled) {
  if (!has_wide_cells && !has_supersonic_charges(model, *layout, plasma, u)) return false;
  const Timed timed(work.seconds, "charge_filter");
  const Array* troubled = nullptr;
  for (const FluidBlock& fluid : plasma.fluids) {
    if (spares_troubled && troubled == nullptr && fluid.charge != 0)
      troubled = fronts.marks_of(quantity::of(fluid.name, "flux"));
  }
  if (!charge_filter) charge_filter.emplace(model, layout, plasma, has_wide_cells);
  return charge_filter->select(u, troubled);
}

DiscreteSystem::DiscreteSystem(const Equations& equations, const SolverSettings& settings, Machinery& machinery,
                               const std::vector<Term>& extra_masses)
    : machinery_(machinery),
      has_explicit_terms_(!equations.terms(Treatment::explicitly).empty()),
      prescribes_values_(has_prescribed_scalar(equations.model)),
      explicit_form_(form_of("explicit terms", equations, equations.terms(Treatment::explicitly))),
      implicit_form_(form_of("implicit terms", equations, equations.terms(Treatment::implicitly))),
      mass_form_(form_of("mass", equations, equations.model.with_mass(*equations.layout))),
      captured_form_(form_of("captured fluxes", equations, captured_or_not(equations, machinery.fronts, true))),
      uncaptured_form_(
          form_of("other explicit terms", equations, captured_or_not(equations, machinery.fronts, false))) {
  if (const auto& closed = machinery.closed_current;
      closed && equations.treatment(closed->term("curl")) == Treatment::implicitly)
    side_of_closed_current_ = equations.treatment(closed->driving_term());
  std::vector<Term> terms = equations.terms(Treatment::implicitly);
  if (terms.empty()) return;
  terms.insert(terms.end(), extra_masses.begin(), extra_masses.end());
  stages_ = std::make_unique<StageSolver>(equations.model, equations.layout, terms, settings, machinery.work);
}

void DiscreteSystem::filter(const Array& near, Array& x) {
  if (!is_filtered_) return;
  const Timed timed(machinery_.work.seconds, "charge_filter");
  machinery_.charge_filter.value().apply(near, x);
}

bool DiscreteSystem::leaves_no_charge(const std::string& term, double time, const Array& u) const {
  return side_of_closed_current_ != Treatment::off && term == machinery_.closed_current.value().term("drive") &&
         machinery_.closed_current.value().is_corrected(time, u);
}

void DiscreteSystem::close_current(Treatment side, double time, double factor, const Array& u, Array& result) const {
  if (side == side_of_closed_current_) machinery_.closed_current.value().add(time, factor, u, result);
}

void DiscreteSystem::explicit_terms(double time, const Array& u, Array& result) {
  const Timed timed(machinery_.work.seconds, "explicit_residuals");
  fill(result, 0);
  if (machinery_.fronts.has_troubled_cells()) {
    captured_form_.add({time}, u, result);
    machinery_.fronts.replace_rates(time, u, result);
    uncaptured_form_.add({time}, u, result);
  } else {
    explicit_form_.add({time}, *column_of(u, 0), *column_of(result, 0));
    add_derivatives(explicit_form_, time, u, result);
  }
  close_current(Treatment::explicitly, time, 1, u, result);
}

void DiscreteSystem::implicit_terms(double time, const Array& u, Array& result) {
  const Timed timed(machinery_.work.seconds, "implicit_residuals");
  fill(result, 0);
  implicit_form_.add({time}, *column_of(u, 0), *column_of(result, 0));
  add_derivatives(implicit_form_, time, u, result);
  close_current(Treatment::implicitly, time, 1, u, result);
}

void DiscreteSystem::multiply_mass(const Array& u, Array& result) {
  if (column_count(u) > 1) fill(result, 0);
  machinery_.mass.multiply(*column_of(u, 0), *column_of(result, 0));
  add_derivatives(mass_form_, 0, u, result);
}

/// M y = x gives M y' = x' - M' y.
void DiscreteSystem::solve_mass(Array& x) {
  const ArrayPtr solved = column_of(x, 0);
  machinery_.mass.solve(*solved);
  for (int k = 1; k < column_count(x); ++k) {
    mass_form_.add_derivative({0, 0, -1, 0, k - 1}, *solved, *zeros_like(*solved), *column_of(x, k));
    machinery_.mass.solve(*column_of(x, k));
  }
}

void DiscreteSystem::prescribe(double time, Array& x, const Array* start) {
  for (int k = 0; k < column_count(x); ++k)
    machinery_.boundary.set(Instant{time}.varying(k - 1), *column_of(x, k),
                            start != nullptr ? column_of(*start, k).get() : nullptr);
}

/// What a current reads is known only after a first solve.
void DiscreteSystem::solve(StageSolver& solver, const Instant& instant, const Array& b, Array& u) const {
  if (side_of_closed_current_ != Treatment::implicitly || instant.weight == 0)
    return solve_columns(solver, instant, b, u);
  const ArrayPtr closed = zeros_like(b);
  if (ClosedCurrent& current = machinery_.closed_current.value(); current.reads_fields()) {
    copy(b, *closed);
    current.add_for_guess(instant.time, -instant.weight, u, *closed);
    solve_columns(solver, instant, *closed, u);
  }
  copy(b, *closed);
  close_current(Treatment::implicitly, instant.time, -instant.weight, u, *closed);
  solve_columns(solver, instant, *closed, u);
}

void DiscreteSystem::solve_columns(StageSolver& solver, const Instant& instant, const Array& b, Array& u) const {
  solver.solve(instant, *column_of(b, 0), machinery_.sizes, *column_of(u, 0));
  if (!machinery_.tiny_seeds.empty() && &solver == stages_.get())
    solver.polish(machinery_.tiny_seeds, *column_of(b, 0), *column_of(u, 0));
  for (int k = 1; k < column_count(u); ++k)
    solver.solve_derivative(k - 1, *column_of(b, k), *column_of(u, 0), *column_of(u, k));
}

void DiscreteSystem::constrain(double time, Array& u) {
  machinery_.find_cellwise_fields(time, u);
  if (!machinery_.constraints) return;
  const ArrayPtr b = zeros_like(u);
  prescribe(time, u, nullptr);
  multiply_mass(u, *b);
  solve(*machinery_.constraints, {time, 0}, *b, u);
}

void DiscreteSystem::solve_steady(double time, Array& u) {
  const ArrayPtr b = zeros_like(u);
  for (Array* x : {b.get(), &u}) prescribe(time, *x, nullptr);
  solve(*stages_, {time, -1, 0}, *b, u);
}

void DiscreteSystem::damp(Instant instant, const Array& u, Array& x) {
  const ArrayPtr b = zeros_like(x);
  machinery_.mass.multiply(x, *b);
  fill(x, 0);
  stages_->solve_roughly(instant, *b, machinery_.sizes, u, x);
}

}  // namespace larmor
