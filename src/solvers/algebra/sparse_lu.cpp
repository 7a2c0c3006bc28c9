#include "solvers/algebra/sparse_lu.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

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

bool LuCost::is_narrow() const { return separator < 400; }
bool LuCost::is_cheap() const {
  return is_affordable() && separator < (!has_mumps ? 600 : dimension < 3 ? 2500 : 1000);
}
bool LuCost::is_affordable() const { return unknowns < 5e6 && separator < (has_mumps ? 10'000 : 2000); }

double LuCost::solves_per_factorisation() const { return 8 + separator / (has_fast_solves ? 25 : 100); }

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
    throw SingularMatrix();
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
