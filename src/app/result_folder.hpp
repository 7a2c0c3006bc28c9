#pragma once

// Gets a run's folder ready, on the root rank. Nothing that an earlier run wrote is overwritten; the functions return
// the folder within to which they moved such files, or nothing.

#include <filesystem>
#include <map>

#include "larmor/detail/core/names.hpp"

namespace larmor {

inline const std::string history_name = "history.csv";
inline const std::string summary_name = "summary.json";

/// The columns of each table, by the name of its file.
using TableColumns = std::map<std::string, Names>;

/// Both also write the deck as run.
std::string start_folder(const std::filesystem::path& directory, const TableColumns& tables, const std::string& deck);
/// Rows from after the checkpoint's time are dropped, as they will be written again. A table whose columns have changed
/// starts anew.
std::string resume_folder(const std::filesystem::path& directory, const TableColumns& tables, const std::string& deck,
                          double time);

}  // namespace larmor
