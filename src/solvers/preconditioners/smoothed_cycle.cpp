#include "solvers/preconditioners/smoothed_cycle.hpp"

#include "solvers/preconditioners/strong_directions.hpp"

namespace larmor {

SmoothedCycle::SmoothedCycle(const KernelPtr& kernel, LayoutPtr layout, const std::vector<PointMatrices>& matrices,
                             const AssembledForm& form, int sweeps, bool is_schur_complement)
    : layout_(std::move(layout)),
      cells_(matrices.front()),
      form_(form),
      patches_(*layout_, form),
      sweeps_(sweeps),
      residual_(layout_->make_array()),
      probe_(layout_->make_array()) {
  if ((layout_->domain()->order == 1 && !on_gpu) || is_schur_complement) return;
  for (const PointMatrices& sweep : matrices) {
    const PointMatrices own = sweep.only([&](const Coupling& entry) {
      return layout_->has(*entry.to.operand.field) && layout_->has(*entry.from.operand.field);
    });
    if (!own.stages.empty()) products_.emplace_back("smoother's product", kernel, own, layout_, layout_);
  }
}

/// No smoother or correction changes a Dirichlet unknown or reads its residual, so `x` is 0 there.
const Array& SmoothedCycle::residual_of(const Array& b, const Array& x) const {
  if (products_.empty()) {
    multiply(*form_.matrix(), x, *residual_);
  } else {
    fill(*residual_, 0);
    for (const LinearForm& product : products_) product.add(x, *residual_);
  }
  combine({{-1.0, residual_.get()}, {1.0, &b}}, *residual_);
  return *residual_;
}

/// Blocks overshoot together, patches threefold for curl-curl. Power iteration finds by how much.
template <class Smoother>
double SmoothedCycle::damping_of(const Smoother& smoother) const {
  constexpr int iterations = 6;
  constexpr double most_overshoot = 1.3;
  const ArrayPtr zeros = layout_->make_array();
  fill_random(*probe_, 1);
  copy_entries(layout_->dirichlet_unknowns(), *zeros, *probe_);
  double growth = norm(*probe_);
  for (int i = 0; i < iterations && growth > 0; ++i) {
    residual_of(*zeros, *probe_);
    fill(*probe_, 0);
    smoother.add_correction(1 / growth, *residual_, *probe_);
    growth = norm(*probe_);
  }
  return most_overshoot / std::max(growth, most_overshoot);
}

void SmoothedCycle::update(bool is_local) {
  patches_.update();
  patch_damping_ = damping_of(patches_);
  lines_.reset();
  if (is_local || !has_room_for_lines_) return;
  const StrongDirections directions(*layout_, cells_);
  if (!directions.is_anisotropic()) return;
  try {
    lines_.emplace(layout_).factor(*form_.matrix(), directions.groups());
    line_damping_ = damping_of(*lines_);
  } catch (const FactorsTooLarge&) {
    lines_.reset();
    has_room_for_lines_ = false;
  } catch (const Failure&) {
    lines_.reset();  // Patches alone converge too, though slowly.
  }
}

void SmoothedCycle::apply(const Array& b, Array& x, const std::vector<LinearOperator>& corrections) const {
  const auto smooth_lines = [&] {
    if (!lines_) return;
    residual_of(b, x);
    copy_entries(layout_->dirichlet_unknowns(), x, *residual_);
    lines_->add_correction(line_damping_, *residual_, x);
  };
  fill(x, 0);
  patches_.add_correction(patch_damping_, b, x);
  for (int i = 1; i < sweeps_; ++i) patches_.add_correction(patch_damping_, residual_of(b, x), x);
  smooth_lines();
  for (const LinearOperator& correct : corrections) correct(residual_of(b, x), x);
  smooth_lines();
  for (int i = 0; i < sweeps_; ++i) patches_.add_correction(patch_damping_, residual_of(b, x), x);
}

}  // namespace larmor
