#pragma once

#include <functional>

#include "larmor/detail/fem/layout.hpp"

namespace larmor {

/// Fields in HCurl with no curl, no divergence and no tangential part on the grounded sides, orthonormal under a mass.
/// They are looked for along the axes, and from each side that touches no other grounded one. `without_divergence` adds
/// to a field the gradient of a potential that vanishes on those sides. Collective.
std::vector<ArrayPtr> harmonic_fields(const DomainPtr& domain, const std::vector<int>& grounded,
                                      const std::function<ArrayPtr(const Array&)>& times_mass,
                                      const std::function<ArrayPtr(const Array&)>& without_divergence);

}  // namespace larmor
