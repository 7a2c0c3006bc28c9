#pragma once

#include "larmor/detail/fem/layout.hpp"

namespace larmor {

/// A rank's cells in clusters, each widened by the cells that touch it.
struct Subdomains {
  /// Collective.
  explicit Subdomains(const Layout& layout);

  /// Of each subdomain, as local columns. Those that cells share are left out on its rim, which thus holds them.
  std::vector<std::vector<int>> unknowns;
  /// For each owned unknown, the subdomain that answers for it.
  std::vector<int> homes;
};

}  // namespace larmor
