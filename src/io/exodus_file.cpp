#include <exodusII.h>

#include <Shards_BasicTopologies.hpp>
#include <algorithm>
#include <filesystem>

#include "io/mesh_files.hpp"
#include "larmor/detail/core/error.hpp"

namespace larmor {
namespace {

/// Shards numbers nodes and sides as Exodus does. Here they are turned into entities and lists of nodes.
struct ExodusType {
  CellShape shape;
  std::vector<int> entities;
  const CellTopologyData* topology = nullptr;

  ExodusType(const std::string& name, int nodes, const std::string& block) {
    using namespace shards;
    const std::string kind = lower_case(name.substr(0, 3));
    const auto choose = [&](const Names& kinds, const std::vector<int>& counts, const CellShape& of,
                            const CellTopologyData* fullest) {
      if (!contains(kinds, kind) || std::count(counts.begin(), counts.end(), nodes) == 0) return;
      shape = of;
      topology = fullest;
    };
    choose({"bar", "bea", "tru", "edg"}, {2, 3}, {1, false}, getCellTopologyData<Line<3>>());
    choose({"tri"}, {3, 6}, {2, true}, getCellTopologyData<Triangle<6>>());
    choose({"qua"}, {4, 8, 9}, {2, false}, getCellTopologyData<Quadrilateral<9>>());
    choose({"tet"}, {4, 10}, {3, true}, getCellTopologyData<Tetrahedron<10>>());
    choose({"hex"}, {8, 20, 27}, {3, false}, getCellTopologyData<Hexahedron<27>>());
    if (topology == nullptr) {
      throw InputError(
          text("block '", block, "' has elements ", name, " of ", nodes,
               " nodes; expected bars, triangles, quadrilaterals, tetrahedra or hexahedra of order 1 or 2"));
    }
    entities.assign(topology->node_count, shape.entity_with((1U << shape.corners()) - 1));
    for (int v = 0; v < shape.corners(); ++v) entities[v] = shape.entity_with(1U << corner_of(v));
    for (int d = 1; d < shape.dimension; ++d) {
      for (unsigned i = 0; i < topology->subcell_count[d]; ++i) {
        const CellTopologyData_Subcell& part = topology->subcell[d][i];
        if (d < 2 || !shape.simplex) entities[part.node[part.topology->node_count - 1]] = entity_of(part);
      }
    }
    entities.resize(nodes);
  }

  /// Exodus goes around a quadrilateral.
  int corner_of(unsigned vertex) const { return static_cast<int>(shape.simplex ? vertex : vertex ^ (vertex >> 1 & 1)); }

  int entity_of(const CellTopologyData_Subcell& part) const {
    unsigned corners = 0;
    for (unsigned v = 0; v < part.topology->vertex_count; ++v) corners |= 1U << corner_of(part.node[v]);
    return shape.entity_with(corners);
  }
};

class ExodusReader {
 public:
  explicit ExodusReader(const std::string& path) {
    int word_size = sizeof(double);
    int stored_size = 0;
    float version = 0;
    file_ = ex_open(path.c_str(), EX_READ, &word_size, &stored_size, &version);
    if (file_ < 0) throw InputError("it is no Exodus II file, or it is cut off");
  }
  ExodusReader(const ExodusReader&) = delete;
  ExodusReader& operator=(const ExodusReader&) = delete;
  ~ExodusReader() { ex_close(file_); }

  CellList read(double file_bytes) {
    ex_init_params sizes{};
    require(ex_get_init_ext(file_, &sizes), "its sizes");
    if (double(sizes.num_nodes + sizes.num_elem + sizes.num_elem_blk + sizes.num_side_sets) > 100 * file_bytes)
      throw InputError("it is cut off, or its sizes are damaged");
    require(ex_set_max_name_length(file_, longest_name), "its names");
    std::array<std::vector<double>, 3> coordinates;
    for (auto& axis : coordinates) axis.resize(sizes.num_nodes);
    require(ex_get_coord(file_, coordinates[0].data(), coordinates[1].data(), coordinates[2].data()), "its nodes");
    for (std::int64_t i = 0; i < sizes.num_nodes; ++i)
      list_.points.push_back({coordinates[0][i], coordinates[1][i], coordinates[2][i]});
    numbers_.resize(sizes.num_elem);
    require(ex_get_id_map(file_, EX_ELEM_MAP, numbers_.data()), "its cells' numbers");
    for (const int id : ids(EX_ELEM_BLOCK, sizes.num_elem_blk)) read_block(id);
    for (const int id : ids(EX_SIDE_SET, sizes.num_side_sets)) read_side_set(id);
    return std::move(list_);
  }

