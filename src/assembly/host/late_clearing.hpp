#pragma once

#include "assembly/host/owned_step.hpp"
#include "assembly/plan/plan.hpp"

namespace larmor {

/// Clears each part of a sparse matrix just before the first batch adds to it. A row's entries are then summed in the
/// cache, and written to main memory once. One team must take the programs, and their batches, in order.
class LateClearing {
 public:
  explicit LateClearing(std::size_t entries = 0) : entries_(entries), is_cleared_((entries + block - 1) / block) {}

  /// The step to put before those of the next plan, whose places in the matrix must have been found.
  OwnedStep before(const Plan& plan, int cells);
  /// Clears what none of those steps does.
  void clear_rest(double* values) const;

 private:
  static constexpr std::size_t block = 64;  ///< Entries that are cleared together.

  std::size_t entries_;
  std::vector<char> is_cleared_;
};

}  // namespace larmor
