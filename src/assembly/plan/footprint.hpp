#pragma once

#include "assembly/plan/plan.hpp"

namespace larmor {

/// What a step does with some rows of scratch, or that it uses some stored ones.
struct Access {
  enum Kind { reads, writes, changes, stored };
  Kind kind;
  int row, count;
};

/// All of a step's accesses, in an order in which it could make them.
std::vector<Access> footprint_of(const Plan::Step& step, int repetitions);

}  // namespace larmor
