#pragma once

#include <Kokkos_Timer.hpp>
#include <cstdint>
#include <ostream>

#include "core/timers.hpp"

namespace larmor {

/// Where a command speaks. On all ranks but the root the streams discard what they get.
struct Console {
  std::ostream& out;
  std::ostream& errors;
  bool is_terminal;

  void warn(const std::string& message) const { errors << "warning: " << message << std::endl; }
};

/// Shows how far a run is and how long it has left: one changing line on a terminal, a line now and then in a log.
class Progress {
 public:
  Progress(const Console& console, double start_time, double end_time)
      : console_(console), start_time_(start_time), end_time_(end_time) {}
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress();

  void show(std::int64_t step, double time, double dt, std::int64_t nonlinear_iterations,
            std::int64_t linear_iterations);

 private:
  Console console_;
  double start_time_, end_time_;
  Kokkos::Timer clock_;
  double shown_seconds_ = 0;
  int shown_tenths_ = -1;
};

/// The phases that took at least 1% of the total, longest first, and what is left.
void print_time_table(std::ostream& out, const Timers& phases, double total_seconds);

/// "42 s", "3 min 5 s" or "2 h 10 min".
std::string describe_duration(double seconds);

}  // namespace larmor
