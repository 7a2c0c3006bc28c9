#include "solvers/preconditioners/patch_smoother.hpp"

#include <algorithm>

#include "larmor/detail/core/crew.hpp"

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

/// The matrix among the owned and the borrowed unknowns.
struct ExtendedMatrix {
  MatrixEntries owned_rows, borrowed_rows;
  int owned;
  const int* borrowed;

  KOKKOS_INLINE_FUNCTION int column_of(int unknown) const {
    return unknown < owned ? unknown : borrowed[unknown - owned];
  }

  KOKKOS_INLINE_FUNCTION void extract(const Team& team, const int* unknowns, int size, double* patch) const {
    for_each(crew_of(team), 1, size, [&](int, int i) {
      const MatrixEntries& matrix = unknowns[i] < owned ? owned_rows : borrowed_rows;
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
  double *of_owned, *of_borrowed;
  int owned;

  KOKKOS_INLINE_FUNCTION void add(int unknown, double value) const {
    add_shared(unknown < owned ? of_owned[unknown] : of_borrowed[unknown - owned], value);
  }
};

/// Gauss-Jordan elimination in place.
KOKKOS_INLINE_FUNCTION void invert(const Team& team, int size, double* a) {
  double* pivot_line = take_lines(team, size, 2);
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

/// A cell's free unknowns, as rising columns.
std::vector<int> patch_of(const Layout& layout, int cell) {
  std::vector<int> patch;
  for (const FieldPtr& field : layout.fields()) {
    const FieldIndices indices = layout.indices(*field);
    for (int number = 0; number < field->element().size(); ++number) {
      const Dof dof = field->space->dof(cell, number);
      if (!dof.is_fixed()) patch.push_back(indices(dof.index()));
    }
  }
  std::sort(patch.begin(), patch.end());
  patch.erase(std::unique(patch.begin(), patch.end()), patch.end());
  return patch;
}

}  // namespace

PatchSmoother::PatchSmoother(const Layout& layout, MatrixPtr matrix)
    : matrix_(std::move(matrix)), owned_(layout.owned_size()), patches_(layout.domain()->mesh.owned_cells) {
  for (const FieldPtr& field : layout.fields()) size_ += field->per_cell();
  std::vector<int> unknowns;
  std::vector<int> borrowed;
  for (int cell = 0; cell < patches_; ++cell) {
    std::vector<int> patch = patch_of(layout, cell);
    borrowed.insert(borrowed.end(), std::lower_bound(patch.begin(), patch.end(), owned_), patch.end());
    patch.resize(size_, -1);
    unknowns.insert(unknowns.end(), patch.begin(), patch.end());
  }
  std::sort(borrowed.begin(), borrowed.end());
  borrowed.erase(std::unique(borrowed.begin(), borrowed.end()), borrowed.end());
  const auto unknown_of = [&](int column) {
    if (column < owned_) return column;
    const auto found = std::lower_bound(borrowed.begin(), borrowed.end(), column);
    return found == borrowed.end() || *found != column ? -1 : owned_ + static_cast<int>(found - borrowed.begin());
  };
  std::transform(unknowns.begin(), unknowns.end(), unknowns.begin(), unknown_of);

  std::vector<double> shares(owned_ + borrowed.size());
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
  borrowed_ = to_device("borrowed unknowns", borrowed);
  inverses_ = DeviceArray<double>("patch inverses", unknowns.size() * size_);

  const MapPtr borrowed_map = layout.map_of_ghosts(borrowed);
  halo_ = std::make_unique<Halo>(layout.map(), borrowed_map);
  borrowed_residual_ = make_array(borrowed_map);
  borrowed_correction_ = make_array(borrowed_map);
}

void PatchSmoother::update() const {
  const MatrixPtr borrowed_rows = halo_->fetch_rows(*matrix_);
  const ExtendedMatrix matrix{entries(*matrix_), borrowed_rows.is_null() ? MatrixEntries{} : entries(*borrowed_rows),
                              owned_, borrowed_.data()};
  const int size = size_;
  const int* unknowns = unknowns_.data();
  double* inverses = inverses_.data();
  // Elimination passes over a patch once for each row, so a GPU does it in shared memory where that has room.
  constexpr int most_rows_in_scratch = 72;
  const bool is_in_scratch = on_gpu && size <= most_rows_in_scratch;
  Kokkos::parallel_for(
      "larmor::invert patches", team_for_each_patch(patches_, size, is_in_scratch ? size + 2 : 2),
      KOKKOS_LAMBDA(const Team& team) {
        const std::size_t first = std::size_t(team.league_rank()) * size;
        double* inverse = inverses + first * size;
        double* patch = is_in_scratch ? take_lines(team, size, size) : inverse;
        matrix.extract(team, unknowns + first, size, patch);
        invert(team, size, patch);
        if (is_in_scratch) for_each(crew_of(team), size * size, [&](int n) { inverse[n] = patch[n]; });
      });
}

/// A GPU's thread takes one row of a patch, and a CPU's the whole patch, column by column.
void PatchSmoother::add_correction(double damping, const Array& residual, Array& x) const {
  const int size = size_;
  const int* all_unknowns = unknowns_.data();
  const double* inverses = inverses_.data();
  const double* shares = shares_.data();
  halo_->fetch(residual, *borrowed_residual_);
  fill(*borrowed_correction_, 0);
  const Ghosted r{read(residual), read(*borrowed_residual_), owned_};
  const Corrections result{write(x), write(*borrowed_correction_), owned_};
  const auto by_row = KOKKOS_LAMBDA(std::ptrdiff_t n) {
    const int own = all_unknowns[n];
    if (own < 0) return;
    const int row = static_cast<int>(n % size);
    const int* unknowns = all_unknowns + (n - row);
    const double* entries = inverses + (n - row) * size + row;
    double sum = 0;
    for (int j = 0; j < size; ++j)
      sum += entries[std::ptrdiff_t{j} * size] * *r.at(unknowns[j] < 0 ? own : unknowns[j]);
    result.add(own, damping * shares[own] * sum);
  };
  const auto by_patch = KOKKOS_LAMBDA(const Team& team) {
    const std::size_t first = std::size_t(team.league_rank()) * size;
    const int* unknowns = all_unknowns + first;
    double* sums = take_lines(team, size, 1);
    for_each(Crew{}, size, [&](int i) { sums[i] = 0; });
    for (int j = 0; j < size && unknowns[j] >= 0; ++j) {
      const double* column = inverses + (first + j) * size;
      const double factor = damping * *r.at(unknowns[j]);
      for_each(Crew{}, size, [&](int i) { sums[i] += factor * column[i]; });
    }
    for (int i = 0; i < size && unknowns[i] >= 0; ++i) result.add(unknowns[i], shares[unknowns[i]] * sums[i]);
  };
  if (on_gpu) {
    Kokkos::parallel_for("larmor::smooth on patches", range_over(unknowns_), by_row);
  } else {
    Kokkos::parallel_for("larmor::smooth on patches", team_for_each_patch(patches_, size, 1), by_patch);
  }
  halo_->add_to_owners(*borrowed_correction_, x);
}

}  // namespace larmor
