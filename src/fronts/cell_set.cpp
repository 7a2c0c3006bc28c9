#include "fronts/cell_set.hpp"

namespace larmor {

CellSet::CellSet(const SubcellMesh& mesh)
    : mesh_(mesh),
      marks_(mesh.domain(), 0),
      cells_("cells of a set", mesh.domain()->mesh.owned_cells),
      edges_("edges of a set", mesh.edge_count()),
      ends_within_("ends within a set", mesh.edge_count()) {}

void CellSet::update() {
  marks_.share();
  const Members set = members();
  cell_count_ = list_those(
      cells_, KOKKOS_LAMBDA(int cell) { return set.has_cell(cell); });
  Kokkos::deep_copy(ends_within_, 0);
  std::uint8_t* ends_within = ends_within_.data();
  const SubcellGraph graph = mesh_.graph();
  for_nodes(
      "larmor::find edges", KOKKOS_LAMBDA(int node) {
        graph.for_edges_of(node, [&](int e, int end) {
          const int other = graph.edges[e].ends[1 - end];
          const bool is_first_owned = end == 0 || other >= graph.depths.count;
          if (is_first_owned) ends_within[e] = other == Edge::nowhere ? 1 : set.has_node(other) ? 2 : 0;
        });
      });
  edge_count_ = list_those(
      edges_, KOKKOS_LAMBDA(int e) { return set.has_edge(e); });
}

}  // namespace larmor
