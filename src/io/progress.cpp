#include "io/progress.hpp"

#include <algorithm>
#include <cmath>
#include <iomanip>

#include "larmor/detail/core/error.hpp"

namespace larmor {

void print_time_table(std::ostream& out, const Timers& phases, double total_seconds) {
  std::multimap<double, std::string, std::greater<>> longest;
  for (const auto& [phase, seconds] : phases) {
    if (seconds >= 0.01 * total_seconds) longest.emplace(seconds, phase);
  }
  const auto print_row = [&](std::string phase, double seconds) {
    std::replace(phase.begin(), phase.end(), '_', ' ');
    out << text("  ", std::left, std::setw(22), phase, std::right, std::fixed, std::setprecision(2), std::setw(10),
                seconds, " s", std::setprecision(0), std::setw(5), 100 * seconds / total_seconds, "%\n");
  };
  out << "where the time went:\n";
  double left = total_seconds;
  for (const auto& [seconds, phase] : longest) {
    print_row(phase, seconds);
    left -= seconds;
  }
  print_row("all else", std::max(left, 0.0));
}

std::string describe_duration(double seconds) {
  if (seconds < 59.5) return text(std::fixed, std::setprecision(seconds < 9.95 ? 1 : 0), seconds, " s");
  const double whole = std::round(seconds);
  if (whole < 3600) return text(std::floor(whole / 60), " min ", std::fmod(whole, 60), " s");
  return text(std::floor(whole / 3600), " h ", std::floor(std::fmod(whole, 3600) / 60), " min");
}

Progress::~Progress() {
  if (console_.is_terminal && shown_tenths_ >= 0) console_.out << std::endl;
}

void Progress::show(std::int64_t step, double time, double dt, std::int64_t nonlinear_iterations,
                    std::int64_t linear_iterations) {
  const double seconds = clock_.seconds();
  const double share = time / end_time_;
  const int tenths = static_cast<int>(10 * share + 1e-9);
  if (tenths == shown_tenths_ && seconds - shown_seconds_ < (console_.is_terminal ? 0.2 : 30)) return;
  shown_tenths_ = tenths;
  shown_seconds_ = seconds;
  const std::string line =
      text(std::setw(3), static_cast<int>(100 * share + 1e-9), "%  step ", step, std::setprecision(4), "  t ", time,
           "  dt ", dt, "  Newton ", nonlinear_iterations, "  GMRES ", linear_iterations, "  ",
           describe_duration(seconds * (end_time_ - time) / (time - start_time_)), " left");
  console_.out << (console_.is_terminal ? "\r" + line + "\x1b[K" : line + "\n") << std::flush;
}

}  // namespace larmor
