#include "mesh/cell_list.hpp"

#include <algorithm>

#include "larmor/detail/core/error.hpp"

namespace larmor {

int PartTable::number(Names names) {
  std::sort(names.begin(), names.end());
  names.erase(std::unique(names.begin(), names.end()), names.end());
  const auto [entry, is_new] = numbers_.try_emplace(names, static_cast<int>(parts_.size()));
  if (!is_new) return entry->second;
  for (const std::string& name : names) expect_text(name, "the name '" + name + "'");
  parts_.push_back(names);
  return entry->second;
}

int PartTable::merged(int a, int b) {
  Names names = parts_.at(a);
  names.insert(names.end(), parts_.at(b).begin(), parts_.at(b).end());
  return number(names);
}

void CellList::expect(const CellShape& kind, std::int64_t count, const std::string& source) {
  if (!numbers.empty() && kind.name() != shape.name()) {
    throw InputError(text(source, " has ", kind.name(), ", but cell ", numbers.front(), " is among ", shape.name(),
                          ". All cells must be of one kind"));
  }
  if (count < 0 || cells() + count > most_cells)
    throw InputError(text("a mesh file can have at most ", most_cells, " cells"));
  shape = kind;
}

void CellList::add_cell(std::int64_t number, int region, const std::vector<int>& entities, const int* given) {
  numbers.push_back(number);
  regions.push_back(region);
  const std::size_t first = nodes.size();
  nodes.resize(first + shape.entities(), none);
  for (const int entity : entities) {
    const int point = nodes[first + entity] = *given++;
    if (point < 0 || std::size_t(point) >= points.size())
      throw InputError(text("cell ", number, " has a node that the file lacks"));
  }
}

CellList::FaceKey CellList::key_of(const int* corners, int count) {
  FaceKey key{none, none, none, none};
  std::copy_n(corners, count, key.begin());
  std::sort(key.rbegin(), key.rend());
  return key;
}

}  // namespace larmor
