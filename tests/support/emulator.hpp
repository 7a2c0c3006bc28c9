#pragma once

#include "assembly/backend/kernel_store.hpp"

namespace larmor::test {

/// While it lives, programs can be run by generated kernels. Without a GPU, the host's compiler builds their source and
/// the threads of each warp take turns between barriers. Where there is NVRTC, it may compile them too.
class GeneratedKernels {
 public:
  explicit GeneratedKernels(bool asks_nvrtc = false);
  GeneratedKernels(const GeneratedKernels&) = delete;
  GeneratedKernels& operator=(const GeneratedKernels&) = delete;
  ~GeneratedKernels();

  static void choose(KernelChoice choice) { KernelStore::current()->choice = choice; }
  /// Of generated kernels, so far.
  int launches() const { return *launches_; }
  int compilations() const { return *compilations_; }

 private:
  std::shared_ptr<KernelStore> before_;
  std::shared_ptr<std::atomic<int>> launches_, compilations_;
};

}  // namespace larmor::test
