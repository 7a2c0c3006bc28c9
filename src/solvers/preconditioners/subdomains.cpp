#include "solvers/preconditioners/subdomains.hpp"

#include <algorithm>
#include <map>
#include <numeric>
#include <set>

#include "mesh/partition.hpp"
#include "solvers/algebra/equilibration.hpp"

namespace larmor {
namespace {

std::vector<std::vector<int>> clusters_of(const Mesh& mesh) {
  // By dimension. Factors grow fast with the width in 3D.
  constexpr std::array<int, 3> tensor_cells{64, 16, 8}, simplices{64, 32, 48};
  const int wanted = (mesh.shape.simplex ? simplices : tensor_cells).at(mesh.dimension() - 1);
  if (mesh.owned_cells == 0) return {};
  std::vector<Position> centres(mesh.owned_cells);
  for (int cell = 0; cell < mesh.owned_cells; ++cell) {
    for (int node = cell * mesh.nodes_per_cell(); node < (cell + 1) * mesh.nodes_per_cell(); ++node) {
      for (int axis = 0; axis < 3; ++axis) centres[cell][axis] += mesh.nodes[node][axis];
    }
  }
  std::vector<std::vector<int>> clusters((mesh.owned_cells + wanted - 1) / wanted);
  const std::vector<int> parts = partition(centres, mesh.dimension(), static_cast<int>(clusters.size()));
  for (int cell = 0; cell < mesh.owned_cells; ++cell) clusters[parts[cell]].push_back(cell);
  return clusters;
}

/// Calls `body(column, is_shared)` for each unknown of a cell.
template <class Body>
void for_unknowns_of(const Layout& layout, int cell, const Body& body) {
  for (const FieldPtr& field : layout.fields()) {
    const FieldIndices indices = layout.indices(*field);
    for (int number = 0; number < field->element().size(); ++number) {
      for (int copy = 0; copy < indices.copies; ++copy)
        body(indices(field->space->dof(cell, number).index(), copy), !field->strong);
    }
  }
}

/// By local column, how often cells of any rank use the unknown. All those of an owned unknown are on this rank.
std::vector<double> uses_of_unknowns(const Layout& layout) {
  std::vector<double> uses(layout.owned_size() + layout.ghost_count());
  for (int cell = 0; cell < layout.domain()->mesh.cells(); ++cell)
    for_unknowns_of(layout, cell, [&](int column, bool) { ++uses[column]; });
  uses.resize(layout.owned_size());
  return with_ghosts_on_host(layout, *make_array(layout.map(), uses));
}

}  // namespace

Subdomains::Subdomains(const Layout& layout) : homes(layout.owned_size()) {
  const Mesh& mesh = layout.domain()->mesh;
  std::multimap<std::int64_t, int> cells_at_vertices;
  for (int cell = 0; cell < mesh.cells(); ++cell) {
    for (int c = 0; c < mesh.shape.corners(); ++c) cells_at_vertices.emplace(mesh.corner(cell, c).vertex, cell);
  }
  const std::vector<double> all_uses = uses_of_unknowns(layout);
  for (const std::vector<int>& cluster : clusters_of(mesh)) {
    std::set<int> cells;
    for (const int cell : cluster) {
      for (int c = 0; c < mesh.shape.corners(); ++c) {
        const auto [first, end] = cells_at_vertices.equal_range(mesh.corner(cell, c).vertex);
        for (auto entry = first; entry != end; ++entry) cells.insert(entry->second);
      }
      for_unknowns_of(layout, cell, [&](int column, bool) {
        if (column < layout.owned_size()) homes[column] = static_cast<int>(unknowns.size());
      });
    }
    std::map<int, double> uses_outside;
    for (const int cell : cells) {
      for_unknowns_of(layout, cell, [&](int column, bool is_shared) {
        double& outside = uses_outside.try_emplace(column, all_uses[column]).first->second;
        outside = is_shared ? outside - 1 : 0;
      });
    }
    std::vector<int>& own = unknowns.emplace_back();
    for (const auto& [column, outside] : uses_outside) {
      if (outside == 0) own.push_back(column);
    }
  }
}

}  // namespace larmor
