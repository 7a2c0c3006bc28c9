#include "assembly/assembled_form.hpp"

#include <algorithm>
#include <numeric>

namespace larmor {
namespace {

using Lists = std::vector<std::vector<int>>;

/// The part of the cells' matrices between the rows of one field and the columns of another, which are the cell's
/// own or its neighbour's. Both are numbered [copy][coefficient].
struct CellBlock {
  std::vector<int> cells;
  const Field* rows;
  const Field* columns;
  int face;
  Lists columns_of_row;
};

/// For each coefficient of an operand, at which of the site's points it has any part in it.
std::vector<std::vector<bool>> supports(const Operand& operand, const Site& site, bool is_test) {
  const Element& element = operand.field->element();
  const bool everywhere =
      operand.is_gradient_of_vector() || (is_test && operand.field->strong && !operand.field->is_l2());
  std::vector<std::vector<bool>> result(element.size(), std::vector<bool>(site.size(), everywhere));
  if (everywhere) return result;
  const Site& seen = operand.outside ? operand.field->space->domain()->from_outside(site) : site;
  for (const TensorTerm& term : element.tabulate(operand.derivative, seen)) {
    for (int dof = 0; dof < term.dofs(); ++dof) {
      for (int q = 0; q < site.size(); ++q) {
        if (term(q, dof) != 0) result[term.first_dof + dof][q] = true;
      }
    }
  }
  return result;
}

/// The pairs of a test and a trial coefficient that meet at some point.
std::vector<std::pair<int, int>> meetings(const Operand& test, const Operand& trial, const Site& site) {
  const auto tests = supports(test, site, true);
  const auto trials = supports(trial, site, false);
  std::vector<std::pair<int, int>> pairs;
  for (std::size_t i = 0; i < tests.size(); ++i) {
    for (std::size_t j = 0; j < trials.size(); ++j) {
      int q = 0;
      while (q < site.size() && !(tests[i][q] && trials[j][q])) ++q;
      if (q < site.size()) pairs.emplace_back(i, j);
    }
  }
  return pairs;
}

void sort_unique(std::vector<int>& list) {
  std::sort(list.begin(), list.end());
  list.erase(std::unique(list.begin(), list.end()), list.end());
}

/// For each row of the field `rows`, its columns; all entries of `matrices` have the same trial field.
Lists cell_pattern(const PointMatrices& matrices, const Field& rows) {
  Lists lists(std::size_t(rows.copies()) * rows.element().size());
  for (const PointMatrices::Stage& stage : matrices.stages) {
    std::map<std::pair<Operand, Operand>, std::set<std::pair<int, int>>> copies;
    for (const auto& entry : stage.rows) {
      const auto& [to, from] = entry.first;
      if (to.operand.field.get() == &rows) copies[{to.operand, from.operand}].emplace(to.copy(), from.copy());
    }
    for (const auto& [operands, pairs] : copies) {
      const int columns = operands.second.field->element().size();
      for (const auto& [i, j] : meetings(operands.first, operands.second, stage.site)) {
        for (const auto& [a, b] : pairs) lists[a * rows.element().size() + i].push_back(b * columns + j);
      }
    }
  }
  std::for_each(lists.begin(), lists.end(), sort_unique);
  return lists;
}

step::Insert insertion(Planner& planner, const CellBlock& block, const Layout& rows, const Layout& columns, int row) {
  Lists rows_of_column(std::size_t(block.columns->copies()) * block.columns->element().size());
  for (std::size_t i = 0; i < block.columns_of_row.size(); ++i) {
    for (const int j : block.columns_of_row[i]) rows_of_column[j].push_back(static_cast<int>(i));
  }
  std::vector<int> offsets{0};
  std::vector<int> pattern;
  for (const auto& list : rows_of_column) {
    pattern.insert(pattern.end(), list.begin(), list.end());
    offsets.push_back(static_cast<int>(pattern.size()));
  }
  return {planner.locator(rows, *block.rows),
          planner.locator(columns, *block.columns, block.face),
          planner.table(offsets),
          planner.table(pattern),
          block.rows->strong,
          row};
}

step::Locator on_host(step::Locator locator, const Field& field) {
  const Domain& domain = *field.space->domain();
  locator.table = field.space->host_dofs();
  locator.links = domain.links.data();
  locator.node_orders = field.space->host_node_orders();
  return locator;
}

void add_to_graph(const CellBlock& block, const step::Insert& insert, Lists& graph) {
  const step::Locator rows = on_host(insert.rows, *block.rows);
  const step::Locator columns = on_host(insert.columns, *block.columns);
  std::vector<int> unknowns(std::size_t(columns.per_cell) * columns.indices.copies);
  for (const int cell : block.cells) {
    for (int j = 0; j < static_cast<int>(unknowns.size()); ++j) {
      const Dof trial = columns.dof(cell, j % columns.per_cell);
      unknowns[j] = trial.is_fixed() ? -1 : columns.indices(trial.index(), j / columns.per_cell);
    }
    for (int i = 0; i < static_cast<int>(block.columns_of_row.size()); ++i) {
      const Dof test = rows.dof(cell, i % rows.per_cell);
      if (!rows.writes(test, insert.strong)) continue;
      std::vector<int>& row = graph[rows.indices(test.index(), i / rows.per_cell)];
      for (const int j : block.columns_of_row[i]) {
        if (unknowns[j] >= 0) row.push_back(unknowns[j]);
      }
    }
  }
}

std::vector<int> cells_on_host(const Workset& cells) {
  if (cells.list.size() > 0) return to_host(cells.list.data(), cells.list.size());
  std::vector<int> all(cells.count);
  std::iota(all.begin(), all.end(), 0);
  return all;
}

/// The entries that act on a field's own coefficients, or on its neighbour's across a face, in the given rows.
PointMatrices acting_on(const PointMatrices& matrices, const Field& field, int face, const Layout& rows) {
  PointMatrices result = matrices.only([&](const Coupling& coupling) {
    const Operand& trial = coupling.from.operand;
    return trial.field.get() == &field && trial.outside == (face != Site::no_face) &&
           rows.has(*coupling.to.operand.field);
  });
  const auto elsewhere = [&](const auto& stage) { return face != Site::no_face && stage.site.face != face; };
  result.stages.erase(std::remove_if(result.stages.begin(), result.stages.end(), elsewhere), result.stages.end());
  return result;
}

SparseRows compress(Lists& graph) {
  SparseRows rows;
  for (std::vector<int>& row : graph) {
    sort_unique(row);
    rows.columns.insert(rows.columns.end(), row.begin(), row.end());
    rows.offsets.push_back(rows.columns.size());
    row = std::vector<int>();
  }
  return rows;
}

void set_unit_diagonal(const MatrixEntries& matrix, const DeviceArray<int>& rows) {
  Kokkos::parallel_for(
      "larmor::fixed rows", range_over(rows), KOKKOS_LAMBDA(std::ptrdiff_t i) { *matrix.find(rows(i), rows(i)) = 1; });
}

}  // namespace

AssembledForm::AssembledForm(const KernelPtr& kernel, const std::vector<PointMatrices>& matrices,
                             const LayoutPtr& columns, const LayoutPtr& rows) {
  Lists graph(rows->owned_size());
  for (const PointMatrices& sweep : matrices) {
    for (const FieldPtr& field : columns->fields()) {
      for (int face = Site::no_face; face < rows->domain()->mesh.shape.faces(); ++face) {
        const PointMatrices part = acting_on(sweep, *field, face, *rows);
        if (part.stages.empty()) continue;
        Planner planner("assemble matrix", kernel, columns, rows);
        planner.seed(*field, face);
        plan_products(planner, part);
        for (const auto& [tested, row] : planner.results()) {
          const CellBlock block{cells_on_host(sweep.cells), tested, field.get(), face, cell_pattern(part, *tested)};
          const step::Insert insert = insertion(planner, block, *rows, *columns, row);
          planner.add(insert);
          add_to_graph(block, insert, graph);
        }
        programs_.emplace_back(sweep.cells, planner.finish(field->copies() * field->element().size()));
      }
    }
  }
  if (rows == columns) {
    fixed_ = rows->fixed_unknowns();
    for (int row = 0; row < rows->owned_size(); ++row) graph[row].push_back(row);
  }
  matrix_ = make_matrix(rows->map(), columns->map(), columns->column_map(), compress(graph));
}

void AssembledForm::update() const {
  fill(*matrix_, 0);
  Arguments arguments;
  arguments.matrix = entries(*matrix_);
  for (const auto& [cells, program] : programs_) program.run(cells, arguments);
  set_unit_diagonal(arguments.matrix, fixed_);
}

}  // namespace larmor
