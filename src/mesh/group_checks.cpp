#include "mesh/group_checks.hpp"

#include <algorithm>

#include "larmor/detail/core/error.hpp"
#include "mesh/cell_map.hpp"
#include "mesh/point_search.hpp"

namespace larmor {

LooseFaces loose_faces(const CellList& list, const std::vector<Position>& points, const FaceUses& uses,
                       const MeshWishes& wishes) {
  LooseFaces loose;
  for (const auto& [key, label] : list.facets) {
    const auto use = std::lower_bound(uses.begin(), uses.end(), std::pair{key, 0});
    const auto corners = std::find(key.begin(), key.end(), CellList::none) - key.begin();
    if (corners == 0 || (use != uses.end() && use->first == key)) continue;
    Position centre{};
    for (int c = 0; c < corners; ++c) {
      for (int d = 0; d < list.shape.dimension; ++d) centre.at(d) += points[key.at(c)].at(d) / double(corners);
    }
    for (const std::string& name : list.side_names.parts()[label]) {
      if (!contains(wishes.with_conditions, name) && !contains(wishes.with_fluxes, name)) continue;
      loose.centres.push_back(centre);
      loose.groups.push_back(name);
    }
  }
  return loose;
}

void refuse_faces_within(const LooseFaces& faces, const Mesh& mesh) {
  constexpr double contact = 1e-6;  // Of a cell.
  if (faces.centres.empty()) return;
  const PointSearch search(faces.centres, mesh.dimension());
  for (int cell = 0; cell < mesh.cells(); ++cell) {
    for (const std::size_t i : search.within(bounds_of_cell(mesh, cell, contact))) {
      const auto reference = locate(mesh, cell, faces.centres[i]);
      if (!reference || mesh.shape.excess(*reference) > contact) continue;
      throw InputError(text("at ", describe(faces.centres[i], mesh.dimension()), " the group '", faces.groups[i],
                            "' passes through cells without being their faces. Embed it, as Gmsh's In Surface, "
                            "In Volume and BooleanFragments do"));
    }
  }
}

void refuse_inner_nodes(const CellList& list, const std::vector<BoundaryFace>& boundary) {
  const std::vector<int> corner_entities = list.shape.node_entities(1);
  for (const auto& [name, points] : list.node_sets) {
    std::vector<bool> is_unreached(list.points.size());
    for (int cell = 0; cell < list.cells(); ++cell) {
      for (const int entity : corner_entities) is_unreached[list.node(cell, entity)] = true;
    }
    for (const BoundaryFace& face : boundary) {
      if (!contains(list.side_names.parts()[face.side], name)) continue;
      for (const int corner : list.shape.corners_of(list.shape.face_entity(face.face)))
        is_unreached[list.node(face.cell, corner_entities[corner])] = false;
    }
    for (const int point : points) {
      if (!is_unreached[point]) continue;
      throw InputError(text("the node set '", name, "' has a node at ",
                            describe(list.points[point], list.shape.dimension),
                            " on none of its boundary faces. Faces inside the mesh need a side set"));
    }
  }
}

}  // namespace larmor
