#pragma once

#include "app/equations.hpp"

namespace larmor {

/// A steady solve has no sub-cells, and its polynomials would ring at a jump. Throws a Failure if a fluid that should
/// have its fronts captured has a troubled cell. Collective.
void refuse_steady_fronts(const Problem& problem, const Equations& equations, double time, const Array& u);

}  // namespace larmor
