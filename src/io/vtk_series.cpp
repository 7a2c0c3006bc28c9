#include "io/vtk_series.hpp"

#include <zlib.h>

#include <cmath>
#include <iomanip>
#include <pugixml.hpp>

#include "core/failure.hpp"
#include "io/output_files.hpp"
#include "mesh/flaws.hpp"

namespace larmor {
namespace {

const std::string end_of_index = "</Collection>\n</VTKFile>\n";
constexpr int least_digits = 6;

using Attributes = std::vector<std::pair<const char*, std::string>>;

pugi::xml_node add_element(pugi::xml_node parent, const std::string& tag, const Attributes& attributes = {}) {
  pugi::xml_node element = parent.append_child(tag.c_str());
  for (const auto& [name, value] : attributes) element.append_attribute(name) = value.c_str();
  return element;
}

/// One of VTK's XML files.
struct VtkDocument {
  explicit VtkDocument(const std::string& type)
      : root(add_element(xml, "VTKFile",
                         {{"type", type},
                          {"version", "1.0"},
                          {"byte_order", __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ ? "BigEndian" : "LittleEndian"},
                          {"header_type", "UInt64"},
                          {"compressor", "vtkZLibDataCompressor"}})),
        data_set(add_element(root, type)) {}

  std::string as_text(unsigned flags = 0) const {
    std::ostringstream stream;
    xml.save(stream, "", pugi::format_indent | flags);
    return stream.str();
  }

  pugi::xml_document xml;
  pugi::xml_node root, data_set;
};

/// VTK itself would indent the second element.
bool is_written_by_larmor(const std::filesystem::path& path, const std::string& type) {
  const std::string empty = VtkDocument(type).as_text();
  return starts_with(path, empty.substr(0, empty.find("<" + type) + 1 + type.size()));
}

std::string stem_of(std::size_t number) { return text(std::setfill('0'), std::setw(least_digits), number); }
std::string outline_of(std::size_t number) { return text(VtkSeries::folder_name, "/", stem_of(number), ".pvtu"); }

std::string index_entry(std::size_t number, double time) {
  pugi::xml_document xml;
  std::ostringstream stream;
  add_element(xml, "DataSet", {{"timestep", text(std::setprecision(17), time)}, {"file", outline_of(number)}})
      .print(stream);
  return stream.str();
}

Attributes attributes_of(const VtkArray& array) {
  return {{"type", "Float64"}, {"Name", array.name}, {"NumberOfComponents", text(array.components.size())}};
}

void write_new_file(const std::filesystem::path& path, const std::string& content) {
  if (exists(path))
    throw Failure(Reason::write_failed, text("cannot write ", path.string(), ": another program's file has this name"));
  replace_file(path, content);
}

/// The binary part of a piece: arrays one after another, each as its blocks' sizes and then the compressed blocks.
class AppendedData {
 public:
  /// Gives `parent` the array's element.
  template <class T>
  void add(pugi::xml_node parent, Attributes attributes, const std::vector<T>& values) {
    constexpr std::size_t block = 1 << 18;
    const std::size_t size = values.size() * sizeof(T);
    std::vector<std::uint64_t> header{(size + block - 1) / block, block, size % block};
    std::string blocks;
    std::vector<Bytef> buffer(compressBound(block));
    for (std::size_t first = 0; first < size; first += block) {
      uLongf length = buffer.size();
      if (compress2(buffer.data(), &length, reinterpret_cast<const Bytef*>(values.data()) + first,
                    std::min(block, size - first), Z_BEST_SPEED) != Z_OK)
        throw std::bad_alloc();
      header.push_back(length);
      blocks.append(reinterpret_cast<const char*>(buffer.data()), length);
    }
    attributes.insert(attributes.end(), {{"format", "appended"}, {"offset", text(bytes_.size())}});
    add_element(parent, "DataArray", attributes);
    bytes_.append(reinterpret_cast<const char*>(header.data()), header.size() * sizeof(header[0])).append(blocks);
  }

  void add(pugi::xml_node parent, const VtkArray& array) {
    const std::size_t width = array.components.size();
    std::vector<double> values(width * array.components[0].size());
    for (std::size_t c = 0; c < width; ++c) {
      for (std::size_t i = 0; i < array.components[c].size(); ++i) values[i * width + c] = array.components[c][i];
    }
    add(parent, attributes_of(array), values);
  }

  /// The whole file. Raw data is no XML, so it goes in once that is text.
  std::string within(const VtkDocument& document) const {
    add_element(document.root, "AppendedData", {{"encoding", "raw"}}).text() = "\n_\n";
    std::string file = document.as_text();
    return file.insert(file.rfind('_') + 1, bytes_);
  }

