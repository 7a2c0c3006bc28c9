#pragma once

#include "app/equations.hpp"

namespace larmor {

/// Throws an InputError for a solid that the mesh's nodes miss, and for elements that do not converge on its cells.
void refuse_what_the_mesh_cannot_resolve(const Problem& problem, const Equations& equations);

}  // namespace larmor
