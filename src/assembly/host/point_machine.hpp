// A machine for the formulas at points. Its accumulator is several vector registers, each with one point of all the
// cells of a batch, so that an instruction's cost is shared among about 64 numbers.
#pragma once

#include <vector>

#include "assembly/graph/tape.hpp"
#include "assembly/host/owned_step.hpp"

namespace larmor {

struct PointCode {
  /// The points that are taken together at most. A temporary has this many rows.
  static constexpr int widest = 9;

  /// The first three have a row for each point of the step.
  enum class Memory : std::uint8_t { scratch, stored, table, temporary, constants };
  struct Place {
    Memory memory = Memory::constants;
    bool is_uniform = true;  ///< If so, one row stands for all points.
    int row = 0;
  };

  /// With the accumulator x and the operands a and b. Only a may be uniform in a product, and neither in a store.
  enum class Op : std::uint8_t {
    load,              ///< a
    store,             ///< a = x
    instant,           ///< The InstantNumber a.row.
    negate,            ///< -x
    add,               ///< x + a
    subtract,          ///< x - a
    multiply,          ///< x a
    product,           ///< a b
    add_product,       ///< x + a b
    subtract_product,  ///< x - a b
    divide,            ///< x / a
    less,              ///< x < a, as 1 or 0.
    less_or_equal,
    equal,
    choose,  ///< x ? a : b
    reciprocal,
    absolute,
    root,
    function,  ///< function(x, a)
  };
  /// The weights follow, by Weighing.
  enum InstantNumber : int { time, varied_parameter, first_weight };

  struct Instruction {
    Op op;
    Place a{}, b{};
    Arithmetic function = nullptr;
  };

  int points = 0;
  std::vector<Instruction> once{};  ///< What is the same at all points comes first.
  std::vector<Instruction> at_points{};
  std::vector<Pack> table{}, constants{};
  std::vector<int> stored_lines{};  ///< The first rows of those that it uses.
};

OwnedStep step_of(PointCode code);

}  // namespace larmor
