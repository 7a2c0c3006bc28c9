#pragma once

#include <iostream>
#include <nlohmann/json.hpp>

#include "core/median_time.hpp"
#include "core/runtime.hpp"
#include "larmor/detail/core/error.hpp"

namespace larmor::benchmarks {

using Results = nlohmann::ordered_json;

/// The whole of a benchmark's program: `measure(size, results)` adds entries, which are printed as JSON.
/// The only argument is the size.
template <class Measure>
int run_program(int argc, char** argv, int default_size, const Measure& measure) try {
  const Runtime runtime(argc, argv);
  Results results = Results::array();
  measure(argc > 1 ? std::stoi(argv[1]) : default_size, results);
  std::cout << results.dump(1) << std::endl;
  return 0;
} catch (const std::exception& error) {
  std::cerr << "error: " << error.what() << std::endl;
  return 1;
}

inline void require_close(const std::string& what, double relative_error) {
  if (!(relative_error <= 1e-11)) throw RunError(text(what, " is off by ", relative_error));
}

}  // namespace larmor::benchmarks
