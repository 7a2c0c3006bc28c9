#include "io/json.hpp"

#include "io/output_files.hpp"

namespace larmor {

void write_json(const Communicator& comm, const std::filesystem::path& path, const Json& content) {
  comm.on_root([&] {
    replace_file(path, content.dump(2) + "\n");
    return "";
  });
}

}  // namespace larmor
