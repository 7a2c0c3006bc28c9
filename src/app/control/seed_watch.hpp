#pragma once

#include "app/control/noise_floor.hpp"
#include "app/control/prospects.hpp"

namespace larmor {

/// Follows scalars where they decay before they grow back, or grow by feeding each other. No norm sees such a place
/// while it is far under the rest, and a step that is too long for it leaves a seed of any size and either sign.
class SeedWatch {
 public:
  SeedWatch(const Problem& problem, const Scaling& scaling, RateProbe& probe, const LocalGrowth& growth);

  /// Returns the seeds: the scalars that may grow.
  Names start(const Moment& now);
  /// The fastest rate that steps must follow, if over `least`, or 0. It must be shown every state.
  /// `own_growth` is the rate that LocalGrowth has found there.
  double rate(const Moment& now, double own_growth, double least, bool is_after_switch);
  /// The seeds that had entries too small for the norm of Newton's method in that state.
  const Names& tiny_seeds() const { return tiny_seeds_; }

  void save(Notes& notes) const;
  /// Throws an InputError if a later Final Time lets a seed return that the saved run has lost.
  void load(const Moment& now, Notes& notes);

 private:
  /// Every entry of a scalar has its number. Those of other variables are 0.
  ArrayPtr levels(Sizes by_scalar, const Array& like) const;
  /// Looks for more seeds first, unless that has been done lately.
  bool is_seed(const std::string& scalar, const Moment& now);
  /// The rate of each entry that has at most this share of its peak, and grows as one mode of the sources, or with a
  /// `sign` of -1 decays so. Others are 0. Null if all are.
  ArrayPtr find_modes(const Moment& now, const Array& shares, double most_share, double sign, double least) const;
  double decay_rate(const Moment& now, const Array& peaks, Array& shares, double least);
  double growth_rate(const Moment& now, const Array& shares, double least, bool is_after_switch);
  void refuse_lost_seeds(const Moment& now);

  const TimeSettings& time_;
  const Scaling& scaling_;
  RateProbe& probe_;
  const LocalGrowth& growth_;
  Prospects prospects_;
  Names watched_;  ///< The scalars that have no Size.
  Names tiny_seeds_;
  Sizes peaks_;
  Sizes seeds_, outrun_;  ///< 1 for each seed, and for each scalar whose decay a step has passed over.
  double next_look_ = 0;  ///< The time from which seeds are to be looked for again.
  NoiseFloor noise_;
  double onset_rate_ = 0, onset_end_ = 0;  ///< Of growth that a switch has begun, and when it will be in one mode.
};

}  // namespace larmor
