#pragma once

#include "app/problem.hpp"
#include "core/expression_graph.hpp"

namespace larmor {

/// Finds in a deck's expressions what its steps must not pass over: it adds to the breakpoints, and gives the longest
/// step its default. `of_equations` are the roots of the terms and the boundary values, and `of_output` the others.
void find_time_scales(const ExpressionGraph& graph, const std::vector<int>& of_equations,
                      const std::vector<int>& of_output, const std::vector<Given<double>>& parameters,
                      TimeSettings& time);

}  // namespace larmor
