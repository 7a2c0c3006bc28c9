#include "io/folder_lock.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>

#include <cstring>

#include "larmor/detail/core/error.hpp"

namespace larmor {
namespace {

const char* const lock_name = ".larmor-lock";

bool is_at(int descriptor, const std::filesystem::path& path) {
  struct stat opened {};
  struct stat named {};
  return fstat(descriptor, &opened) == 0 && stat(path.c_str(), &named) == 0 && opened.st_ino == named.st_ino;
}

}  // namespace

FolderLock::FolderLock(const Communicator& comm, std::filesystem::path directory)
    : comm_(comm), directory_(std::move(directory)) {
  comm_.on_root([&] {
    if (std::error_code unknown; is_directory(directory_, unknown)) take();
    return "";
  });
}

FolderLock::~FolderLock() {
  if (file_ && is_at(*file_, directory_ / lock_name)) unlink((directory_ / lock_name).c_str());
}

void FolderLock::make_folder() {
  comm_.on_root([&] {
    std::error_code error;
    create_directories(directory_, error);
    if (error) throw InputError(text("cannot make the output directory ", directory_.string(), ": ", error.message()));
    if (!file_) take();
    return "";
  });
}

void FolderLock::take() {
  const std::filesystem::path path = directory_ / lock_name;
  const auto refuse = [&](const std::string& why) {
    file_.reset();
    throw InputError(text("the output directory ", directory_.string(), why));
  };
  const int file = file_.emplace(open(path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666));
  if (file < 0) refuse(text(" cannot be written to: ", std::strerror(errno)));
  // A run that ends removes the file, so the lock may be on one that no other run would find.
  if ((flock(file, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) || !is_at(file, path))
    refuse(" is in use by another run. Wait until that ends, or give another --output");
}

}  // namespace larmor
