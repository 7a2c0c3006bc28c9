#include "core/sorted_rows.hpp"

#include <algorithm>
#include <climits>

#include "larmor/detail/core/crew.hpp"

namespace larmor {

DeviceRows sorted_by_marking(const DeviceRows& listed, int column_count) {
  const DeviceArray<std::size_t> offsets("row offsets", listed.offsets.size());
  const std::size_t* starts = listed.offsets.data();
  int* const columns = listed.columns.data();
  std::vector<int> seen_in_row(column_count, -1);
  int* end = columns;
  for (int row = 0; row + 1 < static_cast<int>(offsets.size()); ++row) {
    int* const first = end;
    for (std::size_t k = starts[row]; k < starts[row + 1]; ++k) {
      if (std::exchange(seen_in_row[columns[k]], row) != row) *end++ = columns[k];
    }
    std::sort(first, end);
    offsets.data()[row + 1] = end - columns;
  }
  const DeviceArray<int> sorted(Kokkos::view_alloc("columns", Kokkos::WithoutInitializing), end - columns);
  std::copy(columns, end, sorted.data());
  return {offsets, sorted, {}};
}

DeviceRows sorted_by_counting(const DeviceRows& listed) {
  constexpr int repeat = INT_MAX;
  const DeviceArray<std::size_t> starts = listed.offsets, offsets("row offsets", starts.size());
  const DeviceArray<int> columns = listed.columns;
  const Teams teams(static_cast<int>(starts.size()) - 1, on_gpu ? 32 : 1);
  // The first of equal entries is never struck out, so it does not matter which of the others a thread sees.
  Kokkos::parallel_for(
      "larmor::strike out repeats", teams, KOKKOS_LAMBDA(const Team& team) {
        const int row = team.league_rank();
        int* own = columns.data() + starts(row);
        std::size_t count = 0;
        const auto visit = [&](int k, std::size_t& kept) {
          const int column = own[k];
          int equal = 0;
          for (int j = 0; j < k; ++j) equal += own[j] == column ? 1 : 0;
          if (equal > 0) own[k] = repeat;
          kept += equal > 0 ? 0 : 1;
        };
        Kokkos::parallel_reduce(Kokkos::TeamThreadRange(team, int(starts(row + 1) - starts(row))), visit, count);
        if (team.team_rank() == 0) offsets(row) = count;
      });
  const DeviceArray<int> sorted(Kokkos::view_alloc("columns", Kokkos::WithoutInitializing), sum_up(offsets));
  Kokkos::parallel_for(
      "larmor::sort rows", teams, KOKKOS_LAMBDA(const Team& team) {
        const int row = team.league_rank(), count = int(starts(row + 1) - starts(row));
        const int* own = columns.data() + starts(row);
        for_each({team.team_rank(), team.team_size()}, count, [&](int k) {
          const int column = own[k];
          if (column == repeat) return;
          int smaller = 0;
          for (int j = 0; j < count; ++j) smaller += own[j] < column ? 1 : 0;
          sorted(offsets(row) + smaller) = column;
        });
      });
  return {offsets, sorted, {}};
}

}  // namespace larmor
