#pragma once

#include <condition_variable>
#include <deque>
#include <future>
#include <mutex>
#include <set>
#include <thread>
#include <unordered_map>

#include "assembly/backend/kernel_cache.hpp"
#include "assembly/backend/toolchain.hpp"
#include "assembly/generator/generate.hpp"

namespace larmor {

enum class KernelChoice {
  automatic,    ///< The interpreter runs a plan until its kernel has been compiled in the background.
  generated,    ///< Each waits for its kernel, and it is an error if there can be none.
  interpreted,  ///< The steps of a plan run as they are, on a CPU too.
};

/// By LARMOR_KERNELS.
KernelChoice choice_of_environment();

/// The generated kernels of a process. It compiles each source once, on threads of its own.
class KernelStore {
 public:
  struct Entry {
    std::shared_future<std::string> binary;
    Toolchain::Launcher launcher{};
  };

  KernelStore(ToolchainPtr toolchain, KernelCache cache, KernelChoice first_choice);
  KernelStore(const KernelStore&) = delete;
  KernelStore& operator=(const KernelStore&) = delete;
  ~KernelStore();

  /// The store that programs use; null where nothing compiles kernels. On CUDA, LARMOR_KERNELS gives its choice.
  static std::shared_ptr<KernelStore>& current();

  /// Starts to compile the kernel, unless that has been done.
  std::shared_ptr<Entry> request(const GeneratedKernel& kernel);
  /// Waits for the binary. Throws if it did not compile.
  const Toolchain::Launcher& launcher(Entry& entry, const GeneratedKernel& kernel) const;
  /// Until all that was asked for has been compiled.
  void wait() const;
  /// Says once why the interpreter stays in use.
  void report(const std::string& reason);

  KernelChoice choice;

 private:
  void work();

  ToolchainPtr toolchain_;
  KernelCache cache_;
  std::unordered_map<std::string, std::shared_ptr<Entry>> entries_;
  std::set<std::string> reported_;
  std::mutex mutex_;  ///< For the queue.
  std::condition_variable has_news_;
  std::deque<std::packaged_task<std::string()>> queue_;
  std::atomic<bool> is_closing_ = false;
  std::vector<std::thread> workers_;
};

}  // namespace larmor
