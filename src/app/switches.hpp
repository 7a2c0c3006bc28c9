#pragma once

#include "app/problem.hpp"
#include "core/expression_graph.hpp"

namespace larmor {

/// Whether an expression jumps at a place or time that a parameter can move, by itself or through the state.
/// Differentiating each branch would then miss what the moving jump sweeps over.
bool has_moving_jump(const ExpressionGraph& graph, int root, const std::vector<Given<double>>& parameters);

}  // namespace larmor
