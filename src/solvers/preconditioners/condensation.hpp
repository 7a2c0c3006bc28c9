#pragma once

#include "solvers/preconditioners/condensed_jacobian.hpp"
#include "solvers/preconditioners/preconditioner.hpp"
#include "solvers/preconditioners/schur_solver.hpp"

namespace larmor {

/// With T for the terms that carry L2 fields from point to point and S for the others, M - a (T + S) is taken as
/// (M - a T) M^-1 (M - a S). The first factor gets an incomplete LU. In the last, the strong fields are eliminated
/// point by point, which leaves a Schur complement for each group of weak fields.
class Condensation final : public Preconditioner {
 public:
  /// The `jacobian` must be updated before each setup.
  Condensation(const Model& model, const LayoutPtr& layout, const std::vector<Term>& terms,
               const CondensedJacobian& jacobian, SchurMethod method, const PassThrough& muelu);
  ~Condensation() override;

  void setup(const LinearisationPoint& point) override;
  int apply(Array& b, Array& x) const override;
  double setup_cost() const override;

 private:
  struct Reduced;
  struct Transport;
  struct Condensed;

  LayoutPtr layout_;
  LinearForm back_substitution_;
  std::unique_ptr<Reduced> reduced_;
  std::unique_ptr<Transport> transport_;
  std::vector<std::unique_ptr<Condensed>> condensed_;
  double mass_ = 1;
};

}  // namespace larmor
