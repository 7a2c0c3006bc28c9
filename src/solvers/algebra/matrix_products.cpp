#include "solvers/algebra/matrix_products.hpp"

#include <TpetraExt_MatrixMatrix.hpp>

#include "core/trilinos.hpp"

namespace larmor {

MatrixPtr product_of(const Matrix& left, const Matrix& right) {
  MatrixPtr result = Teuchos::rcp(new Matrix(left.getRowMap(), 0));
  Tpetra::MatrixMatrix::Multiply(left, false, right, false, *result);
  return result;
}

void subtract(Matrix& part, Matrix& from) {
  const MatrixEntries source = entries(part), target = entries(from);
  const auto source_columns = part.getColMap()->getLocalMap();
  const auto target_columns = from.getColMap()->getLocalMap();
  Kokkos::parallel_for(
      "larmor::subtract a matrix", Range(0, local_rows(from)), KOKKOS_LAMBDA(int row) {
        for (std::size_t k = source.offsets[row]; k < source.offsets[row + 1]; ++k) {
          const int column = target_columns.getLocalElement(source_columns.getGlobalElement(source.columns[k]));
          double* entry = target.find(row, column);
          if (entry == nullptr) Kokkos::abort("a matrix lacks an entry that is to be subtracted from it");
          *entry -= source.values[k];
        }
      });
}

}  // namespace larmor
