#include "fem/broken_domain.hpp"

namespace larmor {

DomainPtr broken_domain(const Domain& domain) {
  Mesh mesh = domain.mesh;
  const std::size_t cells = mesh.owned_cells;
  mesh.comm = Communicator(MPI_COMM_SELF);
  mesh.is_imported = false;
  mesh.side_parts = {{"all"}};
  mesh.cell_ids.resize(cells);
  mesh.cell_owners.assign(cells, 0);
  mesh.corners.resize(cells * mesh.shape.corners());
  for (std::size_t use = 0; use < mesh.corners.size(); ++use) mesh.corners[use] = {static_cast<std::int64_t>(use), 0};
  mesh.nodes.resize(cells * mesh.nodes_per_cell());
  mesh.sides.assign(cells * mesh.shape.faces(), 0);
  mesh.regions.resize(std::min(cells, mesh.regions.size()));
  return std::make_shared<Domain>(std::move(mesh), domain.order);
}

}  // namespace larmor
