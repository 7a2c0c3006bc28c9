#include "solvers/preconditioners/line_smoother.hpp"

#include <cmath>

namespace larmor {
namespace {

/// By local column. An unknown that groups share goes to the least, so that it goes the same way all along a line.
std::vector<double> groups_of_unknowns(const Layout& layout, const std::vector<double>& groups) {
  std::vector<double> least(layout.owned_size(), HUGE_VAL);
  for (const FieldPtr& field : layout.fields()) {
    const FieldIndices indices = layout.indices(*field);
    for (int cell = 0; cell < layout.domain()->mesh.cells(); ++cell) {
      for (int number = 0; number < field->element().size(); ++number) {
        const int column = indices(field->space->dof(cell, number).index());
        if (column < layout.owned_size()) least[column] = std::min(least[column], groups[cell]);
      }
    }
  }
  return with_ghosts_on_host(layout, *make_array(layout.map(), least));
}

}  // namespace

void LineSmoother::factor(Matrix& matrix, const std::vector<double>& groups) {
  const std::vector<double> blocks = groups_of_unknowns(*layout_, groups);
  HostRows rows = host_rows(matrix, layout_->owned_size());
  for (int row = 0; row < rows.count(); ++row) {
    for (int k = rows.offsets[row]; k < rows.offsets[row + 1]; ++k) {
      const int column = rows.columns[k];
      if (column != row && (blocks[column] != blocks[row] || std::isinf(blocks[row]))) rows.values[k] = 0;
    }
  }
  std::vector<double> marks(rows.count());
  for (int row = 0; row < rows.count(); ++row) marks[row] = std::isinf(blocks[row]) ? 0 : 1;
  in_groups_ = make_array(layout_->map(), marks);
  find_diagonal_roots(matrix, *correction_);
  lu_.factor(rows, *correction_);
}

void LineSmoother::add_correction(double damping, const Array& residual, Array& x) const {
  lu_.solve(residual, *correction_);
  multiply_entries(*in_groups_, *correction_, *correction_);
  combine({{1.0, &x}, {damping, correction_.get()}}, x);
}

}  // namespace larmor
