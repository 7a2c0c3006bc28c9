#include "mesh/flaws.hpp"

#include <algorithm>

#include "larmor/detail/core/error.hpp"
#include "mesh/cell_map.hpp"

namespace larmor {
namespace {

/// -1 if the new numbering is a mirror image of the old.
int parity(const CellShape& shape, const CornerOrder& corners) {
  MappedPoint turn{{}, {{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}}};
  for (int d = 0; d < shape.dimension; ++d) {
    const int end = shape.simplex ? d + 1 : 1 << d;
    turn.tangents.at(d) = as_vec(shape.corner(corners.at(end))) - as_vec(shape.corner(corners[0]));
  }
  return turn.determinant() > 0 ? 1 : -1;
}

bool is_on_seam(const Mesh& mesh, int cell) {
  const Corner* first = &mesh.corner(cell, 0);
  return std::any_of(first, first + mesh.shape.corners(), [](const Corner& corner) { return corner.image != 0; });
}

bool is_across_seam(const Mesh& mesh, int cell, int face, const Neighbour& neighbour) {
  const CellShape& shape = mesh.shape;
  const int mine = shape.corners_of(shape.face_entity(face)).front();
  const int its = shape.corners_of(shape.face_entity(shape.facing(face))).front();
  return mesh.corner(cell, mine).image != mesh.corner(neighbour.cell, neighbour.corners.at(its)).image;
}

/// Whether a face is the same in both of its cells, but for a shift.
bool fits(const Mesh& mesh, int cell, int face, const Neighbour& neighbour) {
  const CellShape& shape = mesh.shape;
  const std::vector<int> entities = shape.node_entities(mesh.degree);
  const std::vector<int> order = node_order(shape, mesh.degree, neighbour.corners);
  std::vector<Vec<double>> mine;
  std::vector<Vec<double>> its;
  for (std::size_t n = 0; n < entities.size(); ++n) {
    if (shape.contains(shape.face_entity(face), entities[n]))
      mine.push_back(as_vec(mesh.nodes[cell * entities.size() + n]));
    if (shape.contains(shape.face_entity(shape.facing(face)), entities[n]))
      its.push_back(as_vec(mesh.nodes[neighbour.cell * entities.size() + order[n]]));
  }
  for (std::size_t n = 1; n < mine.size(); ++n) {
    const Vec<double> edge = mine[n] - mine[0];
    if (length(its[n] - its[0] - edge) > 1e-8 * length(edge)) return false;
  }
  return true;
}

std::string first_flaw(const Mesh& mesh, const std::vector<Neighbour>& neighbours) {
  const std::vector<int> hands = handedness(mesh);
  for (int cell = 0; cell < mesh.cells(); ++cell) {
    if (hands[cell] == 0) return cell_name(mesh, cell) + " is inverted, flat or not finite";
  }
  const int faces = mesh.shape.faces();
  // Turned to match, a tensor cell is a shifted copy of its neighbour and a simplex a mirror image.
  const int expected = mesh.shape.simplex ? -1 : 1;
  for (int cell = 0; cell < mesh.owned_cells; ++cell) {
    for (int face = 0; face < faces; ++face) {
      if (mesh.side(cell, face) != Mesh::no_side) continue;
      const Neighbour& other = neighbours[std::size_t(cell) * faces + face];
      if (other.cell == Neighbour::none) return cell_name(mesh, cell) + " has no neighbour across a periodic side";
      const bool overlaps = hands[cell] * hands[other.cell] * parity(mesh.shape, other.corners) != expected;
      if (overlaps && is_across_seam(mesh, cell, face, other))
        return cell_name(mesh, cell) +
               " would overlap its neighbour across a periodic side. The sides may be rotated copies, and only shifts "
               "work";
      if (overlaps)
        return text(cell_name(mesh, cell), " and ", cell_name(mesh, other.cell), " overlap: one of them is inverted");
      if (is_on_seam(mesh, cell) && !fits(mesh, cell, face, other))
        return cell_name(mesh, cell) + " does not fit its neighbour across a periodic side";
    }
  }
  return "";
}

}  // namespace

std::string cell_name(const Mesh& mesh, int cell) {
  return text(mesh.is_imported ? text("cell ", mesh.cell_ids[cell]) : "the cell", " at ", cell_place(mesh, cell));
}

std::vector<int> handedness(const Mesh& mesh) {
  constexpr double flat = 1e-13;
  std::vector<NodeWeights> probes;
  for (int entity = 0; entity < mesh.shape.entities(); ++entity) {
    const bool is_needed = mesh.shape.simplex ? entity == 0 : mesh.shape.dimension_of(entity) == 0;
    if (is_needed || mesh.degree > 1) probes.push_back(mesh.weights_at(mesh.shape.centre(entity)));
  }
  std::vector<int> hands(mesh.cells());
  for (int cell = 0; cell < mesh.cells(); ++cell) {
    int sum = 0;
    for (const NodeWeights& probe : probes) {
      const MappedPoint point = map_point(mesh, cell, probe);
      const double volume = point.determinant();
      const auto& [a, b, c] = point.tangents;
      if (volume * volume > flat * flat * dot(a, a) * dot(b, b) * dot(c, c)) sum += volume > 0 ? 1 : -1;
    }
    hands[cell] = sum / static_cast<int>(probes.size());
  }
  return hands;
}

std::string find_flaw(const Mesh& mesh, const std::vector<Neighbour>& neighbours) {
  return mesh.comm.first_of(first_flaw(mesh, neighbours));
}

}  // namespace larmor
