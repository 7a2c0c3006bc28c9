#pragma once

#include "app/control/local_growth.hpp"

namespace larmor {

/// Finds where a scalar grows or decays exponentially in the present state, rather than being held in a balance.
class FreeModes {
 public:
  /// The rate at which a scalar's fluxes lower its norm, and that at which all terms do.
  struct Leak {
    double by_fluxes, net;
  };

  FreeModes(const Equations& equations, const Scaling& scaling, RateProbe& probe, const LocalGrowth& growth);

  /// The rate of each entry that has at most this share of its peak, and grows as one mode of the sources at over the
  /// `least` rate, or with a `sign` of -1 decays so. Others are 0. Null if all are.
  ArrayPtr of_sources(const Moment& now, const Array& shares, double most_share, double sign, double least) const;
  /// Of the scalars whose fluxes take from them at over the `least` rate, as at a wall.
  std::map<std::string, Leak> leaks(const Moment& now, double least) const;

 private:
  const Scaling& scaling_;
  RateProbe& probe_;
  const LocalGrowth& growth_;
  Names terms_of_scalars_, with_fluxes_;
};

/// Multiplies the rates by the sign. Those up to `least` become 0, as do those of entries whose share of their peak is
/// 0 or over `most`.
void keep_deep_rates(double sign, double least, double most, const Array& shares, Array& rates);

}  // namespace larmor
