#pragma once

#include <set>

#include "assembly/generator/schedule.hpp"

namespace larmor {

constexpr int warp_size = 32;

/// Where the values that a crew exchanges lie in its part of shared memory, and when its threads must meet.
///
/// Values that one exchange reads form a group, and lie one after another. So the components of a field, which make
/// alike groups, are all read by the same pattern.
struct SharedMemory {
  int numbers_per_cell = 0;
  std::map<int, int> addresses;          ///< By entry: where the first thread stores it.
  std::set<std::size_t> waiting_loads;   ///< The items whose load must wait for the crew.
  std::set<std::size_t> waiting_stores;  ///< Those whose store must.

  SharedMemory(const CrewProgram& program, const Schedule& schedule);

  PerThread addresses_of(const std::vector<CrewProgram::Place>& exchange) const;
};

}  // namespace larmor
