#include "assembly/generator/schedule.hpp"

#include <algorithm>

namespace larmor {
namespace {

const std::vector<int>& operands_of(const CrewProgram& program, Schedule::Item item) {
  return (item.is_effect ? program.effects[item.number].statement : program.tape[item.number]).operands;
}

/// The entries that some effect needs. Loads and addresses are left to come just before their first use, but for those
/// of the phase before the first.
std::vector<int> in_order_of_phases(const CrewProgram& program) {
  const Tape& tape = program.tape;
  std::vector<bool> is_needed(tape.size());
  for (const CrewProgram::Effect& effect : program.effects) {
    for (const int operand : effect.statement.operands) is_needed[operand] = true;
  }
  std::vector<int> entries;
  for (int e = tape.size() - 1; e >= 0; --e) {
    if (!is_needed[e] || is_literal(tape[e])) continue;
    for (const int operand : tape[e].operands) is_needed[operand] = true;
    if (tape[e].operation != Operation::code || program.phases[e].first < 0) entries.push_back(e);
  }
  std::sort(entries.begin(), entries.end(),
            [&](int a, int b) { return std::pair(program.phases[a], a) < std::pair(program.phases[b], b); });
  return entries;
}

/// An exchange takes its operands from shared memory.
int most_live_values(const CrewProgram& program, const std::vector<Schedule::Item>& items) {
  std::vector<bool> is_live(program.tape.size());
  int live = 0, most = 0;
  for (auto item = items.rbegin(); item != items.rend(); ++item) {
    if (!item->is_effect) {
      live -= is_live[item->number] ? 1 : 0;
      if (program.tape[item->number].operation == Operation::exchange) continue;
    }
    for (const int operand : operands_of(program, *item)) {
      if (is_live[operand] || is_literal(program.tape[operand])) continue;
      is_live[operand] = true;
      most = std::max(most, ++live);
    }
  }
  return most;
}

}  // namespace

Schedule::Schedule(const CrewProgram& program) {
  const Tape& tape = program.tape;
  std::vector<std::vector<int>> effects_after(tape.size());
  for (int k = 0; k < static_cast<int>(program.effects.size()); ++k)
    effects_after[program.effects[k].after].push_back(k);
  std::vector<bool> is_done(tape.size());
  // An item comes after its operands. The stack holds those that wait for some.
  const auto schedule = [&](int entry) {
    std::vector<Item> stack{{false, entry}};
    while (!stack.empty()) {
      const Item item = stack.back();
      const std::vector<int>& operands = operands_of(program, item);
      const auto missing = std::find_if(operands.begin(), operands.end(), [&](int e) { return !is_done[e]; });
      if (missing != operands.end()) {
        stack.push_back({false, *missing});
        continue;
      }
      stack.pop_back();
      if (!item.is_effect && is_done[item.number]) continue;
      items.push_back(item);
      if (item.is_effect) continue;
      is_done[item.number] = true;
      for (const int effect : effects_after[item.number]) stack.push_back({true, effect});
    }
  };
  for (const int entry : in_order_of_phases(program)) schedule(entry);
  for (const CrewProgram::Effect& effect : program.effects) schedule(effect.after);
  most_live = most_live_values(program, items);
}

}  // namespace larmor
