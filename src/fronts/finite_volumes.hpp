#pragma once

#include "fronts/subcell_scheme.hpp"

namespace larmor {

/// Steps a conservation law in the troubled cells by itself, ahead of the other terms, and makes the change its
/// forcing.
///
/// The method is SSPRK(s, 2): s forward Euler steps of dt / (s - 1), of whose result it takes (s - 1) / s. So what a
/// short Euler step keeps positive or bounded stays so, for any dt.
class FiniteVolumes : public SubcellScheme {
 public:
  FiniteVolumes(SubcellWorkspace& work, std::vector<FieldPtr> fields, const std::vector<Term>& fluxes);

  void begin(double time, double dt, Array& start) override;

 protected:
  /// The largest of signal speed / (2 depth) in the troubled sub-cells.
  virtual double crossing_rate(double time, const Array& u) = 0;
  /// u += dt (outer_rates + the rates of the edges between troubled sub-cells)
  virtual void euler_step(double time, double dt, const Array& outer_rates, Array& u) = 0;
  /// Makes a state fit for the other terms, which read it as polynomials.
  virtual void temper(Array& /*u*/) {}

 private:
  FaceForm boundary_;
};

}  // namespace larmor
