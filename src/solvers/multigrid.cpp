#include "solvers/multigrid.hpp"

#include <algorithm>

#include "fem/transfer.hpp"
#include "mesh/cell_map.hpp"
#include "solvers/algebraic.hpp"

namespace larmor {
namespace {

LayoutPtr nodal_layout(const Space& like, int degree) {
  return make_layout(
      make_field("potential", std::make_shared<Space>(like.domain(), Family::hgrad, degree, like.fixed_sides())));
}

AssembledForm scalar_operator(const KernelPtr& kernel, const LayoutPtr& layout,
                              const ScalarCoefficients& coefficients) {
  const Domain& domain = *layout->domain();
  const Channel value{{layout->fields().front()}, 0};
  PointMatrices::Stage stage{domain.quadrature, Place::cell, {{{value, value}, coefficients.reaction_row}}};
  for (int axis = 0; axis < domain.mesh.dimension(); ++axis) {
    const Channel slope{{value.operand.field, Derivative::gradient}, axis};
    stage.rows[{slope, slope}] = coefficients.diffusion_row;
  }
  return {kernel, {{coefficients.cells, {stage}}}, layout, layout};
}

}  // namespace

SmoothedCycle::SmoothedCycle(const Layout& layout, const MatrixPtr& matrix, int sweeps)
    : matrix_(matrix),
      smoother_(layout, matrix),
      sweeps_(sweeps),
      residual_(layout.make_array()),
      probe_(layout.make_array()) {}

/// Patches that overlap overshoot together, threefold for curl-curl. Power iteration finds by how much.
void SmoothedCycle::update() {
  constexpr int iterations = 6;
  constexpr double most_overshoot = 1.3;
  smoother_.update();
  fill_random(*probe_, 1);
  double growth = norm(*probe_);
  for (int i = 0; i < iterations && growth > 0; ++i) {
    multiply(*matrix_, *probe_, *residual_, 1 / growth);
    fill(*probe_, 0);
    smoother_.add_correction(1, *residual_, *probe_);
    growth = norm(*probe_);
  }
  damping_ = most_overshoot / std::max(growth, most_overshoot);
}

void SmoothedCycle::apply(const Array& b, Array& x, const std::vector<LinearOperator>& corrections) const {
  const auto residual = [&]() -> const Array& {
    copy(b, *residual_);
    multiply(*matrix_, x, *residual_, -1, 1);
    return *residual_;
  };
  fill(x, 0);
  smoother_.add_correction(damping_, b, x);
  for (int i = 1; i < sweeps_; ++i) smoother_.add_correction(damping_, residual(), x);
  for (const LinearOperator& correct : corrections) correct(residual(), x);
  for (int i = 0; i < sweeps_; ++i) smoother_.add_correction(damping_, residual(), x);
}

VertexMultigrid::VertexMultigrid(const KernelPtr& kernel, const Space& like, const ScalarCoefficients& coefficients,
                                 PassThrough muelu)
    : layout_(nodal_layout(like, 1)), form_(scalar_operator(kernel, layout_, coefficients)), muelu_(std::move(muelu)) {}

void VertexMultigrid::update() {
  cycle_ = nullptr;
  form_.update();
  cycle_ = algebraic_multigrid(form_.matrix(), muelu_);
}

NodalMultigrid::NodalMultigrid(const KernelPtr& kernel, const Space& like, const ScalarCoefficients& coefficients,
                               PassThrough muelu)
    : layout_(nodal_layout(like, like.domain()->order)),
      form_(scalar_operator(kernel, layout_, coefficients)),
      cycle_(*layout_, form_.matrix(), 1),
      vertices_(kernel, like, coefficients, std::move(muelu)),
      prolongation_(transfer_matrix(*vertices_.layout(), Derivative::value, *layout_)),
      coarse_b_(vertices_.layout()->make_array()),
      coarse_x_(vertices_.layout()->make_array()) {}

void NodalMultigrid::update() {
  form_.update();
  cycle_.update();
  vertices_.update();
}

void NodalMultigrid::apply(const Array& b, Array& x) const {
  if (layout_->domain()->order == 1) return vertices_.apply(b, x);
  cycle_.apply(b, x, {[this](const Array& residual, Array& sum) {
                 multiply_transposed(*prolongation_, residual, *coarse_b_);
                 vertices_.apply(*coarse_b_, *coarse_x_);
                 multiply(*prolongation_, *coarse_x_, sum, 1, 1);
               }});
}

double regularisation(const Mesh& mesh) {
  const auto [lower, upper] = bounds_of(mesh.nodes.data(), mesh.nodes.size());
  double longest = 0;
  for (int d = 0; d < mesh.dimension(); ++d)
    longest = std::max(longest, mesh.comm.max(upper[d]) - mesh.comm.min(lower[d]));
  return 1e-3 / (longest * longest);
}

}  // namespace larmor
