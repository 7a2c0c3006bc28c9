#include "mesh/import.hpp"

#include <nlohmann/json.hpp>
#include <set>
#include <utility>

#include "larmor/detail/core/error.hpp"
#include "mesh/flaws.hpp"
#include "mesh/group_checks.hpp"
#include "mesh/plates.hpp"
#include "mesh/point_search.hpp"

namespace larmor {
namespace {

class Importer {
 public:
  Importer(CellList list, MeshWishes wishes)
      : list_(std::move(list)),
        wishes_(std::move(wishes)),
        shape_(list_.shape),
        corner_entities_(shape_.node_entities(1)) {
    if (list_.numbers.empty()) throw InputError("it has no cells");
    const std::vector<Position> all_points = list_.points;
    flatten();
    choose_cells();
    choose_groups();
    const FaceUses uses = face_uses();
    find_boundary(uses);
    loose_faces_ = loose_faces(list_, all_points, uses, wishes_);
    refuse_inner_nodes(list_, boundary_);
  }

  ImportedMesh build() {
    const std::vector<Corner> vertices = close_seams(wishes_.seams, list_, boundary_);
    ImportedMesh result;
    Mesh& mesh = result.mesh;
    mesh.comm = Communicator(MPI_COMM_SELF);
    mesh.shape = shape_;
    mesh.degree = is_curved() ? 2 : 1;
    mesh.is_imported = true;
    mesh.owned_cells = static_cast<int>(cells_.size());
    mesh.cell_owners.resize(cells_.size());
    PartTable regions;
    std::vector<int> place_of(list_.cells());
    const std::vector<int> entities = shape_.node_entities(mesh.degree);
    for (const int cell : cells_) {
      place_of[cell] = mesh.cells();
      mesh.cell_ids.push_back(list_.numbers[cell]);
      mesh.regions.push_back(regions.number(list_.region_names.parts()[list_.regions[cell]]));
      for (const int entity : corner_entities_) mesh.corners.push_back(vertices[list_.node(cell, entity)]);
      for (const int entity : entities) {
        const Vec<double> node = position(cell, entity);
        mesh.nodes.push_back({node.x, node.y, node.z});
      }
    }
    PartTable sides;
    mesh.sides.assign(cells_.size() * shape_.faces(), Mesh::no_side);
    const auto mark = [&](const BoundaryFace& face) {
      const int use = place_of[face.cell] * shape_.faces() + face.face;
      if (face.side != Mesh::no_side) mesh.sides[use] = sides.number(list_.side_names.parts()[face.side]);
      return use;
    };
    for (const BoundaryFace& face : boundary_) mark(face);
    mesh.side_parts = sides.parts();
    for (const std::string& remark : {judge_handedness(mesh), judge_contacts(mesh)}) {
      if (!remark.empty()) result.remarks.push_back(remark);
    }
    refuse_faces_within(loose_faces_, mesh);
    std::vector<std::array<int, 2>> plates(plates_.size());
    std::transform(plates_.begin(), plates_.end(), plates.begin(), [&](const auto& pair) {
      return std::array{mark(pair[0]), mark(pair[1])};
    });
    mesh.side_parts = sides.parts();
    open_plates(plates, static_cast<std::int64_t>(list_.points.size()), mesh);
    result.regions = regions.parts();
    const Names side_names = names_in(mesh.side_parts);
    for (const std::string& name : optional_groups_) {
      if (cut_groups_.count(name) != 0) result.groups.plates.push_back(name);
      if (!contains(side_names, name)) result.groups.unused.push_back(name);
    }
    mesh.sort_corners();
    return result;
  }

 private:
  /// Points that no cell uses may lie anywhere.
  void flatten() {
    std::vector<bool> used(list_.points.size());
    for (const int point : list_.nodes) {
      if (point != CellList::none) used[point] = true;
    }
    const Position first = list_.points[list_.node(0, 0)];
    for (std::size_t point = 0; point < used.size(); ++point) {
      if (!used[point]) list_.points[point] = first;
    }
    const auto [lower, upper] = bounds_of(list_.points.data(), list_.points.size());
    const double size = length(as_vec(upper) - as_vec(lower));
    for (Position& point : list_.points) {
      if (!std::isfinite(point[0] + point[1] + point[2] + size))
        throw InputError(text("the node at ", describe(point, 3), ", or the size of the mesh, is not finite"));
      for (int d = shape_.dimension; d < 3; ++d) {
        if (std::abs(point[d] - first[d]) > 1e-9 * size) {
          throw InputError(text("its cells are ", shape_.name(), ", so they must all have one ", axis_names.at(d),
                                ", but the node at ", describe(point, 3), " lies off ", describe(first, 3),
                                ". Gmsh saves only what is in a physical group, if there is any"));
        }
        point[d] = 0;
      }
    }
  }

