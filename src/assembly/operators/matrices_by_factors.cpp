#include <algorithm>

#include "assembly/operators/cell_matrices.hpp"

namespace larmor {
namespace {

/// A term of the test functions, one of the trial functions, and the rows of their coefficient at the points.
struct Summand {
  std::size_t stage;
  TensorTerm test, trial;
  int row;
  bool is_zero;  ///< It then counts only towards the matrix's pattern, which so does not depend on the cells' shape.

  int pairs(int axis) const { return test.factors[axis].columns * trial.factors[axis].columns; }
  /// [test function][trial function] by point, along an axis.
  Table products(int axis) const {
    const Table& a = test.factors[axis];
    const Table& b = trial.factors[axis];
    Table table = Table::zeros(pairs(axis), a.rows);
    for (int pair = 0; pair < table.rows; ++pair) {
      for (int q = 0; q < a.rows; ++q) table(pair, q) = a(q, pair / b.columns) * b(q, pair % b.columns);
    }
    return table;
  }
};

using Summands = std::vector<Summand>;

/// The summands that are the same along an axis.
std::vector<Summands> grouped(const Summands& summands, int axis) {
  std::vector<Summands> groups;
  for (const Summand& next : summands) {
    const auto found = std::find_if(groups.begin(), groups.end(), [&](const Summands& group) {
      return group[0].stage == next.stage && group[0].products(axis) == next.products(axis);
    });
    (found == groups.end() ? groups.emplace_back() : *found).push_back(next);
  }
  return groups;
}

Table side_by_side(const std::vector<Summands>& groups, int axis) {
  Table stacked = Table::zeros(0, groups[0][0].pairs(axis));
  for (const Summands& group : groups) {
    const Table part = group[0].products(axis).transposed();
    stacked.values.insert(stacked.values.end(), part.values.begin(), part.values.end());
    stacked.rows += part.rows;
  }
  return stacked.transposed();
}

/// Sums over the points along x, y and z in turn. Summands that are the same along the axes still to come go on as one.
/// The result lies [pair along z][pair along y][pair along x].
int plan_sum(Planner& planner, const Summands& summands) {
  const int x_pairs = summands[0].pairs(0);
  const int plane = x_pairs * summands[0].pairs(1);
  const int result = planner.passing(plane * summands[0].pairs(2));
  const Planner::Scope scope(planner);
  const std::vector<Summands> z_groups = grouped(summands, 2);
  const Table along_z = side_by_side(z_groups, 2);
  const int planes = planner.passing(along_z.columns * plane);
  std::vector<Contraction> firsts;
  std::vector<Contraction> others;
  std::vector<Contraction> along_y;
  int next_plane = planes;
  for (const Summands& z_group : z_groups) {
    const auto points = [&](int axis) { return z_group[0].test.factors[axis].rows; };
    const std::vector<Summands> y_groups = grouped(z_group, 1);
    const Table matrix = side_by_side(y_groups, 1);
    ComponentRows lines{planner.passing(points(2) * matrix.columns * x_pairs), matrix.columns * x_pairs};
    along_y.push_back({matrix, 1, points(2), x_pairs, lines, {next_plane, 0}, false});
    next_plane += points(2) * plane;
    for (const Summands& y_group : y_groups) {
      for (const Summand& summand : y_group) {
        const bool adds = &summand != y_group.data();
        (adds ? others : firsts)
            .push_back(
                {summand.products(0), points(2), points(1), 1, {summand.row, points(0) * points(1)}, lines, adds});
      }
      lines.first += points(1) * x_pairs;
    }
  }
  for (const auto* round : {&firsts, &others, &along_y}) plan_together(planner, *round);
  plan_together(planner, {{along_z, 1, 1, plane, {planes, 0}, {result, 0}, false}});
  return result;
}

/// One is left in any case.
Summands without_zeros(Summands summands) {
  const auto end = std::stable_partition(summands.begin(), summands.end(), [](const Summand& s) { return !s.is_zero; });
  summands.erase(std::max(end, summands.begin() + 1), summands.end());
  return summands;
}

/// Adds the entries whose functions meet at some point.
void add_entries(const Summands& summands, CellBlock::Entry first, int result, CellBlock& block) {
  const auto shape_of = [](const TensorTerm& term) {
    return TensorIndex{term.factors[0].columns, term.factors[1].columns, term.factors[2].columns};
  };
  const auto meet = [](const Table& a, int i, const Table& b, int j) {
    int q = 0;
    while (q < a.rows && a(q, i) * b(q, j) == 0) ++q;
    return q < a.rows;
  };
  const Summand& any = summands[0];
  for (int row = 0; row < any.test.dofs(); ++row) {
    for (int column = 0; column < any.trial.dofs(); ++column) {
      const TensorIndex i = unflatten(row, shape_of(any.test));
      const TensorIndex j = unflatten(column, shape_of(any.trial));
      const auto has_entry = [&](const Summand& summand) {
        const auto along = [&](int d) { return meet(summand.test.factors[d], i[d], summand.trial.factors[d], j[d]); };
        return along(0) && along(1) && along(2);
      };
      if (std::none_of(summands.begin(), summands.end(), has_entry)) continue;
      int place = 0;
      for (int d = 2; d >= 0; --d) place = place * any.pairs(d) + i[d] * any.trial.factors[d].columns + j[d];
      block.add({first.row + any.test.first_dof + row, first.column + any.trial.first_dof + column}, result + place);
    }
  }
  block.end_repetition();
}

/// One component of a field.
using Copy = std::pair<std::string, int>;
/// The stored rows between two operands at one stage, for each pair of operands.
using StoredBlocks = std::map<std::tuple<std::size_t, Operand, Operand>, step::PullBack>;

std::map<std::pair<Copy, Copy>, StoredBlocks> stored_blocks(const PointMatrices& matrices) {
  std::map<std::pair<Copy, Copy>, StoredBlocks> result;
  const auto side_of = [](const Operand& operand) {
    return step::PullBack::Side{operand.field->element().mapping(operand.derivative)};
  };
  for (std::size_t s = 0; s < matrices.stages.size(); ++s) {
    for (const auto& [coupling, row] : matrices.stages[s].rows) {
      const auto& [to, from] = coupling;
      StoredBlocks& blocks =
          result[{{to.operand.field->name, to.component()}, {from.operand.field->name, from.component()}}];
      const auto [entry, is_new] = blocks.try_emplace({s, to.operand, from.operand});
      step::PullBack& block = entry->second;
      for (int e = 0; e < 9 && is_new; ++e) block.stored_rows[e / 3][e % 3] = -1;
      block.test = side_of(to.operand);
      block.trial = side_of(from.operand);
      block.stored_rows[to.entry % block.test.width()][from.entry % block.trial.width()] = row;
    }
  }
  return result;
}

/// Plans the pull-backs, and sorts the summands by the first coefficients of their test and trial terms.
std::map<std::pair<int, int>, Summands> plan_summands(Planner& planner, const std::vector<Frame>& frames,
                                                      const StoredBlocks& blocks) {
  std::map<std::pair<int, int>, Summands> result;
  for (auto [key, block] : blocks) {
    const auto& [stage, test, trial] = key;
    const Frame& frame = frames[stage];
    block.metric = frame.metric;
    block.points = frame.points();
    // The mass matrix that a strong field is divided by is the measure.
    block.measure = test.field->strong ? planner.passing(block.points) : frame.measure;
    if (test.field->strong) planner.add(step::Fill{block.measure, block.points, 1.0});
    block.row = planner.passing(block.test.width() * block.trial.width() * block.points);
    planner.add(block);
    const bool is_diagonal = test.field->space->domain()->brick_slopes.has_value();  // Of the metric.
    for (const TensorTerm& a : test.field->element().tabulate(test.derivative, frame.quadrature)) {
      for (const TensorTerm& b : trial.field->element().tabulate(trial.derivative, frame.quadrature)) {
        const int row = block.row + (a.component * block.trial.width() + b.component) * block.points;
        result[{a.first_dof, b.first_dof}].push_back(
            {stage, a, b, row, is_diagonal && block.stored_rows[a.component][b.component] < 0});
      }
    }
  }
  return result;
}

}  // namespace

bool factorises(const PointMatrices::Stage& stage, const Coupling& coupling) {
  const Operand& test = coupling.to.operand;
  const Domain& domain = *test.field->space->domain();
  const bool is_at_nodes = test.field->is_l2() && test.derivative == Derivative::value &&
                           test.field->element().degree() == domain.order &&
                           stage.quadrature.points == domain.quadrature.points;
  return stage.place == Place::cell && !domain.mesh.shape.simplex && stage.quadrature.axes &&
         !stage.quadrature.interpolates && !coupling.from.operand.is_gradient_of_vector() &&
         coupling.from.operand.nodal_map() == nullptr && (!test.field->strong || is_at_nodes);
}

void plan_by_factors(Planner& planner, const PointMatrices& matrices, MatrixPattern& pattern) {
  std::vector<Frame> frames;
  for (const PointMatrices::Stage& stage : matrices.stages)
    frames.push_back(planner.frame(stage.quadrature, stage.place));
  for (const auto& [components, blocks] : stored_blocks(matrices)) {
    const Planner::Scope of_components(planner);
    const Field& rows = *std::get<1>(blocks.begin()->first).field;
    const Field& columns = *std::get<2>(blocks.begin()->first).field;
    const CellBlock::Entry first{components.first.second * rows.element().size(),
                                 components.second.second * columns.element().size()};
    for (const auto& entry : plan_summands(planner, frames, blocks)) {
      const Planner::Scope of_components(planner);
      CellBlock block{&rows, &columns};
      add_entries(entry.second, first, plan_sum(planner, without_zeros(entry.second)), block);
      pattern.plan_insertion(planner, matrices.cells, block);
    }
  }
}

}  // namespace larmor
