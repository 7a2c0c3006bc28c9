#pragma once

#include "app/equations.hpp"
#include "io/progress.hpp"

namespace larmor {

/// The deck's initial conditions in the discrete spaces, with both divergence laws made to hold. Their derivatives by
/// the parameters follow as further columns. Throws an InputError that names an initial value or a coefficient that is
/// not finite, or not positive if it must be.
ArrayPtr initial_state(const Problem& problem, const Equations& equations, const Console& console);

/// Throws an InputError if a coefficient is out of its bounds in this state.
void check_coefficients(const Problem& problem, const Equations& equations, double time, const Array& u);

}  // namespace larmor
