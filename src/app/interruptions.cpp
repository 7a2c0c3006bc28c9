#include "app/interruptions.hpp"

namespace larmor {
namespace {

constexpr std::array<int, 3> handled{SIGTERM, SIGUSR1, SIGXFSZ};

volatile std::sig_atomic_t caught = 0;

}  // namespace

Interruptions::Interruptions() {
  caught = 0;
  for (std::size_t i = 0; i < handled.size(); ++i) {
    struct sigaction action {};
    // Past a limit on the size of files, the write then fails as on a full disk.
    action.sa_handler = handled[i] == SIGXFSZ ? SIG_IGN : +[](int number) { caught = number; };
    action.sa_flags = SA_RESTART;
    sigaction(handled[i], &action, &before_[i]);
  }
}

Interruptions::~Interruptions() {
  for (std::size_t i = 0; i < handled.size(); ++i) sigaction(handled[i], &before_[i], nullptr);
}

std::string Interruptions::reason(const Communicator& comm, std::optional<double> wall_seconds) {
  const double now = seconds();
  longest_pause_ = std::max(longest_pause_, now - last_asked_.value_or(now));
  last_asked_ = now;
  const bool is_late = wall_seconds && now + 2 * longest_pause_ > 0.98 * *wall_seconds;
  return comm.first_of(caught == SIGTERM ? "SIGTERM" : caught == SIGUSR1 ? "SIGUSR1" : is_late ? "Wall Time" : "");
}

}  // namespace larmor
