#include "solvers/algebra/lu_cost.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "solvers/algebra/host_lu.hpp"

namespace larmor {
namespace {

constexpr bool has_mumps = LARMOR_MUMPS;

/// The cells along the axis that has most, over the geometric mean for all axes. Collective.
double elongation(const Mesh& mesh) {
  if (mesh.is_imported) return 1;  // Its cells may crowd anywhere.
  const int nodes = mesh.nodes_per_cell();
  std::vector<double> ends(6, -HUGE_VAL);  // Of the mesh: x, and then -x.
  std::array<double, 3> widths{};          // Of the cells, summed.
  for (int cell = 0; cell < mesh.owned_cells; ++cell) {
    const Position* first = &mesh.nodes[std::size_t(cell) * nodes];
    for (int d = 0; d < mesh.dimension(); ++d) {
      const auto [low, high] =
          std::minmax_element(first, first + nodes, [d](const Position& a, const Position& b) { return a[d] < b[d]; });
      widths[d] += (*high)[d] - (*low)[d];
      ends[d] = std::max(ends[d], (*high)[d]);
      ends[3 + d] = std::max(ends[3 + d], -(*low)[d]);
    }
  }
  mesh.comm.max(ends);
  mesh.comm.sum(widths.data(), widths.size());
  double most = 0, product = 1;
  for (int d = 0; d < mesh.dimension(); ++d) {
    const double layers = (ends[d] + ends[3 + d]) / widths[d];
    most = std::max(most, layers);
    product *= layers;
  }
  return most / std::pow(product, 1.0 / mesh.dimension());
}

}  // namespace

LuCost::LuCost(const Layout& layout) : unknowns(static_cast<double>(global_size(*layout.map()))) {
  const Mesh& mesh = layout.domain()->mesh;
  dimension = mesh.dimension();
  separator = unknowns / std::pow(mesh.comm.sum(mesh.owned_cells), 1.0 / dimension) / elongation(mesh);
  has_fast_solves = starts_with_multifrontal(mesh.comm, is_narrow());
}

bool LuCost::is_narrow() const { return separator < (dimension == 1 ? 400 : 150); }
bool LuCost::is_cheap() const {
  return is_affordable() && separator < (!has_mumps ? 600 : dimension < 3 ? 2500 : 1000);
}
bool LuCost::is_affordable() const { return unknowns < 5e6 && separator < (has_mumps ? 10'000 : 2000); }

double LuCost::solves_per_factorisation() const { return 8 + separator / (has_fast_solves ? 25 : 100); }

}  // namespace larmor
