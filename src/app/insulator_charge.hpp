#pragma once

#include "app/discrete_system.hpp"
#include "timeint/step.hpp"

namespace larmor {

/// Another step, which then takes from E the charge that round-off has left in insulators.
///
/// In a slow field curl B cancels the current to all its digits, and what is left charges an insulator with an E that
/// outweighs the induced one once light crosses the domain 1e7 times in a period. But where no current ends, the
/// integral of eps E . grad v stays as it is for every v that is constant on each conductor. That is restored,
/// and so is the flux of eps E along harmonic fields that avoid the conductors, if the current has no net flow.
class InsulatorChargeStep final : public Step {
 public:
  static bool is_needed(const Problem& problem, const Equations& equations, const Machinery& machinery);

  InsulatorChargeStep(std::shared_ptr<Step> inner, const Problem& problem, const Equations& equations,
                      Machinery& machinery);
  StepStatus attempt(const State& old, double time, double dt, State& next) override;

 private:
  /// What is kept for one set of grounded sides.
  struct Insulators {
    std::unique_ptr<Helmholtz> parts;   ///< Under a permittivity that holds conductors level.
    std::vector<ArrayPtr> harmonics{};  ///< Those that avoid the conductors.
  };

  /// For the fields before and after a step, or for their derivative by a parameter.
  bool has_noise(double time, double dt, const Array& old, const Array& next) const;
  /// 1 for the unknowns of E that no conductor touches, and else 0.
  ArrayPtr insulated(double time, const Array& u) const;
  /// Null if the conductors have moved in the step, or fill the mesh.
  Insulators* insulators(const std::vector<int>& grounded, const State& old, double time, double dt, const State& next);
  void restore(Insulators& found, int column, bool with_harmonics, const State& old, State& next) const;

  std::shared_ptr<Step> inner_;
  Machinery& machinery_;
  std::string block_;
  Model model_;
  std::vector<int> grounded_;
  LayoutPtr layout_, edges_;
  Form curl_, mass_;
  std::optional<Form> conduction_;
  ArrayPtr insulated_;  ///< As the following have it.
  std::map<std::vector<int>, Insulators> by_grounded_sides_;
};

}  // namespace larmor
