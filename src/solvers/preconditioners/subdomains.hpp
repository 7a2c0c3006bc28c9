#pragma once

#include "larmor/detail/fem/layout.hpp"

namespace larmor {

/// How far neighbouring subdomains overlap.
enum class Overlap {
  one_cell,  ///< Each vertex adds its star to one cluster.
  two_cells  ///< It adds it to every cluster that it touches.
};

/// A rank's cells in clusters, each widened by the stars of vertices. A subdomain leaves out the weak unknowns on its
/// rim, which is thus a Dirichlet boundary.
struct Subdomains {
  /// Collective.
  Subdomains(const Layout& layout, Overlap overlap);

  /// Of each subdomain, as local columns.
  std::vector<std::vector<int>> unknowns;
  /// For each owned unknown, the subdomain that answers for it.
  std::vector<int> homes;
  /// For each subdomain. Those that share an unknown have different ones.
  std::vector<int> colours;
};

}  // namespace larmor
