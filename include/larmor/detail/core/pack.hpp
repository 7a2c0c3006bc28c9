#pragma once

#include <cmath>
#include <utility>

#include "larmor/detail/core/device.hpp"

namespace larmor {

// A pack holds one number for each cell of a batch: a vector register on a CPU. On a GPU a batch is one cell.
#if defined(KOKKOS_ENABLE_CUDA) || defined(KOKKOS_ENABLE_HIP)
using Pack = double;
#else
using Pack = double __attribute__((vector_size(LARMOR_VECTOR_BYTES)));
#endif

inline constexpr int lanes = sizeof(Pack) / sizeof(double);

constexpr int batches_of(int cells) { return (cells + lanes - 1) / lanes; }

KOKKOS_FORCEINLINE_FUNCTION double* numbers(Pack* packs) { return reinterpret_cast<double*>(packs); }
KOKKOS_FORCEINLINE_FUNCTION const double* numbers(const Pack* packs) { return reinterpret_cast<const double*>(packs); }
KOKKOS_FORCEINLINE_FUNCTION Pack* packs(double* numbers) { return reinterpret_cast<Pack*>(numbers); }

/// Asks a CPU for memory that is needed soon, in an order that it would not foresee. Any address is harmless.
KOKKOS_FORCEINLINE_FUNCTION void prefetch([[maybe_unused]] const void* address) {
#ifndef __CUDA_ARCH__
  __builtin_prefetch(address);
#endif
}

template <class Object>
KOKKOS_FORCEINLINE_FUNCTION void prefetch_whole(const Object* object) {
  constexpr std::size_t line = 64;
  for (std::size_t byte = 0; byte < sizeof(Object); byte += line)
    prefetch(reinterpret_cast<const char*>(object) + byte);
}

template <class Value, std::size_t... Lanes>
KOKKOS_FORCEINLINE_FUNCTION Pack make_pack(const Value& value_of_lane, std::index_sequence<Lanes...> /*lanes*/) {
  return Pack{value_of_lane(int{Lanes})...};
}

template <class Value>
KOKKOS_FORCEINLINE_FUNCTION Pack make_pack(const Value& value_of_lane) {
  return make_pack(value_of_lane, std::make_index_sequence<lanes>());
}

KOKKOS_FORCEINLINE_FUNCTION Pack square_root(const Pack& x) {
  return make_pack([&](int lane) { return std::sqrt(numbers(&x)[lane]); });
}

}  // namespace larmor
