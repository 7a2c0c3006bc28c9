#include "solvers/cell_masses.hpp"

#include <iomanip>

#include "core/failure.hpp"
#include "fem/measures.hpp"
#include "mesh/cell_map.hpp"

namespace larmor {
namespace {

/// For each axis, the largest square of a cell's greatest width over its width along that axis. Collective.
std::array<double, 3> squared_aspects(const Mesh& mesh) {
  const NodeWeights at_centre = mesh.weights_at(mesh.shape.centre());
  const InverseWidths inverse_widths(mesh);
  const std::vector<Position> covectors = mesh.shape.width_covectors();
  std::array<double, 3> aspects{1, 1, 1};
  for (int cell = 0; cell < mesh.owned_cells; ++cell) {
    const MappedPoint centre = map_point(mesh, cell, at_centre);
    const std::vector<double> inverses = inverse_widths(cell);
    const double least = *std::min_element(inverses.begin(), inverses.end());
    for (const Position& covector : covectors) {
      const Vec<double> ratios = centre.covector(covector) / least;
      aspects = {std::max(aspects[0], ratios.x * ratios.x), std::max(aspects[1], ratios.y * ratios.y),
                 std::max(aspects[2], ratios.z * ratios.z)};
    }
  }
  for (double& aspect : aspects) aspect = mesh.comm.max(aspect);
  return aspects;
}

/// The same diffusion, but as nothing along the axes that a side with prescribed values faces. Where the strong
/// direction reaches such a side, the weak one hardly matters. Collective.
CellMasses::Diffusion where_unheld(CellMasses::Diffusion diffusion, const Space& space) {
  const Mesh& mesh = space.domain()->mesh;
  const std::vector<int>& held = space.dirichlet_sides();
  const NodeWeights at_centre = mesh.weights_at(mesh.shape.centre());
  std::array<double, 3> facing{};
  for (int cell = 0; cell < mesh.owned_cells; ++cell) {
    for (int face = 0; face < mesh.shape.faces(); ++face) {
      if (std::count(held.begin(), held.end(), mesh.side(cell, face)) == 0) continue;
      const Vec<double> outward = map_point(mesh, cell, at_centre).covector(mesh.shape.outward(face));
      const Vec<double> normal = outward / length(outward);
      facing = {std::max(facing[0], std::abs(normal.x)), std::max(facing[1], std::abs(normal.y)),
                std::max(facing[2], std::abs(normal.z))};
    }
  }
  for (int axis = 0; axis < 3; ++axis) {
    if (mesh.comm.max(facing.at(axis)) > 0.5) diffusion.squared_aspects[axis] = 0;
  }
  return diffusion;
}

CellMasses::Diffusion diffusion_of(const PointMatrices& cell_matrices, const FieldPtr& field, double wavenumber) {
  constexpr int none = CellMasses::Diffusion::none;
  if (field->space->family() != Family::hgrad) return {0, none, {}, 0, {}};
  const Mesh& mesh = field->space->domain()->mesh;
  const auto [x, y, z] = squared_aspects(mesh);
  CellMasses::Diffusion found{mesh.dimension(), none, {}, wavenumber * wavenumber, {x, y, z}};
  const auto row_of = [&](Derivative derivative, int to, int from) {
    for (const PointMatrices::Stage& stage : cell_matrices.stages) {
      const auto entry = stage.rows.find({{{field, derivative}, to}, {{field, derivative}, from}});
      if (stage.place == Place::cell && entry != stage.rows.end()) return entry->second;
    }
    return none;
  };
  found.mass = row_of(Derivative::value, 0, 0);
  for (int i = 0; i < found.dimension; ++i) {
    for (int j = 0; j < found.dimension; ++j) found.tensor[i][j] = row_of(Derivative::gradient, i, j);
  }
  return found;
}

/// Widens a range by the weakest and the strongest direction at a cell's first point, if they differ much. The least
/// pivot of the symmetric part of the tensor stands for its least eigenvalue; one that is round-off belongs to a
/// direction without diffusion. Thin cells may make the strongest stronger.
KOKKOS_INLINE_FUNCTION void add_directions(const CellMasses::Diffusion& diffusion, const double* stored,
                                           Kokkos::MinMaxScalar<double>& range) {
  constexpr double round_off = 1e-14, nearly_isotropic = 1e-2;
  const auto at = [&](int row) { return row == CellMasses::Diffusion::none ? 0 : stored[std::ptrdiff_t{row} * lanes]; };
  const int n = diffusion.dimension;
  double k[3][3] = {}, trace = 0, strongest = 0, weakest = HUGE_VAL;
  for (int i = 0; i < n; ++i) {
    for (int j = 0; j < n; ++j) k[i][j] = (at(diffusion.tensor[i][j]) + at(diffusion.tensor[j][i])) / 2;
    trace += std::fabs(k[i][i]);
    strongest += std::fabs(k[i][i]) * diffusion.squared_aspects[i];
  }
  const bool is_diagonal = k[0][1] == 0 && k[0][2] == 0 && k[1][2] == 0;
  for (int p = 0; p < n; ++p) {
    if (!(std::fabs(k[p][p]) > (is_diagonal ? 0 : round_off * trace))) continue;
    weakest = std::fmin(weakest, std::fabs(k[p][p]));
    for (int i = p + 1; i < n; ++i) {
      for (int j = p + 1; j < n; ++j) k[i][j] -= k[i][p] * k[p][j] / k[p][p];
    }
  }
  const double mass = std::fabs(at(diffusion.mass));
  if (!(weakest < nearly_isotropic * strongest)) return;
  range.min_val = std::fmin(range.min_val, mass + diffusion.squared_wavenumber * weakest);
  range.max_val = std::fmax(range.max_val, mass + diffusion.squared_wavenumber * strongest);
}

}  // namespace

CellMasses::CellMasses(const PointMatrices& cell_matrices, const FieldPtr& field)
    : cells_(cell_matrices.cells), values_("cell masses", cells_.count) {
  // In HCurl every gradient is as smooth as can be.
  const double wavenumber = field->space->family() == Family::hcurl ? 0 : 1 / extent(field->space->domain()->mesh);
  const auto factor = [&](const Channel& channel) {
    return channel.operand.derivative == Derivative::value ? 1 : wavenumber;
  };
  std::vector<Entry> entries;
  for (const PointMatrices::Stage& stage : cell_matrices.stages) {
    for (const auto& [coupling, row] : stage.rows) {
      const auto& [to, from] = coupling;
      // A potential's source stands unscaled in the rows of its flux, whose round-off would hide those of its level.
      if (field->algebraic && field->space->family() == Family::hgrad && from.operand.derivative == Derivative::value)
        continue;
      if (to.operand.field == field && from.operand.field == field && factor(to) * factor(from) > 0)
        entries.push_back({row, stage.quadrature.size(), to.entry, factor(to) * factor(from)});
    }
  }
  entries_ = to_device("entries of a field", entries);
  diffusion_ = diffusion_of(cell_matrices, field, wavenumber);
  unheld_diffusion_ = where_unheld(diffusion_, *field->space);
}

void CellMasses::update() const {
  const auto entries = entries_;
  const auto values = values_;
  const double* stored = cells_.stored.data();
  const int rows = cells_.stored_rows;
  Kokkos::parallel_for(
      "larmor::cell masses", range_over(values), KOKKOS_LAMBDA(std::ptrdiff_t cell) {
        double sums[3] = {};
        for (std::size_t e = 0; e < entries.size(); ++e) {
          const Entry entry = entries(e);
          const double* first = stored + (cell / lanes * rows + entry.stored_row) * lanes + cell % lanes;
          for (std::ptrdiff_t q = 0; q < entry.points; ++q)
            sums[entry.component] += entry.factor * std::fabs(first[q * lanes]) / entry.points;
        }
        const double largest = larger(sums[0], larger(sums[1], sums[2]));
        values(cell) = largest == 0 ? 1 : largest;
      });
}

std::pair<double, double> CellMasses::range(const Communicator& comm) const {
  constexpr double most_anisotropy = 2e15;
  const auto values = values_;
  const Diffusion diffusion = diffusion_, unheld = unheld_diffusion_;
  const double* stored = cells_.stored.data();
  const int rows = cells_.stored_rows;
  double anisotropy = 0;
  Kokkos::parallel_reduce(
      "larmor::anisotropy", range_over(values),
      KOKKOS_LAMBDA(std::ptrdiff_t cell, double& largest) {
        Kokkos::MinMaxScalar<double> own{HUGE_VAL, 0};
        add_directions(unheld, stored + cell / lanes * rows * lanes + cell % lanes, own);
        largest = std::fmax(largest, own.max_val / own.min_val);
      },
      Kokkos::Max<double>(anisotropy));
  anisotropy = comm.max(anisotropy);
  if (anisotropy > most_anisotropy) {
    throw Failure(Reason::too_anisotropic,
                  text("with the shape of the cells, diffusion is ", std::setprecision(2), anisotropy,
                       " times as strong one way as another, so round-off hides the weaker"));
  }
  Kokkos::MinMaxScalar<double> extremes{};
  Kokkos::parallel_reduce(
      "larmor::range of cell masses", range_over(values),
      KOKKOS_LAMBDA(std::ptrdiff_t cell, Kokkos::MinMaxScalar<double> & found) {
        add_directions(diffusion, stored + cell / lanes * rows * lanes + cell % lanes, found);
        found.min_val = std::fmin(found.min_val, values(cell));
        found.max_val = larger(found.max_val, values(cell));
      },
      Kokkos::MinMax<double>(extremes));
  return {comm.min(extremes.min_val), comm.max(extremes.max_val)};
}

}  // namespace larmor
