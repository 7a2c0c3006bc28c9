#pragma once

#include <Kokkos_Core.hpp>
#include <Sacado_Fad_SFad.hpp>

namespace larmor {

/// A number with its derivative in one direction.
using Dual = Sacado::Fad::SFad<double, 1>;

}  // namespace larmor
