#pragma once

#include "larmor/detail/fem/layout.hpp"

namespace larmor {

/// A rank's cells in clusters, each widened by the cells across its faces.
struct Subdomains {
  /// If it `is_wide`, a subdomain has all cells that touch its cluster, but not the shared unknowns on its rim, which
  /// thus holds them. Collective.
  Subdomains(const Layout& layout, bool is_wide);

  /// Of each subdomain, as local columns.
  std::vector<std::vector<int>> unknowns;
  /// For each owned unknown, the subdomain that answers for it.
  std::vector<int> homes;
  /// For each subdomain. Those that share an unknown have different ones.
  std::vector<int> colours;
};

}  // namespace larmor
