#pragma once

#include "core/device_rows.hpp"
#include "larmor/detail/fem/layout.hpp"

namespace larmor {

/// The matrix that takes a function of `from`, differentiates it, and interpolates the result at the nodes of `to`.
/// `from` holds one field, and `to` a field for each of its components. This gives the discrete gradient (HGrad to
/// HCurl), curl (HCurl to HDiv) and divergence (HDiv to L2 of a degree lower, times det J), and the step from a lower
/// degree to a higher. A scalar that goes to a vector space is evaluated at its nodes, without a sign.
MatrixPtr transfer_matrix(const Layout& from, Derivative derivative, const Layout& to);

/// Three columns: the coefficients of the constant vectors e_x, e_y and e_z in HCurl or HDiv.
ArrayPtr unit_vectors(const Layout& vectors);

/// A transfer matrix T between two levels of a multigrid. With the `unit_vectors` of the fine layout, a coarse vector
/// has three columns, which are the Cartesian components of the field.
class Transfer {
 public:
  Transfer(const Layout& coarse, Derivative derivative, const Layout& fine, ArrayPtr units = {});

  /// fine += T coarse
  void add_prolonged(const Array& coarse, Array& fine) const;
  /// coarse = T^T fine
  void restrict(const Array& fine, Array& coarse) const;

 private:
  DeviceRows rows_;
  ArrayPtr units_;
  MapPtr ghost_map_;
  Halo halo_;
  ArrayPtr ghosts_;
};

}  // namespace larmor
