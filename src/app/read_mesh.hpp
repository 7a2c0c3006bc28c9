#pragma once

#include "app/vocabulary.hpp"

namespace larmor {

/// The plan for a `Mesh` list that names a file, or else an empty one. It comes first, as definitions may use regions.
MeshPlan read_mesh_file(const Section& list, const Communicator& comm);
/// Reads the keys that may use definitions: those of a box, and the map.
void finish_mesh(const Section& list, const Vocabulary& vocabulary, MeshPlan& plan);

/// Coordinates along invariant axes may be given, and mean nothing.
Position read_position(const Section& section, const std::string& key, std::size_t dimension);

}  // namespace larmor
