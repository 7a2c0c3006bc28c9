#include "io/split_csv.hpp"

#include <csv.h>

namespace larmor {

Names split_csv(const std::string& line, char delimiter) {
  const auto take = [](void* cell, std::size_t size, void* cells) {
    static_cast<Names*>(cells)->push_back(size == 0 ? "" : trimmed({static_cast<const char*>(cell), size}));
  };
  Names cells;
  csv_parser parser{};
  csv_init(&parser, 0);
  csv_set_delim(&parser, delimiter);
  csv_set_blk_size(&parser, line.size() + 1);
  csv_parse(&parser, line.data(), line.size(), take, nullptr, &cells);
  csv_fini(&parser, take, nullptr, &cells);
  csv_free(&parser);
  return cells;
}

}  // namespace larmor
