#include "io/csv.hpp"

#include <algorithm>
#include <iomanip>

#include "io/output_files.hpp"
#include "larmor/detail/core/error.hpp"

namespace larmor {

std::string csv_cell(const std::string& name) {
  const std::string guarded = name.find_first_of("=+-@\t\r") == 0 ? "'" + name : name;
  return guarded.find_first_of(",\"\r\n") == std::string::npos ? guarded : text(std::quoted(guarded, '"', '"'));
}

namespace {

std::string csv_heading(const Names& columns) {
  Names cells(columns.size());
  std::transform(columns.begin(), columns.end(), cells.begin(), csv_cell);
  return joined(cells, ",") + "\n";
}

}  // namespace

bool cut_csv_after(const std::filesystem::path& path, const Names& columns, double time) {
  const std::string heading = csv_heading(columns);
  std::ifstream file(path, std::ios::binary);
  std::string line(heading.size(), '\0');
  if (!file.read(line.data(), static_cast<std::streamsize>(line.size())) || line != heading) return false;
  std::uintmax_t kept = heading.size();
  const int column = place_among(columns, "t").value();
  for (; std::getline(file, line) && !file.eof(); kept += line.size() + 1) {
    std::size_t start = 0;
    for (int c = 0; c < column; ++c) start = line.find(',', start) + 1;
    if (std::strtod(&line[start], nullptr) > time) break;
  }
  resize_file(path, kept);
  return true;
}

CsvFile::CsvFile(const Communicator& comm, std::filesystem::path path, const Names& columns)
    : comm_(comm), path_(std::move(path)), columns_(columns.size()) {
  if (comm_.is_root()) {
    file_.open(path_, std::ios::app | std::ios::ate);
    file_ << std::setprecision(17) << (file_.tellp() == 0 ? csv_heading(columns) : "");
  }
  flush();
}

void CsvFile::append(const std::vector<double>& values) {
  for (std::size_t i = 0; i < values.size() && comm_.is_root(); ++i) {
    file_ << values[i] << ((i + 1) % columns_ == 0 ? '\n' : ',');
  }
  flush();
}

void CsvFile::flush() {
  comm_.on_root([&] {
    if (!file_.flush()) fail_to_write(path_);
    return "";
  });
}

}  // namespace larmor
