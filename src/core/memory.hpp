#pragma once

#include <filesystem>

#include "larmor/detail/core/communicator.hpp"

namespace larmor {

/// A bound on memory, and what sets it.
struct MemoryLimit {
  double bytes;
  std::string source;
};

/// Collective: this rank's share of the node's memory or of its control group's, or what its own limits leave.
MemoryLimit host_memory(const Communicator& comm);
/// Collective: that, less what this rank holds now.
double free_host_memory(const Communicator& comm);
/// Collective: the share where the state is kept. On a GPU that is this rank's share of the card.
MemoryLimit state_memory(const Communicator& comm);

/// The least limit of a process's control groups and their parents, of version 1 or 2, with the file that holds it.
/// `groups` is its list from /proc, and `mounts` the folder of the hierarchies. It is infinite if there is none.
MemoryLimit control_group_limit(const std::filesystem::path& groups, const std::filesystem::path& mounts);

/// Collective: the most host memory that each rank has held, summed.
double peak_memory(const Communicator& comm);

}  // namespace larmor
