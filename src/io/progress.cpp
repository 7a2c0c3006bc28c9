#include "io/progress.hpp"

#include <cmath>
#include <iomanip>

#include "core/error.hpp"

namespace larmor {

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
