#pragma once

#include "larmor/detail/mesh/mesh.hpp"

namespace larmor {

/// How a tensor cell's axes run along an entity's own axes, which every cell that shares it agrees on.
struct Orientation {
  static constexpr int count = 16;
  std::uint8_t bits = 0;

  bool reverses(int cell_axis) const { return (bits >> cell_axis & 1) != 0; }
  /// Whether the two axes of a face come in the other order.
  bool swaps() const { return (bits & 8) != 0; }
};

/// Where an entity or an unknown lives: its owner, and its number there.
struct Remote {
  int rank;
  int index;
};

/// The entities of one dimension that a rank knows: its own, then ghosts.
struct Entities {
  int owned = 0;
  std::vector<Remote> ghosts;
};

/// The cell across a face, with the numbering that turns it to match this one: a tensor cell then has parallel axes,
/// and a simplex has the same numbers for the corners that they share.
struct Neighbour {
  static constexpr int none = -1;
  int cell = none;
  CornerOrder corners = same_corners;
};

/// Which cells share which vertices, edges and faces, on any vertex numbering. The lowest rank that touches an
/// entity owns it.
class Topology {
 public:
  explicit Topology(const Mesh& mesh);

  const Entities& entities(int dimension) const { return entities_.at(dimension); }
  int index(int cell, int entity) const { return indices_[place(cell, entity)]; }
  Orientation orientation(int cell, int entity) const { return orientations_[place(cell, entity)]; }

  /// [owned cell][face]
  std::vector<Neighbour> neighbours(const Mesh& mesh) const;

 private:
  std::size_t place(int cell, int entity) const { return std::size_t(cell) * per_cell_ + entity; }
  int identify(const Mesh& mesh, const std::vector<int>& alike);
  CornerOrder turn_to_match(const CellShape& shape, int cell, int face, int other, int other_face) const;
  Entities distribute(const Mesh& mesh, const std::vector<int>& alike, int count);

  int per_cell_;
  std::array<Entities, 4> entities_;
  std::vector<int> indices_;
  std::vector<Orientation> orientations_;
};

}  // namespace larmor
