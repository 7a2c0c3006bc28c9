#include "app/changed_restart.hpp"

#include <iomanip>

#include "app/initial_state.hpp"

namespace larmor {
namespace {

void tell_of_change(const Console& console, const std::string& cause, const std::string& field, double change) {
  if (change <= 1e-3) return;
  console.warn(text(cause, " changed the saved ", field,
                    change < 1e6 ? text(" by ", std::setprecision(3), 100 * change, "%") : ", which was next to 0"));
}

bool obey_sides(const Equations& equations, const BoundaryValues& boundary, double time, const Console& console,
                State& state) {
  constexpr double round_off = 1e-9;
  const ArrayPtr zeros = zeros_like(*state.fields);
  const ArrayPtr held = zeros_like(*state.unknowns);
  copy(*state.unknowns, *held);
  for (int k = 0; k < column_count(*held); ++k) {
    copy_entries(equations.layout->fixed_unknowns(), *zeros, *column_of(*held, k));
    boundary.set(Instant{time}.varying(k - 1), *column_of(*held, k));
  }
  bool differs = false;
  for (const FieldPtr& field : equations.model.fields) {
    const double change = relative_change(*field, *field_of(equations, field, *state.fields),
                                          *field_of(equations, field, *column_of(*held, 0)));
    tell_of_change(console, "obeying the Boundary Conditions", field->name, change);
    differs = differs || change > round_off;
  }
  if (differs) copy(*held, *state.unknowns);
  return differs;
}

}  // namespace

bool differ(const Equations& equations, const Array& u, const Array& other) {
  return std::any_of(equations.model.fields.begin(), equations.model.fields.end(), [&](const FieldPtr& field) {
    return relative_change(*field, *field_of(equations, field, u), *field_of(equations, field, other)) > 1e-5;
  });
}

bool adapt_saved_state(const Problem& problem, const Equations& equations, const Machinery& machinery, double time,
                       double saved_gauss_residual, const Console& console, State& state) {
  const bool has_new_sides = obey_sides(equations, machinery.boundary, time, console, state);
  if (!machinery.gauss) return has_new_sides;
  const GaussLaw& gauss = *machinery.gauss;
  Array& left = *state.arrays.at(GaussLaw::left_charge);
  copy_entries(gauss.potentials().fixed_unknowns(), *zeros_like(left), left);
  constexpr double usual_residual = 5e-6;
  const double expected = has_new_sides ? std::min(saved_gauss_residual, usual_residual) : saved_gauss_residual;
  if (gauss.residual(state) <= 2 * expected + 1e-12) return has_new_sides;
  const std::string cause = "the Boundary Conditions, Permittivity or Background Charge";
  if (!problem.parameters.empty())
    throw InputError(text(cause, " have changed since the checkpoint, and its Sensitivities cannot follow that"));
  const FieldPtr& e = equations.model.field(quantity::of(problem.physics.maxwell.value().name, "E"));
  const ArrayPtr before = field_of(equations, e, *state.fields);
  warn_of_net_charge(gauss.correct({}, *state.fields, *state.fields, &left), console);
  tell_of_change(console, text("obeying Gauss's law with ", cause, " as they are now"), e->name,
                 relative_change(*e, *before, *field_of(equations, e, *state.fields)));
  return true;
}

}  // namespace larmor
