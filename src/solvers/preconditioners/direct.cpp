#include "solvers/preconditioners/direct.hpp"

namespace larmor {

DirectPreconditioner::DirectPreconditioner(const Form& stage)
    : layout_(stage.inputs()),
      linearisation_(stage),
      form_(stage.kernel(), linearisation_.matrices(), layout_, layout_),
      lu_(layout_),
      setup_cost_(LuCost(*layout_).solves_per_factorisation()) {}

void DirectPreconditioner::setup(const LinearisationPoint& point) {
  linearisation_.update(point.instant, point.u);
  form_.update();
  shift_floating_fields(*layout_, *form_.matrix());
  lu_.factor(*form_.matrix(), point.weights);
}

int DirectPreconditioner::apply(Array& b, Array& x) const {
  lu_.solve(b, x);
  return 0;
}

/// With Dirichlet values, a shift would only pin the level of a region that conducts far better than what surrounds it.
/// Where a stiff source holds the level, it would hide the mass, and so spoil the sums that such sources conserve.
void shift_floating_fields(const Layout& layout, Matrix& matrix) {
  constexpr double shift = 1e-11, firmly_held = 1e-8;
  const MatrixEntries all = entries(matrix);
  ArrayPtr level, product;
  for (const FieldPtr& field : layout.fields()) {
    if (field->space->family() != Family::hgrad || !field->space->fixed_sides().empty()) continue;
    const FieldIndices indices = layout.indices(*field);
    const Range rows(indices.first_owned, indices.first_owned + indices.owned * indices.copies);
    if (level.is_null()) std::tie(level, product) = std::pair(layout.make_array(), layout.make_array());
    fill(*level, 0);
    double* ones = write(*level);
    double trace = 0;
    Kokkos::parallel_reduce(
        "larmor::trace of a field", rows,
        KOKKOS_LAMBDA(int row, double& sum) {
          ones[row] = 1;
          sum += *all.find(row, row);
        },
        trace);
    multiply(matrix, *level, *product);
    if (std::abs(dots(*level, {product.get()})[0]) > firmly_held * std::abs(layout.domain()->mesh.comm.sum(trace)))
      continue;
    Kokkos::parallel_for(
        "larmor::shift the diagonal", rows, KOKKOS_LAMBDA(int row) { *all.find(row, row) *= 1 + shift; });
  }
}

}  // namespace larmor
