#pragma once

#include "assembly/generator/crew_program.hpp"

namespace larmor {

/// The order of what a crew does, without what leads to no effect.
struct Schedule {
  struct Item {
    bool is_effect;
    int number;  ///< Of the effect or of the entry.
  };

  std::vector<Item> items;
  int most_live = 0;  ///< The most values that a thread holds at once.

  explicit Schedule(const CrewProgram& program);
};

/// Constants and parameters are operands of instructions, and take no register.
inline bool is_literal(const Tape::Entry& entry) { return entry.operation <= Operation::parameter; }

}  // namespace larmor
