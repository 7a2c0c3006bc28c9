#include "solvers/preconditioners/direct.hpp"

#include "solvers/algebra/lu_cost.hpp"
#include "solvers/preconditioners/factored_matrix.hpp"

namespace larmor {

DirectPreconditioner::DirectPreconditioner(const Form& stage)
    : layout_(layout_with_room(stage)),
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

}  // namespace larmor
