#pragma once

#include "assembly/form.hpp"
#include "physics/plasma.hpp"

namespace larmor {

/// The plasma frequency at each node, for keeping steps out of resonance with it. Everything is collective.
class PlasmaFrequencies {
 public:
  /// The model must outlive it.
  PlasmaFrequencies(const Model& model, LayoutPtr layout, std::vector<FluidBlock> fluids, const MaxwellBlock& maxwell);

  /// By owned node. They last until the next call.
  const double* measure(const Array& u);
  /// The longest step in a range under which no node's frequency times the step lies between the two angles. It is
  /// `shortest` if there is none.
  double step_outside(double least_angle, double most_angle, const Array& u, double shortest, double longest);

 private:
  const Model& model_;
  LayoutPtr layout_;
  std::vector<FluidBlock> fluids_;
  ArrayPtr permittivities_, frequencies_;
};

}  // namespace larmor
