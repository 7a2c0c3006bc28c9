#pragma once

#include <atomic>
#include <functional>
#include <memory>
#include <string>
#include <vector>

namespace larmor {

/// What compiles generated kernels for a device, and runs them there.
class Toolchain {
 public:
  struct Grid {
    int blocks, repetitions, threads, shared_bytes;
  };
  /// Takes the address of each parameter.
  using Launcher = std::function<void(const Grid&, std::vector<void*>&)>;

  virtual ~Toolchain() = default;
  /// All but the source that a binary depends on.
  virtual std::string identity() const = 0;
  /// Any thread may call this. It throws the compiler's messages, and may give up once `is_cancelled`.
  virtual std::string compile(const std::string& source, const std::atomic<bool>& is_cancelled) const = 0;
  virtual Launcher load(const std::string& binary, const std::string& name, int shared_bytes) const = 0;
};

using ToolchainPtr = std::shared_ptr<const Toolchain>;

/// These exist only in a build with NVRTC. An architecture is as 90 for sm_90.
std::string nvrtc_identity(int architecture);
std::string compile_with_nvrtc(const std::string& source, int architecture, const std::atomic<bool>& is_cancelled);
ToolchainPtr make_cuda_toolchain();

}  // namespace larmor
