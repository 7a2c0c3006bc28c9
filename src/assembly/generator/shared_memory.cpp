#include "assembly/generator/shared_memory.hpp"

#include <algorithm>
#include <array>
#include <numeric>

namespace larmor {
namespace {

/// Half a warp at a time reaches as many doubles, if no two of them lie in one bank.
constexpr int banks = 16;

/// For each thread, the number of a member of a group and a thread.
using Access = std::vector<CrewProgram::Place>;

struct Group {
  std::vector<int> members;          ///< Rising.
  std::map<Access, int> accesses{};  ///< With their counts.
  int loads_left = 0;
  int stride = 0, start = -1;

  int number_of(int entry) const {
    return static_cast<int>(std::lower_bound(members.begin(), members.end(), entry) - members.begin());
  }
};

std::vector<Group> groups_of(const CrewProgram& program, const Schedule& schedule) {
  std::vector<int> parents(program.tape.size());
  std::iota(parents.begin(), parents.end(), 0);
  const auto root = [&](int entry) {
    while (parents[entry] != entry) entry = parents[entry] = parents[parents[entry]];
    return entry;
  };
  std::vector<const Tape::Entry*> exchanges;
  std::set<int> stored;
  for (const auto& [is_effect, number] : schedule.items) {
    if (is_effect || program.tape[number].operation != Operation::exchange) continue;
    const std::vector<int>& operands = exchanges.emplace_back(&program.tape[number])->operands;
    for (const int operand : operands) parents[root(operand)] = root(operands.front());
    stored.insert(operands.begin(), operands.end());
  }
  std::map<int, Group> by_root;
  for (const int entry : stored) by_root[root(entry)].members.push_back(entry);
  for (const Tape::Entry* exchange : exchanges) {
    Group& group = by_root.at(root(exchange->operands.front()));
    Access access = program.exchanges[exchange->bits];
    const int first = group.number_of(exchange->operands.front());
    for (CrewProgram::Place& place : access) place.entry = place.entry < 0 ? -1 : group.number_of(place.entry) - first;
    ++group.accesses[access];
    ++group.loads_left;
  }
  Access store(program.crew);
  for (int t = 0; t < program.crew; ++t) store[t] = {0, t};
  std::vector<Group> groups;
  for (auto& [entry, group] : by_root) {
    group.accesses[store] += static_cast<int>(group.members.size());
    groups.push_back(std::move(group));
  }
  return groups;
}

/// How many turns a warp takes over an access, if each cell's part starts `first_bank` after that of the last.
int turns(const Access& access, int stride, int first_bank) {
  const int crew = static_cast<int>(access.size());
  int total = 0;
  for (int half = 0; half < warp_size; half += banks) {
    std::array<int, banks> loads{};
    std::vector<std::pair<int, int>> seen;
    for (int lane = half; lane < std::min(half + banks, warp_size / crew * crew); ++lane) {
      const auto [member, thread] = access[lane % crew];
      const std::pair place(lane / crew, member * stride + thread);
      if (member < 0 || std::count(seen.begin(), seen.end(), place) > 0) continue;
      seen.push_back(place);
      ++loads.at((place.first * first_bank + place.second) % banks);
    }
    total += *std::max_element(loads.begin(), loads.end());
  }
  return total;
}

/// Pads the values of each group, and the cells, for the fewest conflicts. Returns the cells' distance in banks.
int choose_strides(int crew, std::vector<Group>& groups) {
  const int most_padding = std::min(crew / 3, 4);
  std::map<std::map<Access, int>, std::vector<Group*>> kinds;
  for (Group& group : groups) kinds[group.accesses].push_back(&group);
  std::map<std::tuple<Access, int, int>, int> known;
  const auto choose_for = [&](int first_bank) {
    int total = 0;
    for (const auto& [accesses, alike] : kinds) {
      std::pair best(INT_MAX, 0);
      for (int stride = crew; stride <= crew + most_padding; ++stride) {
        int cost = 0;
        for (const auto& [access, count] : accesses) {
          const auto [entry, is_new] = known.try_emplace({access, stride, first_bank});
          if (is_new) entry->second = turns(access, stride, first_bank);
          cost += count * entry->second;
        }
        best = std::min(best, {cost, stride});
      }
      for (Group* group : alike) group->stride = best.second;
      total += best.first * static_cast<int>(alike.size());
    }
    return total;
  };
  std::pair best(INT_MAX, 0);
  for (int first_bank = 0; first_bank < (crew < banks ? banks : 1); ++first_bank)
    best = std::min(best, {choose_for(first_bank), first_bank});
  choose_for(best.second);
  return best.second;
}

int first_gap(const std::map<int, int>& taken, int size) {
  int start = 0;
  for (auto range = taken.begin(); range != taken.end() && range->first < start + size; ++range) start = range->second;
  return start;
}

}  // namespace

SharedMemory::SharedMemory(const CrewProgram& program, const Schedule& schedule) {
  std::vector<Group> groups = groups_of(program, schedule);
  const int first_bank = choose_strides(program.crew, groups);
  std::map<int, Group*> group_of;
  for (Group& group : groups) {
    for (const int member : group.members) group_of[member] = &group;
  }
  std::map<int, int> taken;                  // The ends of the ranges in use, by their starts.
  std::set<const Group*> written;            // Since the last barrier.
  std::vector<std::pair<int, int>> vacated;  // Likewise.
  const auto meet = [&](std::set<std::size_t>& waiting, std::size_t item) {
    waiting.insert(item);
    written.clear();
    vacated.clear();
  };
  for (std::size_t i = 0; i < schedule.items.size(); ++i) {
    const auto [is_effect, entry] = schedule.items[i];
    if (is_effect) continue;
    if (program.tape[entry].operation == Operation::exchange) {
      Group& group = *group_of.at(program.tape[entry].operands.front());
      if (written.count(&group) > 0) meet(waiting_loads, i);
      if (--group.loads_left == 0) {
        vacated.emplace_back(group.start, taken.at(group.start));
        taken.erase(group.start);
      }
    }
    const auto found = group_of.find(entry);
    if (found == group_of.end()) continue;
    Group& group = *found->second;
    if (group.start < 0) {
      const int size = group.stride * static_cast<int>(group.members.size());
      group.start = first_gap(taken, size);
      numbers_per_cell = std::max(numbers_per_cell, taken[group.start] = group.start + size);
      const auto overlaps = [&](const auto& range) {
        return range.first < group.start + size && group.start < range.second;
      };
      if (std::any_of(vacated.begin(), vacated.end(), overlaps)) meet(waiting_stores, i);
    }
    addresses[entry] = group.start + group.stride * group.number_of(entry);
    written.insert(&group);
  }
  if (numbers_per_cell > 0) numbers_per_cell += (first_bank + banks - numbers_per_cell % banks) % banks;
}

PerThread SharedMemory::addresses_of(const std::vector<CrewProgram::Place>& exchange) const {
  PerThread result;
  for (const auto& [entry, thread] : exchange)
    result.values.push_back(entry < 0 ? PerThread::idle : addresses.at(entry) + thread);
  return result;
}

}  // namespace larmor
