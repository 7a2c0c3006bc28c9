#pragma once

#include "larmor/detail/core/names.hpp"

namespace larmor {

/// As typed on the command line.
struct BenchOptions {
  std::string cells, order, json_file{};
  Names only{};  ///< The benchmarks to run, if not all.
};

/// What the command line asks for.
struct Invocation {
  enum class Command { run, check, graph, bench, keys, version, help };

  Command command = Command::help;
  std::string deck, output;
  Names settings;
  bool restarts = false;
  BenchOptions bench{"20", "2"};
  std::string help;
};

/// From the words after the program's name. Throws an InputError.
Invocation parse_arguments(const Names& words);

}  // namespace larmor
