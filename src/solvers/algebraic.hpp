#pragma once

#include "larmor/detail/core/linear_algebra.hpp"
#include "solvers/settings.hpp"

namespace larmor {

/// One V-cycle of MueLu's smoothed aggregation, set up for the matrix as it is now. Each vertex has a row for each
/// equation. Chebyshev's polynomials smooth diffusion, and an incomplete LU anything else.
LinearOperator algebraic_multigrid(const MatrixPtr& matrix, int equations, bool is_diffusion,
                                   const PassThrough& parameters);

/// Amesos2's KLU2 on one rank, for the matrix as it is now. Throws a RunError if that is singular.
LinearOperator sparse_lu(const MatrixPtr& matrix);

/// Ifpack2's incomplete LU factorisation of each rank's diagonal block of the matrix as it is now.
LinearOperator incomplete_lu(const MatrixPtr& matrix);

}  // namespace larmor
