#pragma once

#include "larmor/detail/core/linear_algebra.hpp"

namespace larmor {

/// A copy of a sparse matrix in the sliced ELLPACK format, for products with one to three vectors at once that also do
/// the vector work around them.
///
/// In single precision it must be square. Each row is then stored over its diagonal and applied as
/// sum_j a_ij (x_j - x_i) + (sum_j a_ij) x_i, with that sum in double precision. So a large constant in x does no harm.
template <class Real>
class SlicedMatrix {
 public:
  /// The diagonal D is there only if `is_square`. Collective, as is all that applies A.
  SlicedMatrix(Matrix& matrix, bool is_square);

  void multiply(const Array& x, Array& y) const { apply({1}, x, y, y); }
  void add_product(const Array& x, Array& y) const { apply({1, 1}, x, y, y); }
  void find_residual(const Array& b, const Array& x, Array& r) const { apply({-1, 1}, x, b, r); }
  /// y = weight D^-1 b
  void scale(double weight, const Array& b, Array& y) const { apply({0, weight, 0, true}, b, b, y); }
  /// y = x + weight D^-1 (b - A x)
  void relax(double weight, const Array& b, const Array& x, Array& y) const {
    apply({-weight, weight, 1, true}, x, b, y);
  }

  /// y = (product A x + right_side b, over D if so wished) + own x. What has a factor of 0 is not read.
  struct Factors {
    double product = 0, right_side = 0, own = 0;
    bool is_over_diagonal = false;
  };

  // A GPU's compiler wants these two in public.
  void copy_entries(const MatrixEntries& matrix, const DeviceArray<int>& renumbered, bool is_square);
  template <int Columns>
  void apply_to(const Factors& factors, const Array& x, const Array& b, Array& y) const;

 private:
  void apply(const Factors& factors, const Array& x, const Array& b, Array& y) const;

  int rows_;
  int slice_rows_;                   ///< A warp takes a slice where rows are enough to fill a GPU, and else one row.
  DeviceArray<std::size_t> starts_;  ///< Of the slices.
  DeviceArray<int> columns_;         ///< [slice][entry][row in the slice]; those of other ranks count on from x's own.
  DeviceArray<Real> values_;
  DeviceArray<double> diagonal_, row_sums_;
  MapPtr ghost_map_;
  std::unique_ptr<Halo> halo_;
  mutable ArrayPtr ghosts_;
};

}  // namespace larmor
