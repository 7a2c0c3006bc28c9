#include "fuzz/parsers.hpp"

#include <random>

#include "io/input_files.hpp"
#include "support/run.hpp"

namespace larmor::test {
namespace {

TEST(Parsers, TakeOrRefuseGarbledTextAndNeverFail) {
  for (const char* name : {"expression", "setting", "table", "xml", "yaml"}) {
    const std::string seed = read_input_file(Communicator(), text(LARMOR_SOURCE "/tests/fuzz/seeds/", name));
    EXPECT_GT(parse_in_every_way(seed, name), 0) << name;
    std::mt19937 random(1);
    for (int trial = 0; trial < 500; ++trial) {
      std::string garbled = seed;
      const std::size_t place = random() % seed.size();
      garbled.replace(place, random() % 4,
                      trial % 4 == 0 ? std::string(1, char(random())) : seed.substr(random() % seed.size(), trial % 7));
      EXPECT_NO_THROW(parse_in_every_way(garbled)) << garbled;
    }
  }
}

}  // namespace
}  // namespace larmor::test
