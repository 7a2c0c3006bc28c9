#pragma once

#include <filesystem>
#include <fstream>

#include "larmor/detail/core/communicator.hpp"
#include "larmor/detail/core/names.hpp"

namespace larmor {

/// A table of numbers with 17 digits, which the root rank writes. Every call is collective, and throws on every rank
/// if the file cannot be written.
class CsvFile {
 public:
  /// Goes on with the file if there is one.
  CsvFile(const Communicator& comm, std::filesystem::path path, const Names& columns);

  /// Any number of whole rows. They are on their way to the disk when this returns.
  void append(const std::vector<double>& values);

 private:
  void flush();

  Communicator comm_;
  std::filesystem::path path_;
  std::size_t columns_;
  std::ofstream file_;
};

/// Keeps only the whole rows whose `t` is at most `time`. Returns false, and does nothing, unless the file has these
/// columns.
bool cut_csv_after(const std::filesystem::path& path, const Names& columns, double time);

/// A name as a cell that reads back as that text, and that no spreadsheet takes for a formula.
std::string csv_cell(const std::string& name);

}  // namespace larmor
