#pragma once

// Moves runs of numbers, one for each lane, to and from packs. A CPU transposes them in its registers. The next
// batch mostly needs the runs that follow in memory, so those are prefetched.

#include <cstring>

#include "larmor/detail/core/pack.hpp"

namespace larmor {
namespace detail {

/// Swaps the off-diagonal blocks of `Span` lanes, and then those of half as many.
template <int Span, class Vector, std::size_t... K>
KOKKOS_FORCEINLINE_FUNCTION void transpose(Vector* rows, std::index_sequence<K...> all) {
  if constexpr (Span > 0) {
    const auto swap_blocks = [](Vector& first, Vector& second) {
      const Vector a = first, b = second;
      first = Vector{((K & Span) != 0 ? b[K ^ Span] : a[K])...};
      second = Vector{((K & Span) != 0 ? b[K] : a[K ^ Span])...};
    };
    (((K & Span) == 0 ? swap_blocks(rows[K], rows[K ^ Span]) : void()), ...);
    transpose<Span / 2>(rows, all);
  }
}

template <class Body, std::size_t... K>
KOKKOS_FORCEINLINE_FUNCTION void for_lanes(const Body& body, std::index_sequence<K...> /*all*/) {
  (body(int{K}), ...);
}

}  // namespace detail

/// Calls `take(pack)` for each of the first `count` numbers of the runs in turn. There must be `lanes` or more.
template <class Take>
KOKKOS_FORCEINLINE_FUNCTION void read_runs(const double* const* runs, int count, const Take& take) {
  constexpr std::make_index_sequence<lanes> all{};
  const auto read_block = [&](int first, int done) {
    Pack block[lanes];
    detail::for_lanes([&](int lane) { std::memcpy(block + lane, runs[lane] + first, sizeof(Pack)); }, all);
    detail::for_lanes([&](int lane) { prefetch(runs[lane] + (lanes * count + first)); }, all);
    detail::transpose<lanes / 2>(block, all);
    detail::for_lanes([&](int k) { k >= done ? take(block[k]) : void(); }, all);
  };
  for (int first = 0; first + lanes <= count; first += lanes) read_block(first, 0);
  if (count % lanes != 0) read_block(count - lanes, lanes - count % lanes);
}

/// Adds `next()` to each of them in turn. The runs may not overlap.
template <class Next>
KOKKOS_FORCEINLINE_FUNCTION void add_to_runs(double* const* runs, int count, const Next& next) {
  constexpr std::make_index_sequence<lanes> all{};
  Pack block[lanes];
  const auto fill_block = [&](int done) {
    detail::for_lanes([&](int k) { block[k] = k >= done ? next() : Pack{}; }, all);
    detail::transpose<lanes / 2>(block, all);
  };
  const auto add_block = [&](int first) {
    detail::for_lanes(
        [&](int lane) {
          Pack sum;
          std::memcpy(&sum, runs[lane] + first, sizeof(Pack));
          prefetch(runs[lane] + (lanes * count + first));
          sum += block[lane];
          std::memcpy(runs[lane] + first, &sum, sizeof(Pack));
        },
        all);
  };
  for (int first = 0; first + lanes <= count; first += lanes) {
    fill_block(0);
    add_block(first);
  }
  if (count % lanes == 0) return;
  fill_block(lanes - count % lanes);
  add_block(count - lanes);
}

}  // namespace larmor
