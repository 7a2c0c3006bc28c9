#pragma once

#include "assembly/form.hpp"

namespace larmor {

/// How far J v and the assembled matrix are from central differences of the form, in a random direction: the larger
/// relative error.
double derivative_error(const Form& form, double time, const Array& u);

}  // namespace larmor
