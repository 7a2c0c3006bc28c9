#include "core/runtime.hpp"

#include <Trilinos_version.h>
#include <sys/resource.h>
#include <unistd.h>

#include "larmor/detail/core/error.hpp"
#include "larmor/detail/core/pack.hpp"

namespace larmor {
namespace {

struct PlaceOnNode {
  int rank, ranks;
};

PlaceOnNode place_on_node(MPI_Comm comm) {
  MPI_Comm node = MPI_COMM_NULL;
  MPI_Comm_split_type(comm, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node);
  const Communicator local(node);
  MPI_Comm_free(&node);
  return {local.rank(), local.size()};
}

#ifdef KOKKOS_ENABLE_CUDA
int gpu_count() {
  int count = 0;
  cudaGetDeviceCount(&count);
  return std::max(count, 1);
}

double memory_share(int ranks_on_node) {
  std::size_t unused = 0;
  std::size_t total = 0;
  cudaMemGetInfo(&unused, &total);
  return static_cast<double>(total) / ((ranks_on_node + gpu_count() - 1) / gpu_count());
}
#else
int gpu_count() { return 1; }

double memory_share(int ranks_on_node) {
  return static_cast<double>(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGE_SIZE)) / ranks_on_node;
}
#endif

}  // namespace

Runtime::Runtime(int& argc, char**& argv) {
  MPI_Init(&argc, &argv);
  std::string device = text("--kokkos-device-id=", place_on_node(MPI_COMM_WORLD).rank % gpu_count());
  char* options[] = {argv[0], device.data(), nullptr};
  int count = on_gpu ? 2 : 1;
  Kokkos::initialize(count, options);
}

Runtime::~Runtime() {
  Kokkos::finalize();
  MPI_Finalize();
}

std::string backend_name() { return ExecutionSpace::name(); }

std::string version() {
  return text("Larmor ", LARMOR_VERSION, " (Trilinos ", TRILINOS_VERSION_STRING, ", back end ", backend_name(),
              ", vector width ", lanes, ")");
}

double memory_per_rank(const Communicator& comm) { return comm.min(memory_share(place_on_node(comm.raw()).ranks)); }

double peak_memory(const Communicator& comm) {
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  return comm.sum(1024 * static_cast<double>(usage.ru_maxrss));
}

}  // namespace larmor
