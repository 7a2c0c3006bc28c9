#pragma once

// Whole files, on the rank that calls. Each function throws a RunError if the disk refuses.

#include <filesystem>
#include <string>

#include "larmor/detail/core/names.hpp"

namespace larmor {

[[noreturn]] void fail_to_write(const std::filesystem::path& path);

/// The name under which a file is written until it is whole.
std::filesystem::path draft_of(const std::filesystem::path& path);
/// Waits until the draft is on the disk, and gives it the file's name.
void commit_draft(const std::filesystem::path& path);
/// At no moment is the file half written.
void replace_file(const std::filesystem::path& path, const std::string& content);

/// Moves those of the files that exist to a new folder earlier-N, and returns its name; empty if none did.
std::string set_aside(const std::filesystem::path& directory, const Names& files);

}  // namespace larmor
