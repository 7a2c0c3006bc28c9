// Larmor assembles and preconditions; this program does Newton's method itself, with Belos.

#include <BelosPseudoBlockGmresSolMgr.hpp>
#include <BelosTpetraAdapter.hpp>
#include <Tpetra_Core.hpp>
#include <iostream>
#include <larmor/assembler.hpp>

#include "terms.hpp"

using Vector = Tpetra::MultiVector<double>;
using Operator = Tpetra::Operator<double>;

/// Solves R(u) = 0, and returns the distance from the deck's exact solution.
double solve(const std::string& deck) {
  const larmor::Assembler assembler(MPI_COMM_WORLD, deck, {my_terms()});
  const auto u = assembler.initial_state();
  const auto residual = Teuchos::rcp(new Vector(assembler.map(), 1));
  const auto change = Teuchos::rcp(new Vector(assembler.map(), 1));
  larmor::Jacobian jacobian = assembler.jacobian(larmor::Part::all_terms);

  const auto problem =
      Teuchos::rcp(new Belos::LinearProblem<double, Vector, Operator>(jacobian.product(), change, residual));
  problem->setRightPrec(jacobian.preconditioner());
  Belos::PseudoBlockGmresSolMgr<double, Vector, Operator> gmres(problem, Teuchos::parameterList());

  for (int step = 0; step < 6; ++step) {
    assembler.residual(larmor::Part::all_terms, 0, *u, *residual);
    jacobian.linearise(0, *u, {0, -1});  // No mass, and -R'(u).
    change->putScalar(0);
    problem->setProblem();
    gmres.solve();
    u->update(1, *change, 1);
  }
  return std::sqrt(assembler.integral("(plate.u - exact)^2", 0, *u));
}

int main(int argc, char** argv) try {
  const Tpetra::ScopeGuard mpi_and_kokkos(&argc, &argv);
  const double error = solve(argc > 1 ? argv[1] : "cooling.yaml");
  std::cout << "error " << error << "\n";
  return error < 1e-5 ? 0 : 1;
} catch (const std::exception& failure) {
  std::cerr << failure.what() << "\n";
  return 1;
}
