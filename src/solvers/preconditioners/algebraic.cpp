#include "solvers/preconditioners/algebraic.hpp"

#include <Amesos2.hpp>
#include <Amesos2_KLU2_def.hpp>
#include <Ifpack2_Parameters.hpp>
#include <Ifpack2_RILUK.hpp>
#include <MueLu_CreateTpetraPreconditioner.hpp>
#include <MueLu_MasterList.hpp>

#include "core/trilinos.hpp"
#include "solvers/algebra/factors.hpp"
#include "solvers/preconditioners/chebyshev_cycle.hpp"

// GCC 12's -fivopts drops a triangular solve from KLU2, so that MueLu's coarsest level is wrong on several ranks.
// This file is compiled with -fno-ivopts, and the linker takes its copy of KLU2 in place of the library's.
template class Amesos2::KLU2<larmor::Matrix, larmor::Array>;

namespace larmor {
namespace {

constexpr int coarsest_rows = 300;
constexpr int least_rows_of_a_rank = 500;  ///< A coarser level moves to fewer ranks.

bool names_other_smoothers(const Teuchos::ParameterList& list) {
  for (auto item = list.begin(); item != list.end(); ++item) {
    const std::string& key = list.name(item);
    const bool is_pre_or_post =
        key.rfind("smoother: p", 0) == 0 && key != "smoother: params" && key != "smoother: pre or post";
    if (is_pre_or_post || (key == "smoother: type" && list.get<std::string>(key) != "CHEBYSHEV") ||
        (key.rfind("level ", 0) == 0 && names_other_smoothers(list.sublist(key))))
      return true;
  }
  return false;
}

/// MueLu hands "smoother: params" to every smoother, and each kind refuses those of the others.
void add_default_smoother(bool is_diffusion, Teuchos::ParameterList& list) {
  if (!list.isParameter("smoother: type") && !list.isParameter("smoother: pre type") &&
      !list.isParameter("smoother: post type"))
    list.set("smoother: type", is_diffusion ? "CHEBYSHEV" : "RILUK");
  if (names_other_smoothers(list)) return;
  Teuchos::ParameterList defaults;
  defaults.set("chebyshev: degree", 2).set("chebyshev: ratio eigenvalue", 7.0);
  defaults.set("chebyshev: eigenvalue max iterations", 15);
  list.sublist("smoother: params").setParametersNotAlreadySet(defaults);
}

/// Tpetra's own norm is cached, and does not see entries that kernels have changed.
bool is_finite(Matrix& matrix) {
  const ArrayPtr ones = make_array(matrix.getDomainMap()), sums = make_array(matrix.getRangeMap());
  fill(*ones, 1);
  multiply(matrix, *ones, *sums);
  return std::isfinite(total(*sums));
}

LinearOperator coarsest_level(const MatrixPtr& matrix) {
  const auto solver = std::make_shared<Amesos2::KLU2<Matrix, Array>>(matrix, Teuchos::null, Teuchos::null);
  try {
    solver->symbolicFactorization().numericFactorization();
  } catch (const std::runtime_error&) {
    throw SingularMatrix();
  }
  return [solver](const Array& b, Array& x) { solver->solve(&x, &b); };
}

using LocalIndex = Matrix::local_ordinal_type;
using DeviceNode = Matrix::node_type;
using Hierarchy = MueLu::Hierarchy<double, LocalIndex, GlobalIndex, DeviceNode>;

/// Null on a rank that has no part in the level.
MatrixPtr matrix_of(MueLu::Level& level, const std::string& name) {
  const auto matrix = Teuchos::rcp_dynamic_cast<Xpetra::Matrix<double, LocalIndex, GlobalIndex, DeviceNode>>(
      level.Get<Teuchos::RCP<Xpetra::Operator<double, LocalIndex, GlobalIndex, DeviceNode>>>(name), true);
  return matrix.is_null() ? MatrixPtr()
                          : MueLu::Utilities<double, LocalIndex, GlobalIndex, DeviceNode>::Op2NonConstTpetraCrs(matrix);
}

/// Of a hierarchy with several levels, no smoothers, and P and R on the maps of the levels.
LinearOperator chebyshev_cycle_over(Hierarchy& hierarchy) {
  std::vector<ChebyshevCycle::Level> levels;
  MatrixPtr matrix = matrix_of(*hierarchy.GetLevel(0), "A");
  for (int k = 1; k < hierarchy.GetNumLevels() && !matrix.is_null(); ++k) {
    MueLu::Level& coarse = *hierarchy.GetLevel(k);
    const MatrixPtr next = matrix_of(coarse, "A");
    levels.push_back({std::exchange(matrix, next), matrix_of(coarse, "R"), matrix_of(coarse, "P"),
                      next.is_null() ? MapPtr() : next->getDomainMap()});
  }
  LinearOperator coarsest;
  int is_singular = 0, is_singular_anywhere = 0;
  try {
    if (!matrix.is_null()) coarsest = coarsest_level(matrix);
  } catch (const SingularMatrix&) {
    is_singular = 1;
  }
  Teuchos::reduceAll(*levels.front().matrix->getComm(), Teuchos::REDUCE_MAX, is_singular,
                     Teuchos::outArg(is_singular_anywhere));
  if (is_singular_anywhere != 0) throw SingularMatrix();
  const auto cycle = std::make_shared<ChebyshevCycle>(levels, coarsest);
  return [cycle](const Array& b, Array& x) { cycle->apply(b, x); };
}

}  // namespace

LinearOperator algebraic_multigrid(const MatrixPtr& matrix, const NodalOperator& kind, const PassThrough& parameters,
                                   const ArrayPtr& coordinates) {
  if (!is_finite(*matrix)) throw NonFiniteMatrix();
  // MueLu would do just this, after a hundred times as long over its parameters.
  if (matrix->getGlobalNumRows() <= coarsest_rows && parameters.is_null()) return coarsest_level(matrix);
  Teuchos::ParameterList list;
  list.set("verbosity", "none").set("coarse: max size", coarsest_rows).set("number of equations", kind.equations);
  list.set("use kokkos refactor", on_gpu);
  list.set("tentative: calculate qr", false);  // On a GPU, large aggregates would ask for too much scratch memory.
  // The entries of a thin cell's matrix do not show which vertices are coupled strongly, but their distances do.
  // On a GPU, MueLu cannot drop blocks of several equations.
  const auto is_given = [&](const char* key) { return !parameters.is_null() && parameters->isParameter(key); };
  if (kind.is_anisotropic && (kind.equations == 1 || !on_gpu) && !is_given("aggregation: drop scheme") &&
      !is_given("aggregation: drop tol"))
    list.set("aggregation: drop scheme", "distance laplacian").set("aggregation: drop tol", 0.02);
  if (matrix->getComm()->getSize() > 1) {
    list.set("repartition: enable", true).set("repartition: partitioner", "zoltan2").set("repartition: start level", 1);
    list.set("repartition: min rows per proc", least_rows_of_a_rank);
  }
  if (!parameters.is_null()) list.setParameters(*parameters);
  list.sublist("user data").set("Coordinates", coordinates);
  const bool has_own_cycle = kind.is_diffusion && parameters.is_null();
  if (has_own_cycle) {
    list.set("smoother: pre or post", "none").set("coarse: type", "none").set("repartition: rebalance P and R", true);
  } else {
    add_default_smoother(kind.is_diffusion, list);
  }
  try {
    const auto cycle = MueLu::CreateTpetraPreconditioner(Teuchos::RCP<TpetraOperator>(matrix), list);
    if (!has_own_cycle) return [cycle](const Array& b, Array& x) { cycle->apply(b, x); };
    Hierarchy& hierarchy = *cycle->GetHierarchy();
    return hierarchy.GetNumLevels() == 1 ? coarsest_level(matrix) : chebyshev_cycle_over(hierarchy);
  } catch (const std::logic_error& error) {
    if (parameters.is_null()) throw;
    throw InputError(text("MueLu refuses its parameters: ", error.what()));
  } catch (const std::runtime_error&) {
    // A coarse level is singular. On several ranks, some may not have seen that and cannot be told.
    if (matrix->getComm()->getSize() > 1 || !parameters.is_null()) throw;
    throw SingularMatrix();
  }
}

PassThrough valid_multigrid_parameters() {
  const auto valid = Teuchos::rcp(new Teuchos::ParameterList(*MueLu::MasterList::List()));
  for (const char* smoother : {"smoother: params", "smoother: pre params", "smoother: post params", "coarse: params"}) {
    Ifpack2::getValidParameters(valid->sublist(smoother));
    valid->sublist(smoother).set("chebyshev: eigenvalue keep vectors", false);  // That list misspells it.
  }
  for (const char* of_the_factory_interface : {"Factories", "Hierarchy"}) valid->sublist(of_the_factory_interface);
  return valid;
}

void try_multigrid_parameters(const PassThrough& parameters) {
  constexpr int rows = 4 * coarsest_rows;
  SparseRows laplacian;
  std::vector<double> places;
  for (int row = 0; row < rows; ++row) {
    for (int column = std::max(row - 1, 0); column <= std::min(row + 1, rows - 1); ++column) {
      laplacian.columns.push_back(column);
      laplacian.values.push_back(column == row ? 2 : -1);
    }
    laplacian.offsets.push_back(laplacian.columns.size());
    places.push_back(row);
  }
  const auto quiet = Teuchos::rcp(new Teuchos::ParameterList(*parameters));
  for (const char* key : {"verbosity", "export data", "number of equations"}) quiet->remove(key, false);
  const MapPtr map = contiguous_map(Communicator(MPI_COMM_SELF), rows);
  const ArrayPtr coordinates = make_array(map, places);
  algebraic_multigrid(make_matrix(map, map, map, laplacian), {}, quiet, coordinates)(*coordinates, *make_array(map));
}

LinearOperator incomplete_lu(const MatrixPtr& matrix) {
  const auto factors = std::make_shared<Ifpack2::RILUK<Tpetra::RowMatrix<double>>>(Teuchos::RCP<const Matrix>(matrix));
  factors->initialize();
  factors->compute();
  return [factors](const Array& b, Array& x) { factors->apply(b, x); };
}

}  // namespace larmor
