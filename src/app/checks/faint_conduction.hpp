#pragma once

#include "app/equations.hpp"
#include "app/moment.hpp"
#include "assembly/monitor.hpp"

namespace larmor {

/// Finds an E that is round-off, in a medium that hardly conducts beside a metal that carries a current. The last bits
/// of curl H drive a current there, which only its conductivity and its permittivity resist. In an insulator, steps
/// take that charge away again.
class FaintConduction {
 public:
  static bool is_possible(const Problem& problem, const Equations& equations);
  FaintConduction(const Problem& problem, const Equations& equations);

  /// Collective. Throws a Failure if so.
  void check(const Moment& now);

 private:
  static Monitor monitor_of(const Problem& problem, const Equations& equations);

  Monitor monitor_;
};

}  // namespace larmor
