#include "mesh/box.hpp"

#include <algorithm>
#include <limits>
#include <numeric>
#include <set>

namespace larmor {
namespace {

using Index = std::array<int, 3>;

template <class Body>
void for_each_index(const Index& first, const Index& end, const Body& body) {
  for (int k = first[2]; k < end[2]; ++k) {
    for (int j = first[1]; j < end[1]; ++j) {
      for (int i = first[0]; i < end[0]; ++i) body(Index{i, j, k});
    }
  }
}

/// The grid of ranks whose largest block, with a layer of ghosts where it is cut, is smallest.
Index rank_grid(int ranks, const Index& cells) {
  Index best{};
  double least = std::numeric_limits<double>::max();
  for (int x = 1; x <= ranks; ++x) {
    for (int y = 1; ranks % x == 0 && x * y <= ranks; ++y) {
      if (ranks / x % y != 0) continue;
      const Index grid{x, y, ranks / x / y};
      double size = 1;
      for (int d = 0; d < 3; ++d) {
        const int longest = (cells[d] + grid[d] - 1) / grid[d];
        size *= longest + (grid[d] > 1 ? 1 : 0);
      }
      if (size < least) {
        least = size;
        best = grid;
      }
    }
  }
  return best;
}

/// A cell within a brick: the brick's numbers for its corners and its faces, or -1 for a face inside the brick.
struct Piece {
  std::vector<int> corners, faces;
};

/// Kuhn's simplices: one for each path along the edges from the first corner to the last.
std::vector<Piece> pieces_of(const CellShape& shape) {
  if (!shape.simplex) {
    Piece brick{std::vector<int>(shape.corners()), std::vector<int>(shape.faces())};
    std::iota(brick.corners.begin(), brick.corners.end(), 0);
    std::iota(brick.faces.begin(), brick.faces.end(), 0);
    return {brick};
  }
  std::vector<Piece> pieces;
  std::vector<int> axes(shape.dimension);
  std::iota(axes.begin(), axes.end(), 0);
  do {
    Piece& piece = pieces.emplace_back(Piece{{0}, std::vector<int>(shape.faces(), -1)});
    for (const int axis : axes) piece.corners.push_back(piece.corners.back() | 1 << axis);
    piece.faces.front() = 2 * axes.front() + 1;
    piece.faces.back() = 2 * axes.back();
  } while (std::next_permutation(axes.begin(), axes.end()));
  return pieces;
}

class BoxBuilder {
 public:
  BoxBuilder(const Communicator& comm, const Box& box) : box_(box), pieces_(pieces_of(box.shape())) {
    mesh_.comm = comm;
    mesh_.shape = box.shape();
    std::copy(box.cells.begin(), box.cells.end(), cells_.begin());
    grid_ = rank_grid(comm.size(), cells_);
    mesh_.side_parts = box.sides();
    for (int face = 0, side = 0; face < 2 * mesh_.dimension(); ++face) {
      side_of_face_.at(face) = box.periodic.at(face / 2) ? Mesh::no_side : side++;
    }
  }

  Mesh build() {
    const int rank = mesh_.comm.rank();
    const Index block{rank % grid_[0], rank / grid_[0] % grid_[1], rank / grid_[0] / grid_[1]};
    Index first{};
    Index end{};
    for (int d = 0; d < 3; ++d) {
      first[d] = block_start(d, block[d]);
      end[d] = block_start(d, block[d] + 1);
    }
    for_each_index(first, end, [&](const Index& cell) { add(cell); });
    mesh_.owned_cells = mesh_.cells();
    if (mesh_.owned_cells > 0) add_ghosts(first, end);
    mesh_.sort_corners();
    return std::move(mesh_);
  }

 private:
  int block_start(int axis, std::int64_t block) const {
    return static_cast<int>((block * cells_[axis] + grid_[axis] - 1) / grid_[axis]);
  }

  int owner(const Index& cell) const {
    std::int64_t rank = 0;
    for (int d = 2; d >= 0; --d) rank = rank * grid_[d] + std::int64_t{cell[d]} * grid_[d] / cells_[d];
    return static_cast<int>(rank);
  }

  void add_ghosts(Index first, Index end) {
    for (int d = 0; d < mesh_.dimension(); ++d) {
      if (box_.periodic[d] || first[d] > 0) --first[d];
      if (box_.periodic[d] || end[d] < cells_[d]) ++end[d];
    }
    std::set<std::pair<int, Index>, std::greater<>> ghosts;
    for_each_index(first, end, [&](Index cell) {
      for (int d = 0; d < 3; ++d) cell[d] = (cell[d] + cells_[d]) % cells_[d];
      if (owner(cell) != mesh_.comm.rank()) ghosts.emplace(owner(cell), cell);
    });
    for (const auto& ghost : ghosts) add(ghost.second);
  }

  void add_corner(const Index& cell, int number) {
    Corner& corner = mesh_.corners.emplace_back(Corner{0, 0});
    Position& position = mesh_.nodes.emplace_back();
    for (int d = mesh_.dimension() - 1; d >= 0; --d) {
      const int i = cell[d] + (number >> d & 1);
      const int vertices = cells_[d] + (box_.periodic[d] ? 0 : 1);
      corner.vertex = corner.vertex * vertices + i % vertices;
      corner.image = corner.image * 4 + i / vertices;
      position[d] = box_.lower[d] + (box_.upper[d] - box_.lower[d]) * i / cells_[d];
    }
  }

  void add(const Index& cell) {
    const std::int64_t brick = (std::int64_t{cell[2]} * cells_[1] + cell[1]) * cells_[0] + cell[0];
    std::int64_t id = brick * static_cast<std::int64_t>(pieces_.size());
    // Every other brick is mirrored, so that no diagonal is favoured.
    const int mirrored = mesh_.shape.simplex ? cell[0] % 2 + cell[1] % 2 * 2 + cell[2] % 2 * 4 : 0;
    for (const Piece& piece : pieces_) {
      mesh_.cell_ids.push_back(id++);
      mesh_.cell_owners.push_back(owner(cell));
      mesh_.regions.push_back(0);
      for (const int number : piece.corners) add_corner(cell, number ^ mirrored);
      for (const int unmirrored : piece.faces) {
        const int face = unmirrored < 0 ? unmirrored : unmirrored ^ (mirrored >> unmirrored / 2 & 1);
        const bool outermost = face >= 0 && cell[face / 2] == (face % 2 == 0 ? 0 : cells_[face / 2] - 1);
        mesh_.sides.push_back(outermost ? side_of_face_.at(face) : Mesh::no_side);
      }
    }
  }

  const Box& box_;
  std::vector<Piece> pieces_;
  Index cells_{1, 1, 1};
  Index grid_{};
  std::array<int, 6> side_of_face_{};
  Mesh mesh_;
};

}  // namespace

double Box::cell_count() const {
  auto count = static_cast<double>(pieces_of(shape()).size());
  for (const int along_axis : cells) count *= along_axis;
  return count;
}

Parts Box::sides() const {
  Parts parts;
  for (std::size_t face = 0; face < 2 * cells.size(); ++face) {
    if (!periodic.at(face / 2)) parts.push_back({axis_names.at(face / 2) + std::string(face % 2 == 0 ? "min" : "max")});
  }
  return parts;
}

Mesh make_box_mesh(const Communicator& comm, const Box& box) { return BoxBuilder(comm, box).build(); }

}  // namespace larmor
