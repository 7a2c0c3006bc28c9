#pragma once

#include <filesystem>
#include <optional>

#include "io/open_file.hpp"
#include "larmor/detail/core/communicator.hpp"

namespace larmor {

/// Keeps other runs out of a folder while it lives, by a lock that the system drops if the process is killed. On a file
/// system without locks it keeps nothing out. Each call is collective, and throws an InputError if the folder is taken.
class FolderLock {
 public:
  /// Takes the folder if it exists.
  FolderLock(const Communicator& comm, std::filesystem::path directory);
  FolderLock(const FolderLock&) = delete;
  FolderLock& operator=(const FolderLock&) = delete;
  ~FolderLock();

  /// Makes and takes the folder, if that is still to do.
  void make_folder();

 private:
  void take();

  Communicator comm_;
  std::filesystem::path directory_;
  std::optional<OpenFile> file_;
};

}  // namespace larmor
