#include "solvers/algebra/host_lu.hpp"

#include <cmath>
#include <numeric>

#include "core/memory.hpp"

namespace larmor {
namespace {

std::unique_ptr<Factors> pivoting_factors(const Communicator& comm, [[maybe_unused]] bool is_narrow, double bytes) {
  if constexpr (LARMOR_MUMPS) {
    if (!is_narrow) return mumps_factors(comm, bytes);
  }
  return factors_on_root(comm, bytes, klu_factors(bytes));
}

}  // namespace

/// On more ranks, MUMPS makes up for its slower solves.
bool starts_with_multifrontal(const Communicator& comm, bool is_narrow) {
  constexpr int most_ranks = 4;
  return !is_narrow && (comm.size() <= most_ranks || !LARMOR_MUMPS);
}

double memory_for_factors(const Communicator& comm) {
  constexpr double share_of_free_memory = 0.5;
  return share_of_free_memory * comm.min(free_host_memory(comm));
}

HostLu::HostLu(Communicator comm, int rows, std::vector<std::int64_t> global_columns, bool is_narrow, double most_bytes,
               double negligible)
    : comm_(std::move(comm)),
      is_narrow_(is_narrow),
      most_bytes_(most_bytes),
      equilibration_(negligible),
      global_columns_(std::move(global_columns)) {
  if (starts_with_multifrontal(comm_, is_narrow)) start_with_multifrontal();
  for (const std::int64_t count : comm_.gather(rows)) {
    counts_.push_back(static_cast<int>(count));
    starts_.push_back(starts_.back() + counts_.back());
  }
}

bool HostLu::factor_scaled(const HostRows& rows, bool has_new_pattern) {
  if (pivots_anywhere_) return factors_->factor(rows, has_new_pattern);
  try {
    if (factors_ && factors_->factor(rows, has_new_pattern)) return true;
  } catch (const FactorsTooLarge&) {
    if (!LARMOR_MUMPS) throw;
  }
  const bool has_tried = factors_ != nullptr;
  factors_ = pivoting_factors(comm_, is_narrow_, most_bytes_);
  pivots_anywhere_ = true;
  if (factors_->factor(rows, true)) return true;
  if (has_tried) start_with_multifrontal();  // The matrix was at fault.
  return false;
}

void HostLu::start_with_multifrontal() {
  factors_ = factors_on_root(comm_, most_bytes_, multifrontal_factors(most_bytes_));
  pivots_anywhere_ = false;
}

void HostLu::factor(const HostRows& rows, std::vector<double> sizes) {
  const auto is_finite = [&](const std::vector<double>& values) {
    return std::isfinite(comm_.sum(std::accumulate(values.begin(), values.end(), 0.0)));
  };
  if (!is_finite(rows.values)) throw NonFiniteMatrix();  // Before it could widen the pattern.
  sizes_ = std::move(sizes);
  HostRows scaled = equilibration_.scaled(rows, sizes_);
  scaled.first_row = starts_[comm_.rank()];
  scaled.global_size = starts_.back();
  for (int& column : scaled.columns) column = static_cast<int>(global_columns_[column]);
  if (is_finite(scaled.values) && factor_scaled(scaled, comm_.max(equilibration_.has_new_pattern() ? 1 : 0) > 0))
    return;
  throw SingularMatrix();
}

void HostLu::solve(std::vector<double>& x) const {
  const int count = counts_[comm_.rank()];
  for (int i = 0; i < count; ++i) x[i] *= equilibration_.row_scales()[i];
  if (comm_.size() == 1) {
    factors_->solve(x);
  } else {
    std::vector<double> whole(comm_.is_root() ? starts_.back() : 0);
    MPI_Gatherv(x.data(), count, MPI_DOUBLE, whole.data(), counts_.data(), starts_.data(), MPI_DOUBLE, 0, comm_.raw());
    factors_->solve(whole);
    MPI_Scatterv(whole.data(), counts_.data(), starts_.data(), MPI_DOUBLE, x.data(), count, MPI_DOUBLE, 0, comm_.raw());
  }
  for (int i = 0; i < count; ++i) x[i] *= sizes_[i];
}

}  // namespace larmor