  void choose_cells() {
    std::vector<std::pair<std::array<int, 8>, int>> keyed(list_.cells());
    for (int cell = 0; cell < list_.cells(); ++cell) {
      auto& [key, number] = keyed[cell];
      for (int c = 0; c < shape_.corners(); ++c) key.at(c) = list_.node(cell, corner_entities_[c]);
      std::sort(key.begin(), key.end());
      number = cell;
    }
    std::sort(keyed.begin(), keyed.end());
    std::vector<int> kept;
    std::vector<Position> places;
    std::vector<std::int64_t> numbers;
    for (std::size_t i = 0; i < keyed.size(); ++i) {
      const int cell = keyed[i].second;
      if (i > 0 && keyed[i].first == keyed[i - 1].first) {
        int& region = list_.regions[kept.back()];
        region = list_.region_names.merged(region, list_.regions[cell]);
        continue;
      }
      kept.push_back(cell);
      places.push_back(list_.points[list_.node(cell, 0)]);
      numbers.push_back(list_.numbers[cell]);
    }
    std::sort(numbers.begin(), numbers.end());
    if (const auto twice = std::adjacent_find(numbers.begin(), numbers.end()); twice != numbers.end())
      throw InputError(text("two cells have the number ", *twice));
    const PointSearch search(places, shape_.dimension);
    for (const int i : search.order()) cells_.push_back(kept[i]);
  }

  /// Spells the wishes as the file does, and keeps the sets of nodes that are wished for. A set of faces hides one of
  /// nodes with its name.
  void choose_groups() {
    Names known = names_in(list_.side_names.parts());
    for (const std::string& name : known) list_.node_sets.erase(name);
    for (const auto& set : list_.node_sets) known.push_back(set.first);
    Names wished;
    for (Names* names : {&wishes_.with_conditions, &wishes_.with_fluxes}) {
      for (std::string& name : *names) {
        if (const std::optional<int> place = place_among(known, name)) name = known[*place];
        wished.push_back(name);
      }
    }
    for (const Seam& seam : wishes_.seams) {
      if (!seam.axis) wished.insert(wished.end(), {seam.first, seam.second});
    }
    for (auto& [name, points] : std::exchange(list_.node_sets, {})) {
      if (contains(wished, name)) {
        std::sort(points.begin(), points.end());
        list_.node_sets[name] = std::move(points);
      } else {
        optional_groups_.insert(name);
      }
    }
  }

  FaceUses face_uses() const {
    FaceUses uses;
    for (int face = 0; face < shape_.faces(); ++face) {
      const std::vector<int> corners = shape_.corners_of(shape_.face_entity(face));
      for (const int cell : cells_) {
        CellList::FaceKey points{};
        for (std::size_t c = 0; c < corners.size(); ++c) points.at(c) = list_.node(cell, corner_entities_[corners[c]]);
        uses.emplace_back(CellList::key_of(points.data(), int(corners.size())), cell * shape_.faces() + face);
      }
    }
    std::sort(uses.begin(), uses.end());
    return uses;
  }

  void find_boundary(const FaceUses& uses) {
    std::sort(list_.facets.begin(), list_.facets.end());
    const auto number = [&](std::size_t i) { return list_.numbers[uses[i].second / shape_.faces()]; };
    for (std::size_t i = 0, end = 0; i < uses.size(); i = end) {
      while (end < uses.size() && uses[end].first == uses[i].first) ++end;
      if (end > i + 2)
        throw InputError(text("cells ", number(i), ", ", number(i + 1), " and ", number(i + 2), " share a face"));
      const auto face_at = [&](std::size_t k, const Names& names) {
        return BoundaryFace{uses[k].second / shape_.faces(), uses[k].second % shape_.faces(),
                            list_.side_names.number(names)};
      };
      const Names groups = groups_of(uses[i].first);
      if (end == i + 1) {
        boundary_.push_back(face_at(i, side_of(uses[i].first, groups)));
      } else if (is_plate(groups)) {
        plates_.push_back({face_at(i, groups), face_at(i + 1, groups)});
      }
    }
  }

  Names groups_of(const CellList::FaceKey& key) const {
    Names names;
    for (auto facet = std::lower_bound(list_.facets.begin(), list_.facets.end(), std::pair{key, 0});
         facet != list_.facets.end() && facet->first == key; ++facet) {
      const Names& more = list_.side_names.parts()[facet->second];
      names.insert(names.end(), more.begin(), more.end());
    }
    return names;
  }

  Names side_of(const CellList::FaceKey& key, Names groups) const {
    for (const auto& set : list_.node_sets) {
      const auto is_in_set = [&](int point) {
        return point == CellList::none || std::binary_search(set.second.begin(), set.second.end(), point);
      };
      if (std::all_of(key.begin(), key.end(), is_in_set)) groups.push_back(set.first);
    }
    return groups.empty() ? Names{unnamed_side} : groups;
  }

