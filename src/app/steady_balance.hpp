#pragma once

#include "app/discrete_system.hpp"

namespace larmor {

/// The balance of each continuous scalar that no side holds: the integral of its sources and of what enters. Diffusion
/// drops out of it exactly. So it still shows a slow gain or loss that is lost in the round-off of the whole residual.
class SteadyBalance {
 public:
  SteadyBalance(const Equations& equations, const Scaling& scaling);

  /// Returns the first scalar that is out of balance by more than the tolerance, or nothing. If raising that scalar by
  /// a constant lowers its gain, it adds the constant that Newton's method finds, but no more than the scalar's size.
  std::string restore(double time, const Sizes& sizes, double tolerance, Array& u) const;

 private:
  const Scaling& scaling_;
  std::map<std::string, Form> gains_;  ///< By variable.
};

}  // namespace larmor
