#include "mesh/import.hpp"

#include <nlohmann/json.hpp>

#include "larmor/detail/core/error.hpp"
#include "mesh/flaws.hpp"
#include "mesh/point_search.hpp"

namespace larmor {
namespace {

class Importer {
 public:
  explicit Importer(CellList list)
      : list_(std::move(list)), shape_(list_.shape), corner_entities_(shape_.node_entities(1)) {
    if (list_.numbers.empty()) throw InputError("it has no cells");
    flatten();
    choose_cells();
    find_boundary();
  }

  ImportedMesh build(const std::vector<Seam>& seams) {
    const std::vector<Corner> vertices = close_seams(seams, list_, boundary_);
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
    for (const auto [cell, face, side] : boundary_) {
      if (side != Mesh::no_side)
        mesh.sides[std::size_t(place_of[cell]) * shape_.faces() + face] = sides.number(list_.side_names.parts()[side]);
    }
    mesh.side_parts = sides.parts();
    result.regions = regions.parts();
    result.remark = judge_handedness(mesh);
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

  void find_boundary() {
    std::vector<std::pair<CellList::FaceKey, int>> uses;
    for (int face = 0; face < shape_.faces(); ++face) {
      const std::vector<int> corners = shape_.corners_of(shape_.face_entity(face));
      for (const int cell : cells_) {
        CellList::FaceKey points{};
        for (std::size_t c = 0; c < corners.size(); ++c) points.at(c) = list_.node(cell, corner_entities_[corners[c]]);
        uses.emplace_back(CellList::key_of(points.data(), int(corners.size())), cell * shape_.faces() + face);
      }
    }
    std::sort(uses.begin(), uses.end());
    std::sort(list_.facets.begin(), list_.facets.end());
    const auto number = [&](std::size_t i) { return list_.numbers[uses[i].second / shape_.faces()]; };
    for (std::size_t i = 0, end = 0; i < uses.size(); i = end) {
      while (end < uses.size() && uses[end].first == uses[i].first) ++end;
      if (end > i + 2)
        throw InputError(text("cells ", number(i), ", ", number(i + 1), " and ", number(i + 2), " share a face"));
      if (end == i + 1)
        boundary_.push_back({uses[i].second / shape_.faces(), uses[i].second % shape_.faces(), side_of(uses[i].first)});
    }
  }

  int side_of(const CellList::FaceKey& key) {
    Names names;
    for (auto facet = std::lower_bound(list_.facets.begin(), list_.facets.end(), std::pair{key, 0});
         facet != list_.facets.end() && facet->first == key; ++facet) {
      const Names& more = list_.side_names.parts()[facet->second];
      names.insert(names.end(), more.begin(), more.end());
    }
    return list_.side_names.number(names.empty() ? Names{unnamed_side} : names);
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

  CellList list_;
  CellShape shape_;
  std::vector<int> corner_entities_;
  std::vector<int> cells_;
  std::vector<BoundaryFace> boundary_;
};

}  // namespace

ImportedMesh import_mesh(CellList list, const std::vector<Seam>& seams) {
  return Importer(std::move(list)).build(seams);
}

ImportedMesh import_on_root(const Communicator& comm, const std::function<ImportedMesh()>& import) {
  using Json = nlohmann::json;
  ImportedMesh result;
  Mesh& mesh = result.mesh;
  const Json outline = Json::from_cbor(comm.on_root([&] {
    result = import();
    std::string bytes;
    Json::to_cbor(Json::array({mesh.dimension(), mesh.shape.simplex, mesh.degree, mesh.side_parts, result.regions}),
                  bytes);
    return bytes;
  }));
  mesh.shape = {outline[0].get<int>(), outline[1].get<bool>()};
  mesh.degree = outline[2].get<int>();
  mesh.is_imported = true;
  mesh.side_parts = outline[3].get<Parts>();
  result.regions = outline[4].get<Parts>();
  return result;
}

}  // namespace larmor
