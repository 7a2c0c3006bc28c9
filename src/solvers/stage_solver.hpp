#pragma once

#include "assembly/assembled_form.hpp"
#include "core/failure.hpp"
#include "solvers/block_preconditioner.hpp"
#include "solvers/krylov.hpp"
#include "solvers/scaling.hpp"

namespace larmor {

/// Solves M u - a G(u) = b with the constraints by inexact Newton with a line search, and preconditioned GMRES.
class StageSolver {
 public:
  StageSolver(const Model& model, const LayoutPtr& layout, const std::vector<Term>& terms, SolverSettings settings,
              Work& work);

  /// The instant's weight is -a. Starts from `u`, and throws a Failure if it fails.
  void solve(const Instant& instant, const Array& b, const Sizes& sizes, Array& u);
  /// The derivative `v` of the last solution `u` by a parameter, given that of b. Its fixed unknowns must be set.
  void solve_derivative(int parameter, const Array& b, const Array& u, Array& v);
  /// Solves the equations for `v`, linearised at `u`, to two digits. It starts from `v`.
  void solve_roughly(const Instant& instant, const Array& b, const Sizes& sizes, const Array& u, Array& v);
  /// The ratio of the stiffest cell to the least stiff, for any field in HGrad, as of the last solve.
  double contrast() const { return contrast_; }
  const Instant& last_instant() const { return instant_; }

 private:
  /// Decides when the preconditioner is worth building again.
  class Reuse {
   public:
    bool is_due(const Instant& instant) const;
    bool is_fresh() const { return fresh_; }
    void note_build(const Instant& instant, bool is_local);
    void note_solve(int iterations, double reduction);

   private:
    std::optional<Instant> built_;
    bool fresh_ = false;
    double fresh_rate_ = 0;  ///< Iterations for each digit.
    double excess_ = 0;      ///< Iterations that a fresh one would have saved.
    double cost_ = 0;        ///< The excess that pays for a build.
  };

  /// How a run of Newton steps with one set of weights has gone.
  struct Pass {
    bool was_slow = false;  ///< Then a small residual need not mean a small error.
    double change = 0;      ///< Its first update, relative to the sizes.
  };

  void build_preconditioner(const Array& u);
  void find_residual(const Array& b, const Array& u);
  double evaluate_residual(const Array& b, const Array& u);
  void find_noise(const Array& u);
  Sizes relative_to_sizes(const Array& residual);
  void weigh(const Sizes& sizes);
  Sizes balance();
  bool has_unsized_residual();
  double size_of_update(const Sizes& sizes);
  Pass iterate(const Array& b, Array& u);
  bool resize(const Sizes& squares_before, const Array& u);
  void solve_linear(int parameter, const Array& b, const Array& u, Array& v, double tolerance);
  void precondition(const Array& weighted, Array& update);
  void find_update(const Array& u, double tolerance);
  double search_line(const Array& b, Array& u, double ceiling);
  double take_chord_steps(const Array& b, Array& u, double size, double target);
  [[noreturn]] void fail(Reason reason, const std::string& what) const;

  LayoutPtr layout_;
  SolverSettings settings_;
  Work& work_;
  Form form_;
  std::optional<Linearisation> linearisation_;
  std::optional<AssembledForm> jacobian_;
  BlockPreconditioner preconditioner_;
  Scaling scaling_;
  Groups groups_;
  bool may_vanish_;
  Sizes sizes_;
  double contrast_ = 1;  ///< Of the cell masses of any field in HGrad.
  Krylov krylov_;
  ArrayPtr weights_, residual_, update_, scratch_;
  Instant instant_;
  Reuse reuse_;
  double contraction_ = 1;  ///< Of the residual, by an iteration of the last solve by GMRES.
  int solves_without_chords_ = 0;
  double nonlinearity_ = 0;  ///< The share of the first residual that the last stage's first Newton step left.
};

}  // namespace larmor
