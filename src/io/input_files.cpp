#include "io/input_files.hpp"

#include <cstring>
#include <fstream>

#include "io/section.hpp"
#include "larmor/detail/core/error.hpp"

namespace larmor {
namespace {

namespace fs = std::filesystem;

void set_folder(Entry& entry, const fs::path& folder) {
  entry.folder = folder;
  for (Entry& child : entry.children) set_folder(child, folder);
}

/// `within` lists the files whose includes led here.
Entry read_with_includes(const Communicator& comm, const fs::path& path, Names within, int& files) {
  const std::string source = read_input_file(comm, path);
  const bool is_yaml = contains({".yaml", ".yml"}, lower_case(path.extension()));
  Entry deck = is_yaml ? parse_yaml_deck(source, path) : parse_xml_deck(source, path);
  set_folder(deck, path.parent_path());
  const Constants none;
  const Section root(deck, none);
  if (!contains(root.keys(), "Include")) return deck;

  within.push_back(fs::absolute(path).lexically_normal());
  Entry whole{deck.name, deck.origin, true, "", "", {}, deck.folder};
  for (const std::string& name : root.words("Include")) {
    const fs::path included = deck.folder / name;
    if (contains(within, fs::absolute(included).lexically_normal())) root.refuse("Include", name + " includes itself");
    if (++files > max_included_files)
      root.refuse("Include", text("more than ", max_included_files, " files are included"));
    try {
      overlay(whole, read_with_includes(comm, included, within, files));
    } catch (const InputError& error) {
      root.refuse("Include", error.what());
    }
  }
  deck.children.remove_if([](const Entry& entry) { return entry.name == "Include"; });
  overlay(whole, std::move(deck));
  return whole;
}

}  // namespace

std::string read_input_file(const Communicator& comm, const std::string& path) {
  return comm.on_root([&] {
    std::ifstream file(path, std::ios::binary);
    std::string bytes(max_input_bytes + 1, '\0');
    file.read(bytes.data(), static_cast<std::streamsize>(bytes.size()));
    if (file.good())
      throw InputError(text(path, " is longer than the ", max_input_bytes >> 20, " MiB that a deck or a table may be"));
    if (!file.eof()) throw InputError(text("cannot read ", path, ": ", std::strerror(errno)));
    bytes.resize(file.gcount());
    return bytes;
  });
}

Entry read_deck(const Communicator& comm, const fs::path& path) {
  int files = 0;
  return read_with_includes(comm, path, {}, files);
}

}  // namespace larmor
