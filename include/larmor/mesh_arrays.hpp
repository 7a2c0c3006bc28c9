#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <string>
#include <vector>

namespace larmor {

/// One rank's share of a program's own mesh. The rank keeps these cells. A vertex has the same number on every rank.
struct MeshArrays {
  int dimension = 0;
  bool simplices = false;
  std::vector<std::int64_t> vertex_numbers{};        ///< Of the vertices of this rank's cells, at least.
  std::vector<std::array<double, 3>> coordinates{};  ///< Of those.
  std::vector<std::int64_t> cells{};  ///< [cell][corner]: vertex numbers, in Shards's and Exodus's order.
  std::map<std::string, std::vector<std::int64_t>> sides{};    ///< By name, [face][corner].
  std::map<std::string, std::vector<std::int64_t>> regions{};  ///< By name, places among this rank's cells.
};

}  // namespace larmor
