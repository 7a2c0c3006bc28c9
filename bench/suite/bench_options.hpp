#pragma once

#include "larmor/detail/core/names.hpp"

namespace larmor {

/// As typed on the command line.
struct BenchOptions {
  std::string cells, order, json_file{};
  Names only{};      ///< The benchmarks to run, if not all.
  Names settings{};  ///< Changes to their decks.
};

inline const Names benchmark_names{"fluid", "plasma", "fronts", "diffusion", "maxwell"};

}  // namespace larmor
