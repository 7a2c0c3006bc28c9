#include "app/result_folder.hpp"

#include <fstream>

#include "app/checkpoint.hpp"
#include "io/csv.hpp"
#include "io/output_files.hpp"
#include "io/vtk_series.hpp"
#include "larmor/detail/core/error.hpp"

namespace larmor {
namespace {

namespace fs = std::filesystem;

const std::string deck_heading = "<!-- The deck as Larmor ran it, with its includes, settings and defaults. -->\n";

bool starts_with(const fs::path& path, const std::string& start) {
  std::string found(start.size(), '\0');
  std::ifstream(path, std::ios::binary).read(found.data(), static_cast<std::streamsize>(found.size()));
  return found == start;
}

/// A user's own deck.xml stays where it is.
std::string deck_name(const fs::path& directory) {
  const fs::path usual = directory / "deck.xml";
  return exists(usual) && !starts_with(usual, deck_heading) ? "deck-as-run.xml" : "deck.xml";
}

std::string set_aside_and_write_deck(const fs::path& directory, const Names& files, const std::string& deck) {
  const std::string name = deck_name(directory);
  std::string attic = set_aside(directory, files);
  replace_file(directory / name, deck_heading + deck);
  return attic;
}

}  // namespace

std::string start_folder(const fs::path& directory, const TableColumns& tables, const std::string& deck) {
  std::error_code error;
  fs::create_directories(directory, error);
  if (error) throw InputError(text("cannot make the output directory ", directory.string(), ": ", error.message()));
  // The checkpoint goes first, so that none is ever left without the files that it continues.
  Names files{checkpoint_name, summary_name, VtkSeries::index_name, VtkSeries::folder_name, deck_name(directory)};
  for (const auto& table : tables) files.push_back(table.first);
  const bool has_run = exists(directory / history_name);
  if (has_run) files.emplace_back("plots");
  for (const auto& file : fs::directory_iterator(directory)) {
    if (has_run && file.path().extension() == ".csv" && starts_with(file, "t,x,y,z,"))
      files.push_back(file.path().filename());
  }
  return set_aside_and_write_deck(directory, files, deck);
}

std::string resume_folder(const fs::path& directory, const TableColumns& tables, const std::string& deck, double time) {
  Names files;
  if (!starts_with(directory / deck_name(directory), deck_heading + deck)) files.push_back(deck_name(directory));
  for (const auto& [name, columns] : tables) {
    if (!cut_csv_after(directory / name, columns, time)) files.push_back(name);
  }
  fs::remove(directory / summary_name);
  return set_aside_and_write_deck(directory, files, deck);
}

}  // namespace larmor
