#pragma once

#include "larmor/detail/core/names.hpp"

namespace larmor {

/// What has become of a file's groups that are sides only at a deck's wish: those with faces inside the mesh, and sets
/// of nodes.
struct GroupUse {
  Names plates;  ///< Sides along which the mesh has been cut.
  Names unused;  ///< Groups that are no sides, since the deck does not name them.
};

}  // namespace larmor
