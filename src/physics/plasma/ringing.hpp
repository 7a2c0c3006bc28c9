#pragma once

#include <array>
#include <list>

#include "assembly/form.hpp"
#include "physics/plasma.hpp"
#include "timeint/stepper.hpp"

namespace larmor {

/// Keeps an oscillation that a step passes over out of the heat of the charged fluids. Everything is collective.
///
/// A fluid's energy gets the work of its forces summed over the stages, and its kinetic energy changes by something
/// else. The difference, which is of the method's order where the step resolves the motion, otherwise stands as heat or
/// cold about as large as the oscillation's energy.
class Ringing {
 public:
  /// Sums over a step's stages, each like the unknowns: that of the fluxes and the Lorentz force, and that of all else.
  /// Their energies are the gain of kinetic energy by the chain rule.
  using Sums = std::array<ArrayPtr, 2>;

  /// The terms are those of each side. The model must outlive it.
  Ringing(const Model& model, LayoutPtr layout, const Plasma& plasma, const std::vector<Term>& explicit_terms,
          const std::vector<Term>& implicit_terms);

  /// Whether a charged fluid's electric force is among these terms.
  static bool can_arise(const Plasma& plasma, const std::vector<Term>& implicit_terms);

  /// Whether E and the velocities have changed by about their own size, and by enough to show in the heat.
  bool shows(const Array& old, const Array& next) const;
  void add_stage(const StageShare& stage, const Sums& sums);
  /// What must be added to `next`, and to its derivatives. It takes the place of one of the sums.
  ArrayPtr find_correction(const Array& old, const Array& next, const Sums& sums) const;

 private:
  /// Some of the terms of one side.
  struct Part {
    bool is_implicit;
    int sum;
    std::vector<Term> terms;
    std::optional<Form> form{};  ///< From the first need on.
  };

  const Model& model_;
  LayoutPtr layout_;
  std::vector<FieldPtr> fluids_;
  FieldPtr electric_;
  DeviceArray<double> volumes_, permittivities_;  ///< The latter are lumped, by unknown of E.
  std::list<Part> parts_;
};

}  // namespace larmor
