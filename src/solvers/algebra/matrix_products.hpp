#pragma once

#include "larmor/detail/core/linear_algebra.hpp"

namespace larmor {

/// Collective.
MatrixPtr product_of(const Matrix& left, const Matrix& right);
/// The two have the same rows, and the pattern of `from` holds that of `part`.
void subtract(Matrix& part, Matrix& from);

}  // namespace larmor
