#include "solvers/nonlinear/stage_solver.hpp"

#include <algorithm>
#include <cmath>

namespace larmor {
namespace {

constexpr int most_newton_steps = 25;
constexpr int most_halvings = 10;
/// Off the slow manifold, stiff terms make a first residual far larger than the change that it calls for. It counts as
/// at most this many times that change, or the first steps would lose digits of Gauss's law for good.
constexpr double most_stiffening = 20;
constexpr double good_contraction = 0.2;
constexpr double small_change = 0.3;

}  // namespace

StageSolver::StageSolver(const Model& model, const LayoutPtr& layout, const std::vector<Term>& terms,
                         SolverSettings settings, Work& work)
    : layout_(layout),
      settings_(std::move(settings)),
      work_(work),
      form_("implicit stage", model, model.whole_stage(*layout, terms), layout, layout),
      scaling_(model, layout),
      groups_(Groups::by_scale(model)),
      may_vanish_(!model.may_vanish.empty()),
      has_potential_(std::any_of(
          layout->fields().begin(), layout->fields().end(),
          [](const FieldPtr& field) { return field->algebraic && field->space->family() == Family::hgrad; })),
      weights_(layout->make_array()),
      residual_(layout->make_array()),
      update_(layout->make_array()),
      scratch_(layout->make_array()),
      linear_(model, terms, form_, scaling_, settings_, scratch_, work) {}

void StageSolver::find_residual(const Array& b, const Array& u) {
  const Timed timed(work_.seconds, "implicit_residuals");
  combine({{-1.0, &b}}, *residual_);
  form_.add(instant_, u, *residual_);
}

/// A residual that is not finite tells where the equations are undefined, which a failed factorisation cannot.
void StageSolver::refresh(const Array& b, const Array& u) {
  weighed_.clear();
  try {
    linear_.refresh(system_at(u));
  } catch (const Failure&) {
    find_residual(b, u);
    if (!std::isfinite(total(*residual_))) fail(Reason::not_finite, "the residual is not finite");
    throw;
  }
}

double StageSolver::evaluate_residual(const Array& b, const Array& u) {
  find_residual(b, u);
  multiply_entries(*weights_, *residual_, *residual_);
  return norm(*residual_);
}

/// What the last bits of every field do to the residual; stiff terms make that far more than a few bits.
void StageSolver::find_noise(const Array& u, const Array& unknowns) {
  const Timed timed(work_.seconds, "jacobian_products");
  fill_random(*update_, 0);
  multiply_entries(*update_, unknowns, *update_);
  fill(*scratch_, 0);
  form_.add_derivative(instant_, u, *update_, *scratch_);
}

void StageSolver::weigh(const Sizes& sizes) {
  if (std::exchange(builds_when_weighed_, work_.preconditioner_builds) == work_.preconditioner_builds &&
      sizes == weighed_)
    return;
  scaling_.compute(sizes, linear_.cell_masses(), *weights_);
  weighed_ = sizes;
}

/// By group, the mean square of the change that a residual calls for.
Sizes StageSolver::relative_to_sizes(const Array& residual) {
  weigh(sizes_);
  weighed_.clear();
  multiply_entries(*weights_, residual, *weights_);
  return groups_.sum(scaling_.weighted_squares(*weights_));
}

/// Widens the size of what may vanish to the change that is called for. Returns sizes with which every group has the
/// same first residual, so that each converges relative to its own change.
Sizes StageSolver::balance() {
  constexpr double over_noise = 1e8 * last_bits;
  constexpr double least_share = 1e-3;
  if (groups_.count() == 1) return sizes_;
  Sizes changes = relative_to_sizes(*residual_);
  Sizes factors;
  for (const auto& [group, noise] : relative_to_sizes(*scratch_)) {
    double& change = changes[group] += over_noise * over_noise * noise;
    if (!group.empty()) change /= factors[group] = 1 + change;
  }
  sizes_ = groups_.stretched(sizes_, factors);
  const Names unsized = groups_.unsized(sizes_);
  for (const std::string& group : unsized) changes[group] = 0;
  const double largest = largest_of(changes);
  for (const auto& [group, change] : changes) {
    factors[group] = contains(unsized, group) ? ignored
                     : largest > 0            ? std::max(change / largest, least_share * least_share)
                                              : 1;
  }
  return groups_.stretched(sizes_, factors);
}

bool StageSolver::has_unsized_residual() {
  const Names unsized = groups_.unsized(sizes_);
  if (groups_.count() == 1 || unsized.empty()) return false;
  const Sizes left = groups_.sum(scaling_.largest_entries(*residual_));
  return std::any_of(unsized.begin(), unsized.end(), [&](const std::string& group) { return left.at(group) > 0; });
}

double StageSolver::size_of_update(const Sizes& sizes) {
  scaling_.compute(sizes, {}, *scratch_);
  multiply_entries(*update_, *scratch_, *scratch_);
  return norm(*scratch_);
}

void StageSolver::find_update(const Array& u, double tolerance) {
  const Krylov::Outcome outcome = linear_.solve(system_at(u), *residual_, *update_, tolerance);
  contraction_ = std::pow(outcome.reduction, 1.0 / std::max(outcome.iterations, 1));
  has_stalled_ = !outcome.converged;
  if (outcome.converged || outcome.reduction < loosest_linear_tolerance) return;
  fail(Reason::linear_solve_failed,
       std::isnan(outcome.reduction)
           ? "GMRES met a value that is not finite"
           : text("GMRES left ", outcome.reduction, " of its residual after ", outcome.iterations, " iterations"));
}

/// Takes as much of the update as brings the residual under the ceiling.
double StageSolver::search_line(const Array& b, Array& u, double ceiling) {
  copy(u, *scratch_);
  // No shorter step in time helps a potential, whose source may be exponential.
  for (int halvings = 0; halvings <= (has_potential_ ? 10 * most_halvings : most_halvings); ++halvings) {
    const double share = std::ldexp(1.0, -halvings);
    combine({{1.0, scratch_.get()}, {-share, update_.get()}}, u);
    const double size = evaluate_residual(b, u);
    if (size <= (1 - 1e-4 * share) * ceiling) return size;
    if (halvings >= most_halvings && size < 2 * ceiling) break;
  }
  fail(Reason::newton_failed, "Newton's method found no step that lowers the residual");
}

void StageSolver::note_first_update(Pass& pass) {
  const double update = size_of_update(pass.balanced);
  pass.change = update / std::sqrt(scaling_.volume());
  pass.target = std::min(pass.target, settings_.nonlinear_tolerance * most_stiffening * update + pass.floor);
  pass.has_moved = true;
}

bool StageSolver::trusts_chords() const {
  return !settings_.linear_tolerance && contraction_ < good_contraction && solves_without_chords_ == 0;
}

/// Chord steps u -= P r, with the preconditioner for the inverse Jacobian. Where that is good, one costs what an
/// iteration of GMRES does, and removes the nonlinear part of the residual too. Returns the size of the residual that
/// they leave.
double StageSolver::take_chord_steps(const Array& b, Array& u, double size, Pass& pass) {
  constexpr int solves_after_a_poor_step = 10;
  constexpr double margin = 1.5;
  if (size <= pass.target) return size;
  if (!trusts_chords()) {
    solves_without_chords_ = std::max(solves_without_chords_ - 1, 0);
    return size;
  }
  const double first = size;
  int steps = 0;
  for (double contraction = 1; size > pass.target;) {
    linear_.precondition(system_at(u), *residual_, *update_);
    // Two steps have shown the contraction, so one that it takes well under the target needs no residual.
    if (++steps > 2 && margin * contraction * size <= pass.target) {
      combine({{1.0, &u}, {-1.0, update_.get()}}, u);
      size *= contraction;
      break;
    }
    combine({{1.0, &u}, {-1.0, update_.get()}}, *scratch_);
    const double before = std::exchange(size, evaluate_residual(b, *scratch_));
    contraction = size / before;
    const bool is_good = size < good_contraction * before;
    if (!is_good) solves_without_chords_ = solves_after_a_poor_step;
    if (!is_good && !(size < before && pass.has_moved)) return evaluate_residual(b, u);
    copy(*scratch_, u);
    if (!is_good) return size;
    if (pass.has_moved) continue;
    ++work_.nonlinear_iterations;
    note_first_update(pass);
  }
  linear_.note_iterations(steps, size / first);
  return size;
}

/// After an easy solve the next needs neither GMRES nor the noise, for as long as that was far under its target.
bool StageSolver::solves_by_chords(const Array& b, Array& u, Pass& pass) {
  constexpr double far_under = 1e-3;
  if (!was_easy_ || groups_.count() > 1 || !trusts_chords() || settings_.is_steady || linear_.is_fresh()) return false;
  weigh(sizes_);
  const double first = evaluate_residual(b, u);
  pass = {sizes_, settings_.nonlinear_tolerance * first};
  if (!std::isfinite(first) || !(last_floor_ < far_under * pass.target)) return false;
  const double left = take_chord_steps(b, u, first, pass);
  return left <= pass.target;
}

StageSolver::Pass StageSolver::iterate(const Array& b, Array& u) {
  Pass pass;
  if (solves_by_chords(b, u, pass)) return pass;
  find_noise(u, u);
  find_residual(b, u);
  pass = {balance()};
  weigh(pass.balanced);
  for (Array* x : {residual_.get(), scratch_.get()}) multiply_entries(*weights_, *x, *x);
  pass.floor = last_floor_ = last_bits * norm(*scratch_);
  const double first = norm(*residual_);
  if (!std::isfinite(first)) fail(Reason::not_finite, "the residual is not finite");
  if (first == 0) return pass;
  pass.was_over_noise = first > 100 * pass.floor;
  const double& target = pass.target = settings_.nonlinear_tolerance * first + pass.floor;

  // Stiff products of two corrections can raise the residual for a step or two while Newton converges fast,
  // so it need only stay under a ceiling that comes down.
  double ceiling = 1e3 * std::max(first, target);
  double size = first;
  double expected = nonlinearity_;
  for (int step = 0; step == 0 || size > target; ++step) {
    if (step == most_newton_steps) {
      fail(Reason::newton_failed,
           text("Newton's method left ", size / first, " of the residual after ", step, " steps"));
    }
    // Solve no further than the target, nor than the nonlinear terms are expected to undo.
    const double tolerance = settings_.linear_tolerance.value_or(
        std::clamp(std::max(0.3 * target / size, 0.3 * expected), tightest_linear_tolerance, loosest_linear_tolerance));
    find_update(u, tolerance);
    ++work_.nonlinear_iterations;
    const double before = std::exchange(size, search_line(b, u, ceiling));
    ceiling = std::max(0.1 * ceiling, std::max(size, before));
    if (settings_.observe) settings_.observe(size / first);
    const double left = size / before;
    expected = left * left;
    // Near a simple root convergence is quadratic. Far from it, the residual falls by a fixed factor in each step.
    pass.was_slow = step >= 7 || (step >= 3 && left > 0.05 && size > pass.floor);
    // The floor was that of the first state, which may be 0. Another pass finds that of this one.
    if (pass.was_slow && size < (left > 0.5 ? 1e-3 : left > 0.05 ? 1e-6 : 0) * first) break;
    if (step == 0) {
      nonlinearity_ = left > 2 * tolerance ? left : 0.1 * nonlinearity_;
      note_first_update(pass);
    }
    // Only after a small change is the Jacobian still the one that the preconditioner has just been good for.
    if (left < 0.05 && pass.change < small_change) size = take_chord_steps(b, u, size, pass);
    was_easy_ = step == 0;
  }
  return pass;
}

/// Gives a group a new size if it has outgrown the old one, or shrunk so far that the tolerance has lost its meaning.
/// Returns whether any has.
bool StageSolver::resize(const Sizes& squares_before, const Array& u) {
  constexpr double most_factor = 100;
  const Sizes before = groups_.relative(squares_before, sizes_);
  const Sizes squares = scaling_.mean_squares(u);
  const Names vanished = groups_.unsized(squares);
  Sizes factors;
  for (const auto& [group, now] : groups_.relative(squares, sizes_)) {
    const bool has_grown = now > most_factor && groups_.count() > 1;
    if (!contains(vanished, group) && (has_grown || most_factor * now < before.at(group))) factors[group] = now;
  }
  sizes_ = groups_.stretched(sizes_, factors);
  return !factors.empty();
}

/// A field that starts at 0 takes its size from its first residual. If another one then drives it far harder, its
/// round-off alone raises the norm.
bool StageSolver::outgrows_its_size(const Array& u) const {
  constexpr double most_over_size = 1e16;
  Sizes ratios = groups_.relative(scaling_.mean_squares(u), sizes_);
  ratios.erase("");
  return groups_.count() > 1 && largest_of(ratios) > most_over_size && std::isfinite(largest_of(ratios));
}

/// Where the root is 0, round-off need not shrink with the state: that of 1 - exp(u) does not.
bool StageSolver::settles_at_zero(const Sizes& guess, const Array& b, Array& u) {
  scaling_.fill_with_noise(guess, 0, *update_);
  fill(*scratch_, 0);
  form_.add_derivative(instant_, u, *update_, *scratch_);
  multiply_entries(*weights_, *scratch_, *scratch_);
  if (!(evaluate_residual(b, u) <= last_bits * norm(*scratch_))) return false;
  const Sizes before = groups_.relative(guess, sizes_), now = groups_.relative(scaling_.mean_squares(u), sizes_);
  scaling_.clear(
      [&](const std::string& name) { return now.at(groups_.of(name)) < 1e-28 * before.at(groups_.of(name)); }, u);
  return true;
}

/// If an exchange is so fast that the mass is lost beside it, the Jacobian is singular in the sum that it conserves.
/// Newton's method then stops anywhere along that. It shows in how much the preconditioner amplifies noise.
void StageSolver::refuse_lost_sums(const Array& u) {
  constexpr double most_condition = 5e14;
  if (linear_.stiffness() < most_condition) return;
  weigh(sizes_);
  fill_random(*residual_, 0);
  linear_.precondition(system_at(u), *residual_, *update_);
  const Names unsized = groups_.unsized(sizes_);
  scaling_.clear([&](const std::string& name) { return contains(unsized, groups_.of(name)); }, *update_);
  if (size_of_update(sizes_) > most_condition * norm(*residual_))
    fail(Reason::newton_failed, "an exchange is so fast that round-off hides the sum which it conserves");
}

/// One pass does where the guess is good. Otherwise its weights and its first residual were those of a state far from
/// the solution, and another starts from where it ended.
void StageSolver::solve(const Instant& instant, const Array& b, const Sizes& sizes, Array& u) {
  constexpr std::size_t most_passes = 40;
  constexpr double harmless_contrast = 100;
  instant_ = instant;
  sizes_ = sizes;
  double last_change = HUGE_VAL;
  double largest_change = 0;
  const Sizes guess = may_vanish_ ? scaling_.mean_squares(u) : Sizes{};
  Pass pass;
  for (std::size_t count = 1; count <= most_passes; ++count) {
    if (pass.was_slow || linear_.is_stale(instant)) refresh(b, u);
    const Sizes before = may_vanish_ && count > 1 ? scaling_.mean_squares(u) : guess;
    try {
      pass = iterate(b, u);
    } catch (const Failure& failure) {
      if (failure.reason == Reason::newton_failed && has_potential_ && settles_at_zero(guess, b, u)) return;
      if (failure.reason == Reason::newton_failed && count == 1 && outgrows_its_size(u) && resize(before, u)) continue;
      throw;
    }
    largest_change = std::max(largest_change, pass.change);
    was_easy_ = was_easy_ && pass.change < small_change;
    const bool misses_group = count < groups_.count() && has_unsized_residual();
    const bool has_new_sizes = may_vanish_ && resize(before, u);
    // What is stiff in some cells or directions hides the error in the others from the residual.
    const bool gains = pass.change < std::exchange(last_change, pass.change) / 2 || pass.was_over_noise;
    const double hidden = std::max(contrast(), linear_.stiffness());
    const bool hides_error = pass.change * hidden > harmless_contrast && hidden > harmless_contrast;
    // An update errs by its own share of round-off, which stiff terms let into what they conserve.
    const bool is_rounded = pass.change * pass.floor > settings_.nonlinear_tolerance * std::sqrt(scaling_.volume());
    if (has_new_sizes) last_change = HUGE_VAL;
    if (!pass.was_slow && !misses_group && !has_new_sizes && !(gains && (hides_error || is_rounded))) break;
  }
  if (largest_change > 10 * settings_.nonlinear_tolerance) refuse_lost_sums(u);
  if (pass.was_slow) fail(Reason::newton_failed, "Newton's method converges too slowly");
}

/// By chord steps. One that raises the residual is not taken.
bool StageSolver::converges_entrywise(const Names& variables, const Array& b, Array& u) {
  constexpr double tolerance = 1e-6;
  constexpr int most_steps = 4;
  double size = evaluate_residual(b, u);
  for (int step = 0; step < most_steps; ++step) {
    linear_.precondition(system_at(u), *residual_, *update_);
    combine({{1.0, &u}, {-1.0, update_.get()}}, *scratch_);
    const double before = std::exchange(size, evaluate_residual(b, *scratch_));
    if (!(size <= before + 10 * last_floor_)) return false;
    copy(*scratch_, u);
    divide_where_finite(u, *update_);
    const Sizes changes = scaling_.largest_entries(*update_);
    const auto has_converged = [&](const std::string& name) { return changes.at(name) < tolerance; };
    if (std::all_of(variables.begin(), variables.end(), has_converged)) return true;
  }
  return false;
}

/// An old Jacobian couples tiny entries to the others by the sizes that they once had. Where even a new one does not
/// help, they are the noise of an iterative solver, and it is tried ever more seldom.
void StageSolver::polish(const Names& variables, const Array& b, Array& u) {
  constexpr int longest_pause = 1000;
  if (solves_without_polish_ > 0) {
    --solves_without_polish_;
    return;
  }
  bool has_converged = converges_entrywise(variables, b, u);
  if (!has_converged) {
    refresh(b, u);
    has_converged = converges_entrywise(variables, b, u);
  }
  solves_without_polish_ = has_converged ? 0 : pause_of_polish_;
  pause_of_polish_ = has_converged ? pause_of_polish_ / 2 : std::min(2 * pause_of_polish_ + 1, longest_pause);
}

void StageSolver::fail(Reason reason, const std::string& what) const {
  throw Failure(reason,
                text("the implicit solve failed: ", what, ", worst in ", layout_->place_of_largest(*residual_)));
}

}  // namespace larmor
