#include <cuda_runtime_api.h>
#include <Kokkos_Core.hpp>
#include <stdexcept>

#include "assembly/backend/toolchain.hpp"

namespace larmor {
namespace {

void require_of_cuda(cudaError_t result) {
  if (result == cudaSuccess) return;
  cudaGetLastError();  // The run may go on, and the next library to ask would take the error for its own.
  throw std::runtime_error(std::string("a generated kernel failed: ") + cudaGetErrorString(result));
}

class CudaToolchain final : public Toolchain {
 public:
  CudaToolchain() : device_(Kokkos::Cuda().cuda_device()) {
    int major = 0, minor = 0;
    require_of_cuda(cudaDeviceGetAttribute(&major, cudaDevAttrComputeCapabilityMajor, device_));
    require_of_cuda(cudaDeviceGetAttribute(&minor, cudaDevAttrComputeCapabilityMinor, device_));
    architecture_ = 10 * major + minor;
  }

  std::string identity() const override { return nvrtc_identity(architecture_); }

  std::string compile(const std::string& source, const std::atomic<bool>& is_cancelled) const override {
    return compile_with_nvrtc(source, architecture_, is_cancelled);
  }

  /// A library stays loaded to the program's end. Its kernel runs in Kokkos's own stream.
  Launcher load(const std::string& binary, const std::string& name, int shared_bytes) const override {
    cudaLibrary_t library = nullptr;
    cudaKernel_t kernel = nullptr;
    require_of_cuda(cudaLibraryLoadData(&library, binary.data(), nullptr, nullptr, 0, nullptr, nullptr, 0));
    require_of_cuda(cudaLibraryGetKernel(&kernel, library, name.c_str()));
    require_of_cuda(
        cudaKernelSetAttributeForDevice(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, shared_bytes, device_));
    return [kernel, stream = Kokkos::Cuda().cuda_stream()](const Grid& grid, std::vector<void*>& parameters) {
      require_of_cuda(cudaLaunchKernel(static_cast<const void*>(kernel), dim3(grid.blocks, grid.repetitions),
                                       dim3(grid.threads), parameters.data(), grid.shared_bytes, stream));
    };
  }

 private:
  int device_, architecture_;
};

}  // namespace

ToolchainPtr make_cuda_toolchain() { return std::make_shared<CudaToolchain>(); }

}  // namespace larmor
