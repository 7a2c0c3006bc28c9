#include "solvers/algebra/sparse_lu.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/failure.hpp"
#include "core/memory.hpp"
#include "solvers/algebra/field_balance.hpp"

namespace larmor {
namespace {

constexpr bool has_mumps = LARMOR_MUMPS;

std::unique_ptr<Factors> factors_for(const Communicator& comm, const LuCost& cost) {
  constexpr double share_of_free_memory = 0.5;
  const double bytes =
      share_of_free_memory * comm.min(host_memory(comm).bytes - peak_memory(Communicator(MPI_COMM_SELF)));
  if constexpr (has_mumps) {
    if (!cost.is_narrow()) return mumps_factors(comm, bytes);
  }
  return klu_factors(comm, bytes);
}

/// With their local column numbers.
HostRows host_rows(Matrix& matrix, int rows) {
  if (rows == 0) return {};
  const MatrixEntries on_device = entries(matrix);
  const std::vector<std::size_t> offsets = to_host(on_device.offsets, rows + 1);
  return {0, 0, std::vector<int>(offsets.begin(), offsets.end()), to_host(on_device.columns, offsets.back()),
          to_host(on_device.values, offsets.back())};
}

/// 1 / weight for the owned unknowns and then for the ghosts.
std::vector<double> sizes_of_columns(const Layout& layout, const Array& weights) {
  std::vector<double> sizes = to_host(weights);
  const std::vector<double> ghosts = to_host(layout.with_ghosts(weights, 0).ghosts, layout.ghost_count());
  sizes.insert(sizes.end(), ghosts.begin(), ghosts.end());
  for (double& size : sizes) size = 1 / size;
  return sizes;
}

}  // namespace

LuCost::LuCost(const Layout& layout) : unknowns(static_cast<double>(global_size(*layout.map()))) {
  const Mesh& mesh = layout.domain()->mesh;
  dimension = mesh.dimension();
  separator = unknowns / std::pow(mesh.comm.sum(mesh.owned_cells), 1.0 / dimension);
}

bool LuCost::is_narrow() const { return separator < 400; }
bool LuCost::is_cheap() const {
  return is_affordable() && separator < (!has_mumps ? 600 : dimension < 3 ? 2500 : 1000);
}
bool LuCost::is_affordable() const { return unknowns < 5e6 && separator < (has_mumps ? 10'000 : 2000); }

double LuCost::solves_per_factorisation() const { return 8 + separator / 100; }

SparseLu::SparseLu(LayoutPtr layout, double negligible)
    : layout_(std::move(layout)),
      comm_(layout_->domain()->mesh.comm),
      negligible_(negligible),
      factors_(factors_for(comm_, LuCost(*layout_))),
      global_columns_(layout_->global_columns()),
      starts_{0},
      row_scales_(layout_->owned_size()) {
  for (const std::int64_t count : comm_.gather(layout_->owned_size())) {
    counts_.push_back(static_cast<int>(count));
    starts_.push_back(starts_.back() + counts_.back());
  }
}

HostRows SparseLu::scale_and_thin(const HostRows& rows) {
  is_kept_.resize(rows.values.size());
  HostRows scaled{starts_[comm_.rank()], starts_.back()};
  const auto entry = [&](int k) { return rows.values[k] * column_scales_[rows.columns[k]]; };
  for (int row = 0; row < rows.count(); ++row) {
    double largest = 0;
    for (int k = rows.offsets[row]; k < rows.offsets[row + 1]; ++k) largest = std::max(largest, std::abs(entry(k)));
    row_scales_[row] = 1 / largest;
    for (int k = rows.offsets[row]; k < rows.offsets[row + 1]; ++k) {
      const double value = entry(k) * row_scales_[row];
      if (!is_kept_[k] && std::abs(value) <= negligible_ && rows.columns[k] != row) continue;
      has_new_pattern_ = has_new_pattern_ || !is_kept_[k];
      is_kept_[k] = true;
      scaled.columns.push_back(static_cast<int>(global_columns_[rows.columns[k]]));
      scaled.values.push_back(value);
    }
    scaled.offsets.push_back(static_cast<int>(scaled.columns.size()));
  }
  return scaled;
}

void SparseLu::factor(Matrix& matrix, const Array& weights) {
  const HostRows rows = host_rows(matrix, layout_->owned_size());
  column_scales_ = sizes_of_columns(*layout_, weights);
  balance_fields(*layout_, rows, column_scales_);
  const HostRows scaled = scale_and_thin(rows);
  const bool is_finite = std::isfinite(comm_.sum(std::accumulate(scaled.values.begin(), scaled.values.end(), 0.0)));
  if (is_finite && factors_->factor(scaled, comm_.max(std::exchange(has_new_pattern_, false) ? 1 : 0) > 0)) return;
  throw Failure(Reason::linear_solve_failed,
                "the implicit solve failed: a matrix of its preconditioner is singular or not finite");
}

void SparseLu::factor(Matrix& matrix) {
  const ArrayPtr roots = layout_->make_array();
  find_diagonal_roots(matrix, *roots);
  factor(matrix, *roots);
}

void SparseLu::solve(const Array& b, Array& x) const {
  std::vector<double> own = to_host(b);
  const int count = static_cast<int>(own.size());
  for (int i = 0; i < count; ++i) own[i] *= row_scales_[i];
  std::vector<double> whole(comm_.is_root() ? starts_.back() : 0);
  MPI_Gatherv(own.data(), count, MPI_DOUBLE, whole.data(), counts_.data(), starts_.data(), MPI_DOUBLE, 0, comm_.raw());
  factors_->solve(whole);
  MPI_Scatterv(whole.data(), counts_.data(), starts_.data(), MPI_DOUBLE, own.data(), count, MPI_DOUBLE, 0, comm_.raw());
  for (int i = 0; i < count; ++i) own[i] *= column_scales_[i];
  from_host(own, x);
}

}  // namespace larmor
