#pragma once

// What Larmor takes from Intrepid2 for triangles and tetrahedra, declared without its heavy headers.

#include "larmor/detail/fem/element.hpp"

namespace larmor {

/// x, y and the weight of each point.
std::vector<std::array<double, 3>> intrepid_triangle_rule(int degree);

/// Some basis of HGrad, HCurl or HDiv, or a derivative of it, at points: [component][point] by function. On a triangle
/// vectors have two components, and the curl has one.
Table intrepid_basis(Family family, int degree, int dimension, Derivative derivative,
                     const std::vector<Position>& points);

}  // namespace larmor
