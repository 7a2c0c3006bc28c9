#pragma once

#include "assembly/model.hpp"

namespace larmor {

/// The values of scalar quantities at the same reference points in every owned cell.
class PointValues {
 public:
  PointValues(const Model& model, LayoutPtr layout, const Names& quantities, const Site& site);

  /// Collective: [quantity][cell][point].
  std::vector<std::vector<double>> measure(double time, const Array& u) const;

 private:
  LayoutPtr layout_;
  int quantities_, points_;
  Program program_;
};

}  // namespace larmor
