#include "app/steady_state.hpp"

#include <algorithm>

#include "core/error.hpp"

namespace larmor {

void SteadySearch::run(Array& u) const {
  if (!system.has_implicit_terms()) return system.constrain(time, u);
  const auto is_held = [](const FieldPtr& field) {
    return field->algebraic || (field->space->family() == Family::hgrad && !field->space->fixed_sides().empty());
  };
  if (!std::all_of(layout.fields().begin(), layout.fields().end(), is_held)) return march(u);
  const ArrayPtr trial = zeros_like(u);
  copy(u, *trial);
  try {
    system.solve_steady(time, *trial);
  } catch (const RunError&) {
    return march(u);
  }
  copy(*trial, u);
}

void SteadySearch::march(Array& u) const {
  constexpr int most_steps = 400;
  constexpr int most_at_longest = 10;
  constexpr double longest = 1e13;  // Times the fastest rate. Beyond it the mass is lost in round-off.
  const double rate = fastest_rate();
  const double unit = rate > 0 && std::isfinite(rate) ? 1 / rate : 1;
  const ArrayPtr b = zeros_like(u);
  const ArrayPtr next = zeros_like(u);
  std::string failure = "the state still changes";
  double step = 10 * unit;
  double growth = 10;
  double last_change = 0;
  int calm_steps = 0;
  int at_longest = 0;
  for (int count = 0; count < most_steps && at_longest < most_at_longest && step > unit / longest; ++count) {
    try {
      copy(u, *next);
      system.multiply_mass(u, *b);
      for (Array* x : {b.get(), next.get()}) system.prescribe(time, *x, nullptr);
      system.solve_stage(time, step, *b, *next);
      const Array& weights = measure(*next);
      combine({{1.0, next.get()}, {-1.0, &u}}, *b);
      copy(*next, u);
      for (Array* x : {b.get(), next.get()}) multiply_entries(weights, *x, *x);
      // A slow mode shows as a change that grows with the step.
      const double change = norm(*column_of(*b, 0));
      const double size = norm(*column_of(*next, 0));
      const bool is_calm = change <= tolerance * size && change <= std::max(last_change, 1e-13 * size);
      last_change = change;
      calm_steps = is_calm ? calm_steps + 1 : 0;
      if (calm_steps == 2) return;
      if (step == longest * unit) ++at_longest;
      step = std::min(step * growth, longest * unit);
      growth = std::min(10.0, 1.5 * growth);
    } catch (const RunError& error) {
      failure = error.what();
      step /= 10;
      growth = 1.5;
    }
  }
  throw RunError("no steady state was found: " + failure +
                 ". Try other initial conditions, or give the deck a Time list");
}

}  // namespace larmor
