#pragma once

#include "assembly/linearisation.hpp"

namespace larmor {

/// For each cell, what an operator makes of the smoothest change of a field: the largest sum along a row of the point
/// matrices, in which a derivative counts as one over the extent of the mesh.
class CellMasses {
 public:
  CellMasses(const PointMatrices& cell_matrices, const FieldPtr& field);

  void update() const;
  /// The largest value over the smallest. Collective.
  double contrast(const Communicator& comm) const;
  const DeviceArray<double>& values() const { return values_; }

  struct Entry {
    int stored_row, points, component;
    double factor;
  };

 private:
  Workset cells_;
  DeviceArray<Entry> entries_;
  DeviceArray<double> values_;
};

}  // namespace larmor
