#pragma once

#include "larmor/detail/mesh/cell_shape.hpp"

namespace larmor {

using Barycentric = std::array<double, 4>;

/// Points with weights that add up to 1 / dimension!. Every rule is symmetric, and has positive weights.
using SimplexRule = std::vector<std::pair<Barycentric, double>>;

/// A rule with as many points as there are polynomials of the degree, which its points determine. As the nodes of L2
/// they make the mass matrix diagonal. Triangles and tetrahedra have them up to degree 4.
SimplexRule nodal_rule(int dimension, int degree);

/// Exact to an even degree up to 8.
SimplexRule triangle_rule(int degree);

/// The point that has these shares of an entity's corners.
Position point_of(const CellShape& shape, int entity, const Barycentric& shares);

}  // namespace larmor
