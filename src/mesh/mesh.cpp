#include "larmor/detail/mesh/mesh.hpp"

#include <algorithm>
#include <map>

#include "larmor/detail/core/linear_algebra.hpp"

namespace larmor {

Names names_in(const Parts& parts) {
  Names names;
  for (const Names& part : parts) {
    std::copy_if(part.begin(), part.end(), std::back_inserter(names),
                 [&](const std::string& name) { return !contains(names, name); });
  }
  return names;
}

int Mesh::contributing_cells() const {
  const auto not_lower = [&](int owner) { return owner >= comm.rank(); };
  return static_cast<int>(std::partition_point(cell_owners.begin(), cell_owners.end(), not_lower) -
                          cell_owners.begin());
}

void Mesh::share(std::vector<std::int64_t>& table, int width) const {
  if (comm.size() == 1) return;
  const MapPtr owned = listed_map(comm, {cell_ids.begin(), cell_ids.begin() + owned_cells});
  const MapPtr ghosts = listed_map(comm, {cell_ids.begin() + owned_cells, cell_ids.end()});
  // Doubles carry integers up to 2^53 exactly.
  std::vector<double> columns;
  for (int j = 0; j < width; ++j) {
    for (std::size_t cell = 0; cell < std::size_t(owned_cells); ++cell) {
      columns.push_back(static_cast<double>(table[cell * width + j]));
    }
  }
  const ArrayPtr received = make_array(ghosts, width);
  Halo(owned, ghosts).fetch(*make_array(owned, columns, width), *received);
  for (int j = 0; j < width; ++j) {
    std::size_t cell = owned_cells;
    for (const double value : to_host(*received, j)) table[cell++ * width + j] = static_cast<std::int64_t>(value);
  }
}

void Mesh::sort_corners() {
  if (!shape.simplex) return;
  const auto reorder = [](auto& table, int cell, const auto& order, std::size_t width) {
    std::array<typename std::decay_t<decltype(table)>::value_type, 10> old;
    std::copy_n(&table[cell * width], width, old.begin());
    for (std::size_t i = 0; i < width; ++i) table[cell * width + i] = old.at(order[i]);
  };
  std::map<CornerOrder, std::vector<int>> node_orders;
  for (int cell = 0; cell < cells(); ++cell) {
    CornerOrder order = same_corners;
    std::stable_sort(order.begin(), order.begin() + shape.corners(),
                     [&](int a, int b) { return corner(cell, a) < corner(cell, b); });
    std::vector<int>& of_nodes = node_orders[order];
    if (of_nodes.empty()) of_nodes = node_order(shape, degree, order);
    reorder(corners, cell, order, shape.corners());
    reorder(sides, cell, order, shape.faces());
    reorder(nodes, cell, of_nodes, of_nodes.size());
  }
}

std::vector<int> node_order(const CellShape& shape, int degree, const CornerOrder& corners) {
  const std::vector<int> entities = shape.node_entities(degree);
  std::vector<int> order;
  for (const int entity : entities) {
    unsigned old = 0;
    for (const int corner : shape.corners_of(entity)) old |= 1U << corners.at(corner);
    order.push_back(int(std::find(entities.begin(), entities.end(), shape.entity_with(old)) - entities.begin()));
  }
  return order;
}

}  // namespace larmor
