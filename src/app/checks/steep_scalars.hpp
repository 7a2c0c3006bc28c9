#pragma once

#include "app/equations.hpp"
#include "app/moment.hpp"
#include "assembly/linearisation.hpp"
#include "assembly/monitor.hpp"

namespace larmor {

/// A nonlinear flux can steepen a scalar into a shock. HGrad has no upwinding, so unless diffusion spreads that over
/// the mesh, it sheds wiggles in place of its entropy, on any mesh.
class SteepScalars {
 public:
  SteepScalars(const Problem& problem, const Equations& equations);

  /// Collective. Throws a Failure that names the scalar and the place.
  void check(const Moment& now);

 private:
  struct Watched {
    std::string name;
    Linearisation fluxes;
    Monitor monitor;  ///< Of the slope along each axis, and then of the range.
  };

  void check(Watched& scalar, const Moment& now) const;

  const Domain& domain_;
  bool is_steady_;
  std::vector<Watched> watched_;
};

}  // namespace larmor
