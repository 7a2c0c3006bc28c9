#include "solvers/preconditioners/schwarz_smoother.hpp"

#include <algorithm>

#include "larmor/detail/core/crew.hpp"
#include "larmor/detail/core/vec.hpp"

namespace larmor {
namespace {

/// With scratch for so many lines of a patch's matrix.
Teams team_for_each_patch(int patches, int size, int lines) {
  constexpr int warp = 32;
  const int threads = on_gpu ? std::min(4, (size + warp - 1) / warp) * warp : 1;
  return Teams(patches, threads).set_scratch_size(0, Kokkos::PerTeam(lines * int{sizeof(double)} * size));
}

KOKKOS_INLINE_FUNCTION Crew crew_of(const Team& team) { return {team.team_rank(), team.team_size()}; }

KOKKOS_INLINE_FUNCTION double* take_lines(const Team& team, int size, int lines) {
  return static_cast<double*>(team.team_scratch(0).get_shmem(sizeof(double) * lines * size));
}

/// The matrix among the owned unknowns and those of the overlap.
struct ExtendedMatrix {
  MatrixEntries owned_rows, overlap_rows;
  int owned;
  const int* overlap;

  KOKKOS_INLINE_FUNCTION int column_of(int unknown) const {
    return unknown < owned ? unknown : overlap[unknown - owned];
  }

  KOKKOS_INLINE_FUNCTION void extract(const Team& team, const int* unknowns, int size, double* patch) const {
    for_each(crew_of(team), 1, size, [&](int, int i) {
      const MatrixEntries& matrix = unknowns[i] < owned ? owned_rows : overlap_rows;
      const int row = unknowns[i] < owned ? unknowns[i] : unknowns[i] - owned;
      std::size_t next = row < 0 ? 0 : matrix.offsets[row];
      const std::size_t end = row < 0 ? 0 : matrix.offsets[row + 1];
      for (int j = 0; j < size; ++j) {
        const int column = column_of(unknowns[j]);
        while (next < end && matrix.columns[next] < column) ++next;
        const bool present = next < end && matrix.columns[next] == column;
        patch[j * size + i] = present ? matrix.values[next] : i == j ? 1.0 : 0.0;
      }
    });
    team.team_barrier();
  }
};

struct Corrections {
  double *of_owned, *of_overlap;
  int owned;

