#pragma once

#include "assembly/generator/lowering.hpp"

namespace larmor {

/// The first parameters of every kernel. Each parameter stands in a word of 8 bytes.
struct LaunchParameters {
  struct Vector {
    const double *owned, *ghosts;
    std::int64_t owned_size;
  };
  Vector state, direction;
  double *output, *sums_for_others, *stored;
  const int *list, *integers;
  const double* reals;
  std::int64_t count, stored_rows, varied_parameter;
  double time;
  std::array<double, 4> weights;  ///< By Weighing.
};

/// A plan as CUDA C++, in which every size is a constant and no loop is left.
struct GeneratedKernel {
  std::string name, source;
  int crew = 1;  ///< The threads of a cell, which are in one warp.
  int block_threads = 0, block_cells = 0, shared_bytes = 0;
  /// After the LaunchParameters come the constants of these, and then the others.
  std::vector<TimedNode> timed_nodes{};
  std::vector<std::uint64_t> parameters{};
  std::vector<int> integers{};
  std::vector<double> reals{};
};

/// Throws an Untraceable if a node is, or if the kernel would be too large.
GeneratedKernel generate(const Plan& plan, double time);

}  // namespace larmor
