#pragma once

#include <unistd.h>

namespace larmor {

/// Closes a file descriptor, unless that is negative.
class OpenFile {
 public:
  explicit OpenFile(int descriptor) : descriptor_(descriptor) {}
  OpenFile(const OpenFile&) = delete;
  OpenFile& operator=(const OpenFile&) = delete;
  ~OpenFile() {
    if (descriptor_ >= 0) close(descriptor_);
  }

  operator int() const { return descriptor_; }

 private:
  int descriptor_;
};

}  // namespace larmor
