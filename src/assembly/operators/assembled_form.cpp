#include "assembly/operators/assembled_form.hpp"

#include "assembly/backend/compile.hpp"
#include "assembly/operators/cell_matrices.hpp"

namespace larmor {
namespace {

void set_unit_diagonal(const MatrixEntries& matrix, const DeviceArray<int>& rows) {
  Kokkos::parallel_for(
      "larmor::Dirichlet rows", range_over(rows),
      KOKKOS_LAMBDA(std::ptrdiff_t i) { *matrix.find(rows(i), rows(i)) = 1; });
}

}  // namespace

AssembledForm::AssembledForm(const KernelPtr& kernel, const std::vector<PointMatrices>& matrices,
                             const LayoutPtr& columns, const LayoutPtr& rows)
    : columns_(columns), rows_(rows) {
  MatrixPattern pattern(columns, rows);
  std::vector<std::pair<Workset, Plan>> plans;
  for (const PointMatrices& all : matrices) {
    const PointMatrices sweep = all.only([&](const Coupling& coupling) {
      return rows->has(*coupling.to.operand.field) && columns->has(*coupling.from.operand.field);
    });
    if (const PointMatrices part = sweep.only_where(factorises); !part.stages.empty()) {
      Planner planner("assemble matrix by factors", columns, rows);
      plan_by_factors(planner, part, pattern);
      plans.emplace_back(sweep.cells, planner.finish());
    }
    for (const FieldPtr& field : columns->fields()) {
      for (int face = Quadrature::no_face; face < rows->domain()->mesh.shape.faces(); ++face) {
        const PointMatrices part = sweep.only_where([&](const PointMatrices::Stage& stage, const Coupling& coupling) {
          const Operand& trial = coupling.from.operand;
          return trial.field == field && face == (trial.outside ? stage.quadrature.face : Quadrature::no_face) &&
                 !factorises(stage, coupling);
        });
        if (part.stages.empty()) continue;
        Planner planner("assemble matrix by columns", columns, rows);
        plan_by_columns(planner, part, *field, face, pattern);
        plans.emplace_back(sweep.cells, planner.finish(field->per_cell()));
      }
    }
  }
  if (rows == columns) dirichlet_ = rows->dirichlet_unknowns();
  entries_ = pattern.finish();
  if (programs_run_in_order()) clearing_.emplace(entries_.values.size());
  for (const auto& [cells, plan] : plans)
    programs_.emplace_back(
        cells, compile(plan, kernel, clearing_ ? std::optional(clearing_->before(plan, cells.count)) : std::nullopt));
}

/// Tpetra refuses the host access to entries of which anyone else holds a view on the device.
const MatrixPtr& AssembledForm::matrix() const {
  if (matrix_.is_null())
    matrix_ = make_matrix(rows_->map(), columns_->map(), columns_->column_map(), std::exchange(entries_, {}));
  return matrix_;
}

/// Tpetra must know when its copy on the host may be out of date.
MatrixEntries AssembledForm::entries() const {
  return matrix_.is_null() ? entries_.entries() : larmor::entries(*matrix_);
}

void AssembledForm::update() const {
  if (!clearing_) matrix_.is_null() ? Kokkos::deep_copy(entries_.values, 0.0) : fill(*matrix_, 0);
  const MatrixEntries matrix = entries();
  if (clearing_) clearing_->clear_rest(matrix.values);
  for (const auto& [cells, program] : programs_) program.run(cells, {{}, matrix.values});
  set_unit_diagonal(matrix, dirichlet_);
}

}  // namespace larmor
