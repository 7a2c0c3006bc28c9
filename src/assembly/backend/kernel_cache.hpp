#pragma once

#include <filesystem>
#include <optional>
#include <string>

namespace larmor {

/// Binaries on disk, by the text that they were compiled from. Any number of processes may share a folder.
/// A cache only saves time, so one that cannot be read or written is as good as empty.
class KernelCache {
 public:
  static constexpr std::size_t most_files = 2000;

  /// An empty path keeps nothing.
  explicit KernelCache(std::filesystem::path folder) : folder_(std::move(folder)) {}
  /// LARMOR_KERNEL_CACHE, or larmor/kernels in the user's cache folder.
  static std::filesystem::path usual_folder();

  std::optional<std::string> find(const std::string& key) const;
  void keep(const std::string& key, const std::string& binary) const;

 private:
  std::filesystem::path path_of(const std::string& key) const;
  void forget_least_used() const;

  std::filesystem::path folder_;
};

}  // namespace larmor
