#include "solvers/algebra/sparse_lu.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "solvers/algebra/lu_cost.hpp"

namespace larmor {

SparseLu::SparseLu(LayoutPtr layout, double negligible)
    : layout_(std::move(layout)), is_narrow_(LuCost(*layout_).is_narrow()), negligible_(negligible) {
  const std::vector<FieldPtr>& fields = layout_->fields();
  if (starts_with_multifrontal(layout_->domain()->mesh.comm, is_narrow_) &&
      std::any_of(fields.begin(), fields.end(),
                  [](const FieldPtr& field) { return field->is_l2() && !field->algebraic; }))
    flux_unknowns_.emplace(*layout_);
}

void SparseLu::renumber(int fluxes) {
  const Communicator& comm = layout_->domain()->mesh.comm;
  const int owned = layout_->owned_size();
  std::vector<std::int64_t> ends = comm.gather(owned), shifts = comm.gather(fluxes);
  std::partial_sum(ends.begin(), ends.end(), ends.begin());
  std::exclusive_scan(shifts.begin(), shifts.end(), shifts.begin(), std::int64_t(0));
  std::vector<std::int64_t> columns = layout_->global_columns();
  for (std::int64_t& column : columns)
    column += shifts[std::upper_bound(ends.begin(), ends.end(), column) - ends.begin()];
  const auto added = columns.insert(columns.begin() + owned, fluxes, 0);
  std::iota(added, added + fluxes, ends[comm.rank()] + shifts[comm.rank()]);
  if (!lu_) most_bytes_ = memory_for_factors(comm);  // What other factors have left by now.
  lu_.emplace(comm, owned + fluxes, std::move(columns), is_narrow_, most_bytes_, negligible_);
}

void SparseLu::factor(Matrix& matrix, const Array& weights) {
  factor(host_rows(matrix, layout_->owned_size()), weights);
}

void SparseLu::factor(const HostRows& rows, const Array& weights) {
  const Communicator& comm = layout_->domain()->mesh.comm;
  std::vector<double> sizes = sizes_of_columns(*layout_, rows, weights);
  // The libraries that take over from the multifrontal LU choose their own order, and gain nothing by flux unknowns.
  // Without those, the multifrontal LU gets one more try, since its pivots differ.
  if (flux_unknowns_ && lu_ && lu_->has_given_way() && comm.max(pattern_.count()) > 0) {
    flux_unknowns_.reset();
    pattern_ = {};
    renumber(0);
  }
  if (flux_unknowns_ && !std::isfinite(comm.sum(std::accumulate(rows.values.begin(), rows.values.end(), 0.0))))
    throw NonFiniteMatrix();
  std::optional<HostRows> extended = flux_unknowns_ ? flux_unknowns_->extend(rows, sizes) : std::nullopt;
  if (flux_unknowns_ && comm.max(extended ? 1 : 0) > 0 && !extended) {
    extended = rows;
    extended->is_late.assign(rows.count(), 1);
  }
  HostRows pattern;
  if (extended) pattern = {0, 0, extended->offsets, extended->columns, {}, extended->is_late};
  const bool is_same =
      pattern.offsets == pattern_.offsets && pattern.columns == pattern_.columns && pattern.is_late == pattern_.is_late;
  if (!lu_ || (flux_unknowns_ && comm.max(is_same ? 0 : 1) > 0))
    renumber(extended ? extended->count() - rows.count() : 0);
  pattern_ = std::move(pattern);
  lu_.value().factor(extended ? *extended : rows, std::move(sizes));
}

void SparseLu::factor(Matrix& matrix) {
  const ArrayPtr roots = layout_->make_array();
  find_diagonal_roots(matrix, *roots);
  factor(matrix, *roots);
}

void SparseLu::solve(const Array& b, Array& x) const {
  std::vector<double> own = to_host(b);
  own.resize(std::max(layout_->owned_size(), pattern_.count()));
  lu_.value().solve(own);
  own.resize(layout_->owned_size());
  from_host(own, x);
}

}  // namespace larmor
