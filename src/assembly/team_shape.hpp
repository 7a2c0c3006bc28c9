#pragma once

#include "assembly/program.hpp"

namespace larmor {

/// How a team is divided: into crews, each with a batch and its scratch. On a CPU it is one thread with one batch.
struct TeamShape {
  static constexpr int most_threads = 256;
  static constexpr int most_shared_bytes = 47000;

  int batches, crew, rows;
  int mode = 0;

  static TeamShape of(const Program& program);

  int threads() const { return on_gpu ? (batches * crew + 31) / 32 * 32 : 1; }
  /// A spare row lets the first be aligned.
  KOKKOS_INLINE_FUNCTION int scratch_bytes() const { return (batches * rows + 1) * int{sizeof(Pack)}; }
};

}  // namespace larmor
