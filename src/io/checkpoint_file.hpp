#pragma once

// A checkpoint holds a description in JSON, and tables with a row for each cell. Rows are found by the cells' numbers,
// so any number of ranks can read it.

#include <map>
#include <optional>

#include "io/hdf5_file.hpp"
#include "io/json.hpp"
#include "larmor/detail/mesh/mesh.hpp"

namespace larmor {

/// That which is written. All earlier ones are read.
inline constexpr int checkpoint_version = 2;

struct CellTable {
  int width;
  std::vector<double> values;  ///< [owned cell][width]
};

/// Collective. The earlier file stays until this one is whole. Throws a RunError if it cannot be written.
void write_checkpoint_file(const std::filesystem::path& path, const Mesh& mesh, Json description,
                           std::map<std::string, CellTable> tables);

/// Every call is collective, and throws an InputError that names the file and what is wrong with it.
class CheckpointFile {
 public:
  CheckpointFile(const Communicator& comm, std::string path);

  const Json& description() const { return description_; }
  int version() const { return version_; }
  /// Refuses any mesh but the one that it was written on. Tables can be read after this.
  void match(const Mesh& mesh);
  std::vector<double> table(const std::string& name, int width) const;
  [[noreturn]] void refuse(const std::string& why) const;

 private:
  void reading(const std::function<void()>& work) const;
  std::vector<double> my_rows(const std::string& name, int width) const;

  Communicator comm_;
  std::string path_;
  std::optional<Hdf5File> file_;
  Json description_;
  int version_ = 0;
  std::int64_t cells_ = 0;
  std::vector<std::vector<int>> rows_for_, cells_from_;  ///< By rank.
};

}  // namespace larmor
