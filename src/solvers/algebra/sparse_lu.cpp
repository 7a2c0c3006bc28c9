#include "solvers/algebra/sparse_lu.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/failure.hpp"
#include "core/memory.hpp"

namespace larmor {
namespace {

constexpr bool has_mumps = LARMOR_MUMPS;

[[noreturn]] void fail_as_singular() {
  throw Failure(Reason::linear_solve_failed,
                "the implicit solve failed: a matrix of its preconditioner is singular or not finite");
}

std::unique_ptr<Factors> factors_for(const Communicator& comm, const LuWork& work, double most_bytes) {
  if constexpr (has_mumps) {
    if (!work.is_narrow()) return mumps_factors(comm, most_bytes);
  }
  return klu_factors(comm);
}

}  // namespace

LuWork::LuWork(double unknowns, double cells, int dimension)
    : unknowns(unknowns), separator(unknowns / std::pow(cells, 1.0 / dimension)) {}

LuWork::LuWork(const Layout& layout)
    : LuWork(static_cast<double>(global_size(*layout.map())),
             layout.domain()->mesh.comm.sum(layout.domain()->mesh.owned_cells), layout.domain()->mesh.dimension()) {}

bool LuWork::is_narrow() const { return separator < 400; }
bool LuWork::is_cheap() const { return is_affordable() && separator < (has_mumps ? 2500 : 600); }
bool LuWork::is_affordable() const { return unknowns < 5e6 && separator < (has_mumps ? 10'000 : 2000); }

double LuWork::solves_per_factorisation() const { return 8 + separator / 100; }

SparseLu::SparseLu(const Communicator& comm, const LuWork& work, double most_bytes)
    : comm_(comm), factors_(factors_for(comm, work, most_bytes)) {}

void SparseLu::factor(const HostRows& rows, const std::vector<double>& sizes, const std::vector<int>& global) {
  constexpr double round_off = 1e-15;
  const int count = rows.count();
  bool has_new_pattern = counts_.empty();
  if (has_new_pattern) {
    for (const std::int64_t each : comm_.gather(count)) counts_.push_back(static_cast<int>(each));
    starts_.resize(counts_.size());
    std::exclusive_scan(counts_.begin(), counts_.end(), starts_.begin(), 0);
    whole_.resize(comm_.is_root() && comm_.size() > 1 ? starts_.back() + counts_.back() : 0);
    is_kept_.resize(rows.values.size());
  }
  column_scales_.assign(sizes.begin(), sizes.begin() + count);
  row_scales_.resize(count);
  HostRows scaled{starts_[comm_.rank()], starts_.back() + counts_.back()};
  bool is_finite = true;
  for (int row = 0; row < count; ++row) {
    const auto entry = [&](int k) { return rows.values[k] * sizes[rows.columns[k]]; };
    double largest = 0, sum = 0;
    for (int k = rows.offsets[row]; k < rows.offsets[row + 1]; ++k) {
      largest = std::max(largest, std::abs(entry(k)));
      sum += entry(k);
    }
    row_scales_[row] = 1 / largest;
    is_finite = is_finite && std::isfinite(sum / largest);
    // An entry is negligible if it is lost in round-off beside the diagonal, in the units of the sizes.
    const auto first = rows.columns.begin() + rows.offsets[row], end = rows.columns.begin() + rows.offsets[row + 1];
    const double diagonal = std::abs(entry(static_cast<int>(std::find(first, end, row) - rows.columns.begin())));
    for (int k = rows.offsets[row]; k < rows.offsets[row + 1]; ++k) {
      if (!is_kept_[k] && (std::abs(entry(k)) > round_off * diagonal || rows.columns[k] == row))
        is_kept_[k] = has_new_pattern = true;
      if (!is_kept_[k]) continue;
      scaled.columns.push_back(global[rows.columns[k]]);
      scaled.values.push_back(entry(k) * row_scales_[row]);
    }
    scaled.offsets.push_back(static_cast<int>(scaled.columns.size()));
  }
  std::vector<double> flags{is_finite ? 0.0 : 1.0, has_new_pattern ? 1.0 : 0.0};
  comm_.max(flags);
  is_pattern_stale_ = is_pattern_stale_ || flags[1] > 0;
  if (flags[0] > 0) fail_as_singular();
  if (!factors_->factor(scaled, std::exchange(is_pattern_stale_, false))) fail_as_singular();
}

void SparseLu::solve(std::vector<double>& x) const {
  const int count = static_cast<int>(x.size());
  for (int i = 0; i < count; ++i) x[i] *= row_scales_[i];
  if (comm_.size() == 1) {
    factors_->solve(x);
  } else {
    MPI_Gatherv(x.data(), count, MPI_DOUBLE, whole_.data(), counts_.data(), starts_.data(), MPI_DOUBLE, 0, comm_.raw());
    factors_->solve(whole_);
    MPI_Scatterv(whole_.data(), counts_.data(), starts_.data(), MPI_DOUBLE, x.data(), count, MPI_DOUBLE, 0,
                 comm_.raw());
  }
  for (int i = 0; i < count; ++i) x[i] *= column_scales_[i];
}

LayoutLu::LayoutLu(LayoutPtr layout)
    : layout_(std::move(layout)),
      lu_(layout_->domain()->mesh.comm, LuWork(*layout_), memory_for_factors(layout_->domain()->mesh.comm)) {
  for (const std::int64_t column : layout_->global_columns()) global_columns_.push_back(static_cast<int>(column));
}

void LayoutLu::factor(Matrix& matrix, const Array* weights) {
  const ArrayPtr roots = weights == nullptr ? layout_->make_array() : ArrayPtr();
  if (weights == nullptr) find_diagonal_roots(matrix, *roots);
  lu_.factor(host_rows(matrix, layout_->owned_size()),
             sizes_of_columns(*layout_, *(weights != nullptr ? weights : roots.get())), global_columns_);
}

void LayoutLu::solve(const Array& b, Array& x) const {
  std::vector<double> values = to_host(b);
  lu_.solve(values);
  from_host(values, x);
}

HostRows host_rows(Matrix& matrix, int rows) {
  const MatrixEntries on_device = entries(matrix);
  const std::vector<std::size_t> offsets =
      rows == 0 ? std::vector<std::size_t>{0} : to_host(on_device.offsets, rows + 1);
  return {0, 0, std::vector<int>(offsets.begin(), offsets.end()), to_host(on_device.columns, offsets.back()),
          to_host(on_device.values, offsets.back())};
}

std::vector<double> sizes_of_columns(const Layout& layout, const Array& weights) {
  std::vector<double> sizes = to_host(weights);
  const std::vector<double> ghosts = to_host(layout.with_ghosts(weights, 0).ghosts, layout.ghost_count());
  sizes.insert(sizes.end(), ghosts.begin(), ghosts.end());
  for (double& size : sizes) size = 1 / size;
  return sizes;
}

double memory_for_factors(const Communicator& comm) {
  constexpr double share = 0.4;
  return share * comm.min(host_memory(comm).bytes);
}

}  // namespace larmor
