#pragma once

#include <map>
#include <string>

#include "larmor/detail/core/device.hpp"

namespace larmor {

/// Seconds spent in each phase of the work.
using Timers = std::map<std::string, double>;

/// Adds its own lifetime to one of the timers, and marks it as a region for Kokkos tools.
class Timed {
 public:
  Timed(Timers& timers, const std::string& phase) : seconds_(timers[phase]) { Kokkos::Profiling::pushRegion(phase); }
  Timed(const Timed&) = delete;
  Timed& operator=(const Timed&) = delete;
  ~Timed() {
    Kokkos::fence();
    Kokkos::Profiling::popRegion();
    seconds_ += clock_.seconds();
  }

 private:
  double& seconds_;
  Kokkos::Timer clock_;
};

}  // namespace larmor
