#include "core/expression_graph.hpp"

#include <algorithm>
#include <set>

namespace larmor {
namespace {

Degree degree_after(Op op, const std::array<Degree, 3>& operands) {
  const auto [a, b, c] = operands;
  const Degree of_function = std::max({a, b, c}) < Degree::linear ? Degree::constant : Degree::higher;
  switch (op) {
    case Op::negate:
    case Op::add:
    case Op::subtract:
      return std::max(a, b);
    case Op::multiply:
      return std::min(a, b) == Degree::zero       ? Degree::zero
             : std::min(a, b) == Degree::constant ? std::max(a, b)
                                                  : Degree::higher;
    case Op::divide:
      return a == Degree::zero || b < Degree::linear ? a : Degree::higher;
    case Op::choose:
      return a < Degree::linear || std::max(b, c) == Degree::zero ? std::max(b, c) : Degree::higher;
    case Op::abs:
    case Op::sqrt:
    case Op::square:
    case Op::cube:
    case Op::power:
      return a == Degree::zero ? a : of_function;
    default:
      return of_function;
  }
}

}  // namespace

int ExpressionGraph::add(const Expression& expression) {
  std::vector<int> stack;
  for (const Instruction& instruction : expression.code) {
    Vertex vertex{instruction.op, {}, instruction.constant};
    if (instruction.op == Op::variable) {
      vertex.variable = expression.variables[instruction.variable];
      const auto [known, is_new] = named_.try_emplace(vertex.variable, size());
      stack.push_back(known->second);
      if (is_new) vertices_.push_back(vertex);
      continue;
    }
    for (int k = operand_count(instruction.op) - 1; k >= 0; --k) {
      vertex.operands.at(k) = stack.back();
      stack.pop_back();
    }
    stack.push_back(size());
    vertices_.push_back(vertex);
  }
  return stack.back();
}

void ExpressionGraph::define(const std::string& name, const Expression& expression) {
  const int root = add(expression);
  named_[name] = root;
  definitions_.try_emplace(root, name);
}

void ExpressionGraph::append(int number, Expression& expression) const {
  const Vertex& vertex = vertices_[number];
  const auto defined = definitions_.find(number);
  if (defined == definitions_.end() && vertex.op != Op::variable) {
    for (int k = 0; k < operand_count(vertex.op); ++k) append(vertex.operands.at(k), expression);
    expression.code.push_back({vertex.op, 0, vertex.constant});
    return;
  }
  const std::string& name = vertex.op == Op::variable ? vertex.variable : defined->second;
  if (!contains(expression.variables, name)) expression.variables.push_back(name);
  expression.code.push_back({Op::variable, place_among(expression.variables, name).value(), 0});
}

Expression ExpressionGraph::expression_of(int vertex) const {
  Expression expression{{}, {}};
  append(vertex, expression);
  return expression;
}

Expression ExpressionGraph::difference_of(int first, int second) const {
  Expression expression = expression_of(first);
  append(second, expression);
  expression.code.push_back({Op::subtract, 0, 0});
  return expression;
}

std::vector<int> ExpressionGraph::cone(const std::vector<int>& roots) const {
  std::set<int> pending(roots.begin(), roots.end());
  std::vector<int> needed;
  while (!pending.empty()) {
    const Vertex& vertex = vertices_[needed.emplace_back(pending.extract(std::prev(pending.end())).value())];
    pending.insert(vertex.operands.begin(), vertex.operands.begin() + operand_count(vertex.op));
  }
  return {needed.rbegin(), needed.rend()};
}

std::vector<bool> ExpressionGraph::reading(const std::function<bool(const std::string&)>& test) const {
  std::vector<bool> reads;
  for (const Vertex& vertex : vertices_) {
    const auto first = vertex.operands.begin();
    reads.push_back(vertex.op == Op::variable
                        ? test(vertex.variable)
                        : std::any_of(first, first + operand_count(vertex.op), [&](int v) { return reads[v]; }));
  }
  return reads;
}

Degree ExpressionGraph::degree_of(int vertex, const std::function<Degree(const std::string&)>& of_variable) const {
  std::map<int, Degree> degrees;
  for (const int number : cone({vertex})) {
    const Vertex& own = vertices_[number];
    std::array<Degree, 3> operands{};
    for (int k = 0; k < operand_count(own.op); ++k) operands.at(k) = degrees.at(own.operands.at(k));
    degrees[number] = own.op == Op::variable   ? of_variable(own.variable)
                      : own.op != Op::constant ? degree_after(own.op, operands)
                      : own.constant == 0      ? Degree::zero
                                               : Degree::constant;
  }
  return degrees.at(vertex);
}

void ExpressionGraph::evaluate(const std::vector<int>& cone, std::vector<double>& values) const {
  for (const int number : cone) {
    const Vertex& vertex = vertices_[number];
    const auto [a, b, c] = vertex.operands;
    if (vertex.op == Op::constant) values[number] = vertex.constant;
    if (operand_count(vertex.op) > 0) values[number] = operate(vertex.op, values[a], values[b], values[c]);
  }
}

std::optional<int> ExpressionGraph::find(const std::string& variable) const {
  const auto found = named_.find(variable);
  return found == named_.end() ? std::nullopt : std::optional(found->second);
}

std::pair<double, double> bisect(double low, double high, const std::function<bool(double)>& test) {
  const bool at_low = test(low);
  while (true) {
    const double middle = low + 0.5 * (high - low);
    if (middle == low || middle == high) return {low, high};
    (test(middle) == at_low ? low : high) = middle;
  }
}

}  // namespace larmor
