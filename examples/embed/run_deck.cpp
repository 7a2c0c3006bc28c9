// The program larmor, with one more term.

#include <Tpetra_Core.hpp>
#include <larmor/assembler.hpp>

#include "terms.hpp"

int main(int argc, char** argv) {
  const Tpetra::ScopeGuard mpi_and_kokkos(&argc, &argv);
  return larmor::command_line(MPI_COMM_WORLD, {argv + 1, argv + argc}, my_terms());
}
