#pragma once

#include "app/equations.hpp"
#include "io/progress.hpp"

namespace larmor {

/// The deck's initial conditions in the discrete spaces, with both divergence laws made to hold. Their derivatives by
/// the parameters follow as further columns. Throws an InputError that names an initial value or a coefficient that is
/// not finite, or not positive if it must be.
ArrayPtr initial_state(const Problem& problem, const Equations& equations, const Console& console);

/// Where a side holds a scalar, gives it the value of its initial condition.
void release_held_scalars(const Problem& problem, const Equations& equations, Array& u);

/// One field's part of a state, and the norm of a change in such a part over that of what it was before.
ArrayPtr field_of(const Equations& equations, const FieldPtr& field, const Array& u);
double relative_change(const Field& field, const Array& before, const Array& after);
/// If its share of the charge without signs is worth it.
void warn_of_net_charge(double share, const Console& console);

/// Throws an InputError if a coefficient is out of its bounds in this state.
void check_coefficients(const Problem& problem, const Equations& equations, double time, const Array& u);

}  // namespace larmor
