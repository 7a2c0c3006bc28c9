#pragma once

#include <limits>
#include <memory>

#include "larmor/detail/core/linear_algebra.hpp"
#include "solvers/settings.hpp"

namespace larmor {

/// A Belos solver that keeps its vectors from one solve to the next.
class Krylov {
 public:
  enum class Method { gmres, conjugate_gradients };

  struct Outcome {
    bool converged;
    int iterations;
    double reduction;  ///< The last residual over the first; NaN if the solver broke down.
  };

  Krylov(const MapPtr& map, Method method, int most_iterations, const PassThrough& parameters = {});
  ~Krylov();

  /// Those of Belos's GMRES, with their defaults.
  static PassThrough valid_parameters();
  /// Whether GMRES with these parameters lets its preconditioner vary.
  static bool is_flexible(const PassThrough& parameters);
  /// Solves a small system on this rank alone, and throws what Belos does.
  static void try_parameters(const PassThrough& parameters);

  /// Starts from zero. GMRES is flexible and preconditioned from the right. `x` may be `b`, which is otherwise
  /// changed only while this lasts. It gives up after `patience` iterations, if those are fewer than its most.
  Outcome solve(const LinearOperator& matrix, const LinearOperator& preconditioner, Array& b, Array& x,
                double tolerance, int patience = std::numeric_limits<int>::max());

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace larmor
