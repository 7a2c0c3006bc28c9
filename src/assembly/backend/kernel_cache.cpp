#include "assembly/backend/kernel_cache.hpp"

#include <zlib.h>
#include <algorithm>
#include <fstream>
#include <random>
#include <vector>

#include "larmor/detail/core/error.hpp"

namespace larmor {
namespace {

constexpr const char* kernel_extension = ".larmor-kernel";

unsigned long checksum_of(const std::string& bytes) {
  return crc32_z(0, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size());
}

}  // namespace

std::filesystem::path KernelCache::usual_folder() {
  if (const char* folder = std::getenv("LARMOR_KERNEL_CACHE")) return folder;
  for (const auto& [variable, rest] :
       {std::pair("XDG_CACHE_HOME", "larmor/kernels"), {"HOME", ".cache/larmor/kernels"}}) {
    if (const char* base = std::getenv(variable); base != nullptr && *base == '/')
      return std::filesystem::path(base) / rest;
  }
  return {};
}

std::filesystem::path KernelCache::path_of(const std::string& key) const {
  return folder_ / text(std::hex, std::hash<std::string>()(key), "-", checksum_of(key), kernel_extension);
}

/// A file is the checksum of the binary on a line, and the binary.
std::optional<std::string> KernelCache::find(const std::string& key) const {
  if (folder_.empty()) return std::nullopt;
  std::ifstream file(path_of(key), std::ios::binary);
  std::string checksum;
  std::getline(file, checksum);
  std::string binary = text(file.rdbuf());
  if (binary.empty() || checksum != text(checksum_of(binary))) return std::nullopt;
  std::error_code ignored;
  last_write_time(path_of(key), std::filesystem::file_time_type::clock::now(), ignored);
  return binary;
}

/// Renaming is atomic, so no reader meets half a file.
void KernelCache::keep(const std::string& key, const std::string& binary) const {
  if (folder_.empty()) return;
  std::error_code ignored;
  create_directories(folder_, ignored);
  const std::filesystem::path draft = path_of(key).replace_extension(text(std::random_device()(), kernel_extension));
  if (std::ofstream(draft, std::ios::binary) << checksum_of(binary) << '\n' << binary << std::flush)
    rename(draft, path_of(key), ignored);
  remove(draft, ignored);
  forget_least_used();
}

void KernelCache::forget_least_used() const {
  std::error_code error;
  std::vector<std::pair<std::filesystem::file_time_type, std::filesystem::path>> files;
  for (std::filesystem::directory_iterator file(folder_, error), end; file != end; file.increment(error)) {
    if (file->path().extension() == kernel_extension) files.emplace_back(file->last_write_time(error), file->path());
  }
  std::sort(files.begin(), files.end());
  for (std::size_t k = 0; k + most_files < files.size(); ++k) remove(files[k].second, error);
}

}  // namespace larmor
