#pragma once

#include "app/problem.hpp"
#include "core/expression_graph.hpp"

namespace larmor {

/// By field, the values other than 0 at which the expressions may have a narrow feature, as latent heat or a spectral
/// line is: the roots of what is linear in one field and stands in a comparison, an abs, an exp, a cosh or a
/// denominator.
std::map<std::string, std::vector<double>> find_thresholds(const ExpressionGraph& graph, const std::vector<int>& roots,
                                                           const Names& fields,
                                                           const std::vector<Given<double>>& parameters);

}  // namespace larmor
