#include "support/meshes.hpp"

#include <exodusII.h>
#include <gmsh.h>

#include <algorithm>
#include <iomanip>
#include <numeric>
#include <random>
#include <set>

#include "mesh/flaws.hpp"

namespace larmor::test {
namespace {

const Names side_names{"xmin", "xmax", "ymin", "ymax", "zmin", "zmax"};
const Names region_names{"left half", "right half"};

/// Between going round and Larmor's own order; it is its own inverse.
std::vector<int> round_about(std::vector<int> nodes, bool simplex) {
  for (std::size_t i = 2; i + 1 < nodes.size() && !simplex; i += 4) std::swap(nodes[i], nodes[i + 1]);
  return nodes;
}

std::vector<int> shuffled_numbers(std::size_t count, std::mt19937& random) {
  std::vector<int> numbers(count);
  std::iota(numbers.begin(), numbers.end(), 0);
  std::shuffle(numbers.begin(), numbers.end(), random);
  return numbers;
}

bool is_odd(const std::vector<int>& order) {
  bool odd = false;
  for (std::size_t i = 0; i < order.size(); ++i) {
    for (std::size_t j = 0; j < i; ++j) odd ^= order[j] > order[i];
  }
  return odd;
}

/// A symmetry of the cell, as the old corner for each new one.
std::vector<int> random_symmetry(const CellShape& shape, bool mirrors, std::mt19937& random) {
  while (true) {
    std::vector<int> order = shuffled_numbers(shape.simplex ? shape.corners() : shape.dimension, random);
    bool odd = is_odd(order);
    std::vector<int> corners(shape.corners());
    for (int d = 0; d < shape.dimension && !shape.simplex; ++d) {
      const int flipped = static_cast<int>(random() % 2);
      odd ^= flipped != 0;
      for (int c = 0; c < shape.corners(); ++c) corners[c] |= ((c >> d & 1) ^ flipped) << order[d];
    }
    if (mirrors || !odd) return shape.simplex ? order : corners;
  }
}

}  // namespace

Listing::Listing(int dimension, int cells_along_axis, bool simplex) {
  Box box{std::vector<int>(dimension, cells_along_axis)};
  box.simplex = simplex;
  const Mesh mesh = make_box_mesh(Communicator(MPI_COMM_SELF), box);
  const std::vector<int> hands = handedness(mesh);
  shape = mesh.shape;
  points.resize(std::max_element(mesh.corners.begin(), mesh.corners.end())->vertex + 1);
  for (int cell = 0; cell < mesh.cells(); ++cell) {
    std::vector<int> nodes;
    double middle = 0;
    for (int c = 0; c < shape.corners(); ++c) {
      const Position& plain = mesh.nodes[std::size_t(cell) * shape.corners() + c];
      middle += plain[0] / shape.corners();
      double bump = 0.04;
      for (int d = 0; d < dimension; ++d) bump *= std::sin((d == 0 ? 2 : 1) * M_PI * plain[d]);
      nodes.push_back(static_cast<int>(mesh.corner(cell, c).vertex) + 1);
      for (int d = 0; d < dimension; ++d) points[nodes.back() - 1][d] = plain[d] + bump / (d + 1);
    }
    for (int face = 0; face < shape.faces(); ++face) {
      if (mesh.side(cell, face) == Mesh::no_side) continue;
      std::vector<int> own = shape.corners_of(shape.face_entity(face));
      for (int& corner : own) corner = nodes[corner];
      faces.push_back({mesh.side(cell, face) + 1, round_about(own, shape.simplex)});
    }
    if (hands[cell] < 0) std::swap(nodes[0], nodes[1]);
    cells.push_back({middle < 0.5 ? 1 : 2, round_about(nodes, shape.simplex)});
  }
}

void Listing::shuffle(unsigned seed, bool mirrors) {
  std::mt19937 random(seed);
  const std::vector<int> numbers = shuffled_numbers(points.size(), random);
  const std::vector<Position> before = points;
  for (std::size_t i = 0; i < points.size(); ++i) points[numbers[i]] = before[i];
  for (auto* items : {&cells, &faces}) {
    std::shuffle(items->begin(), items->end(), random);
    for (Item& item : *items) {
      for (int& node : item.nodes) node = numbers[node - 1] + 1;
    }
  }
  for (Item& cell : cells) {
    const std::vector<int> old = round_about(cell.nodes, shape.simplex);
    std::vector<int> turned = random_symmetry(shape, mirrors, random);
    for (int& corner : turned) corner = old[corner];
    cell.nodes = round_about(turned, shape.simplex);
  }
}

std::string Listing::as_gmsh() const {
  const auto type = [&](int d) { return d < 2 ? 15 - 14 * d : 2 * d - (shape.simplex ? 2 : 1); };
  std::ostringstream file;
  file << std::setprecision(17) << "$MeshFormat\n2.2 0 8\n$EndMeshFormat\n$PhysicalNames\n"
       << 2 * shape.dimension + 2 << "\n";
  for (int s = 0; s < 2 * shape.dimension; ++s)
    file << shape.dimension - 1 << " " << s + 1 << " " << std::quoted(side_names[s]) << "\n";
  for (int r = 0; r < 2; ++r) file << shape.dimension << " " << r + 1 << " " << std::quoted(region_names[r]) << "\n";
  file << "$EndPhysicalNames\n$Nodes\n" << points.size() << "\n";
  int number = 0;
  for (const auto& [x, y, z] : points) file << ++number << " " << x << " " << y << " " << z << "\n";
  file << "$EndNodes\n$Elements\n" << cells.size() + faces.size();
  number = 0;
  for (const auto* items : {&cells, &faces}) {
    for (const Item& item : *items) {
      file << "\n"
           << ++number << " " << type(shape.dimension - (items == &faces ? 1 : 0)) << " 2 " << item.group << " "
           << item.group;
      for (const int node : item.nodes) file << " " << node;
    }
  }
  return file.str() + "\n$EndElements\n";
}

std::string Listing::as_exodus(const Folder& folder) const {
  using Sides = std::vector<std::vector<int>>;
  const std::map<std::string, std::pair<std::string, Sides>> types{
      {"triangles", {"TRI3", {{1, 2}, {2, 3}, {3, 1}}}},
      {"quadrilaterals", {"QUAD4", {{1, 2}, {2, 3}, {3, 4}, {4, 1}}}},
      {"tetrahedra", {"TETRA", {{1, 2, 4}, {2, 3, 4}, {1, 4, 3}, {1, 3, 2}}}},
      {"hexahedra", {"HEX8", {{1, 2, 6, 5}, {2, 3, 7, 6}, {3, 4, 8, 7}, {1, 5, 8, 4}, {1, 4, 3, 2}, {5, 6, 7, 8}}}}};
  const std::string& type = types.at(shape.name()).first;
  const Sides& sides = types.at(shape.name()).second;
  return Communicator().on_root([&] {
    int word = sizeof(double);
    std::string path = folder / "mesh.exo";
    const int file = ex_create(path.c_str(), EX_CLOBBER, &word, &word);
    ex_put_init(file, "test", shape.dimension, int(points.size()), int(cells.size()), 2, 0, 2L * shape.dimension);
    std::array<std::vector<double>, 3> axes;
    for (std::size_t i = 0; i < 3 * points.size(); ++i) axes.at(i % 3).push_back(points[i / 3][i % 3]);
    ex_put_coord(file, axes[0].data(), axes[1].data(), axes[2].data());
    std::map<std::set<int>, std::pair<int, int>> owners;
    for (int block = 1, number = 0; block <= 2; ++block) {
      std::vector<int> nodes;
      for (const Item& cell : cells) {
        if (cell.group != block) continue;
        nodes.insert(nodes.end(), cell.nodes.begin(), cell.nodes.end());
        ++number;
        for (int side = 0; side < shape.faces(); ++side) {
          std::set<int> corners;
          for (const int corner : sides[side]) corners.insert(cell.nodes[corner - 1]);
          owners[corners] = {number, side + 1};
        }
      }
      ex_put_block(file, EX_ELEM_BLOCK, block, type.c_str(), int(nodes.size()) / shape.corners(), shape.corners(), 0, 0,
                   0);
      ex_put_conn(file, EX_ELEM_BLOCK, block, nodes.data(), nullptr, nullptr);
      ex_put_name(file, EX_ELEM_BLOCK, block, region_names[block - 1].c_str());
    }
    for (int set = 1; set <= 2 * shape.dimension; ++set) {
      std::array<std::vector<int>, 2> lists;
      for (const Item& face : faces) {
        if (face.group != set) continue;
        const auto [cell, side] = owners.at({face.nodes.begin(), face.nodes.end()});
        lists[0].push_back(cell);
        lists[1].push_back(side);
      }
      ex_put_set_param(file, EX_SIDE_SET, set, int(lists[0].size()), 0);
      ex_put_set(file, EX_SIDE_SET, set, lists[0].data(), lists[1].data());
      ex_put_name(file, EX_SIDE_SET, set, side_names[set - 1].c_str());
    }
    ex_close(file);
    return path;
  });
}

std::string gmsh_mesh(const Folder& folder, const std::string& script, const std::string& name) {
  const std::string source = folder.write("mesh.geo", "SetFactory(\"OpenCASCADE\");\n" + script + "\n");
  return Communicator().on_root([&] {
    gmsh::initialize(0, nullptr, false);
    gmsh::option::setNumber("General.Terminal", 0);
    gmsh::open(source);
    gmsh::model::mesh::generate(3);
    gmsh::write(folder / name);
    gmsh::clear();
    gmsh::finalize();
    return folder / name;
  });
}

}  // namespace larmor::test
