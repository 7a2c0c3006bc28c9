#pragma once

#include "larmor/detail/core/linear_algebra.hpp"

namespace larmor {

/// Inverts a matrix in place whose rows fall into dense blocks that each lie on one rank. There is no pivoting, so
/// the symmetric part must be definite. A block of zeros becomes the identity.
void invert_blocks(Matrix& matrix);

}  // namespace larmor
