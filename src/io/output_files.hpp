#pragma once

// Whole files, on the rank that calls. Each function throws a RunError if the disk refuses.

#include <filesystem>
#include <string>

#include "io/open_file.hpp"

namespace larmor {

[[noreturn]] void fail_to_write(const std::filesystem::path& path);

/// The name under which a file is written until it is whole.
std::filesystem::path draft_of(const std::filesystem::path& path);
/// Waits until the draft is on the disk, and gives it the file's name.
void commit_draft(const std::filesystem::path& path);
/// At no moment is the file half written.
void replace_file(const std::filesystem::path& path, const std::string& content);

/// A file that grows by whole pieces. It is made if there is none.
class GrowingFile {
 public:
  explicit GrowingFile(std::filesystem::path path);

  bool is_empty() const;
  /// Puts the piece before the `ending` that the file has. If the disk refuses, the file is left as it was.
  void append(const std::string& piece, const std::string& ending = "") const;

 private:
  std::filesystem::path path_;
  OpenFile file_;
};

/// The first bytes of a file, or fewer if it has no more or cannot be read.
std::string head_of(const std::filesystem::path& path, std::size_t bytes);
bool starts_with(const std::filesystem::path& path, const std::string& start);

}  // namespace larmor
