#include "io/vtk_series.hpp"

#include <zlib.h>

#include <fstream>
#include <iomanip>

#include "io/output_files.hpp"
#include "io/xml_text.hpp"
#include "larmor/detail/core/error.hpp"
#include "mesh/flaws.hpp"

namespace larmor {
namespace {

const std::string end_of_index = "</Collection>\n</VTKFile>\n";

std::string opening(const std::string& type) {
  return text("<?xml version=\"1.0\"?>\n<VTKFile type=\"", type, R"(" version="1.0" byte_order=")",
              __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ ? "BigEndian" : "LittleEndian",
              R"(" header_type="UInt64" compressor="vtkZLibDataCompressor">)", "\n");
}

std::string stem_of(std::size_t number) { return text(std::setfill('0'), std::setw(6), number); }
std::string outline_of(std::size_t number) { return text(VtkSeries::folder_name, "/", stem_of(number), ".pvtu"); }

std::string index_entry(std::size_t number, double time) {
  return text("<DataSet timestep=\"", std::setprecision(17), time, "\" file=\"", outline_of(number), "\"/>\n");
}

std::string attributes_of(const VtkArray& array) {
  return text(R"( type="Float64" Name=)", xml_attribute(array.name), " NumberOfComponents=\"", array.components.size(),
              "\"");
}

/// The binary part of a piece: arrays one after another, each as its blocks' sizes and then the compressed blocks.
class AppendedData {
 public:
  /// Returns the array's element.
  template <class T>
  std::string add(const std::string& attributes, const std::vector<T>& values) {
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
    const std::size_t offset = bytes_.size();
    bytes_.append(reinterpret_cast<const char*>(header.data()), header.size() * sizeof(header[0])).append(blocks);
    return text("<DataArray", attributes, R"( format="appended" offset=")", offset, "\"/>\n");
  }

  std::string add(const VtkArray& array) {
    const std::size_t width = array.components.size();
    std::vector<double> values(width * array.components[0].size());
    for (std::size_t c = 0; c < width; ++c) {
      for (std::size_t i = 0; i < array.components[c].size(); ++i) values[i * width + c] = array.components[c][i];
    }
    return add(attributes_of(array), values);
  }

  const std::string& bytes() const { return bytes_; }

 private:
  std::string bytes_;
};

}  // namespace

VtkSeries::VtkSeries(const Mesh& mesh, VtkCell cell, std::filesystem::path directory,
                     const std::vector<double>& earlier)
    : mesh_(mesh),
      cell_(std::move(cell)),
      directory_(std::move(directory)),
      handedness_(handedness(mesh)),
      cells_by_rank_(mesh.comm.gather(mesh.owned_cells)) {
  mesh.comm.on_root([&] {
    std::string index = opening("Collection") + "<Collection>\n";
    for (std::size_t number = 0; number < earlier.size(); ++number) {
      if (exists(directory_ / outline_of(number))) index += index_entry(number, earlier[number]);
    }
    replace_file(directory_ / index_name, index + end_of_index);
    create_directory(directory_ / folder_name);
    for (const auto& file : std::filesystem::directory_iterator(directory_ / folder_name)) {
      const bool is_ours = contains({".vtu", ".pvtu"}, file.path().extension());
      if (is_ours && std::strtoul(file.path().filename().c_str(), nullptr, 10) >= earlier.size()) remove(file.path());
    }
    return "";
  });
}

void VtkSeries::write_piece(const std::filesystem::path& path, double time, const VtkArray& positions,
                            const std::vector<VtkArray>& arrays) const {
  std::vector<std::int64_t> connectivity;
  std::vector<std::int64_t> ends;
  for (int cell = 0; cell < mesh_.owned_cells; ++cell) {
    const std::int64_t first = std::int64_t{cell} * cell_.lattice.size();
    for (const int point : handedness_[cell] > 0 ? cell_.order : cell_.mirrored_order)
      connectivity.push_back(first + point);
    ends.push_back(first + cell_.lattice.size());
  }
  AppendedData data;
  std::ofstream file(path, std::ios::binary);
  file << opening("UnstructuredGrid") << "<UnstructuredGrid>\n<FieldData>\n"
       << data.add(R"( type="Float64" Name="TimeValue" NumberOfTuples="1")", std::vector{time})
       << "</FieldData>\n<Piece NumberOfPoints=\"" << connectivity.size() << "\" NumberOfCells=\"" << ends.size()
       << "\">\n<Points>\n"
       << data.add(positions) << "</Points>\n<Cells>\n"
       << data.add(R"( type="Int64" Name="connectivity")", connectivity)
       << data.add(R"( type="Int64" Name="offsets")", ends)
       << data.add(R"( type="UInt8" Name="types")", std::vector(ends.size(), cell_.type)) << "</Cells>\n<PointData>\n";
  for (const VtkArray& array : arrays) file << data.add(array);
  file << "</PointData>\n</Piece>\n</UnstructuredGrid>\n<AppendedData encoding=\"raw\">\n_" << data.bytes()
       << "\n</AppendedData>\n</VTKFile>\n";
  if (!file.flush()) fail_to_write(path);
}

void VtkSeries::write(std::size_t number, double time, const VtkArray& positions,
                      const std::vector<VtkArray>& arrays) const {
  const Communicator& comm = mesh_.comm;
  const auto piece_of = [&](int rank) { return text(stem_of(number), "-", rank, ".vtu"); };
  comm.together<RunError>([&] {
    if (mesh_.owned_cells > 0) write_piece(directory_ / folder_name / piece_of(comm.rank()), time, positions, arrays);
  });
  comm.on_root([&] {
    std::string outline =
        text(opening("PUnstructuredGrid"), "<PUnstructuredGrid GhostLevel=\"0\">\n<PPoints><PDataArray",
             attributes_of(positions), "/></PPoints>\n<PPointData>\n");
    for (const VtkArray& array : arrays) outline += text("<PDataArray", attributes_of(array), "/>\n");
    outline += "</PPointData>\n";
    for (int rank = 0; rank < comm.size(); ++rank) {
      if (cells_by_rank_[rank] > 0) outline += text("<Piece Source=\"", piece_of(rank), "\"/>\n");
    }
    replace_file(directory_ / outline_of(number), outline + "</PUnstructuredGrid>\n</VTKFile>\n");
    // One short write, so that the index stays valid and many outputs do not cost their square.
    std::fstream index(directory_ / index_name, std::ios::in | std::ios::out | std::ios::binary);
    index.seekp(-static_cast<std::streamoff>(end_of_index.size()), std::ios::end);
    if (!(index << index_entry(number, time) + end_of_index).flush()) fail_to_write(directory_ / index_name);
    return "";
  });
}

}  // namespace larmor
