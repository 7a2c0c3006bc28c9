#include "solvers/algebra/block_inverse.hpp"

namespace larmor {

/// The rows of a block are the columns of each of them. Its first row does the Gauss-Jordan elimination for all.
void invert_blocks(Matrix& matrix) {
  const MatrixEntries all = entries(matrix);
  Kokkos::parallel_for(
      "larmor::invert blocks", Range(0, local_rows(matrix)), KOKKOS_LAMBDA(int first) {
        const int* rows = all.columns + all.offsets[first];
        if (rows[0] != first) return;
        const int size = static_cast<int>(all.offsets[first + 1] - all.offsets[first]);
        for (int k = 0; k < size; ++k) {
          double* pivot_row = all.values + all.offsets[rows[k]];
          const double inverse = pivot_row[k] == 0 ? 1 : 1 / pivot_row[k];
          pivot_row[k] = 1;
          for (int j = 0; j < size; ++j) pivot_row[j] *= inverse;
          for (int i = 0; i < size; ++i) {
            if (i == k) continue;
            double* row = all.values + all.offsets[rows[i]];
            const double factor = row[k];
            row[k] = 0;
            for (int j = 0; j < size; ++j) row[j] -= factor * pivot_row[j];
          }
        }
      });
}

}  // namespace larmor
