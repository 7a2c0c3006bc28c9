#pragma once

#include "solvers/algebra/factors.hpp"

namespace larmor {

/// The structure of the LU factors of a whole matrix, with its pattern made symmetric and ordered by approximate
/// minimum degree. Unknowns are counted in that order, unless they are called original.
struct Supernodes {
  /// Unknowns in a row whose columns of L have one pattern, or nearly.
  struct Node {
    int first, size;
    std::vector<int> border;  ///< The later unknowns in that pattern, in order.
    int parent = -1;          ///< The node of the first of those.

    int width() const { return size + static_cast<int>(border.size()); }
    /// Of L and U together.
    std::size_t entries() const { return std::size_t(size) * (size + 2 * border.size()); }
  };

  explicit Supernodes(const HostRows& rows);

  std::vector<int> original, place;  ///< Each is the inverse of the other.
  std::vector<Node> nodes;
  std::vector<int> node_of;  ///< By unknown.
};

}  // namespace larmor
