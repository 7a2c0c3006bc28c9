#include "assembly/kernel.hpp"
#include "physics/builtin_nodes.hpp"
#include "physics/physics.hpp"

namespace larmor {

KernelPtr builtin_kernel() { return compile_kernel<BuiltinNodes>(); }

}  // namespace larmor
