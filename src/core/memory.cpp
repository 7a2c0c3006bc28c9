#include "core/memory.hpp"

#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>
#include <limits>

#include "larmor/detail/core/device.hpp"
#include "larmor/detail/core/names.hpp"

namespace larmor {
namespace {

/// Collective: how many ranks of this node give the same key as this one.
double sharers(const Communicator& node, const std::string& key) {
  const auto mine = static_cast<std::int64_t>(std::hash<std::string>()(key));
  const std::vector<std::int64_t> all = node.gather(mine);
  return static_cast<double>(std::count(all.begin(), all.end(), mine));
}

/// Of the numbers in a file; infinite for anything else, such as "max".
double number_at(const std::filesystem::path& path, int place) {
  std::ifstream file(path);
  std::string word;
  for (int i = 0; i <= place; ++i) file >> word;
  return number_in(word).value_or(std::numeric_limits<double>::infinity());
}

bool is_tighter(const MemoryLimit& a, const MemoryLimit& b) { return a.bytes < b.bytes; }

/// The limits on a process count what it holds already; the shared ones less `held`.
MemoryLimit tightest_limit(const Communicator& comm, double held) {
  const Communicator node = comm.on_node();
  const auto page = static_cast<double>(sysconf(_SC_PAGE_SIZE));
  const auto left_by = [&](int resource, int place_in_statm) {
    rlimit limit{};
    getrlimit(resource, &limit);
    const double used = page * number_at("/proc/self/statm", place_in_statm);
    return limit.rlim_cur == RLIM_INFINITY ? std::numeric_limits<double>::infinity()
                                           : std::max(static_cast<double>(limit.rlim_cur) - used, 0.0);
  };
  const MemoryLimit group = control_group_limit("/proc/self/cgroup", "/sys/fs/cgroup");
  return std::min<MemoryLimit>({{page * static_cast<double>(sysconf(_SC_PHYS_PAGES)) / node.size() - held, "the node"},
                                {group.bytes / sharers(node, group.source) - held, "the job's control group"},
                                {left_by(RLIMIT_AS, 0), "ulimit -v"},
                                {left_by(RLIMIT_DATA, 5), "ulimit -d"}},
                               is_tighter);
}

}  // namespace

MemoryLimit control_group_limit(const std::filesystem::path& groups, const std::filesystem::path& mounts) {
  MemoryLimit least{std::numeric_limits<double>::infinity(), ""};
  std::ifstream list(groups);
  for (std::string number, controllers, group;
       std::getline(list, number, ':') && std::getline(list, controllers, ':') && std::getline(list, group);) {
    if (!controllers.empty() && controllers != "memory") continue;
    const auto file_of = [&](const std::filesystem::path& folder) {
      return mounts / controllers / folder / (controllers.empty() ? "memory.max" : "memory.limit_in_bytes");
    };
    for (auto folder = std::filesystem::path(group).relative_path();; folder = folder.parent_path()) {
      least = std::min(least, {number_at(file_of(folder), 0), file_of(folder)}, is_tighter);
      if (folder.empty()) break;
    }
  }
  return least;
}

MemoryLimit host_memory(const Communicator& comm) { return tightest_limit(comm, 0); }

double free_host_memory(const Communicator& comm) {
  return tightest_limit(comm, static_cast<double>(sysconf(_SC_PAGE_SIZE)) * number_at("/proc/self/statm", 1)).bytes;
}

MemoryLimit state_memory(const Communicator& comm) {
#ifdef KOKKOS_ENABLE_CUDA
  // A scheduler may show each rank only its own card, so cards are told apart by their identity, and not counted.
  cudaDeviceProp card{};
  cudaGetDeviceProperties(&card, ExecutionSpace().cuda_device());
  const std::string identity(card.uuid.bytes, sizeof(card.uuid.bytes));
  return {static_cast<double>(card.totalGlobalMem) / sharers(comm.on_node(), identity), "the GPU"};
#else
  return host_memory(comm);
#endif
}

double peak_memory(const Communicator& comm) {
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  return comm.sum(1024 * static_cast<double>(usage.ru_maxrss));
}

}  // namespace larmor
