#pragma once

#include "physics/fluid/block.hpp"

namespace larmor {

inline const Names normal_pressures{"p_xx", "p_yy", "p_zz"}, shear_stresses{"p_xy", "p_xz", "p_yz"};
/// In the order of the outputs.
inline const Names pressure_components{"p_xx", "p_xy", "p_xz", "p_yy", "p_yz", "p_zz"};

/// What a fluid with `Moments: 10` has beside its FluidBlock.
struct TenMomentBlock {
  FluidBlock& fluid;
  std::optional<Expression> closure_wavenumber{}, isotropisation_rate{};
  bool relaxes_exponentially = false;  ///< Whether a uniform gas does, in time and at a constant rate.

  bool relaxes() const { return closure_wavenumber || isotropisation_rate; }
  std::string own(const std::string& name) const { return quantity::of(fluid.name, name); }
  std::string field() const { return own("anisotropy"); }
};

}  // namespace larmor
