#pragma once

#include <filesystem>

#include "io/vtk_cells.hpp"
#include "larmor/detail/mesh/mesh.hpp"

namespace larmor {

/// A scalar or a vector at the lattice of every owned cell.
struct VtkArray {
  std::string name;
  std::vector<std::vector<double>> components;  ///< [component][cell][point]
};

/// fields.pvd and the folder fields, to which each rank writes its own pieces. No two cells share a point, so jumps
/// stay jumps. Every call is collective, and throws on every rank if a file cannot be written.
class VtkSeries {
 public:
  static inline const std::string index_name = "fields.pvd";
  static inline const std::string folder_name = "fields";

  /// The static functions are for one rank. The first gives the files of a series, from the output of that number on.
  static Names files_from(const std::filesystem::path& directory, std::size_t number);
  /// Files of other programs that have the names of these outputs.
  static Names foreign_files(const std::filesystem::path& directory, std::size_t first, std::size_t count);
  static bool has_index(const std::filesystem::path& directory);
  /// Lists those of the outputs at these times that the directory has.
  static void write_index(const std::filesystem::path& directory, const std::vector<double>& times);

  /// Goes on after the outputs at the `earlier` times. No file is ever written over, but for the index.
  VtkSeries(const Mesh& mesh, VtkCell cell, std::filesystem::path directory, const std::vector<double>& earlier);

  void write(std::size_t number, double time, const VtkArray& positions, const std::vector<VtkArray>& arrays) const;

 private:
  std::string piece(double time, const VtkArray& positions, const std::vector<VtkArray>& arrays) const;

  const Mesh& mesh_;
  VtkCell cell_;
  std::filesystem::path directory_;
  std::vector<int> handedness_;
  std::vector<std::int64_t> cells_by_rank_;
};

}  // namespace larmor
