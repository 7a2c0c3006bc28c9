#pragma once

#include "larmor/detail/fem/domain.hpp"

namespace larmor {

/// This rank's own cells, each by itself, so that a function can have other values in each of two neighbours.
/// Its cells have the same numbers and elements, and it needs no other rank.
DomainPtr broken_domain(const Domain& domain);

}  // namespace larmor
