#pragma once

#include "fem/subcells.hpp"
#include "fronts/entries.hpp"

namespace larmor {

/// Where two sub-cells meet, or one and the boundary. Ranks that both have an edge have the same bits of it.
struct Edge {
  static constexpr int nowhere = -1;

  int ends[2];       ///< Nodes of L2, ghosts among them. On the boundary the second is nowhere.
  int side;          ///< The part of the boundary, if it lies there.
  Vec<double> area;  ///< From the first end to the second.
  Vec<double> span;  ///< From the first node to the second, or to the boundary.
  double reach;      ///< The share of the span that lies in the first sub-cell.

  KOKKOS_INLINE_FUNCTION bool is_boundary() const { return ends[1] == nowhere; }
};

/// The sub-cells of the owned cells, as kernels see them.
struct SubcellGraph {
  int nodes_per_cell, slots_per_cell;
  const Edge* edges;
  const int* first_slots;  ///< For each node of a cell, and one more. A slot is a sub-cell's use of an edge.
  const int* slots;        ///< [cell][slot]: twice the edge's number, plus the end that the sub-cell is.
  const double* volumes;
  Entries<double> depths;  ///< A sub-cell's volume over its surface.
  /// The inverse of the sum of d d^T / |d|^2 over a sub-cell's spans d.
  const Vec<Vec<double>>* inverse_moments;

  KOKKOS_INLINE_FUNCTION int cell_of(int node) const { return node / nodes_per_cell; }

  /// Edges are numbered cell by cell, so this is mostly the same edge of the next cell.
  KOKKOS_FORCEINLINE_FUNCTION void prefetch_next(int edge) const { prefetch(edges + (edge + slots_per_cell / 2)); }

  /// Calls `body(edge number, end)` for each edge of an owned node, which is that end of it.
  template <class Body>
  KOKKOS_FORCEINLINE_FUNCTION void for_edges_of(int node, const Body& body) const {
    const int* of_cell = slots + std::size_t(cell_of(node)) * slots_per_cell;
    const int own = node % nodes_per_cell;
    for (int slot = first_slots[own]; slot < first_slots[own + 1]; ++slot) {
      prefetch(of_cell + (slots_per_cell + slot));
      prefetch_next(of_cell[slot] / 2);
      body(of_cell[slot] / 2, of_cell[slot] % 2);
    }
  }
};

/// What leaves an end of an edge, for each unit that passes from its first end to its second.
KOKKOS_FORCEINLINE_FUNCTION double outward_sign(int end) { return 1.0 - 2 * end; }

/// The mesh of finite volumes that the nodes of L2 stand for. Each is closed: its areas add up to zero, on curved cells
/// too, so a uniform flow stays so.
class SubcellMesh {
 public:
  /// On the reference cell: a slot's node, and the place where its edge leaves the sub-cell.
  struct Slot {
    int node;
    Position place;
  };

  /// Collective.
  explicit SubcellMesh(const DomainPtr& domain);

  const DomainPtr& domain() const { return domain_; }
  const SubcellGraph& graph() const { return graph_; }
  const std::vector<Slot>& reference_slots() const { return reference_slots_; }
  int edge_count() const { return static_cast<int>(edges_.size()); }
  int node_count() const { return static_cast<int>(volumes_.size()); }

 private:
  DomainPtr domain_;
  std::vector<Slot> reference_slots_;
  DeviceArray<Edge> edges_;
  DeviceArray<int> first_slots_, slots_;
  DeviceArray<double> volumes_;
  Distributed<double> depths_;
  DeviceArray<Vec<Vec<double>>> inverse_moments_;
  SubcellGraph graph_{};
};

/// The volume that each owned node stands for, exactly as the mass matrix has it.
std::vector<double> node_volumes(const Domain& domain);

}  // namespace larmor
