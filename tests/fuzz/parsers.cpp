#include "fuzz/parsers.hpp"

#include <cstdint>
#include <functional>

#include "io/function_table.hpp"
#include "io/section.hpp"
#include "larmor/detail/core/error.hpp"

namespace larmor::test {
namespace {

int taken(const std::function<void()>& parse) {
  try {
    parse();
    return 1;
  } catch (const InputError&) {
    return 0;
  }
}

void read_every_key(const Section& section) {
  for (const std::string& key : section.keys()) {
    taken([&] { read_every_key(section.list(key)); });
    taken([&] { section.integers(key, 0, 10); });
    taken([&] { section.expression(key).value<double>([](const std::string& /*name*/) { return 0.5; }); });
  }
}

void use(Entry deck) {
  const Constants constants{{"a", 2}};
  taken([&] { read_every_key({deck, constants}); });
  taken([&] { Section(deck, constants).parameters(); });
  overlay(deck, deck);
  const std::string written = to_xml(deck);
  if (!written.empty() && taken([&] { parse_xml_deck(written, "written"); }) == 0)
    throw std::logic_error("a deck as it is written cannot be read: " + written);
}

}  // namespace

int parse_in_every_way(const std::string& bytes) {
  Entry deck{"", "", true};
  return taken([&] { Expression::parse(bytes).value<double>([](const std::string& /*name*/) { return 0.5; }); }) +
         taken([&] { use(parse_xml_deck(bytes, "deck.xml")); }) +
         taken([&] { use(parse_yaml_deck(bytes, "deck.yaml")); }) +
         taken([&] { parse_function_table(bytes, "table"); }) + taken([&] {
           apply_setting(deck, bytes);
           use(deck);
         });
}

}  // namespace larmor::test

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {  // NOLINT: libFuzzer's name
  larmor::test::parse_in_every_way({data, data + size});
  return 0;
}
