#include "solvers/preconditioners/schwarz.hpp"

#include <numeric>

#include "solvers/preconditioners/direct.hpp"

namespace larmor {
namespace {

template <class Number>
std::vector<Number> counting(std::size_t count, Number first = 0) {
  std::vector<Number> numbers(count);
  std::iota(numbers.begin(), numbers.end(), first);
  return numbers;
}

/// Throws FactorsTooLarge unless there is room for the matrix and its copies on the host, before any is made.
const LayoutPtr& with_room_for_matrix(const LayoutPtr& layout) {
  constexpr double bytes_per_entry = 60, most_entries = 0x1p30;
  const Mesh& mesh = layout->domain()->mesh;
  const double rows = layout->owned_size();
  const double entries = mesh.comm.max(rows * rows / std::max(mesh.owned_cells, 1));  // Those of dense cells.
  if (entries > std::min(most_entries, memory_for_factors(mesh.comm) / bytes_per_entry)) throw FactorsTooLarge();
  return layout;
}

}  // namespace

SchwarzPreconditioner::SchwarzPreconditioner(const Model& model, const Form& stage)
    : layout_(with_room_for_matrix(stage.inputs())),
      linearisation_(stage),
      form_(stage.kernel(), linearisation_.matrices(), layout_, layout_),
      subdomains_(*layout_),
      coarse_(model, layout_, subdomains_),
      halo_(layout_->map(), layout_->map_of_ghosts(counting(layout_->ghost_count(), layout_->owned_size()))),
      results_(layout_->owned_size()) {
  for (int s = 0; s < static_cast<int>(subdomains_.unknowns.size()); ++s) {
    for (const int column : subdomains_.unknowns[s]) {
      if (column < layout_->owned_size() && subdomains_.homes[column] == s)
        results_[column] = static_cast<int>(columns_.size());
      columns_.push_back(column);
    }
  }
  const Mesh& mesh = model.domain->mesh;
  const double bytes = memory_for_factors(mesh.comm);
  if (!columns_.empty())
    blocks_.emplace(Communicator(MPI_COMM_SELF), static_cast<int>(columns_.size()),
                    counting<std::int64_t>(columns_.size()), mesh.dimension() == 1, bytes);
}

HostRows SchwarzPreconditioner::with_ghost_rows(HostRows rows) const {
  const MatrixPtr fetched = halo_.fetch_rows(*form_.matrix());
  if (fetched.is_null()) return rows;
  const HostRows ghosts = host_rows(*fetched, layout_->ghost_count());
  const int first = rows.offsets.back();
  for (int row = 1; row <= ghosts.count(); ++row) rows.offsets.push_back(first + ghosts.offsets[row]);
  rows.columns.insert(rows.columns.end(), ghosts.columns.begin(), ghosts.columns.end());
  rows.values.insert(rows.values.end(), ghosts.values.begin(), ghosts.values.end());
  return rows;
}

HostRows SchwarzPreconditioner::blocks_of(const HostRows& rows) const {
  HostRows blocks;
  std::vector<int> places(rows.count(), -1);
  for (const std::vector<int>& unknowns : subdomains_.unknowns) {
    const int first = blocks.count();
    for (std::size_t i = 0; i < unknowns.size(); ++i) places[unknowns[i]] = first + static_cast<int>(i);
    for (const int row : unknowns) {
      for (int k = rows.offsets[row]; k < rows.offsets[row + 1]; ++k) {
        if (places[rows.columns[k]] < first) continue;
        blocks.columns.push_back(places[rows.columns[k]]);
        blocks.values.push_back(rows.values[k]);
      }
      if (blocks.columns.size() > std::size_t{std::numeric_limits<int>::max()}) throw FactorsTooLarge();
      blocks.offsets.push_back(static_cast<int>(blocks.columns.size()));
    }
  }
  return blocks;
}

/// Each rank factors by itself, and all then throw what any has.
void SchwarzPreconditioner::factor_blocks(const HostRows& rows, const std::vector<double>& sizes) {
  constexpr int singular = 1, too_large = 2;
  int outcome = 0;
  std::vector<double> of_blocks;
  of_blocks.reserve(columns_.size());
  for (const int column : columns_) of_blocks.push_back(sizes[column]);
  try {
    if (blocks_) blocks_->factor(blocks_of(rows), of_blocks);
  } catch (const FactorsTooLarge&) {
    outcome = too_large;
  } catch (const Failure&) {
    outcome = singular;
  }
  const double worst = layout_->domain()->mesh.comm.max(outcome);
  if (worst == too_large) throw FactorsTooLarge();
  if (worst == singular) throw SingularMatrix();
}

void SchwarzPreconditioner::setup(const LinearisationPoint& point) {
  linearisation_.update(point.instant, point.u);
  form_.update();
  shift_floating_fields(*layout_, *form_.matrix());
  HostRows rows = host_rows(*form_.matrix(), layout_->owned_size());
  const std::vector<double> sizes = sizes_of_columns(*layout_, rows, point.weights);
  coarse_.factor(rows, sizes);
  factor_blocks(with_ghost_rows(std::move(rows)), sizes);
}

double SchwarzPreconditioner::setup_cost() const { return layout_->domain()->mesh.dimension() < 3 ? 15 : 60; }

int SchwarzPreconditioner::apply(Array& b, Array& x) const {
  from_host(coarse_.solve(to_host(b)), x);
  multiply(*form_.matrix(), x, b, -1, 1);
  const std::vector<double> residual = with_ghosts_on_host(*layout_, b);
  std::vector<double> of_blocks;
  of_blocks.reserve(columns_.size());
  for (const int column : columns_) of_blocks.push_back(residual[column]);
  if (blocks_) blocks_->solve(of_blocks);
  std::vector<double> sum = to_host(x);
  for (std::size_t i = 0; i < sum.size(); ++i) sum[i] += of_blocks[results_[i]];
  from_host(sum, x);
  return 0;
}

}  // namespace larmor
