#include "solvers/algebra/krylov.hpp"

#include <BelosBlockGmresSolMgr.hpp>
#include <BelosPseudoBlockCGSolMgr.hpp>

#include "larmor/detail/core/error.hpp"
#include "solvers/algebra/krylov_vectors.hpp"

namespace larmor {

using Vectors = Belos::MultiVec<double>;
using Operator = Belos::Operator<double>;

struct Krylov::State {
  ArrayPool pool;
  Method method;
  Teuchos::ParameterList parameters;

  std::unique_ptr<Belos::SolverManager<double, Vectors, Operator>> make_solver(double tolerance, int patience) const {
    std::unique_ptr<Belos::SolverManager<double, Vectors, Operator>> solver;
    if (method == Method::gmres) {
      solver = std::make_unique<Belos::BlockGmresSolMgr<double, Vectors, Operator>>();
    } else {
      solver = std::make_unique<Belos::PseudoBlockCGSolMgr<double, Vectors, Operator>>();
    }
    const auto list = Teuchos::rcp(new Teuchos::ParameterList(parameters));
    list->set("Convergence Tolerance", tolerance);
    list->set("Maximum Iterations", std::min(patience, list->get<int>("Maximum Iterations")));
    // Trilinos 13.2 follows a null pointer unless the solver has its orthogonalisation before it gets this constant.
    if (const char* constant = "Orthogonalization Constant"; list->isParameter(constant)) {
      const auto without = Teuchos::rcp(new Teuchos::ParameterList(*list));
      without->remove(constant);
      solver->setParameters(without);
    }
    solver->setParameters(list);
    return solver;
  }
};

Krylov::Krylov(const MapPtr& map, Method method, int most_iterations, const PassThrough& parameters)
    : state_(new State{{map, global_size(*map)}, method, {}}) {
  Teuchos::ParameterList& list = state_->parameters;
  list.set("Maximum Iterations", most_iterations);
  if (method == Method::gmres) {
    constexpr std::int64_t restart = 60;
    list.set("Flexible Gmres", is_flexible(parameters));
    list.set("Maximum Restarts", most_iterations).set("Orthogonalization", "DGKS");
    list.set("Num Blocks", static_cast<int>(std::min(restart, state_->pool.global_size)));
  }
  if (!parameters.is_null()) list.setParameters(*parameters);
}

Krylov::~Krylov() = default;

PassThrough Krylov::valid_parameters() {
  const auto valid = Teuchos::rcp(
      new Teuchos::ParameterList(*Belos::BlockGmresSolMgr<double, Vectors, Operator>().getValidParameters()));
  valid->remove("Output Stream");  // No deck can give one.
  return valid;
}

bool Krylov::is_flexible(const PassThrough& parameters) {
  const auto given = [&](const char* key) { return !parameters.is_null() && parameters->isParameter(key); };
  if (given("Flexible Gmres")) return parameters->get<bool>("Flexible Gmres");
  // Belos's explicit test would apply the preconditioner to a flexible solver's update once more.
  return !(given("Explicit Residual Test") && parameters->get<bool>("Explicit Residual Test"));
}

void Krylov::try_parameters(const PassThrough& parameters) {
  constexpr int rows = 1000;
  const auto quiet = Teuchos::rcp(new Teuchos::ParameterList(*parameters));
  quiet->remove("Verbosity", false);
  const MapPtr map = contiguous_map(Communicator(MPI_COMM_SELF), rows);
  const ArrayPtr b = make_array(map);
  fill_random(*b, 1);
  if (!Krylov(map, Method::gmres, rows, quiet).solve(copy, copy, *b, *b, 0.1).converged)
    throw InputError("with these parameters GMRES cannot even invert the identity");
}

Krylov::Outcome Krylov::solve(const LinearOperator& matrix, const LinearOperator& preconditioner, Array& b, Array& x,
                              double tolerance, int patience) {
  const double size = norm(b);
  if (!std::isfinite(size)) return {false, 0, std::nan("")};
  if (size == 0) {
    fill(x, 0);
    return {true, 0, 0};
  }
  // Belos has absolute thresholds, so b is brought near a norm of 1, by a power of two, which can be undone.
  const double scale = std::ldexp(1.0, std::ilogb(size));
  const std::shared_ptr<Array> scaled(&b, [scale, restores = &b != &x](Array* array) {
    if (restores) combine({{scale, array}}, *array);
  });
  combine({{1 / scale, &b}}, b);
  std::optional<Loan> loan;
  if (&b != &x) loan.emplace(state_->pool, x);
  const auto solution = Teuchos::rcp(new KrylovVectors(state_->pool, 1));
  const auto right_side = Teuchos::rcp(new KrylovVectors(state_->pool, 1));
  KrylovVectors::column(*right_side, 0).share(scaled);
  const auto problem = Teuchos::rcp(new Belos::LinearProblem<double, Vectors, Operator>(
      Teuchos::rcp(new KrylovOperator(matrix)), solution, right_side));
  const auto inverse = Teuchos::rcp(new KrylovOperator(preconditioner));
  state_->method == Method::gmres ? problem->setRightPrec(inverse) : problem->setLeftPrec(inverse);
  problem->setProblem();

  const auto solver = state_->make_solver(tolerance, patience);
  solver->setProblem(problem);
  Outcome outcome{false, 0, std::nan("")};
  try {
    outcome = {solver->solve() == Belos::Converged, solver->getNumIters(), solver->achievedTol()};
  } catch (const Belos::BelosError&) {
    return outcome;  // It throws on a NaN.
  }
  const Array* found = KrylovVectors::column(*solution, 0).get();
  combine(found == nullptr ? Combination{} : Combination{{scale, found}}, x);
  return outcome;
}

}  // namespace larmor