 private:
  std::string bytes_;
};

/// Those with the names of outputs from `first` to before `end` that Larmor has written, or that it has not.
Names files_of_outputs(const std::filesystem::path& directory, double first, double end, bool are_larmors) {
  Names files;
  std::error_code no_folder;
  for (const auto& file : std::filesystem::directory_iterator(directory / VtkSeries::folder_name, no_folder)) {
    const std::string stem = file.path().stem();
    const std::size_t dash = stem.find('-');
    const std::string digits = stem.substr(0, dash);
    const bool is_piece = dash != std::string::npos;
    const bool has_the_form = is_digits(digits) && digits.size() >= least_digits &&
                              (!is_piece || is_digits(stem.substr(dash + 1))) &&
                              file.path().extension() == (is_piece ? ".vtu" : ".pvtu");
    if (!has_the_form || number_in(digits) < first || number_in(digits) >= end) continue;
    if (are_larmors ==
        (is_written_by_larmor(file, is_piece ? "UnstructuredGrid" : "PUnstructuredGrid") || is_empty(file)))
      files.push_back(VtkSeries::folder_name / file.path().filename());
  }
  return files;
}

}  // namespace

Names VtkSeries::files_from(const std::filesystem::path& directory, std::size_t number) {
  return files_of_outputs(directory, static_cast<double>(number), HUGE_VAL, true);
}

Names VtkSeries::foreign_files(const std::filesystem::path& directory, std::size_t first, std::size_t count) {
  return files_of_outputs(directory, static_cast<double>(first), static_cast<double>(first + count), false);
}

bool VtkSeries::has_index(const std::filesystem::path& directory) {
  return is_written_by_larmor(directory / index_name, "Collection");
}

void VtkSeries::write_index(const std::filesystem::path& directory, const std::vector<double>& times) {
  std::string entries = "\n";
  for (std::size_t number = 0; number < times.size(); ++number) {
    if (exists(directory / outline_of(number))) entries += index_entry(number, times[number]);
  }
  std::string index = VtkDocument("Collection").as_text(pugi::format_no_empty_element_tags);
  replace_file(directory / index_name, index.insert(index.size() - end_of_index.size(), entries));
}

VtkSeries::VtkSeries(const Mesh& mesh, VtkCell cell, std::filesystem::path directory,
                     const std::vector<double>& earlier)
    : mesh_(mesh),
      cell_(std::move(cell)),
      directory_(std::move(directory)),
      handedness_(handedness(mesh)),
      cells_by_rank_(mesh.comm.gather(mesh.owned_cells)) {
  mesh.comm.on_root([&] {
    write_index(directory_, earlier);
    create_directory(directory_ / folder_name);
    return "";
  });
}

std::string VtkSeries::piece(double time, const VtkArray& positions, const std::vector<VtkArray>& arrays) const {
  std::vector<std::int64_t> connectivity;
  std::vector<std::int64_t> ends;
  for (int cell = 0; cell < mesh_.owned_cells; ++cell) {
    const std::int64_t first = std::int64_t{cell} * cell_.lattice.size();
    for (const int point : handedness_[cell] > 0 ? cell_.order : cell_.mirrored_order)
      connectivity.push_back(first + point);
    ends.push_back(first + cell_.lattice.size());
  }
  const VtkDocument document("UnstructuredGrid");
  AppendedData data;
  data.add(add_element(document.data_set, "FieldData"),
           {{"type", "Float64"}, {"Name", "TimeValue"}, {"NumberOfTuples", "1"}}, std::vector{time});
  const pugi::xml_node grid =
      add_element(document.data_set, "Piece",
                  {{"NumberOfPoints", text(connectivity.size())}, {"NumberOfCells", text(ends.size())}});
  data.add(add_element(grid, "Points"), positions);
  const pugi::xml_node cells = add_element(grid, "Cells");
  data.add(cells, {{"type", "Int64"}, {"Name", "connectivity"}}, connectivity);
  data.add(cells, {{"type", "Int64"}, {"Name", "offsets"}}, ends);
  data.add(cells, {{"type", "UInt8"}, {"Name", "types"}}, std::vector(ends.size(), cell_.type));
  const pugi::xml_node at_points = add_element(grid, "PointData");
  for (const VtkArray& array : arrays) data.add(at_points, array);
  return data.within(document);
}

void VtkSeries::write(std::size_t number, double time, const VtkArray& positions,
                      const std::vector<VtkArray>& arrays) const {
  const Communicator& comm = mesh_.comm;
  const auto piece_of = [&](int rank) { return text(stem_of(number), "-", rank, ".vtu"); };
  std::string refusal;
  try {
    if (mesh_.owned_cells > 0)
      write_new_file(directory_ / folder_name / piece_of(comm.rank()), piece(time, positions, arrays));
  } catch (const Failure& failure) {
    refusal = failure.cause;
  }
  if (refusal = comm.first_of(refusal); !refusal.empty()) throw Failure(Reason::write_failed, refusal);
  comm.on_root([&] {
    const VtkDocument outline("PUnstructuredGrid");
    pugi::xml_node grid = outline.data_set;
    grid.append_attribute("GhostLevel") = 0;
    add_element(add_element(grid, "PPoints"), "PDataArray", attributes_of(positions));
    const pugi::xml_node at_points = add_element(grid, "PPointData");
    for (const VtkArray& array : arrays) add_element(at_points, "PDataArray", attributes_of(array));
    for (int rank = 0; rank < comm.size(); ++rank) {
      if (cells_by_rank_[rank] > 0) add_element(grid, "Piece", {{"Source", piece_of(rank)}});
    }
    write_new_file(directory_ / outline_of(number), outline.as_text());
    // Only its end is written, so that many outputs do not cost their square.
    GrowingFile(directory_ / index_name).append(index_entry(number, time), end_of_index);
    return "";
  });
}

}  // namespace larmor
