// The linearised equations of a stage: for derivatives by parameters, and for estimates of errors.

#include <algorithm>
#include <cmath>

#include "solvers/nonlinear/stage_solver.hpp"

namespace larmor {

void StageSolver::find_linear_residual(int parameter, const Array& b, const Array& u, const Array& v) {
  combine({{-1.0, &b}}, *residual_);
  form_.add_derivative(instant_.varying(parameter), u, v, *residual_);
}

/// Removes the residual from `v`, in the norm of the sizes times a factor for each group.
void StageSolver::correct_linearly(const Sizes& factors, const Array& u, Array& v, double tolerance) {
  weigh(groups_.stretched(sizes_, factors));
  multiply_entries(*weights_, *residual_, *residual_);
  find_update(u, tolerance);
  combine({{1.0, &v}, {-1.0, update_.get()}}, v);
}

/// A group whose fields are zero is weighed by its residual, so that it counts as much as the others.
void StageSolver::solve_linear(int parameter, const Array& b, const Array& u, Array& v, double tolerance) {
  Names waiting = groups_.count() > 1 ? groups_.unsized(sizes_) : Names{};
  Sizes factors;
  double others = 0;
  for (bool is_first = true; is_first || !waiting.empty(); is_first = false) {
    find_linear_residual(parameter, b, u, v);
    Sizes changes = waiting.empty() ? Sizes{} : relative_to_sizes(*residual_);
    Names still_waiting;
    for (const std::string& group : waiting) factors[group] = std::exchange(changes[group], 0);
    if (is_first) others = largest_of(changes) > 0 ? largest_of(changes) : 1;
    for (const std::string& group : waiting) {
      if (factors[group] == 0) still_waiting.push_back(group);
      factors[group] = factors[group] == 0 ? ignored : factors[group] / others;
    }
    if (std::exchange(waiting, still_waiting) == still_waiting && !is_first) return;
    correct_linearly(factors, u, v, tolerance);
  }
}

/// A derivative can be large where its field is small, and the fields' sizes then hide the error of the other groups.
/// So each group is held to its own part of the derivative too.
void StageSolver::solve_derivative(int parameter, const Array& b, const Array& u, Array& v) {
  constexpr std::size_t most_stalls = 5;  // Each has gained two digits.
  const double tolerance = std::max(0.01 * settings_.nonlinear_tolerance, tightest_linear_tolerance);
  solve_linear(parameter, b, u, v, tolerance);
  for (std::size_t pass = 1; pass < groups_.count() || (has_stalled_ && pass < most_stalls); ++pass) {
    find_linear_residual(parameter, b, u, v);
    Sizes factors = groups_.relative(scaling_.mean_squares(v), sizes_);
    find_noise(u, v);
    const Sizes noise = relative_to_sizes(*scratch_);
    bool has_converged = true;
    for (const auto& [group, left] : relative_to_sizes(*residual_)) {
      double& own = factors.at(group);
      has_converged = has_converged &&
                      std::sqrt(left) <= 100 * (tolerance * std::sqrt(own) + last_bits * std::sqrt(noise.at(group)));
      own = own + left > 0 ? own + left : ignored;
    }
    if (has_converged) return;
    correct_linearly(factors, u, v, tolerance);
  }
}

void StageSolver::solve_roughly(const Instant& instant, const Array& b, const Sizes& sizes, const Array& u, Array& v) {
  instant_ = instant;
  sizes_ = sizes;
  if (linear_.is_stale(instant)) refresh(b, u);
  solve_linear(Instant::no_parameter, b, u, v, loosest_linear_tolerance);
}

}  // namespace larmor
