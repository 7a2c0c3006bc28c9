#pragma once

#include "larmor/detail/fem/layout.hpp"
#include "solvers/algebra/factors.hpp"

namespace larmor {

/// The first rows of a matrix, with their local column numbers.
HostRows host_rows(Matrix& matrix, int rows);

/// The owned entries of a vector, and then its ghosts. Collective.
std::vector<double> with_ghosts_on_host(const Layout& layout, const Array& x);

/// 1 / weight for the owned unknowns and then for the ghosts, balanced between the fields of a matrix. Collective.
std::vector<double> sizes_of_columns(const Layout& layout, const HostRows& rows, const Array& weights);

/// Scales columns by the sizes of their unknowns and rows by their largest entries, so that pivots do not depend on the
/// units. It leaves out entries for as long as they are then at most `negligible`. The pattern given must stay the
/// same.
class Equilibration {
 public:
  explicit Equilibration(double negligible = 0) : negligible_(negligible) {}

  /// Column i of the first rows is their diagonal.
  HostRows scaled(const HostRows& rows, const std::vector<double>& sizes);
  const std::vector<double>& row_scales() const { return row_scales_; }
  /// Whether more entries are kept than at the last time of asking.
  bool has_new_pattern() { return std::exchange(has_new_pattern_, false); }

 private:
  double negligible_;
  std::vector<bool> is_kept_;
  bool has_new_pattern_ = true;
  std::vector<double> row_scales_;
};

}  // namespace larmor
