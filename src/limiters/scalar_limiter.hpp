#pragma once

#include "assembly/cell_sums.hpp"
#include "physics/physics.hpp"

namespace larmor {

/// Damps scalars in L2 towards each cell's means, at a rate that grows with the squares of their jumps relative to
/// their spreads over the domain. That keeps their integrals, and the scheme's order where they are smooth. They share
/// one rate, since they may be one system.
class ScalarLimiter {
 public:
  ScalarLimiter(const Model& model, LayoutPtr layout, const std::vector<ScalarBlock>& scalars);

  bool is_active() const { return !sensors_.empty(); }
  /// `volumes` are those of the nodes. Collective.
  void limit(double time, double dt, const DeviceArray<double>& volumes, Array& u) const;

 private:
  LayoutPtr layout_;
  std::vector<CellSums> sensors_;
  std::vector<int> first_unknowns_;
};

}  // namespace larmor
