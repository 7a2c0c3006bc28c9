#pragma once

#include <filesystem>
#include <nlohmann/json.hpp>

#include "larmor/detail/core/communicator.hpp"

namespace larmor {

using Json = nlohmann::ordered_json;

/// The root rank writes; if it cannot, every rank throws a RunError.
void write_json(const Communicator& comm, const std::filesystem::path& path, const Json& content);

}  // namespace larmor
