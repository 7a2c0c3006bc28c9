#pragma once

#include "larmor/detail/assembly/node.hpp"

namespace larmor {

/// A change of an L2 field's last variable, which is a scalar. It is made at the nodes and undone on each face, so that
/// a trace is that of a polynomial in the new variable. Both nodes read the field's variables in order, and define the
/// last anew.
struct TraceVariable {
  Node forth, back;
};

}  // namespace larmor
