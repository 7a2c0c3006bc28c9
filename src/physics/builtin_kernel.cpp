#include "larmor/detail/assembly/kernel.hpp"
#include "larmor/detail/physics/builtin_nodes.hpp"
#include "physics/physics.hpp"

namespace larmor {

KernelPtr builtin_kernel() { return compile_kernel<BuiltinNodes>(); }

}  // namespace larmor
