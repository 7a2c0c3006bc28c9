#pragma once

#include "assembly/linearisation.hpp"

namespace larmor {

/// How an operator of second order couples each cell across its faces: n . K n / h^2, for the diffusion tensor K of
/// fields in HGrad, and else for K = 1. Everything is collective.
class StrongDirections {
 public:
  StrongDirections(const Layout& layout, const PointMatrices& cells);

  /// Whether some cell's faces differ far in strength.
  bool is_anisotropic() const { return is_anisotropic_; }
  /// For each cell, ghosts too, a number that it shares with those that strong faces join it to, on any rank. They form
  /// lines or planes.
  std::vector<double> groups() const;
  /// The factor on each coordinate that makes the mean of K isotropic.
  Vec<double> stretches() const;

 private:
  using Tensor = std::array<double, 9>;

  DomainPtr domain_;
  std::vector<Tensor> tensors_;       ///< Of the owned cells.
  std::vector<double> strong_faces_;  ///< A bit for each. An isotropic cell has none.
  bool is_anisotropic_ = false;
};

}  // namespace larmor
