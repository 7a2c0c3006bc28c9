#pragma once

#include "assembly/generator/generate.hpp"
#include "assembly/generator/shared_memory.hpp"

namespace larmor {

/// Gives the kernel its source, parameters and tables. It must have its name, its shape and its timed nodes.
void print(CrewProgram& program, const Schedule& schedule, const SharedMemory& shared, GeneratedKernel& kernel);

}  // namespace larmor
