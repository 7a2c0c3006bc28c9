#pragma once

#include "app/problem.hpp"

namespace larmor {

Problem read_problem(Entry deck, const Communicator& comm = Communicator());

}  // namespace larmor
