#pragma once

#include "app/control/local_growth.hpp"

namespace larmor {

/// Accounts for the decay that steps have passed over. What they leave of it may have any size and sign, which does no
/// harm unless the sources raise it again. Each such entry has a doubt: the size of its error, which goes on as a
/// disturbance of it would.
class LostDecay {
 public:
  LostDecay(const Scaling& scaling, RateProbe& probe, const LocalGrowth& growth)
      : scaling_(scaling), probe_(probe), growth_(growth) {}

  /// Of a step in which entries have decayed at the rates `outrun`, too fast for it; that may be null. Returns the
  /// scalars in which a doubt has risen over the `bounds`.
  Names note_step(const Moment& old, const Moment& next, double dt, const ArrayPtr& outrun, const Array& bounds);

  /// The logarithm of each entry's doubt, or 0 if it has none. Null if none has.
  ArrayPtr& log_doubts() { return log_doubts_; }

 private:
  /// The rate at which the doubtful entries alone would change each other.
  ArrayPtr rates_of_doubts(const Moment& now) const;

  const Scaling& scaling_;
  RateProbe& probe_;
  const LocalGrowth& growth_;
  ArrayPtr log_doubts_;
};

}  // namespace larmor
