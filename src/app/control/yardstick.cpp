#include "app/control/yardstick.hpp"

#include <cmath>

namespace larmor {

Yardstick::Yardstick(const Equations& equations, const Scaling& scaling, RateProbe& probe, double share_of_peak)
    : equations_(equations),
      scaling_(scaling),
      probe_(probe),
      share_of_peak_(share_of_peak),
      blocks_(Groups::of_blocks(equations.model)) {
  for (const std::string& variable : equations.model.may_vanish) vanishing_blocks_.push_back(blocks_.of(variable));
  for (const FieldPtr& field : equations.model.fields) {
    if (field->algebraic) algebraic_blocks_.push_back(blocks_.of(field->variables.front().name));
  }
}

void Yardstick::note(const Sizes& sizes) {
  for (const auto& [name, size] : sizes) floor_[name] = std::max(floor_[name], share_of_peak_ * share_of_peak_ * size);
}

/// A rate S that acts for the whole run T, against the fastest decay there is, makes S / (1 / T + that rate).
void Yardstick::foresee(const Moment& now, const TimeSettings& time) {
  constexpr int samples = 200;
  constexpr std::size_t most_marks = 100;
  constexpr double share = 1e-4;
  if (!time.drives_equations || vanishing_blocks_.empty()) return;
  std::vector<double> times(samples);
  for (int k = 0; k < samples; ++k) times[k] = now.time + (time.end - now.time) * (k + 0.618) / samples;
  for (const std::vector<double>* marks : {&time.breakpoints, &time.waypoints}) {
    for (std::size_t k = 0; k < std::min(marks->size(), most_marks); ++k)
      times.push_back(std::min((*marks)[k] * (1 + 1e-12), time.end));
  }
  const double duration = 1 / (1 / time.end + std::abs(probe_.fastest(equations_.names_of_active(), now)));
  if (!(duration > 0)) return;
  Sizes factors = blocks_.relative(probe_.strongest_drive(now, times), now.sizes);
  for (auto& [block, factor] : factors) factor = may_vanish(block) ? factor * std::pow(share * duration, 2) : 0;
  if (!factors.empty()) floor_ = at_least(floor_, blocks_.stretched(now.sizes, factors));
}

bool Yardstick::discount_noise(const std::string& block, const Moment& old, const Array& next, double span,
                               double tolerance) {
  // In units of the last bit. Iterative solves leave far more than that.
  constexpr double margin = 1e6;
  if (!may_vanish(block) || blocks_.count() == 1) return false;
  const Sizes sizes = at_least(old.sizes, floor_);
  const double noise = std::pow(margin * span, 2) * blocks_.relative(probe_.noise(block, old), sizes).at(block);
  const double factor = noise / (tolerance * tolerance);
  if (!std::isfinite(factor) || factor <= 1 || noise < blocks_.relative(scaling_.mean_squares(next), sizes).at(block))
    return false;
  for (const auto& [name, size] : sizes) {
    if (blocks_.of(name) == block) floor_[name] = noise_floor_[name] = factor * size;
  }
  return true;
}

Sizes Yardstick::for_step(const Sizes& old_sizes, const Array& next) const {
  const Sizes sizes = at_least(old_sizes, floor_);
  Sizes factors = blocks_.relative(scaling_.mean_squares(next), sizes);
  for (auto& entry : factors) entry.second = std::max(1.0, entry.second / 9);
  return blocks_.stretched(sizes, factors);
}

Sizes Yardstick::relative(const Sizes& squares, const Sizes& sizes) const {
  Sizes result = blocks_.relative(squares, sizes);
  for (const std::string& block : algebraic_blocks_) result.erase(block);
  for (auto& entry : result) entry.second = std::sqrt(entry.second);
  return result;
}

}  // namespace larmor
