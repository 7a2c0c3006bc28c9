#include "solvers/algebraic.hpp"

#include <Amesos2.hpp>
#include <Amesos2_KLU2_def.hpp>
#include <Ifpack2_RILUK.hpp>
#include <MueLu_CreateTpetraPreconditioner.hpp>

#include "core/failure.hpp"
#include "core/trilinos.hpp"

// GCC 12's -fivopts drops a triangular solve from KLU2, so that MueLu's coarsest level is wrong on several ranks.
// This file is compiled with -fno-ivopts, and the linker takes its copy of KLU2 in place of the library's.
template class Amesos2::KLU2<larmor::Matrix, larmor::Array>;

namespace larmor {
namespace {

constexpr int coarsest_rows = 300;

}  // namespace

LinearOperator sparse_lu(const MatrixPtr& matrix) {
  const auto solver = std::make_shared<Amesos2::KLU2<Matrix, Array>>(matrix, Teuchos::null, Teuchos::null);
  try {
    solver->symbolicFactorization().numericFactorization();
  } catch (const std::runtime_error&) {
    throw Failure(Reason::linear_solve_failed,
                  "the implicit solve failed: a matrix of its preconditioner is singular or not finite");
  }
  return [solver](const Array& b, Array& x) { solver->solve(&x, &b); };
}

LinearOperator algebraic_multigrid(const MatrixPtr& matrix, int equations, bool is_diffusion,
                                   const PassThrough& parameters) {
  // MueLu would do just this, after a hundred times as long over its parameters.
  if (matrix->getGlobalNumRows() <= coarsest_rows && parameters.is_null()) return sparse_lu(matrix);
  Teuchos::ParameterList list;
  list.set("verbosity", "none").set("coarse: max size", coarsest_rows).set("number of equations", equations);
  list.set("smoother: type", is_diffusion ? "CHEBYSHEV" : "RILUK");
  if (is_diffusion) {
    list.sublist("smoother: params").set("chebyshev: degree", 2).set("chebyshev: ratio eigenvalue", 7.0);
    list.sublist("smoother: params").set("chebyshev: eigenvalue max iterations", 15);
  }
  list.set("use kokkos refactor", on_gpu);
  list.set("tentative: calculate qr", false);  // On a GPU, large aggregates would ask for too much scratch memory.
  if (!parameters.is_null()) list.setParameters(*parameters);
  try {
    const auto cycle = MueLu::CreateTpetraPreconditioner(Teuchos::RCP<TpetraOperator>(matrix), list);
    return [cycle](const Array& b, Array& x) { cycle->apply(b, x); };
  } catch (const std::logic_error& error) {
    if (parameters.is_null()) throw;
    throw InputError(text("MueLu refuses its parameters: ", error.what()));
  }
}

LinearOperator incomplete_lu(const MatrixPtr& matrix) {
  const auto factors = std::make_shared<Ifpack2::RILUK<Tpetra::RowMatrix<double>>>(Teuchos::RCP<const Matrix>(matrix));
  factors->initialize();
  factors->compute();
  return [factors](const Array& b, Array& x) { factors->apply(b, x); };
}

}  // namespace larmor
