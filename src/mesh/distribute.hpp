#pragma once

#include "larmor/detail/mesh/mesh.hpp"

namespace larmor {

/// Collective: this rank's share of a mesh whose cells the root holds. The other ranks' `whole` has no cells, and is
/// the same otherwise. Without `owners` for the cells, Zoltan2 chooses them.
Mesh distribute(const Communicator& comm, const Mesh& whole, const std::vector<int>& owners);

}  // namespace larmor
