#pragma once

#include "app/equations.hpp"
#include "assembly/form.hpp"
#include "timeint/stepper.hpp"

namespace larmor {

/// Gauss's law, tested with the functions of HGrad that vanish where charge or electric flux can leave.
class GaussLaw {
 public:
  GaussLaw(const Equations& equations, const Plasma& plasma);

  /// The norm of the residual over that of the tested charge without signs, or with no charges, of |D| / h.
  double residual(const Array& u) const;

  /// Adds the gradient to E that makes the law hold. With no such side to take it up, net charge is left as if
  /// on a uniform background: the result is its share of the charge without signs.
  double enforce(Array& u) const;
  /// The same for `changed`, which is the state or else its derivative by the instant's parameter.
  double correct(const Instant& instant, const Array& u, Array& changed) const;

  /// Conduction and driven currents leave charge that no fluid holds. It is summed over a step's stages, and kept if
  /// the step is.
  void start_step() { copy(*kept_charge_, *left_charge_); }
  void note_stage(const StageShare& stage);
  void keep_step() { copy(*left_charge_, *kept_charge_); }
  /// That charge by cell, for checkpoints.
  std::vector<double> left_charge() const {
    return potentials_->by_cell(*potentials_->fields().front(), *kept_charge_);
  }
  void set_left_charge(const std::vector<double>& by_cell) {
    potentials_->set_by_cell(*potentials_->fields().front(), by_cell, *left_charge_);
  }

 private:
  double scale(const Array& u) const;
  const Array& tested(const Form& form, const Array& u) const;

  const Equations& equations_;
  std::string permittivity_;
  LayoutPtr edges_, potentials_;
  Form residual_form_, scale_form_;
  std::map<std::string, Form> charging_;  ///< By term.
  ArrayPtr tested_, left_charge_, kept_charge_;
};

/// Makes div B zero to round-off by the least change to B, and returns that change relative to B.
double clean_divergence(const Layout& faces, Array& b);

}  // namespace larmor
