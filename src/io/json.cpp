#include "io/json.hpp"

#include "io/output_files.hpp"

namespace larmor {

std::string to_text(const Json& content) { return content.dump(2, ' ', false, Json::error_handler_t::replace) + "\n"; }

void write_json(const Communicator& comm, const std::filesystem::path& path, const Json& content) {
  comm.on_root([&] {
    replace_file(path, to_text(content));
    return "";
  });
}

}  // namespace larmor
