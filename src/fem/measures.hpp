#pragma once

#include "larmor/detail/core/vec.hpp"
#include "larmor/detail/fem/domain.hpp"

namespace larmor {

/// Of the cells along some sides, each taken as its linear part.
struct Layer {
  double area, volume;
};

/// One over each width of a cell's linear part.
class InverseWidths {
 public:
  explicit InverseWidths(const Mesh& mesh);
  std::vector<double> operator()(int cell) const;

 private:
  const Mesh& mesh_;
  NodeWeights at_centre_;
  std::vector<Position> covectors_;
};
/// Of each owned cell.
std::vector<double> largest_widths(const Mesh& mesh);

/// All three are collective.
/// The mean of the outward normal over some sides, which is 0 if each part of them has its opposite.
Vec<double> mean_normal(const Domain& domain, const std::vector<int>& sides);
Layer layer_along(const Domain& domain, const std::vector<int>& sides);
double volume_of(const Domain& domain);

}  // namespace larmor
