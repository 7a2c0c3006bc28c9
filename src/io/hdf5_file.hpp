#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace larmor {

/// An HDF5 file of texts and of tables of doubles, on the rank that opens it. Data and structure both carry checksums.
/// Whatever fails throws a std::runtime_error with HDF5's reason.
class Hdf5File {
 public:
  /// Opens it for reading.
  explicit Hdf5File(std::string path);
  /// Creates it with room for that many bytes of data in that many parts. HDF5 cannot close a file that has filled the
  /// disk, so the room is taken beforehand.
  Hdf5File(std::string path, std::size_t bytes, std::size_t parts);
  Hdf5File(const Hdf5File&) = delete;
  Hdf5File& operator=(const Hdf5File&) = delete;
  ~Hdf5File();

  /// Unlike the destructor, it says if the last of the file could not be written.
  void close();

  void write_text(const std::string& name, const std::string& content) const;
  std::string read_text(const std::string& name) const;

  void add_table(const std::string& name, std::int64_t rows, int width) const;
  void write_rows(const std::string& name, std::int64_t first, int width, const std::vector<double>& values) const;
  std::vector<double> read_rows(const std::string& name, std::int64_t first, std::int64_t count, int width) const;

 private:
  std::string path_;
  std::int64_t id_ = -1;
};

}  // namespace larmor
