#pragma once

#include "larmor/detail/mesh/topology.hpp"

namespace larmor {

/// Collective: says where a cell is flat or inverted, or cells do not fit across a periodic seam. Empty if none is.
/// A cell that is only numbered as its mirror image is sound.
std::string find_flaw(const Mesh& mesh, const std::vector<Neighbour>& neighbours);

/// "cell 17 at (x, y)" by its number in the file, or else "the cell at (x, y)".
std::string cell_name(const Mesh& mesh, int cell);

/// For each cell: 1 if it has the handedness of the reference cell throughout, -1 if the other throughout, else 0.
std::vector<int> handedness(const Mesh& mesh);

}  // namespace larmor
