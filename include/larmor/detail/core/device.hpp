#pragma once

#include <Kokkos_Core.hpp>
#include <Tpetra_Details_DefaultTypes.hpp>
#include <string>
#include <type_traits>
#include <vector>

namespace larmor {

/// Kernels run where Tpetra keeps its vectors.
using ExecutionSpace = Tpetra::Details::DefaultTypes::execution_space;
inline constexpr bool on_gpu = !Kokkos::SpaceAccessibility<ExecutionSpace, Kokkos::HostSpace>::accessible;

template <class T>
using DeviceArray = Kokkos::View<T*, ExecutionSpace::memory_space>;
using Range = Kokkos::RangePolicy<ExecutionSpace, Kokkos::IndexType<std::ptrdiff_t>>;
using Teams = Kokkos::TeamPolicy<ExecutionSpace>;
using Team = Teams::member_type;

template <class T>
Range range_over(const DeviceArray<T>& array) {
  return {0, static_cast<std::ptrdiff_t>(array.size())};
}

template <class T>
DeviceArray<T> to_device(const std::string& label, const std::vector<T>& values) {
  DeviceArray<T> array(Kokkos::view_alloc(label, Kokkos::WithoutInitializing), values.size());
  Kokkos::deep_copy(array, Kokkos::View<const T*, Kokkos::HostSpace>(values.data(), values.size()));
  return array;
}

template <class T>
std::vector<T> to_host(const T* on_device, std::size_t size) {
  std::vector<T> values(size);
  Kokkos::deep_copy(Kokkos::View<T*, Kokkos::HostSpace>(values.data(), size), DeviceArray<const T>(on_device, size));
  return values;
}

/// sum += value, where several teams may do so at once.
KOKKOS_FORCEINLINE_FUNCTION void add_shared(double& sum, double value) {
#ifdef KOKKOS_ENABLE_SERIAL
  if constexpr (std::is_same_v<ExecutionSpace, Kokkos::Serial>) {
    sum += value;
  } else
#endif
  {
    Kokkos::atomic_add(&sum, value);
  }
}

}  // namespace larmor
