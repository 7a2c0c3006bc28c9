#include "app/thresholds.hpp"

#include <cmath>

namespace larmor {
namespace {

/// slope * field + offset; a constant has no field.
struct Line {
  std::string field;
  double slope = 0, offset = 0;

  Line times(double factor) const { return {field, slope * factor, offset * factor}; }
};
using MaybeLine = std::optional<Line>;

MaybeLine sum(const MaybeLine& a, const MaybeLine& b, double sign) {
  if (!a || !b || (!a->field.empty() && !b->field.empty() && a->field != b->field)) return std::nullopt;
  return Line{a->field.empty() ? b->field : a->field, a->slope + sign * b->slope, a->offset + sign * b->offset};
}

MaybeLine line_of(Op op, const MaybeLine& a, const MaybeLine& b) {
  if (op == Op::add || op == Op::subtract) return sum(a, b, op == Op::add ? 1 : -1);
  if (op == Op::negate && a) return a->times(-1);
  if (!a || !b) return std::nullopt;
  if (op == Op::multiply && a->field.empty()) return b->times(a->offset);
  if ((op == Op::multiply || op == Op::divide) && b->field.empty())
    return a->times(op == Op::multiply ? b->offset : 1 / b->offset);
  return std::nullopt;
}

}  // namespace

std::map<std::string, std::vector<double>> find_thresholds(const ExpressionGraph& graph, const std::vector<int>& roots,
                                                           const Names& fields,
                                                           const std::vector<Given<double>>& parameters) {
  std::vector<MaybeLine> lines(graph.size());
  for (const auto& parameter : parameters) {
    if (const auto vertex = graph.find(parameter.name)) lines[*vertex] = Line{"", 0, parameter.value};
  }
  std::vector<MaybeLine> sharp;
  std::vector<int> arguments;
  for (const int number : graph.cone(roots)) {
    const ExpressionGraph::Vertex& vertex = graph[number];
    const auto [a, b, c] = vertex.operands;
    if (vertex.op == Op::constant) lines[number] = Line{"", 0, vertex.constant};
    if (vertex.op == Op::variable && contains(fields, vertex.variable)) lines[number] = Line{vertex.variable, 1, 0};
    if (operand_count(vertex.op) > 0) lines[number] = line_of(vertex.op, lines[a], lines[b]);
    if (compares(vertex.op)) sharp.push_back(sum(lines[a], lines[b], -1));
    if (vertex.op == Op::abs || vertex.op == Op::exp || vertex.op == Op::cosh) arguments.push_back(a);
    if (vertex.op == Op::divide) arguments.push_back(b);
  }
  for (const int number : graph.cone(arguments)) sharp.push_back(lines[number]);
  std::map<std::string, std::vector<double>> thresholds;
  for (const MaybeLine& line : sharp) {
    if (line && line->slope != 0 && line->offset != 0) thresholds[line->field].push_back(-line->offset / line->slope);
  }
  return thresholds;
}

}  // namespace larmor
