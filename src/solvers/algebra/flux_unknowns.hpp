#pragma once

#include <optional>

#include "larmor/detail/fem/layout.hpp"
#include "solvers/algebra/factors.hpp"

namespace larmor {

/// Hybridises a matrix of fields in L2, so that faces separate its cells and its LU factors have far fewer entries.
///
/// On tensor cells, the rows of a line of nodes in cell a are multiples of one row X_b in the columns of the next cell
/// b, since one flux through the face feeds them all; likewise X_a in b's rows. The new unknown g = X_b u_b + X_a u_a
/// replaces X_b u_b by g - X_a u_a and X_a u_a by g - X_b u_b. That doubles each cell's own part of the flux, which is
/// dissipative, so the cells' blocks stay safe to pivot in. Faces between ranks, and those without such rows, stay.
class FluxUnknowns {
 public:
  explicit FluxUnknowns(const Layout& layout);

  /// The same equations, with the new unknowns between the owned ones and the ghosts, and with their sizes put in
  /// there. Their right sides are 0. It is empty if no face gains.
  std::optional<HostRows> extend(const HostRows& rows, std::vector<double>& sizes) const;

  /// Of an owned unknown.
  struct Place {
    int cell = -1;       ///< If no other cell shares it.
    int component = -1;  ///< In L2, a number for its field and copy.
  };

 private:
  int cells_;
  std::vector<Place> places_;
};

}  // namespace larmor
