#pragma once

#include "app/discrete_system.hpp"
#include "io/progress.hpp"

namespace larmor {

/// Makes a saved state obey the deck, whose sides or charges may have changed since: Dirichlet unknowns get their
/// values, and E a gradient if Gauss's law is now met worse than by the saved residual. It says how much that changes.
/// Returns whether it has changed anything; a state that fits stays as it is, to the bit.
bool adapt_saved_state(const Problem& problem, const Equations& equations, const Machinery& machinery, double time,
                       double saved_gauss_residual, const Console& console, State& state);

/// Whether any field of two states differs by more than a solver's error.
bool differ(const Equations& equations, const Array& u, const Array& other);

}  // namespace larmor
