#pragma once

#include "core/device_rows.hpp"

namespace larmor {

// Two ways to the same rows, with rising columns and no repeats. Both overwrite the given columns, and leave out
// values.

/// One row after another, for memory that the host can reach.
DeviceRows sorted_by_marking(const DeviceRows& listed, int column_count);
/// An entry's place is the number of smaller ones in its row. That is quadratic work, but all of it is parallel.
DeviceRows sorted_by_counting(const DeviceRows& listed);

}  // namespace larmor
