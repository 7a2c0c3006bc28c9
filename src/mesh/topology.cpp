#include "larmor/detail/mesh/topology.hpp"

#include <algorithm>
#include <numeric>

namespace larmor {
namespace {

constexpr int rank_shift = 31;

/// The bits of a corner's number along which the entity extends, and the bits that it fixes to one.
struct CornerBits {
  int spanned = 0;
  int fixed = 0;
};

CornerBits corner_bits(const std::vector<int>& corners) { return {corners.back() - corners.front(), corners.front()}; }

/// An entity's own axes start at its least corner; a face's first axis leads to the lesser of the next two.
Orientation orient(const Mesh& mesh, int cell, const CornerBits& bits) {
  const auto corner = [&](int offset) { return mesh.corner(cell, bits.fixed | offset); };
  int origin = 0;
  for (int offset = 1; offset <= bits.spanned; ++offset) {
    if ((offset & ~bits.spanned) == 0 && corner(offset) < corner(origin)) origin = offset;
  }
  const int first_axis = bits.spanned & -bits.spanned;
  const int second_axis = bits.spanned ^ first_axis;
  const bool swaps = second_axis != 0 && corner(origin ^ second_axis) < corner(origin ^ first_axis);
  return {static_cast<std::uint8_t>(origin | (swaps ? 8 : 0))};
}

/// The cell's axes along a face's normal, and then along the face's own first and second axis.
std::array<int, 3> own_axes(int dimension, int face, Orientation orientation) {
  const int normal = face / 2;
  std::array<int, 3> axes{normal, normal == 0 ? 1 : 0, normal == 2 ? 1 : 2};
  if (dimension == 3 && orientation.swaps()) std::swap(axes[1], axes[2]);
  return axes;
}

}  // namespace

Topology::Topology(const Mesh& mesh)
    : per_cell_(mesh.shape.entities()), indices_(place(mesh.cells(), 0)), orientations_(indices_.size()) {
  for (int dimension = 0; dimension <= mesh.dimension(); ++dimension) {
    const std::vector<int> alike = mesh.shape.entities_of_dimension(dimension);
    if (dimension == mesh.dimension()) {
      for (int cell = 0; cell < mesh.cells(); ++cell) indices_[place(cell, alike[0])] = cell;
    }
    const int count = dimension == mesh.dimension() ? mesh.cells() : identify(mesh, alike);
    entities_.at(dimension) = distribute(mesh, alike, count);
  }
}

/// Gives equal provisional indices to the entities that are the same, and returns how many there are.
/// An entity is known by its least corner, the one opposite or the greatest, and the sum of all.
int Topology::identify(const Mesh& mesh, const std::vector<int>& alike) {
  struct Use {
    std::int64_t least, opposite, sum;
    int images;
    unsigned place;

    auto key() const { return std::tie(least, opposite, sum, images); }
  };
  std::vector<std::vector<int>> corners(per_cell_);
  for (const int entity : alike) corners[entity] = mesh.shape.corners_of(entity);
  std::vector<Use> uses;
  uses.reserve(mesh.cells() * alike.size());
  for (int cell = 0; cell < mesh.cells(); ++cell) {
    for (const int entity : alike) {
      int first = corners[entity].front();
      int last = corners[entity].back();
      if (!mesh.shape.simplex) {
        const CornerBits bits = corner_bits(corners[entity]);
        const Orientation orientation = orientations_[place(cell, entity)] = orient(mesh, cell, bits);
        first = bits.fixed | (orientation.bits & bits.spanned);
        last = first ^ bits.spanned;
      }
      const Corner& least = mesh.corner(cell, first);
      const Corner& opposite = mesh.corner(cell, last);
      Use& use = uses.emplace_back(Use{least.vertex, opposite.vertex, 0, 256 * (opposite.image - least.image),
                                       static_cast<unsigned>(place(cell, entity))});
      for (const int corner : corners[entity]) {
        use.sum += mesh.corner(cell, corner).vertex;
        use.images += mesh.corner(cell, corner).image - least.image;
      }
    }
  }
  std::stable_sort(uses.begin(), uses.end(), [](const Use& a, const Use& b) { return a.key() < b.key(); });
  int count = 0;
  for (std::size_t i = 0; i < uses.size(); ++i) {
    if (i == 0 || uses[i].key() != uses[i - 1].key()) ++count;
    indices_[uses[i].place] = count - 1;
  }
  return count;
}

/// Replaces provisional indices by final ones: owned entities in the order of their cells, then ghosts.
Entities Topology::distribute(const Mesh& mesh, const std::vector<int>& alike, int count) {
  const auto for_each_use = [&](int cells, const auto& body) {
    std::size_t use = 0;
    for (int cell = 0; cell < cells; ++cell) {
      for (const int entity : alike) body(cell, indices_[place(cell, entity)], use++);
    }
  };
  std::vector<int> owners(count, mesh.comm.size());
  for_each_use(mesh.cells(), [&](int cell, int i, auto) { owners[i] = std::min(owners[i], mesh.cell_owners[cell]); });

  Entities entities;
  std::vector<int> final_index(count, -1);
  std::vector<std::int64_t> address(count, -1);
  for_each_use(mesh.owned_cells, [&](int, int i, auto) {
    if (owners[i] != mesh.comm.rank() || final_index[i] >= 0) return;
    final_index[i] = entities.owned++;
    address[i] = std::int64_t{owners[i]} << rank_shift | final_index[i];
  });

  // The first round completes the owned cells, and the second passes that on to their ghosts.
  std::vector<std::int64_t> table(mesh.cells() * alike.size());
  for (int round = 0; round < 2; ++round) {
    for_each_use(mesh.owned_cells, [&](int, int i, std::size_t use) { table[use] = address[i]; });
    mesh.share(table, static_cast<int>(alike.size()));
    for_each_use(mesh.cells(), [&](int, int i, std::size_t use) { address[i] = std::max(address[i], table[use]); });
  }

  std::vector<int> ghosts;
  for (int i = 0; i < count; ++i) {
    if (final_index[i] < 0) ghosts.push_back(i);
  }
  // Cells keep the mesh's order; MueLu wants the other ghosts rank by rank.
  if (alike.size() > 1) std::sort(ghosts.begin(), ghosts.end(), [&](int a, int b) { return address[a] < address[b]; });
  for (const int i : ghosts) {
    final_index[i] = entities.owned + static_cast<int>(entities.ghosts.size());
    entities.ghosts.push_back({int(address[i] >> rank_shift), int(address[i] % (std::int64_t{1} << rank_shift))});
  }
  for_each_use(mesh.cells(), [&](int, int& i, auto) { i = final_index[i]; });
  return entities;
}

CornerOrder Topology::turn_to_match(const CellShape& shape, int cell, int face, int other, int other_face) const {
  CornerOrder corners = same_corners;
  if (shape.simplex) {
    for (int c = 0; c < shape.corners(); ++c) {
      const int within_face = c - (c > face ? 1 : 0);
      corners.at(c) = c == face ? other_face : within_face + (within_face >= other_face ? 1 : 0);
    }
    return corners;
  }
  const Orientation here = orientation(cell, shape.face_entity(face));
  const Orientation there = orientation(other, shape.face_entity(other_face));
  const auto mine = own_axes(shape.dimension, face, here);
  const auto its = own_axes(shape.dimension, other_face, there);
  for (int c = 0; c < shape.corners(); ++c) {
    corners.at(c) = 0;
    for (int a = 0; a < shape.dimension; ++a) {
      const bool reversed = a == 0 ? face % 2 == other_face % 2 : here.reverses(mine[a]) != there.reverses(its[a]);
      if (((c >> mine[a] & 1) != 0) != reversed) corners.at(c) |= 1U << its[a];
    }
  }
  return corners;
}

std::vector<Neighbour> Topology::neighbours(const Mesh& mesh) const {
  const int faces = mesh.shape.faces();
  const Entities& all = entities(mesh.dimension() - 1);
  std::vector<std::array<int, 2>> uses(all.owned + all.ghosts.size(), {-1, -1});
  const auto uses_of = [&](int use) -> auto& { return uses[index(use / faces, mesh.shape.face_entity(use % faces))]; };
  for (int use = 0; use < mesh.cells() * faces; ++use) uses_of(use)[uses_of(use)[0] < 0 ? 0 : 1] = use;

  std::vector<Neighbour> result(std::size_t(mesh.owned_cells) * faces);
  for (int use = 0; use < mesh.owned_cells * faces; ++use) {
    const int other = uses_of(use)[uses_of(use)[0] == use ? 1 : 0];
    if (other < 0) continue;
    result[use] = {other / faces, turn_to_match(mesh.shape, use / faces, use % faces, other / faces, other % faces)};
  }
  return result;
}

}  // namespace larmor
