#pragma once

#include "app/discrete_system.hpp"

namespace larmor {

struct SteadySearch {
  const Layout& layout;
  DiscreteSystem& system;  ///< With all terms implicit.
  double time;
  double tolerance;
  std::function<double()> fastest_rate;
  /// Takes note of a new state, and returns the weights that make its norm that of its fields relative to their sizes.
  std::function<const Array&(const Array&)> measure;

  /// Newton's method, where the boundary holds every field. If not, or if that fails, it takes backward Euler steps
  /// that grow until they change nothing. Throws a RunError if they find no steady state.
  void run(Array& u) const;

 private:
  void march(Array& u) const;
};

}  // namespace larmor
