#include "solvers/algebra/supernodes.hpp"

#include <trilinos_amd.h>
#include <trilinos_camd.h>

#include <algorithm>
#include <array>
#include <new>
#include <stdexcept>
#include <utility>

namespace larmor {
namespace {

/// No row counts as dense. At a high order every one would, and be left unordered.
std::vector<int> minimum_degree_order(const HostRows& rows) {
  std::vector<int> order(rows.count());
  std::array<double, std::max(TRILINOS_AMD_CONTROL, TRILINOS_CAMD_CONTROL)> control{};
  int status = 0;
  if (rows.is_late.empty()) {
    trilinos_amd_defaults(control.data());
    control[TRILINOS_AMD_DENSE] = -1;
    status = trilinos_amd_order(rows.count(), rows.offsets.data(), rows.columns.data(), order.data(), control.data(),
                                nullptr);
  } else {
    trilinos_camd_defaults(control.data());
    control[TRILINOS_CAMD_DENSE] = -1;
    status = trilinos_camd_order(rows.count(), rows.offsets.data(), rows.columns.data(), order.data(), control.data(),
                                 nullptr, rows.is_late.data());
  }
  if (status == TRILINOS_AMD_OUT_OF_MEMORY) throw std::bad_alloc();  // CAMD has the same codes.
  if (status < 0) throw std::logic_error("the ordering by minimum degree refused a pattern");
  return order;
}

/// For each unknown, the later ones that it is coupled to either way; some twice.
std::vector<std::vector<int>> later_neighbours(const HostRows& rows, const std::vector<int>& place) {
  std::vector<std::vector<int>> later(rows.count());
  for (int row = 0; row < rows.count(); ++row) {
    for (int k = rows.offsets[row]; k < rows.offsets[row + 1]; ++k) {
      const auto [low, high] = std::minmax(place[row], place[rows.columns[k]]);
      if (low < high) later[low].push_back(high);
    }
  }
  return later;
}

}  // namespace

/// A column of L has the pattern of its own column of A, and of its children in the elimination tree (Davis, Direct
/// Methods for Sparse Linear Systems, 4.1). It joins the node before it if that is a child, and gains few zeros by it.
Supernodes::Supernodes(const HostRows& rows)
    : original(minimum_degree_order(rows)), place(rows.count()), node_of(rows.count()) {
  constexpr double most_share_of_zeros = 0.03;
  const int count = rows.count();
  for (int i = 0; i < count; ++i) place[original[i]] = i;
  const std::vector<std::vector<int>> later = later_neighbours(rows, place);
  std::vector<std::vector<int>> children(count);
  std::vector<int> seen_by(count, -1);
  double zeros = 0;  // In the last node's columns of L.
  for (int j = 0; j < count; ++j) {
    std::vector<int> border;
    const auto add = [&](const std::vector<int>& unknowns) {
      for (const int i : unknowns) {
        if (i > j && std::exchange(seen_by[i], j) != j) border.push_back(i);
      }
    };
    for (const int child : children[j]) add(nodes[child].border);
    add(later[j]);

    const bool follows_child = j > 0 && !children[j].empty() && children[j].back() == node_of[j - 1];
    if (follows_child)
      zeros += 1.0 * nodes.back().size * static_cast<double>(border.size() + 1 - nodes.back().border.size());
    if (!follows_child || zeros > most_share_of_zeros * nodes.back().size * nodes.back().width()) {
      nodes.push_back({j, 0, {}});
      zeros = 0;
    }
    node_of[j] = static_cast<int>(nodes.size()) - 1;
    if (!border.empty()) children[*std::min_element(border.begin(), border.end())].push_back(node_of[j]);
    ++nodes.back().size;
    nodes.back().border = std::move(border);
  }
  for (Node& node : nodes) {
    std::sort(node.border.begin(), node.border.end());
    if (!node.border.empty()) node.parent = node_of[node.border.front()];
  }
}

}  // namespace larmor
