#include "mesh/from_arrays.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>
#include <unordered_map>

#include "larmor/detail/core/error.hpp"

namespace larmor {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(MeshArrays, dimension, simplices, vertex_numbers, coordinates, cells, sides, regions)

namespace {

class ArrayReader {
 public:
  void add(const MeshArrays& part, int rank) {
    const std::string source = text("the mesh of rank ", rank);
    if (part.cells.empty()) return;
    if (part.dimension < 1 || part.dimension > 3) throw InputError(source + " must have a dimension of 1, 2 or 3");
    const CellShape shape{part.dimension, part.simplices && part.dimension > 1};
    if (part.coordinates.size() != part.vertex_numbers.size())
      throw InputError(source + " needs coordinates for each vertex");
    for (std::size_t v = 0; v < part.coordinates.size(); ++v) {
      if (places_.emplace(part.vertex_numbers[v], list.points.size()).second)
        list.points.push_back(part.coordinates[v]);
    }
    const std::vector<int> corners = points_of(part.cells, shape.corners(), source);
    std::vector<Names> regions(corners.size() / shape.corners());
    for (const auto& [name, cells] : part.regions) {
      for (const std::size_t cell : cells) {
        if (cell >= regions.size())
          throw InputError(text(source, " has no cell ", cell, " for the region '", name, "'"));
        regions[cell].push_back(name);
      }
    }
    list.expect(shape, static_cast<std::int64_t>(regions.size()), source);
    std::vector<int> entities = shape.node_entities(1);
    for (std::size_t c = 2; c + 1 < entities.size() && !shape.simplex; c += 4) std::swap(entities[c], entities[c + 1]);
    for (std::size_t cell = 0; cell < regions.size(); ++cell)
      list.add_cell(list.cells(), list.region_names.number(regions[cell]), entities, &corners[cell * entities.size()]);
    owners.resize(list.cells(), rank);
    const int width = static_cast<int>(shape.corners_of(shape.face_entity(0)).size());
    for (const auto& [name, vertices] : part.sides) {
      const std::vector<int> faces = points_of(vertices, width, text("the side '", name, "' in ", source));
      for (std::size_t first = 0; first < faces.size(); first += width)
        list.facets.emplace_back(CellList::key_of(&faces[first], width), list.side_names.number({name}));
    }
  }

  CellList list;
  std::vector<int> owners;

 private:
  std::vector<int> points_of(const std::vector<std::int64_t>& vertices, std::size_t width,
                             const std::string& source) const {
    if (vertices.size() % width != 0) throw InputError(text(source, " must list its vertices in groups of ", width));
    std::vector<int> points;
    for (const std::int64_t vertex : vertices) {
      if (places_.count(vertex) == 0) throw InputError(text(source, " has no coordinates for vertex ", vertex));
      points.push_back(places_.at(vertex));
    }
    return points;
  }

  std::unordered_map<std::int64_t, int> places_;
};

}  // namespace

ImportedMesh import_arrays(const Communicator& comm, const MeshArrays& arrays, const MeshWishes& wishes) {
  std::vector<std::vector<std::uint8_t>> messages(comm.size());
  messages[0] = nlohmann::json::to_cbor(arrays);
  messages = comm.exchange(messages);
  return import_on_root(comm, [&] {
    ArrayReader reader;
    for (int rank = 0; rank < comm.size(); ++rank)
      reader.add(nlohmann::json::from_cbor(messages[rank]).get<MeshArrays>(), rank);
    ImportedMesh result = import_mesh(std::move(reader.list), wishes);
    for (const std::int64_t id : result.mesh.cell_ids) result.owners.push_back(reader.owners[id]);
    return result;
  });
}

}  // namespace larmor
