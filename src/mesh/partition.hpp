#pragma once

#include "larmor/detail/mesh/cell_shape.hpp"

namespace larmor {

/// Zoltan2's part for each point, by recursive bisection on this rank alone.
std::vector<int> partition(const std::vector<Position>& points, int dimension, int parts);

}  // namespace larmor
