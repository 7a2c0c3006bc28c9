#include "solvers/stage_solver.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "core/error.hpp"

namespace larmor {
namespace {

constexpr int most_newton_steps = 25;
constexpr int most_linear_iterations = 1000;
constexpr int most_halvings = 10;
/// Off the slow manifold, stiff terms make a first residual far larger than the change that it calls for. It counts as
/// at most this many times that change, or the first steps would lose digits of Gauss's law for good.
constexpr double most_stiffening = 20;
constexpr double loosest_linear_tolerance = 1e-2;
constexpr double tightest_linear_tolerance = 1e-10;

}  // namespace

bool StageSolver::Reuse::is_due(const Instant& instant) const {
  constexpr double most_change = 0.2;
  constexpr double cost_in_iterations = 15;
  const auto differs = [](double now, double then) { return std::abs(now - then) > most_change * std::abs(now); };
  return !built_ || differs(instant.weight, built_->weight) || differs(instant.mass, built_->mass) ||
         excess_ > cost_in_iterations;
}

void StageSolver::Reuse::note_build(const Instant& instant) {
  built_ = instant;
  fresh_ = true;
  excess_ = 0;
}

void StageSolver::Reuse::note_solve(const Krylov::Outcome& outcome) {
  const double digits = std::clamp(-std::log10(outcome.reduction), 1.0, 10.0);
  if (fresh_) fresh_rate_ = outcome.iterations / digits;
  fresh_ = false;
  excess_ = std::max(0.0, excess_ + outcome.iterations - std::ceil(1.2 * fresh_rate_ * digits));
}

StageSolver::StageSolver(const Model& model, const LayoutPtr& layout, const std::vector<Term>& terms,
                         SolverSettings settings, Work& work)
    : layout_(layout),
      settings_(std::move(settings)),
      work_(work),
      form_("implicit stage", model, model.whole_stage(*layout, terms), layout, layout),
      preconditioner_(model, layout, terms, settings_.muelu),
      scaling_(model, layout),
      krylov_(layout->map(), Krylov::Method::gmres, most_linear_iterations, settings_.belos),
      weights_(layout->make_array()),
      residual_(layout->make_array()),
      update_(layout->make_array()),
      scratch_(layout->make_array()) {
  if (!settings_.assembled_jacobian) return;
  linearisation_.emplace(form_);
  jacobian_.emplace(model.kernel, linearisation_->matrices(), layout, layout);
}

void StageSolver::build_preconditioner(const Array& u) {
  const Timed timed(work_.seconds, "preconditioner_setup");
  preconditioner_.update(instant_, u);
  reuse_.note_build(instant_);
  ++work_.preconditioner_builds;
}

void StageSolver::find_residual(const Array& b, const Array& u) {
  const Timed timed(work_.seconds, "implicit_residuals");
  combine({{-1.0, &b}}, *residual_);
  form_.add(instant_, u, *residual_);
}

double StageSolver::evaluate_residual(const Array& b, const Array& u) {
  find_residual(b, u);
  multiply_entries(*weights_, *residual_, *residual_);
  return norm(*residual_);
}

/// What the last bits of every field do to the residual; stiff terms make that far more than a few bits.
void StageSolver::find_noise(const Array& u) {
  const Timed timed(work_.seconds, "jacobian_products");
  fill_random(*update_, 0);
  multiply_entries(*update_, u, *update_);
  fill(*scratch_, 0);
  form_.add_derivative(instant_, u, *update_, *scratch_);
}

/// Sets the weights and the first residual, and returns the floor that round-off puts under it.
double StageSolver::scale_residual(const Array& b, const Array& u, Sizes& sizes) {
  constexpr double last_bits = 8 * std::numeric_limits<double>::epsilon();
  constexpr double over_noise = 1e8;
  const auto& cell_masses = preconditioner_.cell_masses();
  find_noise(u);
  find_residual(b, u);
  if (scaling_.can_widen()) {
    scaling_.widen(sizes, cell_masses, *residual_, 1, *weights_);
    scaling_.widen(sizes, cell_masses, *scratch_, over_noise * last_bits, *weights_);
  }
  scaling_.compute(sizes, cell_masses, *weights_);
  multiply_entries(*weights_, *residual_, *residual_);
  multiply_entries(*weights_, *scratch_, *scratch_);
  return last_bits * norm(*scratch_);
}

double StageSolver::size_of_update(const Sizes& sizes) {
  scaling_.compute(sizes, {}, *scratch_);
  multiply_entries(*update_, *scratch_, *scratch_);
  return norm(*scratch_);
}

void StageSolver::find_update(const Array& u, double tolerance) {
  if (jacobian_) {
    const Timed timed(work_.seconds, "jacobian_assembly");
    linearisation_->update(instant_, u);
    jacobian_->update();
  }
  const auto jacobian = [&](const Array& v, Array& product) {
    const Timed timed(work_.seconds, "jacobian_products");
    if (jacobian_) {
      multiply(*jacobian_->matrix(), v, product);
    } else {
      fill(product, 0);
      form_.add_derivative(instant_, u, v, product);
    }
    multiply_entries(*weights_, product, product);
  };
  const auto precondition = [&](const Array& r, Array& z) {
    const Timed timed(work_.seconds, "preconditioner");
    divide_entries(r, *weights_, *scratch_);
    preconditioner_.apply(*scratch_, z);
    work_.multigrid_cycles += preconditioner_.has_multigrid() ? 1 : 0;
  };
  if (reuse_.is_due(instant_)) build_preconditioner(u);
  ++work_.linear_solves;
  while (true) {
    const bool fresh = reuse_.is_fresh();
    const Krylov::Outcome outcome = krylov_.solve(jacobian, precondition, *residual_, *update_, tolerance);
    work_.linear_iterations += outcome.iterations;
    if (outcome.converged || outcome.reduction < loosest_linear_tolerance) return reuse_.note_solve(outcome);
    if (fresh) {
      fail(std::isnan(outcome.reduction)
               ? "GMRES met a value that is not finite"
               : text("GMRES left ", outcome.reduction, " of its residual after ", outcome.iterations, " iterations"));
    }
    build_preconditioner(u);
  }
}

/// Takes as much of the update as brings the residual under the ceiling.
double StageSolver::search_line(const Array& b, Array& u, double ceiling) {
  copy(u, *scratch_);
  for (int halvings = 0; halvings <= most_halvings; ++halvings) {
    const double share = std::ldexp(1.0, -halvings);
    combine({{1.0, scratch_.get()}, {-share, update_.get()}}, u);
    const double size = evaluate_residual(b, u);
    if (size <= (1 - 1e-4 * share) * ceiling) return size;
  }
  fail("Newton's method found no step that lowers the residual");
}

void StageSolver::solve(const Instant& instant, const Array& b, Sizes sizes, Array& u) {
  instant_ = instant;
  if (reuse_.is_due(instant)) build_preconditioner(u);
  const double floor = scale_residual(b, u, sizes);
  const double first = norm(*residual_);
  if (!std::isfinite(first)) fail("the residual is not finite");
  if (first == 0) return;
  double target = settings_.nonlinear_tolerance * first + floor;

  // Stiff products of two corrections can raise the residual for a step or two while Newton converges fast,
  // so it need only stay under a ceiling that comes down.
  double ceiling = 1e3 * std::max(first, target);
  double size = first;
  double expected = nonlinearity_;
  for (int step = 0; step == 0 || size > target; ++step) {
    if (step == most_newton_steps) {
      fail(text("Newton's method left ", size / first, " of the residual after ", step, " steps"));
    }
    // Solve no further than the target, nor than the nonlinear terms are expected to undo.
    const double tolerance = settings_.linear_tolerance.value_or(
        std::clamp(std::max(0.3 * target / size, 0.3 * expected), tightest_linear_tolerance, loosest_linear_tolerance));
    find_update(u, tolerance);
    ++work_.nonlinear_iterations;
    const double before = std::exchange(size, search_line(b, u, ceiling));
    ceiling = std::max(0.1 * ceiling, std::max(size, before));
    const double left = size / before;
    expected = left * left;
    if (step > 0) continue;
    nonlinearity_ = left > 2 * tolerance ? left : 0.1 * nonlinearity_;
    target = std::min(target, settings_.nonlinear_tolerance * most_stiffening * size_of_update(sizes) + floor);
  }
}

void StageSolver::solve_derivative(int parameter, const Array& b, const Array& u, Array& v) {
  combine({{-1.0, &b}}, *residual_);
  form_.add_derivative(instant_.varying(parameter), u, v, *residual_);
  multiply_entries(*weights_, *residual_, *residual_);
  find_update(u, std::max(0.01 * settings_.nonlinear_tolerance, tightest_linear_tolerance));
  combine({{1.0, &v}, {-1.0, update_.get()}}, v);
}

void StageSolver::fail(const std::string& what) const {
  throw RunError(text("the implicit solve failed: ", what, ", worst in ", layout_->place_of_largest(*residual_)));
}

}  // namespace larmor
