#include "assembly/host/late_clearing.hpp"

namespace larmor {
namespace {

struct ClearRanges {
  std::vector<std::size_t> firsts{0};  ///< Of each batch's ranges.
  std::vector<std::pair<std::size_t, std::size_t>> ranges{};

  void operator()(const Batch& batch) const {
    double* values = batch.arguments->output;
    for (std::size_t k = firsts[batch.number]; k < firsts[batch.number + 1] && batch.repetition == 0; ++k)
      std::fill(values + ranges[k].first, values + ranges[k].second, 0.0);
  }
};

}  // namespace

OwnedStep LateClearing::before(const Plan& plan, int cells) {
  std::vector<step::Insert> insertions;
  for (const Plan::Step& step : plan.steps) {
    if (const auto* insert = std::get_if<step::Insert>(&step.action)) insertions.push_back(*insert);
  }
  ClearRanges clear;
  std::vector<std::size_t> blocks;
  for (int batch = 0; batch < batches_of(cells); ++batch) {
    blocks.clear();
    for (const step::Insert& insert : insertions) {
      const std::size_t count = std::size_t{lanes} * insert.entries;
      std::for_each_n(insert.places + batch * count, count, [&](step::MatrixPlace place) {
        if (place.code == step::MatrixPlace::nowhere || is_cleared_[place.index() / block] != 0) return;
        is_cleared_[blocks.emplace_back(place.index() / block)] = 1;
      });
    }
    std::sort(blocks.begin(), blocks.end());
    for (std::size_t k = 0; k < blocks.size(); ++k) {
      if (k == 0 || blocks[k] != blocks[k - 1] + 1) clear.ranges.emplace_back(blocks[k] * block, 0);
      clear.ranges.back().second = std::min((blocks[k] + 1) * block, entries_);
    }
    clear.firsts.push_back(clear.ranges.size());
  }
  return OwnedStep::of(std::move(clear));
}

void LateClearing::clear_rest(double* values) const {
  for (std::size_t k = 0; k < is_cleared_.size(); ++k) {
    if (is_cleared_[k] == 0) std::fill(values + k * block, values + std::min((k + 1) * block, entries_), 0.0);
  }
}

}  // namespace larmor
