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

}  // namespace larmor
