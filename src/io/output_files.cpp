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

std::filesystem::path draft_of(const std::filesystem::path& path) { return path.string() + ".larmor-draft"; }

void commit_draft(const std::filesystem::path& path) {
  const OpenFile draft(open(draft_of(path).c_str(), O_RDWR | O_CLOEXEC));
  if (draft < 0 || fsync(draft) != 0 || rename(draft_of(path).c_str(), path.c_str()) != 0) fail_to_write(path);
}

void replace_file(const std::filesystem::path& path, const std::string& content) {
  std::ofstream draft(draft_of(path), std::ios::binary);
  draft << content;
  draft.close();
  if (draft && rename(draft_of(path).c_str(), path.c_str()) == 0) return;
  const int cause = errno;
  unlink(draft_of(path).c_str());
  errno = cause;
  fail_to_write(path);
}

GrowingFile::GrowingFile(std::filesystem::path path)
    : path_(std::move(path)), file_(open(path_.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, 0666)) {
  if (file_ < 0) fail_to_write(path_);
}

bool GrowingFile::is_empty() const { return lseek(file_, 0, SEEK_END) == 0; }

void GrowingFile::append(const std::string& piece, const std::string& ending) const {
  const off_t size = lseek(file_, 0, SEEK_END);
  const auto put = [&](const std::string& bytes) {
    off_t place = size - static_cast<off_t>(ending.size());
    for (std::string_view left = bytes; !left.empty();) {
      const ssize_t written = pwrite(file_, left.data(), left.size(), place);
      if (written < 0) return false;
      place += written;
      left.remove_prefix(written);
    }
    return true;
  };
  if (ending.empty() ? put(piece) : put(piece + ending)) return;
  const int cause = errno;
  if (ftruncate(file_, size) == 0) put(ending);
  errno = cause;
  fail_to_write(path_);
}

std::string head_of(const std::filesystem::path& path, std::size_t bytes) {
  std::ifstream file(path, std::ios::binary);
  std::string head(bytes, '\0');
  head.resize(file.read(head.data(), static_cast<std::streamsize>(bytes)).gcount());
  return head;
}

bool starts_with(const std::filesystem::path& path, const std::string& start) {
  return head_of(path, start.size()) == start;
}

}  // namespace larmor
