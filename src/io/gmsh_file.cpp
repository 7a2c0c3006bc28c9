#include <gmsh.h>

#include <algorithm>
#include <cstdio>
#include <cstring>
#include <memory>

#include "io/mesh_files.hpp"
#include "larmor/detail/core/error.hpp"
#include "mesh/cell_map.hpp"

namespace larmor {
namespace {

/// Gmsh would run any other text as a script, and takes some cut-off files for whole ones.
void check_ends(std::FILE* file) {
  std::string bytes(200, '\0');
  bytes.resize(std::fread(bytes.data(), 1, bytes.size(), file));
  if (bytes.rfind("$MeshFormat", 0) != 0)
    throw InputError("it does not start with $MeshFormat, as a mesh of Gmsh's does");
  std::fseek(file, -static_cast<long>(bytes.size()), SEEK_END);
  const std::string tail = trimmed(bytes.substr(0, std::fread(bytes.data(), 1, bytes.size(), file)));
  const std::string last = tail.substr(tail.find_last_of("\r\n") + 1);
  if (!contains(
          {"$EndElements", "$EndPeriodic", "$EndGhostElements", "$EndParametrizations", "$EndNodeData",
           "$EndElementData", "$EndElementNodeData", "$EndInterpolationScheme", "$EndPhysicalNames", "$EndComments"},
          last))
    throw InputError(text("it is cut off after ", std::ftell(file), " bytes, before the end of a section"));
}

struct GmshSession {
  GmshSession() {
    gmsh::initialize(0, nullptr, false);
    gmsh::option::setNumber("General.Terminal", 0);
  }
  GmshSession(const GmshSession&) = delete;
  GmshSession& operator=(const GmshSession&) = delete;
  ~GmshSession() {
    gmsh::clear();
    gmsh::finalize();
  }
};

/// The shape of one of Gmsh's types, and the entity at which each of its nodes lies.
struct ElementType {
  CellShape shape;
  std::vector<int> entities;

  ElementType(int type, std::size_t example) {
    std::string name;
    int order = 0;
    int nodes = 0;
    int corners = 0;
    std::vector<double> coordinates;
    gmsh::model::mesh::getElementProperties(type, name, shape.dimension, order, nodes, coordinates, corners);
    shape.simplex = shape.dimension > 1 && corners == shape.dimension + 1;
    if (corners != shape.corners() || order > 2) {
      throw InputError(text("element ", example, " is a ", name,
                            "; expected lines, triangles, quadrilaterals, tetrahedra or hexahedra of order 1 or 2"));
    }
    for (std::size_t node = 0; node < std::size_t(nodes); ++node) {
      Position place{};
      std::copy_n(coordinates.data() + node * shape.dimension, shape.dimension, place.begin());
      int& entity = entities.emplace_back();
      while (entity + 1 < shape.entities() && length(as_vec(shape.centre(entity)) - as_vec(place)) > 1e-9) ++entity;
    }
  }
};

class GmshReader {
 public:
  CellList read() {
    std::vector<double> coordinates;
    std::vector<double> unused;
    std::vector<std::size_t> tags;
    gmsh::model::mesh::getNodes(tags, coordinates, unused, -1, -1, false, false);
    for (std::size_t i = 0; i < tags.size(); ++i) {
      places_.emplace_back(tags[i], static_cast<int>(i));
      list_.points.push_back({coordinates[3 * i], coordinates[3 * i + 1], coordinates[3 * i + 2]});
    }
    std::sort(places_.begin(), places_.end());
    int dimension = 4;
    while (list_.numbers.empty() && --dimension > 0) read_elements(dimension, true);
    if (dimension > 0) read_elements(dimension - 1, false);
    return std::move(list_);
  }

 private:
  /// A group without a name goes by its number.
  static Names groups_of(int dimension, int entity) {
    std::vector<int> groups;
    gmsh::model::getPhysicalGroupsForEntity(dimension, entity, groups);
    Names names(groups.size());
    for (std::size_t g = 0; g < groups.size(); ++g) {
      gmsh::model::getPhysicalName(dimension, std::abs(groups[g]), names[g]);
      names[g] = trimmed(names[g]).empty() ? text(std::abs(groups[g])) : trimmed(names[g]);
    }
    return names;
  }

  int place_of(std::size_t tag) const {
    const auto found = std::lower_bound(places_.begin(), places_.end(), std::pair{tag, 0});
    return found != places_.end() && found->first == tag ? found->second : CellList::none;
  }

  void read_elements(int dimension, bool are_cells) {
    gmsh::vectorpair entities;
    gmsh::model::getEntities(entities, dimension);
    for (const auto& entity : entities) {
      const int label = (are_cells ? list_.region_names : list_.side_names).number(groups_of(dimension, entity.second));
      std::vector<int> types;
      std::vector<std::vector<std::size_t>> numbers;
      std::vector<std::vector<std::size_t>> tags;
      gmsh::model::mesh::getElements(types, numbers, tags, dimension, entity.second);
      for (std::size_t t = 0; t < types.size(); ++t) {
        if (!numbers[t].empty()) add({types[t], numbers[t].front()}, numbers[t], tags[t], label, are_cells);
      }
    }
  }

  void add(const ElementType& type, const std::vector<std::size_t>& numbers, const std::vector<std::size_t>& tags,
           int label, bool are_cells) {
    std::vector<int> points(tags.size());
    std::transform(tags.begin(), tags.end(), points.begin(), [&](std::size_t tag) { return place_of(tag); });
    if (are_cells) list_.expect(type.shape, std::int64_t(numbers.size()), text("the group of cell ", numbers.front()));
    for (std::size_t i = 0; i < numbers.size(); ++i) {
      const int* nodes = &points.at(i * type.entities.size());
      if (are_cells) list_.add_cell(static_cast<std::int64_t>(numbers[i]), label, type.entities, nodes);
      if (!are_cells) list_.facets.emplace_back(CellList::key_of(nodes, type.shape.corners()), label);
    }
  }

  CellList list_;
  std::vector<std::pair<std::size_t, int>> places_;  ///< Of the nodes, by tag.
};

}  // namespace

CellList read_gmsh(const std::string& path) {
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> file(std::fopen(path.c_str(), "rb"), std::fclose);
  if (!file) throw InputError(text("it cannot be read: ", std::strerror(errno)));
  check_ends(file.get());
  const GmshSession session;
  try {
    // Under its own name, Gmsh would also run a script of options that lies beside it.
    gmsh::merge(text("/dev/fd/", fileno(file.get())));
    return GmshReader().read();
  } catch (const InputError&) {
    throw;
  } catch (...) {
    std::string reason;
    gmsh::logger::getLastError(reason);
    if (reason.empty() || reason.find("/dev/fd/") != std::string::npos) reason = "a section of it is damaged";
    throw InputError("Gmsh cannot read it: " + reason);
  }
}

}  // namespace larmor