  /// For a face with two cells.
  bool is_plate(const Names& groups) {
    optional_groups_.insert(groups.begin(), groups.end());
    const auto first_among = [&](const Names& wished) {
      return std::find_first_of(groups.begin(), groups.end(), wished.begin(), wished.end());
    };
    if (first_among(wishes_.with_conditions) != groups.end()) {
      cut_groups_.insert(groups.begin(), groups.end());
      return true;
    }
    if (const auto measured = first_among(wishes_.with_fluxes); measured != groups.end()) {
      throw InputError(text("'", *measured,
                            "' has faces inside the mesh. Boundary Fluxes are measured on sides alone, "
                            "and such faces are sides only if they have a boundary condition"));
    }
    return false;
  }

  /// A node that the file lacks is blended from those around it, which makes a serendipity cell what it was.
  Vec<double> position(int cell, int entity) const {
    if (const int point = list_.node(cell, entity); point != CellList::none) return as_vec(list_.points[point]);
    Vec<double> sum{};
    for (int part = 0; part < shape_.entities(); ++part) {
      if (part == entity || !shape_.contains(entity, part)) continue;
      sum = sum - std::pow(-0.5, shape_.dimension_of(entity) - shape_.dimension_of(part)) * position(cell, part);
    }
    return sum;
  }

  bool is_curved() const {
    for (const int entity : shape_.node_entities(2)) {
      const std::vector<int> corners = shape_.corners_of(entity);
      for (const int cell : cells_) {
        if (corners.size() == 1 || list_.node(cell, entity) == CellList::none) continue;
        Vec<double> bulge{};
        for (const int c : corners) bulge = bulge + position(cell, entity) - position(cell, corner_entities_[c]);
        if (length(bulge) > 1e-9 * length(position(cell, entity) - position(cell, corner_entities_[corners[0]])))
          return true;
      }
    }
    return false;
  }

  static std::string judge_handedness(const Mesh& mesh) {
    const std::vector<int> hands = handedness(mesh);
    const auto first = [&](int hand) {
      return cell_name(mesh, int(std::find(hands.begin(), hands.end(), hand) - hands.begin()));
    };
    const auto count = [&](int hand) { return std::count(hands.begin(), hands.end(), hand); };
    if (count(0) > 0) throw InputError(first(0) + " is flat, or inverted in part");
    const int rarer = count(-1) <= count(1) ? -1 : 1;
    if (count(rarer) == 0 || mesh.dimension() == 1) return "";
    return text(first(rarer), count(rarer) > 1 ? text(", like ", count(rarer) - 1, " more,") : "",
                " has its nodes in inverted order; it is taken the right way round");
  }

  /// Between parts that touch, a side that has a name may be meant as a wall, and one without cannot be.
  static std::string judge_contacts(const Mesh& mesh) {
    const std::vector<int> touching = touching_faces(mesh);
    const auto contact_at = [&](int use) {
      return text("at ", describe(face_centre(mesh, use), mesh.dimension()),
                  " cells touch or overlap, and their nodes "
                  "coincide at best, without being joined");
    };
    std::set<std::string> walls;
    for (const int use : touching) {
      const Names& names = mesh.side_parts[mesh.sides[use]];
      if (names == Names{unnamed_side}) {
        throw InputError(contact_at(use) +
                         ". Fuse the parts, as Gmsh's Coherence and Cubit's imprint and merge do, "
                         "or name the faces as a side if a wall is meant");
      }
      walls.insert(names.begin(), names.end());
    }
    return walls.empty() ? ""
                         : text(contact_at(touching.front()), ", so ", joined({walls.begin(), walls.end()}, " and "),
                                " is a wall between them");
  }

  CellList list_;
  MeshWishes wishes_;
  CellShape shape_;
  std::vector<int> corner_entities_;
  std::vector<int> cells_;
  std::vector<BoundaryFace> boundary_;
  std::vector<std::array<BoundaryFace, 2>> plates_;
  LooseFaces loose_faces_;
  std::set<std::string> optional_groups_, cut_groups_;
};

}  // namespace

ImportedMesh import_mesh(CellList list, const MeshWishes& wishes) { return Importer(std::move(list), wishes).build(); }

ImportedMesh import_on_root(const Communicator& comm, const std::function<ImportedMesh()>& import) {
  using Json = nlohmann::json;
  ImportedMesh result;
  Mesh& mesh = result.mesh;
  const Json outline = Json::from_cbor(comm.on_root([&] {
    result = import();
    std::string bytes;
    Json::to_cbor(Json::array({mesh.dimension(), mesh.shape.simplex, mesh.degree, mesh.side_parts, result.regions,
                               result.groups.plates, result.groups.unused}),
                  bytes);
    return bytes;
  }));
  mesh.shape = {outline[0].get<int>(), outline[1].get<bool>()};
  mesh.degree = outline[2].get<int>();
  mesh.is_imported = true;
  mesh.side_parts = outline[3].get<Parts>();
  result.regions = outline[4].get<Parts>();
  result.groups = {outline[5].get<Names>(), outline[6].get<Names>()};
  return result;
}

}  // namespace larmor
