#pragma once

#include "larmor/detail/fem/layout.hpp"
#include "solvers/algebra/factors.hpp"

namespace larmor {

/// Raises the sizes of a field's unknowns where others outweigh them in its own equations, by more than it does in
/// theirs. This is Osborne's balancing, by fields. A field that is zero or round-off has no size to go by, and
/// pivoting on the others' entries would cancel all its digits.
///
/// `rows` has local column numbers, and `sizes` is by those. Collective.
void balance_fields(const Layout& layout, const HostRows& rows, std::vector<double>& sizes);

}  // namespace larmor
