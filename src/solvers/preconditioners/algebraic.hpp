#pragma once

#include "larmor/detail/core/linear_algebra.hpp"
#include "solvers/settings.hpp"

namespace larmor {

struct NodalOperator {
  int equations = 1;  ///< At each vertex.
  bool is_diffusion = true;
  bool is_anisotropic = false;  ///< Then the coordinates must be such that near vertices are coupled strongly.
};

/// One V-cycle of MueLu's smoothed aggregation, set up for the matrix as it is now. Each vertex has a row for each
/// equation. Chebyshev's polynomials smooth diffusion, and an incomplete LU anything else. The `coordinates` of the
/// vertices have a column for each axis.
LinearOperator algebraic_multigrid(const MatrixPtr& matrix, const NodalOperator& kind, const PassThrough& parameters,
                                   const ArrayPtr& coordinates);

/// All of MueLu's with their defaults, and most of Ifpack2's within those of the smoothers.
PassThrough valid_multigrid_parameters();
/// Applies a cycle to a small Laplacian on this rank alone, and throws what MueLu does.
void try_multigrid_parameters(const PassThrough& parameters);

/// Ifpack2's incomplete LU factorisation of each rank's diagonal block of the matrix as it is now.
LinearOperator incomplete_lu(const MatrixPtr& matrix);

}  // namespace larmor
