#include "core/runtime.hpp"

#include <Trilinos_version.h>

#include "larmor/detail/core/error.hpp"
#include "larmor/detail/core/pack.hpp"

namespace larmor {
namespace {

int gpu_count() {
  int count = 0;
#ifdef KOKKOS_ENABLE_CUDA
  cudaGetDeviceCount(&count);
#endif
  return std::max(count, 1);
}

}  // namespace

Runtime::Runtime(int& argc, char**& argv) {
  MPI_Init(&argc, &argv);
  std::string device = text("--kokkos-device-id=", Communicator().on_node().rank() % gpu_count());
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

}  // namespace larmor
