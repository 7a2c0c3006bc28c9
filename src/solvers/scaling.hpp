#pragma once

#include <map>

#include "assembly/model.hpp"
#include "solvers/cell_masses.hpp"

namespace larmor {

/// By variable, the mean of Model::sizes. A size of 0 counts as 1.
using Sizes = std::map<std::string, double>;

/// The lumped mass of a field's unknowns, times the largest inertia in the home cell of each.
std::vector<double> lumped_inertia(const Model& model, const FieldPtr& field);

/// Weights that make the 2-norm of a vector independent of the units: each variable counts relative to its size,
/// and each unknown by the volume that it stands for.
class Scaling {
 public:
  Scaling(const Model& model, LayoutPtr layout);

  /// For a residual. That of a weak field is measured by the change that it calls for, given the field's mass in
  /// each cell. Without `cell_masses` the weights are those for a state.
  void compute(const Sizes& sizes, const std::map<std::string, CellMasses>& cell_masses, Array& weights) const;
  /// Adds to the size of each variable that may vanish the mean square of `factor` times the change that a residual
  /// calls for. It uses `weights` as work space.
  void widen(Sizes& sizes, const std::map<std::string, CellMasses>& cell_masses, const Array& residual, double factor,
             Array& weights) const;
  bool can_widen() const { return !may_vanish_.empty(); }

 private:
  struct Part {
    DeviceArray<double> lumped_mass, lumped_inertia;
    DeviceArray<int> home_cells;
    DeviceArray<double> sizes;  ///< For each copy.
  };

  LayoutPtr layout_;
  std::vector<Part> parts_;
  std::vector<FieldPtr> may_vanish_;
  double volume_ = 0;
};

}  // namespace larmor
