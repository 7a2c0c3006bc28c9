#pragma once

#include "app/control/local_growth.hpp"

namespace larmor {

/// Follows scalars where they are far under their peak, and decay before they grow back, or grow by feeding each other.
/// No norm sees such a place, and a step that is too long for it leaves a seed of any size and either sign.
class SeedWatch {
 public:
  SeedWatch(const TimeSettings& time, const Scaling& scaling, RateProbe& probe, const LocalGrowth& growth)
      : time_(time), scaling_(scaling), probe_(probe), growth_(growth) {}

  /// The fastest rate that steps must follow. One under `least` may be left out. It must be shown every state.
  double rate(const Moment& now, double least, bool is_after_switch);
  bool has_followed_decay() const { return has_followed_decay_; }

  void save(Notes& notes) const;
  void load(Notes& notes);

 private:
  /// Every entry of a scalar is its peak so far. Those of other variables are 0.
  ArrayPtr peak_levels(const Array& like) const;
  double decay_rate(const Moment& now, const Array& peaks, Array& shares, double least);
  double growth_rate(const Moment& now, const Array& shares, double least, bool is_after_switch);
  /// The rate of each entry that has a small share of its peak, and grows as one mode of the sources, or with a `sign`
  /// of -1 decays so. Others are 0. Null if all are.
  ArrayPtr find_modes(const Moment& now, const Array& shares, double sign, double least) const;
  /// The e-folds by which each entry of this variable might grow in the rest of the run.
  ArrayPtr find_regrowth(const std::string& variable, const Moment& now, const Array& peaks) const;
  /// Adds to the seeds, unless that has been done lately.
  void look_for_seeds(const Moment& now);
  /// Raises the noise if the fastest entries, of which the largest has this share of its peak, fall no further.
  void note_progress(double time, double rate, double share);

  const TimeSettings& time_;
  const Scaling& scaling_;
  RateProbe& probe_;
  const LocalGrowth& growth_;
  Sizes peaks_;
  Sizes seeds_;            ///< 1 for each scalar that may grow.
  double next_look_ = 0;   ///< The time from which those are to be looked for again.
  double last_trial_ = 0;  ///< When regrowth was last estimated.
  bool has_followed_decay_ = false;
  double noise_ = 1e-290;  ///< The share of its peak under which an entry is lost, to underflow or to iterative solves.
  double mark_time_ = 0, mark_share_ = 0;  ///< When the fastest entries were last seen to fall, and to what.
  double onset_rate_ = 0, onset_end_ = 0;  ///< Of growth that a switch has begun, and when it will be in one mode.
};

}  // namespace larmor
