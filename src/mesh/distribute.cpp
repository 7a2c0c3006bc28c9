#include "mesh/distribute.hpp"

#include <algorithm>
#include <map>

#include "mesh/cell_map.hpp"
#include "mesh/partition.hpp"

namespace larmor {
namespace {

using CellsByRank = std::vector<std::vector<int>>;

/// Appends what this rank receives to `to`, from the highest rank first. Returns each new cell's sender.
std::vector<int> send_cells(const Mesh& from, const CellsByRank& lists, Mesh& to) {
  std::vector<int> senders;
  const auto send = [&](auto table, std::size_t width) {
    std::vector<std::decay_t<decltype(from.*table)>> rows(lists.size());
    for (std::size_t rank = 0; rank < lists.size(); ++rank) {
      for (const int cell : lists[rank])
        std::copy_n(&(from.*table)[cell * width], width, std::back_inserter(rows[rank]));
    }
    rows = to.comm.exchange(rows);
    senders.clear();
    for (int rank = to.comm.size() - 1; rank >= 0; --rank) {
      (to.*table).insert((to.*table).end(), rows[rank].begin(), rows[rank].end());
      senders.insert(senders.end(), rows[rank].size() / width, rank);
    }
  };
  send(&Mesh::cell_ids, 1);
  send(&Mesh::corners, from.shape.corners());
  send(&Mesh::nodes, from.nodes_per_cell());
  send(&Mesh::sides, from.shape.faces());
  send(&Mesh::regions, 1);
  return senders;
}

struct Touch {
  std::int64_t vertex;
  int rank;

  bool operator<(const Touch& other) const { return std::tie(vertex, rank) < std::tie(other.vertex, other.rank); }
};

/// The other ranks that touch this rank's vertices. Each vertex has a rank that keeps the list.
std::multimap<std::int64_t, int> find_sharers(const Mesh& mesh) {
  const Communicator& comm = mesh.comm;
  std::vector<std::int64_t> vertices(mesh.corners.size());
  std::transform(mesh.corners.begin(), mesh.corners.end(), vertices.begin(), [](const Corner& c) { return c.vertex; });
  std::sort(vertices.begin(), vertices.end());
  vertices.erase(std::unique(vertices.begin(), vertices.end()), vertices.end());
  std::vector<std::vector<Touch>> outgoing(comm.size());
  for (const std::int64_t vertex : vertices) outgoing[vertex % comm.size()].push_back({vertex, comm.rank()});
  std::vector<Touch> touches;
  for (const auto& part : comm.exchange(outgoing)) touches.insert(touches.end(), part.begin(), part.end());
  std::sort(touches.begin(), touches.end());

  outgoing.assign(comm.size(), {});
  for (std::size_t i = 0; i < touches.size(); ++i) {
    for (std::size_t j = i + 1; j < touches.size() && touches[j].vertex == touches[i].vertex; ++j) {
      outgoing[touches[i].rank].push_back(touches[j]);
      outgoing[touches[j].rank].push_back(touches[i]);
    }
  }
  std::multimap<std::int64_t, int> sharers;
  for (const auto& part : comm.exchange(outgoing)) {
    for (const Touch& touch : part) sharers.emplace(touch.vertex, touch.rank);
  }
  return sharers;
}

void add_ghosts(Mesh& mesh) {
  const auto sharers = find_sharers(mesh);
  CellsByRank lists(mesh.comm.size());
  for (std::size_t use = 0; use < mesh.corners.size(); ++use) {
    const int cell = static_cast<int>(use / mesh.shape.corners());
    for (auto [sharer, end] = sharers.equal_range(mesh.corners[use].vertex); sharer != end; ++sharer) {
      std::vector<int>& list = lists[sharer->second];
      if (list.empty() || list.back() != cell) list.push_back(cell);
    }
  }
  for (const int owner : send_cells(mesh, lists, mesh)) mesh.cell_owners.push_back(owner);
}

std::vector<int> choose_owners(const Mesh& whole, int ranks) {
  const NodeWeights at_centre = whole.weights_at(whole.shape.centre());
  std::vector<Position> centres(whole.cells());
  for (int cell = 0; cell < whole.cells(); ++cell) {
    const Vec<double> centre = map_point(whole, cell, at_centre).position;
    centres[cell] = {centre.x, centre.y, centre.z};
  }
  return partition(centres, whole.dimension(), std::min(ranks, whole.cells()));
}

}  // namespace

Mesh distribute(const Communicator& comm, const Mesh& whole, const std::vector<int>& owners) {
  if (comm.size() == 1) {
    Mesh mesh = whole;
    mesh.comm = comm;
    return mesh;
  }
  Mesh mesh{comm, whole.shape, whole.degree, whole.is_imported, 0, whole.side_parts};
  const std::vector<int> chosen = owners.size() < whole.cell_ids.size() ? choose_owners(whole, comm.size()) : owners;
  CellsByRank lists(comm.size());
  for (int cell = 0; cell < whole.cells(); ++cell) lists.at(chosen[cell]).push_back(cell);
  send_cells(whole, lists, mesh);
  mesh.owned_cells = mesh.cells();
  mesh.cell_owners.assign(mesh.owned_cells, comm.rank());
  add_ghosts(mesh);
  return mesh;
}

}  // namespace larmor