  KOKKOS_INLINE_FUNCTION void add(int unknown, double value) const {
    add_shared(unknown < owned ? of_owned[unknown] : of_overlap[unknown - owned], value);
  }
};

constexpr int lines_to_invert = 4;

/// The line from k on with the largest entry k for its size, if line k's own is far smaller.
KOKKOS_INLINE_FUNCTION int pivot_of(int k, int size, const double* a, const double* largest) {
  constexpr double least_share = 1e-3;
  int pivot = k;
  double best = std::fabs(a[k * size + k]) / largest[k];
  if (best > least_share) return k;
  best /= least_share;
  for (int i = k + 1; i < size; ++i) {
    const double share = std::fabs(a[i * size + k]) / largest[i];
    if (share > best) best = share, pivot = i;
  }
  return pivot;
}

/// Swaps two lines of a matrix, or with other strides two entries of each line.
KOKKOS_INLINE_FUNCTION void swap_across(const Team& team, int size, int stride, double* first, double* second) {
  for_each(crew_of(team), size, [&](int j) {
    const double kept = first[std::ptrdiff_t{j} * stride];
    first[std::ptrdiff_t{j} * stride] = second[std::ptrdiff_t{j} * stride];
    second[std::ptrdiff_t{j} * stride] = kept;
  });
  team.team_barrier();
}

/// Gauss-Jordan elimination in place, with threshold pivoting.
KOKKOS_INLINE_FUNCTION void invert(const Team& team, int size, double* a) {
  double* pivot_line = take_lines(team, size, lines_to_invert);
  double* factors = pivot_line + size;
  double* largest = factors + size;
  double* pivots = largest + size;
  for_each(crew_of(team), size, [&](int i) {
    largest[i] = 0;
    for (int j = 0; j < size; ++j) largest[i] = larger(largest[i], std::fabs(a[i * size + j]));
  });
  team.team_barrier();
  for (int k = 0; k < size; ++k) {
    const int pivot = pivot_of(k, size, a, largest);
    team.team_barrier();
    if (team.team_rank() == 0) pivots[k] = pivot, largest[pivot] = largest[k];
    if (pivot != k) swap_across(team, size, 1, a + std::ptrdiff_t{k} * size, a + std::ptrdiff_t{pivot} * size);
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
  for (int k = size - 1; k >= 0; --k) {
    if (pivots[k] != k) swap_across(team, size, size, a + k, a + static_cast<int>(pivots[k]));
  }
}

/// Of the entries among a patch's unknowns.
KOKKOS_INLINE_FUNCTION double largest_among(const Team& team, const int* unknowns, int size, const double* a) {
  double largest = 0;
  Kokkos::parallel_reduce(
      Kokkos::TeamThreadRange(team, size),
      [&](int j, double& most) {
        for (int i = 0; i < size && unknowns[j] >= 0; ++i) most = larger(most, std::fabs(a[j * size + i]));
      },
      Kokkos::Max<double>(largest));
  team.team_barrier();
  return largest;
}

/// y += A x for a matrix that lies by columns. Several at a time save passes over y.
template <class Real>
KOKKOS_INLINE_FUNCTION void add_product(int size, const Real* a, const double* x, double* y) {
  constexpr int together = 6;
  constexpr int line = 64 / sizeof(Real), ahead = 64 * line;
  int j = 0;
  for (; j + together <= size; j += together) {
    const Real* columns = a + std::ptrdiff_t{j} * size;
    for (int k = 0; k < together * size; k += line) prefetch(columns + (ahead + k));
    for_each(Crew{}, size, [&](int i) {
      double sum = y[i];
      for (int k = 0; k < together; ++k) sum += x[j + k] * columns[k * size + i];
      y[i] = sum;
    });
  }
  for (; j < size; ++j) for_each(Crew{}, size, [&](int i) { y[i] += x[j] * a[j * size + i]; });
}

/// A cell's free unknowns, as rising columns.
std::vector<int> patch_of(const Layout& layout, int cell) {
  std::vector<int> patch;
  for (const FieldPtr& field : layout.fields()) {
    const FieldIndices indices = layout.indices(*field);
    for (int number = 0; number < field->element().size(); ++number) {
      const Dof dof = field->space->dof(cell, number);
      if (!dof.is_dirichlet()) patch.push_back(indices(dof.index()));
    }
  }
  std::sort(patch.begin(), patch.end());
  patch.erase(std::unique(patch.begin(), patch.end()), patch.end());
  return patch;
}

}  // namespace

SchwarzSmoother::SchwarzSmoother(const Layout& layout, const AssembledForm& form)
    : form_(form),
      is_on_one_rank_(layout.domain()->mesh.comm.size() == 1),
      owned_(layout.owned_size()),
      patches_(layout.domain()->mesh.owned_cells) {
  for (const FieldPtr& field : layout.fields()) size_ += field->per_cell();
  std::vector<int> unknowns;
  std::vector<int> overlap;
  for (int cell = 0; cell < patches_; ++cell) {
    std::vector<int> patch = patch_of(layout, cell);
    overlap.insert(overlap.end(), std::lower_bound(patch.begin(), patch.end(), owned_), patch.end());
    patch.resize(size_, -1);
    unknowns.insert(unknowns.end(), patch.begin(), patch.end());
  }
  std::sort(overlap.begin(), overlap.end());
  overlap.erase(std::unique(overlap.begin(), overlap.end()), overlap.end());
  const auto unknown_of = [&](int column) {
    if (column < owned_) return column;
    const auto found = std::lower_bound(overlap.begin(), overlap.end(), column);
    return found == overlap.end() || *found != column ? -1 : owned_ + static_cast<int>(found - overlap.begin());
  };
  std::transform(unknowns.begin(), unknowns.end(), unknowns.begin(), unknown_of);

  std::vector<double> shares(owned_ + overlap.size());
  const auto count = [&](int unknown) {
    if (unknown >= 0) ++shares[unknown];
  };
  std::for_each(unknowns.begin(), unknowns.end(), count);
  for (int ghost = patches_; ghost < layout.domain()->mesh.cells(); ++ghost) {
    for (const int column : patch_of(layout, ghost)) count(unknown_of(column));
  }
  for (double& share : shares) share = 1 / std::max(share, 1.0);

  shares_ = to_device("patch shares", shares);
  unknowns_ = to_device("patch unknowns", unknowns);
  overlap_ = to_device("overlap unknowns", overlap);
  short_inverses_ = DeviceArray<float>("patch inverses", unknowns.size() * size_);
  scales_ = DeviceArray<double>("patch scales", patches_);

  const MapPtr overlap_map = layout.map_of_ghosts(overlap);
  halo_ = std::make_unique<Halo>(layout.map(), overlap_map);
  overlap_residual_ = make_array(overlap_map);
  overlap_correction_ = make_array(overlap_map);
}

template <class Real>
double SchwarzSmoother::invert_into(const DeviceArray<Real>& all_inverses, const MatrixPtr& overlap_rows) const {
  const ExtendedMatrix matrix{form_.entries(), overlap_rows.is_null() ? MatrixEntries{} : entries(*overlap_rows),
                              owned_, overlap_.data()};
  const int size = size_;
  const int* all_unknowns = unknowns_.data();
  Real* inverses = all_inverses.data();
  double* scales = scales_.data();
  // Elimination passes over a patch once for each row, so a GPU does it in shared memory where that has room.
  constexpr int most_rows_in_shared_memory = 72;
  const bool is_shared = on_gpu && size <= most_rows_in_shared_memory;
  Teams teams = team_for_each_patch(patches_, size, lines_to_invert + (is_shared ? size : 0));
  if (!is_shared) teams.set_scratch_size(1, Kokkos::PerTeam(int{sizeof(double)} * size * size));
  const DeviceArray<double> conditions("conditions of patches", patches_);
  Kokkos::parallel_for(
      "larmor::invert patches", teams, KOKKOS_LAMBDA(const Team& team) {
        const int number = team.league_rank();
        const int* unknowns = all_unknowns + std::size_t(number) * size;
        auto* patch =
            static_cast<double*>(team.team_scratch(is_shared ? 0 : 1).get_shmem(sizeof(double) * size * size));
        matrix.extract(team, unknowns, size, patch);
        const double scale = largest_among(team, unknowns, size, patch);
        invert(team, size, patch);
        const double condition = scale * largest_among(team, unknowns, size, patch);
        Real* inverse = inverses + std::size_t(number) * size * size;
        for_each(crew_of(team), size, size, [&](int j, int i) {
          inverse[j * size + i] = unknowns[j] < 0 ? Real{} : static_cast<Real>(scale * patch[j * size + i]);
        });
        if (team.team_rank() == 0) scales[number] = scale, conditions(number) = condition;
      });
  const std::vector<double> found = to_host(conditions.data(), patches_);
  return found.empty() ? 0 : *std::max_element(found.begin(), found.end());
}

void SchwarzSmoother::update() {
  constexpr double most_for_single_precision = 1e4;
  const MatrixPtr overlap_rows = is_on_one_rank_ ? MatrixPtr() : halo_->fetch_rows(*form_.matrix());
  if (short_inverses_.size() > 0) {
    if (invert_into(short_inverses_, overlap_rows) < most_for_single_precision) return;
    short_inverses_ = {};
    inverses_ = DeviceArray<double>("patch inverses", unknowns_.size() * size_);
  }
  invert_into(inverses_, overlap_rows);
}

void SchwarzSmoother::add_correction(double damping, const Array& residual, Array& x) const {
  if (short_inverses_.size() > 0) return correct_with(short_inverses_.data(), damping, residual, x);
  correct_with(inverses_.data(), damping, residual, x);
}

/// A GPU's thread takes one row of a patch, and a CPU's the whole patch, column by column.
template <class Real>
void SchwarzSmoother::correct_with(const Real* inverses, double damping, const Array& residual, Array& x) const {
  const int size = size_;
  const int* all_unknowns = unknowns_.data();
  const double* scales = scales_.data();
  const double* shares = shares_.data();
  halo_->fetch(residual, *overlap_residual_);
  fill(*overlap_correction_, 0);
  const Ghosted r{read(residual), read(*overlap_residual_), owned_};
  const Corrections result{write(x), write(*overlap_correction_), owned_};
  const auto by_row = KOKKOS_LAMBDA(std::ptrdiff_t n) {
    const int own = all_unknowns[n];
    if (own < 0) return;
    const int row = static_cast<int>(n % size);
    const int* unknowns = all_unknowns + (n - row);
    const Real* entries = inverses + (n - row) * size + row;
    double sum = 0;
    for (int j = 0; j < size; ++j)
      sum += entries[std::ptrdiff_t{j} * size] * *r.at(unknowns[j] < 0 ? own : unknowns[j]);
    result.add(own, damping / scales[n / size] * shares[own] * sum);
  };
  const auto by_patch = KOKKOS_LAMBDA(const Team& team) {
    const std::size_t first = std::size_t(team.league_rank()) * size;
    const int* unknowns = all_unknowns + first;
    double* sums = take_lines(team, size, 2);
    double* factors = sums + size;
    const double factor = damping / scales[team.league_rank()];
    for (int j = 0; j < size; ++j) {
      sums[j] = 0;
      factors[j] = unknowns[j] < 0 ? 0 : factor * *r.at(unknowns[j]);
    }
    add_product(size, inverses + first * size, factors, sums);
    for (int i = 0; i < size && unknowns[i] >= 0; ++i) result.add(unknowns[i], shares[unknowns[i]] * sums[i]);
  };
  if (on_gpu) {
    Kokkos::parallel_for("larmor::smooth on patches", range_over(unknowns_), by_row);
  } else {
    Kokkos::parallel_for("larmor::smooth on patches", team_for_each_patch(patches_, size, 2), by_patch);
  }
  halo_->add_to_owners(*overlap_correction_, x);
}

}  // namespace larmor
