#include "assembly/operators/matrix_pattern.hpp"

#include "core/sorted_rows.hpp"
#include "larmor/detail/core/error.hpp"

namespace larmor {
namespace {

using Insertion = MatrixPattern::Insertion;

#ifdef KOKKOS_ENABLE_SERIAL
constexpr bool is_serial = std::is_same_v<ExecutionSpace, Kokkos::Serial>;
#else
constexpr bool is_serial = false;
#endif

/// Calls `body(place, row, column, is_negated)` for each entry of each cell that is in the matrix. `place` is its
/// number among the insertion's places.
template <class Body>
struct ForEachEntry {
  step::Locator tests, trials;
  bool is_strong;
  DeviceArray<int> list;
  DeviceArray<CellBlock::Entry> entries;
  Body body;

  KOKKOS_INLINE_FUNCTION static int size_of(const step::Locator& locator) {
    return locator.per_cell * locator.indices.components;
  }

  KOKKOS_FUNCTION void operator()(const Team& team) const {
    const Crew crew{team.team_rank(), team.team_size()};
    const int i = team.league_rank(), cell = list.size() > 0 ? list(i) : i;
    // Twice the unknown, and 1 more if it is negated.
    auto* rows = static_cast<std::int64_t*>(
        team.team_scratch(0).get_shmem(sizeof(std::int64_t) * (size_of(tests) + size_of(trials))));
    std::int64_t* columns = rows + size_of(tests);
    for (int pass = 0; pass < 2; ++pass) {
      const bool is_test = pass == 0;
      const step::Locator& locator = is_test ? tests : trials;
      for_each(crew, locator.per_cell, [&](int number) {
        const Dof dof = locator.dof(cell, number);
        const bool counts = is_test ? locator.writes(dof, is_strong) : !dof.is_dirichlet();
        for (int component = 0; component < locator.indices.components; ++component)
          (is_test ? rows : columns)[component * locator.per_cell + number] =
              counts ? std::int64_t{2} * locator.indices(dof.index(), component) + (dof.code & Dof::negated) : -1;
      });
    }
    team.team_barrier();
    const std::size_t first = std::size_t(i / lanes) * entries.size() * lanes + i % lanes;
    for (int e = crew.rank; e < static_cast<int>(entries.size()); e += crew.size) {
      const std::int64_t row = rows[entries(e).row], column = columns[entries(e).column];
      if (row >= 0 && column >= 0)
        body(first + std::size_t(e) * lanes, int(row / 2), int(column / 2), (row + column) % 2 != 0);
    }
  }
};

template <class Body>
void for_each_entry(const Insertion& insertion, const Body& body) {
  const ForEachEntry<Body> kernel{insertion.rows,
                                  insertion.columns,
                                  insertion.block.rows->strong,
                                  insertion.cells.list,
                                  to_device("cell entries", insertion.block.entries),
                                  body};
  const int bytes = int{sizeof(std::int64_t)} * (kernel.size_of(kernel.tests) + kernel.size_of(kernel.trials));
  Kokkos::parallel_for("larmor::entries of cells",
                       Teams(insertion.cells.count, on_gpu ? 32 : 1).set_scratch_size(0, Kokkos::PerTeam(bytes)),
                       kernel);
}

/// Returns the count from before.
KOKKOS_INLINE_FUNCTION std::size_t count_up(std::size_t& count) {
  return is_serial ? count++ : Kokkos::atomic_fetch_add(&count, std::size_t{1});
}

/// Each row's columns as the cells give them, with repeats and in no order.
DeviceRows listed_columns(const std::vector<Insertion>& insertions, int rows, bool has_diagonal) {
  const DeviceArray<std::size_t> offsets("row offsets", rows + 1), ends("ends of rows", rows + 1);
  Kokkos::deep_copy(Kokkos::subview(offsets, std::pair(0, rows)), has_diagonal ? 1 : 0);
  const auto count = KOKKOS_LAMBDA(std::size_t, int row, int, bool) { count_up(offsets(row)); };
  for (const Insertion& insertion : insertions) for_each_entry(insertion, count);
  const DeviceArray<int> columns(Kokkos::view_alloc("listed columns", Kokkos::WithoutInitializing), sum_up(offsets));
  Kokkos::deep_copy(ends, offsets);
  const auto list = KOKKOS_LAMBDA(std::size_t, int row, int column, bool) { columns(count_up(ends(row))) = column; };
  for (const Insertion& insertion : insertions) for_each_entry(insertion, list);
  Kokkos::parallel_for(
      "larmor::list the diagonal", Range(0, has_diagonal ? rows : 0),
      KOKKOS_LAMBDA(int row) { columns(ends(row)) = row; });
  return {offsets, columns, {}};
}

void find_places(const Insertion& insertion, const MatrixEntries& matrix) {
  step::MatrixPlace* places = insertion.places.data();
  Kokkos::deep_copy(insertion.places, step::MatrixPlace{step::MatrixPlace::nowhere});
  for_each_entry(
      insertion, KOKKOS_LAMBDA(std::size_t place, int row, int column, bool is_negated) {
        places[place] = step::MatrixPlace::of(matrix.find(row, column) - matrix.values, is_negated);
      });
}

}  // namespace

void MatrixPattern::plan_insertion(Planner& planner, const Workset& cells, const CellBlock& block) {
  const DeviceArray<step::MatrixPlace> places(Kokkos::view_alloc("places in matrix", Kokkos::WithoutInitializing),
                                              block.entries.size() * batches_of(cells.count) * lanes);
  planner.add(step::Insert{planner.table(block.offsets), planner.table(block.scratch_rows), planner.keep(places),
                           static_cast<int>(block.entries.size())});
  insertions_.push_back({cells, block, planner.locator(*rows_, *block.rows),
                         planner.locator(*columns_, *block.columns, block.face), places});
}

DeviceRows MatrixPattern::finish() const {
  DeviceRows rows = listed_columns(insertions_, rows_->owned_size(), rows_ == columns_);
  rows = on_gpu ? sorted_by_counting(rows) : sorted_by_marking(rows, columns_->owned_size() + columns_->ghost_count());
  const double most = rows_->domain()->mesh.comm.max(static_cast<double>(rows.columns.size()));
  if (2 * most >= step::MatrixPlace::nowhere)
    throw InputError(text("a rank would hold ", most, " entries of one matrix, more than 2^31. Use more ranks"));
  rows.values = DeviceArray<double>("values", rows.columns.size());
  for (const Insertion& insertion : insertions_) find_places(insertion, rows.entries());
  return rows;
}

}  // namespace larmor
