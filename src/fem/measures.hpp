#pragma once

#include "larmor/detail/fem/domain.hpp"

namespace larmor {

/// Of the cells along some sides, each taken as its linear part.
struct Layer {
  double area, volume;
};

/// One over each width of a cell's linear part.
std::vector<double> inverse_widths(const Mesh& mesh, int cell);
/// Of each owned cell.
std::vector<double> largest_widths(const Mesh& mesh);

/// Both are collective.
Layer layer_along(const Domain& domain, const std::vector<int>& sides);
double volume_of(const Domain& domain);

}  // namespace larmor
