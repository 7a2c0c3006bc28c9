#include "io/output_files.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <cstring>
#include <fstream>

#include "core/failure.hpp"

namespace larmor {

void fail_to_write(const std::filesystem::path& path) {
  throw Failure(Reason::write_failed, text("cannot write ", path.string(), ": ", std::strerror(errno)));
}

std::filesystem::path draft_of(const std::filesystem::path& path) { return path.string() + ".part"; }

void commit_draft(const std::filesystem::path& path) {
  const int draft = open(draft_of(path).c_str(), O_RDONLY);
  const bool is_stored = fsync(draft) == 0;
  close(draft);
  if (!is_stored || rename(draft_of(path).c_str(), path.c_str()) != 0) fail_to_write(path);
}

void replace_file(const std::filesystem::path& path, const std::string& content) {
  std::ofstream draft(draft_of(path), std::ios::binary);
  if (!(draft << content).flush()) fail_to_write(path);
  std::filesystem::rename(draft_of(path), path);
}

std::string set_aside(const std::filesystem::path& directory, const Names& files) {
  std::filesystem::path attic;
  for (const std::string& file : files) {
    if (!exists(directory / file)) continue;
    for (int n = 1; attic.empty(); ++n) {
      if (const auto name = directory / text("earlier-", n); !exists(name) && create_directory(name)) attic = name;
    }
    std::filesystem::rename(directory / file, attic / file);
  }
  return attic.string();
}

}  // namespace larmor
