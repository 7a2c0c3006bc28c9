#pragma once

#include "assembly/host/point_machine.hpp"

namespace larmor {

/// A tape's place among the memories of the point machine.
struct PointFormula {
  struct Output {
    int entry;
    PointCode::Place place;
  };

  const Tape& tape;
  /// By the number of each input. One in `Memory::constants` is the InstantNumber of its row.
  std::vector<PointCode::Place> inputs;
  std::vector<Output> outputs;  ///< Each has the rows of one input or of none.
};

/// Instructions for all that the outputs need, with what they use.
struct WrittenCode {
  PointCode code;
  std::vector<PointCode::Place> inputs;
  int end_of_temporaries;
};

WrittenCode write_point_code(const PointFormula& formula, int first_temporary);

}  // namespace larmor
