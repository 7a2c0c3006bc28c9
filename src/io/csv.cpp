#include "io/csv.hpp"

#include <algorithm>
#include <charconv>
#include <fstream>
#include <iomanip>

#include "io/split_csv.hpp"
#include "larmor/detail/core/error.hpp"

namespace larmor {

std::string csv_cell(const std::string& name) {
  const std::string guarded = name.find_first_of("=+-@\t\r") == 0 ? "'" + name : name;
  return guarded.find_first_of(",\"\r\n") == std::string::npos ? guarded : text(std::quoted(guarded, '"', '"'));
}

std::string csv_heading(const Names& columns) {
  Names cells(columns.size());
  std::transform(columns.begin(), columns.end(), cells.begin(), csv_cell);
  return joined(cells, ",") + "\n";
}

std::uintmax_t end_of_rows_until(const std::filesystem::path& path, const Names& columns, double time) {
  const std::size_t column = place_among(columns, "t").value();
  std::uintmax_t bytes = csv_heading(columns).size();
  std::ifstream file(path, std::ios::binary);
  file.seekg(static_cast<std::streamoff>(bytes));
  for (std::string line; std::getline(file, line) && !file.eof(); bytes += line.size() + 1) {
    const Names cells = split_csv(line, ',');
    if (cells.size() > column && number_in(cells[column]) > time) break;
  }
  return bytes;
}

CsvFile::CsvFile(const Communicator& comm, std::filesystem::path path, const Names& columns, bool stays_open)
    : comm_(comm), path_(std::move(path)), columns_(columns.size()) {
  comm_.on_root([&] {
    auto file = std::make_unique<GrowingFile>(path_);
    if (file->is_empty()) file->append(csv_heading(columns));
    if (stays_open) open_file_ = std::move(file);
    return "";
  });
}

void CsvFile::append(const std::vector<double>& values) {
  comm_.on_root([&] {
    std::string rows;
    for (std::size_t i = 0; i < values.size(); ++i) {
      std::array<char, 32> digits{};
      char* const first = digits.data();
      rows.append(first, std::to_chars(first, first + digits.size(), values[i], std::chars_format::general, 17).ptr);
      rows += (i + 1) % columns_ == 0 ? '\n' : ',';
    }
    if (open_file_) {
      open_file_->append(rows);
    } else {
      GrowingFile(path_).append(rows);
    }
    return "";
  });
}

}  // namespace larmor
