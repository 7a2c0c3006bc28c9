#pragma once

#include <stdexcept>

namespace larmor {

/// An error that every rank throws together, so that all can go on to report it.
struct CollectiveError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// The problem as given makes no sense.
struct InputError : CollectiveError {
  using CollectiveError::CollectiveError;
};

/// A valid problem could not be carried through.
struct RunError : CollectiveError {
  using CollectiveError::CollectiveError;
};

}  // namespace larmor
