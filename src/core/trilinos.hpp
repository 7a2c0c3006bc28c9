#pragma once

// The full Tpetra types, and the one place that knows how Trilinos versions differ. It is slow to compile:
// include linear_algebra.hpp instead wherever that is enough.

#include <Trilinos_version.h>

#include <Tpetra_CrsMatrix.hpp>
#include <Tpetra_MultiVector.hpp>
#include <Tpetra_Vector.hpp>

#include "larmor/detail/core/linear_algebra.hpp"

namespace larmor {

using GlobalIndex = Map::global_ordinal_type;
using TpetraOperator = Tpetra::Operator<double>;

inline std::size_t local_size(const Map& map) {
#if TRILINOS_MAJOR_MINOR_VERSION < 130400
  return map.getNodeNumElements();
#else
  return map.getLocalNumElements();
#endif
}

}  // namespace larmor
