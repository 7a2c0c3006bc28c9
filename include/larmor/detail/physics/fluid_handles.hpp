#pragma once

#include "larmor/detail/assembly/point.hpp"

namespace larmor {

/// The handles of a fluid's state on one side of a point.
struct FluidState {
  In<Scalar> density;
  In<Vector> momentum;
  In<Scalar> energy;
  In<Vector> velocity;
  In<Scalar> pressure;
};

/// Handles of one role for a fluid's three conserved variables.
template <template <class> class Kind>
struct Conserved {
  Kind<Scalar> density;
  Kind<Vector> momentum;
  Kind<Scalar> energy;
};

}  // namespace larmor
