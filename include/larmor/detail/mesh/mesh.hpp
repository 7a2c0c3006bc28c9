#pragma once

#include <cstdint>
#include <tuple>

#include "larmor/detail/core/communicator.hpp"
#include "larmor/detail/core/names.hpp"
#include "larmor/detail/mesh/cell_shape.hpp"

namespace larmor {

/// A vertex as one cell sees it. Across a periodic seam cells share the vertex but see different images of it.
struct Corner {
  std::int64_t vertex;
  int image;  ///< How many periods away it lies: across the first seam + 4 (the second) + 16 (the third).

  bool operator<(const Corner& other) const { return std::tie(vertex, image) < std::tie(other.vertex, other.image); }
};

/// Named sides or regions may overlap, so they are cut into parts that do not. For each part, the names that it has.
using Parts = std::vector<Names>;

/// Each name once.
Names names_in(const Parts& parts);

/// One rank's cells: its own, then as ghosts all others that touch them.
///
/// A cell is the image of the reference cell, mirrored or not. Axes beyond the dimension are invariant and have unit
/// length. A simplex has its corners in rising order, so that all cells see a shared edge or face alike.
struct Mesh {
  static constexpr int no_side = -1;

  Communicator comm;
  CellShape shape;
  int degree = 1;  ///< Of the geometry; 2 if cells are curved.
  bool is_imported = false;
  int owned_cells = 0;
  Parts side_parts{};
  std::vector<std::int64_t> cell_ids{};
  std::vector<int> cell_owners{};  ///< Among the ghosts, higher ranks come first.
  std::vector<Corner> corners{};   ///< [cell][corner]
  std::vector<Position> nodes{};   ///< [cell][node]
  std::vector<int> sides{};        ///< [cell][face]: the part of the boundary that it lies on, or no_side.
  std::vector<int> regions{};      ///< [cell]: the part of the regions that it lies in.

  int dimension() const { return shape.dimension; }
  int cells() const { return static_cast<int>(cell_ids.size()); }
  int nodes_per_cell() const { return static_cast<int>(shape.node_entities(degree).size()); }
  const Corner& corner(int cell, int number) const { return corners[std::size_t(cell) * shape.corners() + number]; }
  int side(int cell, int face) const { return sides[std::size_t(cell) * shape.faces() + face]; }
  NodeWeights weights_at(const Position& reference) const { return shape.node_weights(degree, reference); }

  /// The owned cells and the ghosts of higher ranks: all that can touch an entity which this rank owns.
  int contributing_cells() const;

  /// Overwrites the ghosts' rows of `table`, which is [cell][width], with those of their owners.
  void share(std::vector<std::int64_t>& table, int width) const;

  /// Renumbers each simplex so that its corners rise.
  void sort_corners();
};

/// A new numbering of a cell's corners: the old number of each.
using CornerOrder = std::array<std::uint8_t, 8>;
inline constexpr CornerOrder same_corners{0, 1, 2, 3, 4, 5, 6, 7};

/// The old number of each node of the geometry.
std::vector<int> node_order(const CellShape& shape, int degree, const CornerOrder& corners);

}  // namespace larmor
