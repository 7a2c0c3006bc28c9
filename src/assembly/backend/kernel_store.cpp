#include "assembly/backend/kernel_store.hpp"

#include <iostream>

#include "larmor/detail/core/error.hpp"

namespace larmor {

KernelChoice choice_of_environment() {
  const Names names{"auto", "generated", "interpreted"};
  const char* given = std::getenv("LARMOR_KERNELS");
  if (given == nullptr || *given == '\0') return KernelChoice::automatic;
  const auto found = std::find(names.begin(), names.end(), given);
  if (found == names.end())
    throw InputError(text("LARMOR_KERNELS is '", given, "', but must be ", joined(names, " or ")));
  return static_cast<KernelChoice>(found - names.begin());
}

KernelStore::KernelStore(ToolchainPtr toolchain, KernelCache cache, KernelChoice first_choice)
    : choice(first_choice), toolchain_(std::move(toolchain)), cache_(std::move(cache)) {}

KernelStore::~KernelStore() {
  {
    const std::lock_guard lock(mutex_);
    is_closing_ = true;
  }
  has_news_.notify_all();
  for (std::thread& worker : workers_) worker.join();
}

std::shared_ptr<KernelStore>& KernelStore::current() {
  static std::shared_ptr<KernelStore> store = [] {
    std::shared_ptr<KernelStore> first;
#if LARMOR_NVRTC
    first = std::make_shared<KernelStore>(make_cuda_toolchain(), KernelCache(KernelCache::usual_folder()),
                                          choice_of_environment());
#endif
    Kokkos::push_finalize_hook([] { current().reset(); });
    return first;
  }();
  return store;
}

std::shared_ptr<KernelStore::Entry> KernelStore::request(const GeneratedKernel& kernel) {
  const unsigned most_workers = std::clamp(std::thread::hardware_concurrency() / 2, 1U, 6U);
  std::shared_ptr<Entry>& entry = entries_[kernel.source];
  if (entry) return entry;
  std::packaged_task<std::string()> task([this, source = kernel.source] {
    const std::string key = toolchain_->identity() + '\n' + source;
    if (auto binary = cache_.find(key)) return *binary;
    std::string binary = toolchain_->compile(source, is_closing_);
    cache_.keep(key, binary);
    return binary;
  });
  entry = std::make_shared<Entry>(Entry{task.get_future().share()});
  {
    const std::lock_guard lock(mutex_);
    queue_.push_back(std::move(task));
  }
  if (workers_.size() < most_workers) workers_.emplace_back([this] { work(); });
  has_news_.notify_one();
  return entry;
}

void KernelStore::work() {
  while (true) {
    std::unique_lock lock(mutex_);
    has_news_.wait(lock, [this] { return is_closing_ || !queue_.empty(); });
    if (is_closing_) return;
    auto task = std::move(queue_.front());
    queue_.pop_front();
    lock.unlock();
    task();
  }
}

const Toolchain::Launcher& KernelStore::launcher(Entry& entry, const GeneratedKernel& kernel) const {
  if (!entry.launcher) entry.launcher = toolchain_->load(entry.binary.get(), kernel.name, kernel.shared_bytes);
  return entry.launcher;
}

void KernelStore::wait() const {
  for (const auto& entry : entries_) entry.second->binary.wait();
}

void KernelStore::report(const std::string& reason) {
  if (reported_.insert(reason).second)
    std::cerr << "warning: a kernel is interpreted, which is slower, because " + reason + "\n";
}

}  // namespace larmor
