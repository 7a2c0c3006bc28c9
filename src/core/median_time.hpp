#pragma once

#include <algorithm>

#include "larmor/detail/core/communicator.hpp"
#include "larmor/detail/core/device.hpp"

namespace larmor {

/// The median of seven times that the slowest rank takes.
template <class Task>
double median_seconds(const Communicator& comm, const Task& task) {
  std::vector<double> times(7);
  for (double& time : times) {
    Kokkos::fence();
    comm.max(0);
    const Kokkos::Timer clock;
    task();
    Kokkos::fence();
    time = comm.max(clock.seconds());
  }
  std::sort(times.begin(), times.end());
  return times[times.size() / 2];
}

}  // namespace larmor
