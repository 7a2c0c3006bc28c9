#pragma once

#include <map>

#include "larmor/detail/mesh/mesh.hpp"

namespace larmor {

/// Numbers the different sets of names.
class PartTable {
 public:
  int number(Names names);
  /// Of the part that has the names of both.
  int merged(int a, int b);
  const Parts& parts() const { return parts_; }

 private:
  Parts parts_;
  std::map<Names, int> numbers_;
};

/// A whole mesh, as a file lists it.
struct CellList {
  static constexpr int none = -1;
  static constexpr std::int64_t most_cells = 50'000'000;

  /// The corners of a face, as places in `points`, falling, and then none.
  using FaceKey = std::array<int, 4>;

  CellShape shape;
  std::vector<Position> points;
  std::vector<std::int64_t> numbers;            ///< What the file calls each cell.
  std::vector<int> nodes;                       ///< [cell][entity]: the point at its centre, or none.
  std::vector<int> regions;                     ///< [cell], in `region_names`.
  std::vector<std::pair<FaceKey, int>> facets;  ///< Faces with their entry in `side_names`.
  PartTable region_names, side_names;
  std::map<std::string, std::vector<int>> node_sets;  ///< Places in `points`.

  /// Makes room for more cells. Throws an InputError that names their `source` unless they are like the others.
  void expect(const CellShape& kind, std::int64_t count, const std::string& source);
  /// `entities` says where in the cell each of `given` lies.
  void add_cell(std::int64_t number, int region, const std::vector<int>& entities, const int* given);
  int cells() const { return static_cast<int>(numbers.size()); }
  int node(int cell, int entity) const { return nodes[std::size_t(cell) * shape.entities() + entity]; }
  static FaceKey key_of(const int* corners, int count);
};

}  // namespace larmor