 private:
  static constexpr int longest_name = 255;

  static void require(int status, const std::string& what) {
    if (status < 0) throw InputError(text(what, " cannot be read; it may be cut off"));
  }

  std::vector<int> ids(ex_entity_type kind, std::int64_t count) const {
    std::vector<int> result(count);
    if (count > 0) require(ex_get_ids(file_, kind, result.data()), "its blocks and side sets");
    return result;
  }

  std::string name_of(ex_entity_type kind, int id, const std::string& prefix) const {
    std::array<char, longest_name + 1> name{};
    ex_get_name(file_, kind, id, name.data());
    return trimmed(name.data()).empty() ? text(prefix, id) : trimmed(name.data());
  }

  void read_block(int id) {
    const std::string name = name_of(EX_ELEM_BLOCK, id, "block_");
    ex_block block{};
    block.id = id;
    block.type = EX_ELEM_BLOCK;
    require(ex_get_block_param(file_, &block), text("block '", name, "'"));
    if (block.num_entry == 0) return;
    const ExodusType& type = type_.emplace(block.topology, static_cast<int>(block.num_nodes_per_entry), name);
    list_.expect(type.shape, block.num_entry, text("block '", name, "'"));
    if (list_.cells() + block.num_entry > std::int64_t(numbers_.size())) throw InputError("its sizes are damaged");
    std::vector<int> nodes(block.num_entry * block.num_nodes_per_entry);
    require(ex_get_conn(file_, EX_ELEM_BLOCK, id, nodes.data(), nullptr, nullptr), text("block '", name, "'"));
    for (int& node : nodes) {
      if (node <= 0) throw InputError(text("it is cut off or damaged within block '", name, "'"));
      --node;
    }
    const int region = list_.region_names.number({name});
    for (std::size_t first = 0; first < nodes.size(); first += type.entities.size())
      list_.add_cell(numbers_[list_.cells()], region, type.entities, &nodes[first]);
  }

  void read_side_set(int id) {
    const std::string name = name_of(EX_SIDE_SET, id, "surface_");
    int count = 0;
    int factors = 0;
    require(ex_get_set_param(file_, EX_SIDE_SET, id, &count, &factors), text("side set '", name, "'"));
    if (count <= 0 || !type_) return;
    std::vector<int> cells(count);
    std::vector<int> sides(count);
    require(ex_get_set(file_, EX_SIDE_SET, id, cells.data(), sides.data()), text("side set '", name, "'"));
    const CellShape& shape = list_.shape;
    const int label = list_.side_names.number({name});
    for (int i = 0; i < count; ++i) {
      if (cells[i] < 1 || cells[i] > list_.cells() || sides[i] < 1 || sides[i] > shape.faces())
        throw InputError(text("it is cut off or damaged within side set '", name, "'"));
      const CellTopologyData_Subcell& side = type_->topology->subcell[shape.dimension - 1][sides[i] - 1];
      std::vector<int> points(side.topology->vertex_count);
      for (std::size_t v = 0; v < points.size(); ++v)
        points[v] = list_.node(cells[i] - 1, type_->entities[side.node[v]]);
      list_.facets.emplace_back(CellList::key_of(points.data(), static_cast<int>(points.size())), label);
    }
  }

  int file_;
  CellList list_;
  std::vector<int> numbers_;
  std::optional<ExodusType> type_;
};

}  // namespace

CellList read_exodus(const std::string& path) {
  return ExodusReader(path).read(static_cast<double>(std::filesystem::file_size(path)));
}

}  // namespace larmor
