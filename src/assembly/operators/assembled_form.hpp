#pragma once

#include "assembly/host/late_clearing.hpp"
#include "assembly/operators/linearisation.hpp"
#include "core/device_rows.hpp"

namespace larmor {

/// The Tpetra::CrsMatrix of point matrices, for the rows of one layout and the columns of another; entries of other
/// fields are left out. If the two are the same, Dirichlet unknowns get a 1 on the diagonal.
class AssembledForm {
 public:
  AssembledForm(const KernelPtr& kernel, const std::vector<PointMatrices>& matrices, const LayoutPtr& columns,
                const LayoutPtr& rows);

  /// Fills the matrix from the point matrices as they are now.
  void update() const;
  /// For kernels, which may change them.
  MatrixEntries entries() const;
  /// The first call makes it, and is collective.
  const MatrixPtr& matrix() const;

 private:
  std::vector<std::pair<Workset, Program>> programs_;
  std::optional<LateClearing> clearing_;
  DeviceArray<int> dirichlet_;
  LayoutPtr columns_, rows_;
  mutable DeviceRows entries_;  ///< Until the matrix takes them over.
  mutable MatrixPtr matrix_;
};

}  // namespace larmor
