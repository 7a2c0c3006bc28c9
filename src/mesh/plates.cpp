#include "mesh/plates.hpp"

#include <algorithm>
#include <limits>
#include <map>
#include <set>

#include "larmor/detail/core/error.hpp"
#include "mesh/flaws.hpp"
#include "mesh/point_search.hpp"

namespace larmor {
namespace {

/// The corners of faces, as places in Mesh::corners.
class FaceCorners {
 public:
  explicit FaceCorners(const CellShape& shape) : per_cell_(shape.corners()) {
    for (int face = 0; face < shape.faces(); ++face) of_face_.push_back(shape.corners_of(shape.face_entity(face)));
  }

  std::vector<int> operator()(int use) const {
    const int faces = static_cast<int>(of_face_.size());
    std::vector<int> places = of_face_[use % faces];
    for (int& place : places) place += use / faces * per_cell_;
    return places;
  }

 private:
  int per_cell_;
  std::vector<std::vector<int>> of_face_;
};

/// Union-find over a few of many numbers.
class JoinedCorners {
 public:
  int root(int corner) {
    int& parent = parents_.try_emplace(corner, corner).first->second;
    return parent == corner ? corner : parent = root(parent);
  }
  void join(int a, int b) {
    const auto [low, high] = std::minmax({root(a), root(b)});
    parents_[high] = low;
  }

 private:
  std::map<int, int> parents_;
};

std::set<std::int64_t> vertices_at(const Mesh& mesh, const std::vector<int>& corners) {
  std::set<std::int64_t> vertices;
  for (const int corner : corners) vertices.insert(mesh.corners[corner].vertex);
  return vertices;
}

/// The corners at these vertices that meet across faces other than sides.
JoinedCorners join_around(const std::set<std::int64_t>& vertices, const Mesh& mesh, const FaceCorners& corners_of) {
  JoinedCorners joined;
  std::map<std::pair<std::int64_t, std::set<Corner>>, int> first_at_face;
  for (int use = 0; use < static_cast<int>(mesh.sides.size()); ++use) {
    if (mesh.sides[use] != Mesh::no_side) continue;
    const std::vector<int> corners = corners_of(use);
    for (const int corner : corners) {
      const auto [vertex, image] = mesh.corners[corner];
      if (vertices.count(vertex) == 0) continue;
      std::set<Corner> face;  // Seen from this corner, it is the same on both sides of a periodic seam.
      for (const int other : corners) face.insert({mesh.corners[other].vertex, mesh.corners[other].image - image});
      joined.join(corner, first_at_face.try_emplace({vertex, face}, corner).first->second);
    }
  }
  return joined;
}

/// A face with all its corners on the rim still belongs to both cells. At the tip of a wider plate that is an error of
/// the size of a cell, like the rim itself.
void refuse_narrow_plates(const std::vector<std::array<int, 2>>& plates, const Mesh& mesh,
                          const FaceCorners& corners_of) {
  std::set<std::int64_t> of_open_faces;
  std::vector<int> closed;
  for (const auto& [front, back] : plates) {
    const std::set<std::int64_t> vertices = vertices_at(mesh, corners_of(front));
    if (vertices == vertices_at(mesh, corners_of(back))) {
      closed.push_back(front);
    } else {
      of_open_faces.insert(vertices.begin(), vertices.end());
    }
  }
  for (const int use : closed) {
    const std::set<std::int64_t> vertices = vertices_at(mesh, corners_of(use));
    if (std::any_of(vertices.begin(), vertices.end(), [&](std::int64_t v) { return of_open_faces.count(v) != 0; }))
      continue;
    throw InputError(text("the side ", joined(mesh.side_parts[mesh.sides[use]], " and "),
                          " lies inside the mesh, and at ", describe(face_centre(mesh, use), mesh.dimension()),
                          " is only one face wide. Refine it to two"));
  }
}

bool share_a_vertex(const Mesh& mesh, int a, int b) {
  const int corners = mesh.shape.corners();
  return std::find_first_of(
             &mesh.corner(a, 0), &mesh.corner(a, 0) + corners, &mesh.corner(b, 0), &mesh.corner(b, 0) + corners,
             [](const Corner& x, const Corner& y) { return x.vertex == y.vertex; }) != &mesh.corner(a, 0) + corners;
}

}  // namespace

Position face_centre(const Mesh& mesh, int use) {
  const CellShape& shape = mesh.shape;
  const Position reference = shape.centre(shape.face_entity(use % shape.faces()));
  const Vec<double> centre = map_point(mesh, use / shape.faces(), mesh.weights_at(reference)).position;
  return {centre.x, centre.y, centre.z};
}

void open_plates(const std::vector<std::array<int, 2>>& plates, std::int64_t next_vertex, Mesh& mesh) {
  if (plates.empty()) return;
  const FaceCorners corners_of(mesh.shape);
  std::set<std::int64_t> on_plates;
  for (const auto& plate : plates) on_plates.merge(vertices_at(mesh, corners_of(plate[0])));
  JoinedCorners joined = join_around(on_plates, mesh, corners_of);
  std::map<int, std::vector<int>> corners_by_root;
  for (int corner = 0; corner < static_cast<int>(mesh.corners.size()); ++corner) {
    if (on_plates.count(mesh.corners[corner].vertex) != 0) corners_by_root[joined.root(corner)].push_back(corner);
  }
  // Checkpoints know a simplex by the order of its vertices, so their numbers must follow from the file alone.
  std::multimap<std::pair<std::int64_t, std::int64_t>, const std::vector<int>*> by_vertex_and_cell;
  for (const auto& [root, corners] : corners_by_root) {
    std::int64_t first_cell = std::numeric_limits<std::int64_t>::max();
    for (const int corner : corners) first_cell = std::min(first_cell, mesh.cell_ids[corner / mesh.shape.corners()]);
    by_vertex_and_cell.insert({{mesh.corners[root].vertex, first_cell}, &corners});
  }
  for (const auto& group : by_vertex_and_cell) {
    for (const int corner : *group.second) mesh.corners[corner].vertex = next_vertex;
    ++next_vertex;
  }
  refuse_narrow_plates(plates, mesh, corners_of);
}

std::vector<int> touching_faces(const Mesh& mesh) {
  constexpr double contact = 1e-4;  // Of a cell. Files may hold single precision.
  std::vector<int> uses;
  std::vector<Position> centres;
  for (int use = 0; use < static_cast<int>(mesh.sides.size()); ++use) {
    if (mesh.sides[use] == Mesh::no_side) continue;
    uses.push_back(use);
    centres.push_back(face_centre(mesh, use));
  }
  const std::vector<int> hands = handedness(mesh);
  const PointSearch search(centres, mesh.dimension());
  std::set<int> touching;
  for (int cell = 0; cell < mesh.cells(); ++cell) {
    for (const int i : search.within(bounds_of_cell(mesh, cell, mesh.degree > 1 ? 0.25 : contact))) {
      const int own = uses[i] / mesh.shape.faces();
      // A cell that is folded over a neighbour is another flaw.
      if (own == cell || (hands[own] != hands[cell] && share_a_vertex(mesh, own, cell))) continue;
      const auto reference = locate(mesh, cell, centres[i]);
      if (reference && mesh.shape.excess(*reference) <= contact) touching.insert(uses[i]);
    }
  }
  return {touching.begin(), touching.end()};
}

}  // namespace larmor
