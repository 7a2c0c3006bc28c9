#pragma once

#include "larmor/detail/fem/layout.hpp"

namespace larmor {

/// Fields in HCurl with no curl, and no tangential part on the grounded sides, that need not be gradients of potentials
/// which vanish there: uniform ones, and those that end on one side alone. Collective.
std::vector<ArrayPtr> curl_free_fields(const DomainPtr& domain, const std::vector<int>& grounded);

}  // namespace larmor
