#pragma once

#include <string>

#include "larmor/detail/core/communicator.hpp"

namespace larmor {

/// Starts MPI and Kokkos for a program's life. Each rank takes a GPU by its rank within the node.
class Runtime {
 public:
  Runtime(int& argc, char**& argv);
  Runtime(const Runtime&) = delete;
  Runtime& operator=(const Runtime&) = delete;
  ~Runtime();
};

/// Larmor's version, with that of Trilinos, the back end and the vector width.
std::string version();
std::string backend_name();

/// Collective: the bytes that each rank can count on where the state is kept, on the node or GPU that has least.
double memory_per_rank(const Communicator& comm);
/// Collective: the most host memory that each rank has held, summed.
double peak_memory(const Communicator& comm);

}  // namespace larmor
