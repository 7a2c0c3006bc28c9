#include "solvers/patch_smoother.hpp"

#include <algorithm>

#include "core/crew.hpp"

namespace larmor {
namespace {

Teams team_for_each_patch(int patches, int size) {
  constexpr int warp = 32;
  const int threads = on_gpu ? std::min(4, (size + warp - 1) / warp) * warp : 1;
  return Teams(patches, threads).set_scratch_size(0, Kokkos::PerTeam(2 * int{sizeof(double)} * size));
}

KOKKOS_INLINE_FUNCTION Crew crew_of(const Team& team) { return {team.team_rank(), team.team_size()}; }

KOKKOS_INLINE_FUNCTION double* two_lines(const Team& team, int size) {
  return static_cast<double*>(team.team_scratch(0).get_shmem(2 * sizeof(double) * size));
}

KOKKOS_INLINE_FUNCTION void extract(const Team& team, const MatrixEntries& matrix, const int* unknowns, int size,
                                    double* patch) {
  for_each(crew_of(team), 1, size, [&](int, int i) {
    const int row = unknowns[i];
    std::size_t next = row < 0 ? 0 : matrix.offsets[row];
    const std::size_t end = row < 0 ? 0 : matrix.offsets[row + 1];
    for (int j = 0; j < size; ++j) {
      while (next < end && matrix.columns[next] < unknowns[j]) ++next;
      const bool present = next < end && matrix.columns[next] == unknowns[j];
      patch[j * size + i] = present ? matrix.values[next] : i == j ? 1.0 : 0.0;
    }
  });
  team.team_barrier();
}

/// Gauss-Jordan elimination in place.
KOKKOS_INLINE_FUNCTION void invert(const Team& team, int size, double* a) {
  double* pivot_line = two_lines(team, size);
  double* factors = pivot_line + size;
  for (int k = 0; k < size; ++k) {
    const double inverse = 1 / a[k * size + k];
    for_each(crew_of(team), size, [&](int j) {
      pivot_line[j] = (j == k ? 1.0 : a[k * size + j]) * inverse;
      factors[j] = j == k ? -1.0 : a[j * size + k];
    });
    team.team_barrier();
    for_each(crew_of(team), size, [&](int j) { a[k * size + j] = a[j * size + k] = 0; });
    team.team_barrier();
    for (int i = 0; i < size; ++i) {
      const double factor = factors[i];
      for_each(crew_of(team), size, [&](int j) { a[i * size + j] -= factor * pivot_line[j]; });
    }
    team.team_barrier();
  }
}

}  // namespace

PatchSmoother::PatchSmoother(const Layout& layout, MatrixPtr matrix)
    : matrix_(std::move(matrix)), patches_(layout.domain()->mesh.contributing_cells()) {
  for (const FieldPtr& field : layout.fields()) size_ += field->per_cell();
  std::vector<int> unknowns;
  std::vector<double> shares(layout.owned_size());
  for (int cell = 0; cell < patches_; ++cell) {
    std::vector<int> patch;
    for (const FieldPtr& field : layout.fields()) {
      const FieldIndices indices = layout.indices(*field);
      for (int number = 0; number < field->element().size(); ++number) {
        const Dof dof = field->space->dof(cell, number);
        if (dof.index() < indices.owned && !dof.is_fixed()) patch.push_back(indices(dof.index()));
      }
    }
    std::sort(patch.begin(), patch.end());
    patch.erase(std::unique(patch.begin(), patch.end()), patch.end());
    for (const int unknown : patch) ++shares[unknown];
    patch.resize(size_, -1);
    unknowns.insert(unknowns.end(), patch.begin(), patch.end());
  }
  for (double& share : shares) share = 1 / std::max(share, 1.0);
  unknowns_ = to_device("patch unknowns", unknowns);
  shares_ = to_device("patch shares", shares);
  inverses_ = DeviceArray<double>("patch inverses", unknowns.size() * size_);
}

void PatchSmoother::update() const {
  const MatrixEntries matrix = entries(*matrix_);
  const int size = size_;
  const int* unknowns = unknowns_.data();
  double* inverses = inverses_.data();
  Kokkos::parallel_for(
      "larmor::invert patches", team_for_each_patch(patches_, size), KOKKOS_LAMBDA(const Team& team) {
        const std::size_t first = std::size_t(team.league_rank()) * size;
        extract(team, matrix, unknowns + first, size, inverses + first * size);
        invert(team, size, inverses + first * size);
      });
}

/// A GPU's thread takes one row of a patch, and a CPU's the whole patch, column by column.
void PatchSmoother::add_correction(double damping, const Array& residual, Array& x) const {
  const int size = size_;
  const int* all_unknowns = unknowns_.data();
  const double* inverses = inverses_.data();
  const double* shares = shares_.data();
  const double* r = read(residual);
  double* result = write(x);
  const auto by_row = KOKKOS_LAMBDA(std::ptrdiff_t n) {
    const int own = all_unknowns[n];
    if (own < 0) return;
    const int row = static_cast<int>(n % size);
    const int* unknowns = all_unknowns + (n - row);
    const double* entries = inverses + (n - row) * size + row;
    double sum = 0;
    for (int j = 0; j < size; ++j) sum += entries[std::ptrdiff_t{j} * size] * r[unknowns[j] < 0 ? own : unknowns[j]];
    add_shared(result[own], damping * shares[own] * sum);
  };
  const auto by_patch = KOKKOS_LAMBDA(const Team& team) {
    const std::size_t first = std::size_t(team.league_rank()) * size;
    const int* unknowns = all_unknowns + first;
    double* sums = two_lines(team, size);
    for_each(Crew{}, size, [&](int i) { sums[i] = 0; });
    for (int j = 0; j < size && unknowns[j] >= 0; ++j) {
      const double* column = inverses + (first + j) * size;
      const double factor = damping * r[unknowns[j]];
      for_each(Crew{}, size, [&](int i) { sums[i] += factor * column[i]; });
    }
    for (int i = 0; i < size && unknowns[i] >= 0; ++i) add_shared(result[unknowns[i]], shares[unknowns[i]] * sums[i]);
  };
  if (on_gpu) return Kokkos::parallel_for("larmor::smooth on patches", range_over(unknowns_), by_row);
  Kokkos::parallel_for("larmor::smooth on patches", team_for_each_patch(patches_, size), by_patch);
}

}  // namespace larmor
