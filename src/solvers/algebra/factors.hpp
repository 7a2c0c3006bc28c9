#pragma once

#include <memory>
#include <vector>

#include "core/failure.hpp"
#include "larmor/detail/core/communicator.hpp"

namespace larmor {

/// This rank's rows of a square matrix on the host. Rows go rank after rank, and columns have their global numbers.
struct HostRows {
  int first_row = 0;
  int global_size = 0;
  std::vector<int> offsets{0};
  std::vector<int> columns{};
  std::vector<double> values{};
  std::vector<int> is_late{};  ///< By row, or empty: 1 for an unknown that is best eliminated after those with 0.

  int count() const { return static_cast<int>(offsets.size()) - 1; }
};

/// Thrown on all ranks if factors would not fit in memory.
struct FactorsTooLarge : Failure {
  FactorsTooLarge()
      : Failure(Reason::linear_solve_failed, "the LU factors do not fit in memory",
                "Use more nodes, or Solver/Preconditioner = condensed multigrid") {}
};

struct SingularMatrix : Failure {
  SingularMatrix()
      : Failure(Reason::linear_solve_failed,
                "the implicit solve failed: a matrix of its preconditioner is singular or not finite") {}
};

/// No other preconditioner would fare better.
struct NonFiniteMatrix : SingularMatrix {};

/// A sparse LU factorisation. Everything is collective.
class Factors {
 public:
  virtual ~Factors() = default;

  /// The matrix must be equilibrated. Returns false if it is singular.
  virtual bool factor(const HostRows& rows, bool has_new_pattern) = 0;
  /// In place, if the last `factor` has succeeded. The root has the whole vector, and the others none.
  virtual void solve(std::vector<double>& x) = 0;
};

/// The same on one rank, for all rows.
class WholeFactors {
 public:
  enum class Outcome { done, singular, too_large };

  virtual ~WholeFactors() = default;
  virtual Outcome factor(const HostRows& rows, bool has_new_pattern) = 0;
  virtual void solve(std::vector<double>& x) = 0;
};

/// Amesos2's KLU2. It has no dense kernels and little overhead, so it is the fastest for narrow matrices.
std::unique_ptr<WholeFactors> klu_factors(double most_bytes);
/// Its solves run at the speed of memory, several times as fast as those of MUMPS, which is made for many right sides.
/// It calls a matrix singular that needs pivots from outside a supernode, unless iterative refinement makes up for
/// them.
std::unique_ptr<WholeFactors> multifrontal_factors(double most_bytes);
std::unique_ptr<Factors> factors_on_root(const Communicator& comm, double most_bytes,
                                         std::unique_ptr<WholeFactors> whole);
/// MUMPS's multifrontal method, on all ranks. It exists only in a build with LARMOR_MUMPS.
std::unique_ptr<Factors> mumps_factors(const Communicator& comm, double most_bytes_per_rank);

}  // namespace larmor
