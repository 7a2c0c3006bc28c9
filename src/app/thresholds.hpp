#pragma once

#include "app/problem.hpp"
#include "core/expression_graph.hpp"

namespace larmor {

/// Where the expressions may have a narrow feature, as latent heat or a spectral line is: at the roots of what reads
/// the `fields` and stands in a comparison, an abs, an exp, a cosh or a denominator, and at the peaks of rate tables.
std::vector<Thresholds> find_thresholds(const ExpressionGraph& graph, const std::vector<int>& roots,
                                        const Names& fields, const Problem& problem);

}  // namespace larmor
