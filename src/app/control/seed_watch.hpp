#pragma once

#include "app/control/lost_decay.hpp"
#include "app/control/noise_floor.hpp"
#include "app/control/prospects.hpp"

namespace larmor {

/// Follows scalars where they decay before they grow back, or grow by feeding each other. No norm sees such a place
/// while it is far under the rest, and a step that is too long for it leaves a seed of any size and either sign.
class SeedWatch {
 public:
  struct Memory {
    Notes notes;
    ArrayPtr log_doubts;  ///< Those of LostDecay.
  };

  SeedWatch(const Problem& problem, const Equations& equations, const Scaling& scaling, RateProbe& probe,
            const LocalGrowth& growth);

  /// Returns the seeds: the scalars that may grow.
  Names start(const Moment& now);
  /// The fastest rate that steps must follow, if over `least`, or 0. It must be shown every state.
  /// `own_growth` is the rate that LocalGrowth has found there.
  double rate(const Moment& now, double own_growth, double least, bool is_after_switch);
  /// The seeds that had entries too small for the norm of Newton's method in that state.
  const Names& tiny_seeds() const { return tiny_seeds_; }

  /// The fastest rate at which scalars feed each other in a step's result, if over `least`, or 0.
  double joint_growth(const Moment& next, double least);
  /// Of a step from the last state shown, in which a decay of over `most` e-folds was not followed.
  /// Throws a Failure if what steps have left of such decay has grown back.
  void note_step(const Moment& old, const Moment& next, double dt, double most);
  /// After that, the blocks whose decay another run would have to follow; none if that would not help.
  const Names& blocks_to_follow() const { return blocks_to_follow_; }

  Memory memory();
  void resume(Memory memory);

 private:
  /// Every entry of a scalar has its number. Those of other variables are 0.
  ArrayPtr levels(Sizes by_scalar, const Array& like) const;
  /// Looks for more seeds first, unless that has been done lately; and at this state alone if something grows in it.
  bool is_seed(const std::string& scalar, const Moment& now, bool sees_growth);
  /// The rate of each entry that has at most this share of its peak, and grows as one mode of the sources, or with a
  /// `sign` of -1 decays so. Others are 0. Null if all are.
  ArrayPtr find_modes(const Moment& now, const Array& shares, double most_share, double sign, double least) const;
  /// The state over its peaks. With `without_noise`, entries that are mere noise are 0.
  ArrayPtr shares_of_peaks(const Moment& now, bool without_noise) const;
  double decay_rate(const Moment& now, double least);
  /// Of the growth that a switch has begun, while that is not yet in one mode, or 0.
  double onset_rate(const Moment& now, bool is_after_switch);
  [[noreturn]] void refuse_returned(const Names& returned);

  const TimeSettings& time_;
  const Scaling& scaling_;
  RateProbe& probe_;
  const LocalGrowth& growth_;
  const std::map<std::string, std::string>& blocks_;  ///< By variable.
  Prospects prospects_;
  LostDecay lost_;
  Names watched_;  ///< The scalars that have no Size.
  Names tiny_seeds_, blocks_to_follow_;
  Sizes peaks_;
  Sizes seeds_, followed_;   ///< 1 for each seed, and for each scalar whose decay is followed whatever its prospects.
  ArrayPtr decay_;           ///< The rates of free decay in the last state shown; null if there is none.
  double next_look_ = 0;     ///< The time from which seeds are to be looked for again.
  double last_glance_ = -1;  ///< The time of the last state that was looked at alone.
  NoiseFloor noise_;
  double onset_rate_ = 0, onset_end_ = 0;  ///< Of growth that a switch has begun, and when it will be in one mode.
};

}  // namespace larmor
