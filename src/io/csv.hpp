#pragma once

#include <filesystem>

#include "io/output_files.hpp"
#include "larmor/detail/core/communicator.hpp"
#include "larmor/detail/core/names.hpp"

namespace larmor {

/// A table of numbers with 17 digits, which the root rank writes. Every call is collective. If the file cannot be
/// written, it throws on every rank and leaves whole rows.
class CsvFile {
 public:
  /// Goes on with the file if there is one. Few tables may stay open, as a process has only so many descriptors.
  CsvFile(const Communicator& comm, std::filesystem::path path, const Names& columns, bool stays_open);

  /// Any number of whole rows. They are on their way to the disk when this returns.
  void append(const std::vector<double>& values);

 private:
  Communicator comm_;
  std::filesystem::path path_;
  std::size_t columns_;
  std::unique_ptr<GrowingFile> open_file_;
};

/// The first line of such a table.
std::string csv_heading(const Names& columns);

/// Where the whole rows whose `t` is at most `time` end, in a table with these columns.
std::uintmax_t end_of_rows_until(const std::filesystem::path& path, const Names& columns, double time);

/// A name as a cell that reads back as that text, and that no spreadsheet takes for a formula.
std::string csv_cell(const std::string& name);

}  // namespace larmor
