#pragma once

#include "larmor/detail/core/device.hpp"

namespace larmor {

/// The threads of a team that share one piece of work. On a CPU that is one thread, with its vector lanes.
struct Crew {
  int rank = 0;
  int size = 1;
};

/// Shares `body(i)`, i < count, among a crew. No call may depend on another.
/// It is not forced inline, because GCC then stops flattening the caller here.
template <class Body>
KOKKOS_INLINE_FUNCTION void for_each(const Crew& crew, int count, const Body& body) {
  if constexpr (on_gpu) {
#ifdef __CUDA_ARCH__
#pragma unroll 1
#endif
    for (int i = crew.rank; i < count; i += crew.size) body(i);
  } else {
#if defined(__clang__)
#pragma clang loop vectorize(assume_safety)
#elif !defined(__CUDACC__)
#pragma GCC ivdep
#endif
    for (int i = 0; i < count; ++i) body(i);
  }
}

template <class Body>
KOKKOS_FORCEINLINE_FUNCTION void for_each(const Crew& crew, int outer, int inner, const Body& body) {
  if constexpr (on_gpu) {
    // Exact for the few thousand items of a cell, and far cheaper than a division of integers.
    const float inverse = 1.0F / float(inner);
    for_each(crew, outer * inner, [&](int n) {
      const int i = int(float(2 * n + 1) * (0.5F * inverse));
      body(i, n - i * inner);
    });
  } else {
    for (int i = 0; i < outer; ++i) {
      for (int j = 0; j < inner; ++j) body(i, j);
    }
  }
}

/// `use(i, fetch(i))`, where a GPU's thread has several fetches from main memory under way at once.
template <class Fetch, class Use>
KOKKOS_FORCEINLINE_FUNCTION void fetch_each(const Crew& crew, int count, const Fetch& fetch, const Use& use) {
  if constexpr (on_gpu) {
    constexpr int together = 4;
    for_each(Crew{crew.rank, together * crew.size}, count, [&](int first) {
      decltype(fetch(0)) fetched[together];
      for (int k = 0; k < together; ++k)
        fetched[k] = fetch(first + k * crew.size < count ? first + k * crew.size : first);
      for (int k = 0; k < together; ++k) {
        if (first + k * crew.size < count) use(first + k * crew.size, fetched[k]);
      }
    });
  } else {
    for (int i = 0; i < count; ++i) use(i, fetch(i));
  }
}

}  // namespace larmor
