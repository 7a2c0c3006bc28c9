#include "app/control/seed_watch.hpp"

#include <cmath>
#include <utility>

namespace larmor {
namespace {

constexpr double tiny_share = 1e-4;  ///< Of its peak, under which no norm answers for an entry.

/// Multiplies the rates by the sign. Those up to `least` become 0, as do those of entries whose share of their peak is
/// 0 or over `most`.
void keep_deep_rates(double sign, double least, double most, const Array& shares, Array& rates) {
  const double* share = read(shares);
  double* rate = write(rates);
  Kokkos::parallel_for(
      "larmor::deep rates", Range(0, local_size(rates)), KOKKOS_LAMBDA(std::ptrdiff_t i) {
        rate[i] = std::fabs(share[i]) > 0 && std::fabs(share[i]) <= most && sign * rate[i] > least ? sign * rate[i] : 0;
      });
}

/// In one mode, the change has the value's own rate, or more if growth quickens. That of a stiff balance which is
/// slightly off is a far faster decay. The `net` rate, under all terms, shows whether a flux holds the place steady.
void keep_free_modes(double sign, const Array& of_change, const Array& net, Array& rates) {
  const double *second = read(of_change), *all = read(net);
  double* rate = write(rates);
  Kokkos::parallel_for(
      "larmor::free modes", Range(0, local_size(rates)), KOKKOS_LAMBDA(std::ptrdiff_t i) {
        const double ratio = sign * second[i] / rate[i];
        if (!(ratio > 0.5 && (sign > 0 || ratio < 1.5) && sign * all[i] > 0.1 * rate[i])) rate[i] = 0;
      });
}

/// Clears the rates of entries that would stay under the `least` share of their peak, after growing by their e-folds.
void keep_what_returns(double least, const Array& e_folds, const Array& shares, Array& decay) {
  const double *gain = read(e_folds), *share = read(shares);
  double* rate = write(decay);
  Kokkos::parallel_for(
      "larmor::returns", Range(0, local_size(decay)), KOKKOS_LAMBDA(std::ptrdiff_t i) {
        if (!(gain[i] > 1 && gain[i] > std::log(least / std::fabs(share[i])))) rate[i] = 0;
      });
}

void clear_noise(const Array& noise, Array& shares) {
  constexpr double near_underflow = 1e-290;
  const double* least = read(noise);
  double* share = write(shares);
  Kokkos::parallel_for(
      "larmor::clear noise", Range(0, local_size(shares)), KOKKOS_LAMBDA(std::ptrdiff_t i) {
        if (std::fabs(share[i]) <= least[i] + near_underflow) share[i] = 0;
      });
}

void keep_shares_faster_than(double least, const Array& decay, Array& shares) {
  const double* rate = read(decay);
  double* share = write(shares);
  Kokkos::parallel_for(
      "larmor::fastest shares", Range(0, local_size(decay)), KOKKOS_LAMBDA(std::ptrdiff_t i) {
        if (!(rate[i] > least)) share[i] = 0;
      });
}

}  // namespace

SeedWatch::SeedWatch(const Problem& problem, const Equations& equations, const Scaling& scaling, RateProbe& probe,
                     const LocalGrowth& growth)
    : time_(problem.time),
      scaling_(scaling),
      probe_(probe),
      growth_(growth),
      blocks_(equations.model.blocks),
      prospects_(problem, scaling, probe, growth),
      lost_(scaling, probe, growth) {
  for (const ScalarBlock& scalar : problem.physics.scalars) {
    if (scalar.size != 0 || growth.scalars().empty() || time_.is_steady) continue;
    watched_.push_back(quantity::of(scalar.name, "u"));
    if (scalar.follows_decay) followed_[watched_.back()] = 1;
  }
}

Names SeedWatch::start(const Moment& now) {
  Names found = time_.is_steady ? Names{} : prospects_.seeds(now);
  for (const auto& entry : followed_) found.push_back(entry.first);
  for (const std::string& scalar : found) seeds_[scalar] = 1;
  next_look_ = std::min(10 * now.time, now.time + time_.end / 8);
  return found;
}

bool SeedWatch::is_seed(const std::string& scalar, const Moment& now, bool sees_growth) {
  if (!contains(watched_, scalar)) return false;
  if (seeds_.count(scalar) == 0 && now.time > next_look_) start(now);
  if (seeds_.count(scalar) == 0 && sees_growth && std::exchange(last_glance_, now.time) != now.time) {
    for (const std::string& growing : growth_.growing(now, 1 / time_.end)) seeds_[growing] = 1;
  }
  return seeds_.count(scalar) != 0;
}

ArrayPtr SeedWatch::levels(Sizes by_scalar, const Array& like) const {
  ArrayPtr result = zeros_like(like);
  const ArrayPtr one = zeros_like(like);
  for (const std::string& scalar : growth_.scalars()) {
    fill(*one, by_scalar[scalar]);
    scaling_.keep_only(scalar, *one);
    combine({{1.0, result.get()}, {1.0, one.get()}}, *result);
  }
  return result;
}

ArrayPtr SeedWatch::find_modes(const Moment& now, const Array& shares, double most_share, double sign,
                               double least) const {
  const Array& u = *now.fields;
  const ArrayPtr rates = zeros_like(u);
  const ArrayPtr change = zeros_like(u);
  const auto is_anywhere = [&] { return largest_of(scaling_.largest_entries(*rates)) > 0; };
  probe_.find_rates_over(growth_.sources(), now, u, *rates);
  multiply_entries(*rates, u, *change);
  keep_deep_rates(sign, least, most_share, shares, *rates);
  if (!is_anywhere()) return {};

  const ArrayPtr of_change = zeros_like(u);
  const ArrayPtr net = zeros_like(u);
  probe_.find_local_rates(growth_.sources(), now, *change, *of_change);
  probe_.find_rates_over(growth_.terms(), now, u, *net);
  keep_free_modes(sign, *of_change, *net, *rates);
  return is_anywhere() ? rates : ArrayPtr();
}

ArrayPtr SeedWatch::shares_of_peaks(const Moment& now, bool without_noise) const {
  ArrayPtr shares = levels(peaks_, *now.fields);
  divide_entries(*now.fields, *shares, *shares);
  if (without_noise) clear_noise(*levels(noise_.shares(), *shares), *shares);
  return shares;
}

/// Under a Tolerance, the norm sees what is over 1% of its peak.
double SeedWatch::decay_rate(const Moment& now, double least) {
  decay_ = find_modes(now, *shares_of_peaks(now, false), time_.tolerance ? 1e-2 : 1, -1, least);
  if (decay_.is_null()) {
    noise_.note_decay(now.time, 0, {});
    return 0;
  }
  scaling_.clear([&](const std::string& name) { return !contains(watched_, name); }, *decay_);
  const ArrayPtr shares = shares_of_peaks(now, true);
  const ArrayPtr followed = zeros_like(*shares);
  const ArrayPtr rates = zeros_like(*shares);
  for (const auto& [variable, largest] : scaling_.largest_entries(*decay_)) {
    if (largest == 0 || !is_seed(variable, now, false)) continue;
    copy(*decay_, *rates);
    scaling_.keep_only(variable, *rates);
    keep_deep_rates(1, 0, 1, *shares, *rates);
    if (followed_.count(variable) == 0) {
      keep_what_returns(time_.tolerance.value_or(1e-2),
                        *prospects_.e_folds(variable, now, *levels(peaks_, *shares), time_.tolerance.has_value()),
                        *shares, *rates);
    }
    combine({{1.0, followed.get()}, {1.0, rates.get()}}, *followed);
  }
  const double rate = largest_of(scaling_.largest_entries(*followed));
  keep_shares_faster_than(rate / 2, *followed, *shares);
  noise_.note_decay(now.time, rate, scaling_.largest_entries(*shares));
  return rate;
}

/// A seed needs a few e-folds to fall into the growing mode, and until then its own rate does not show that.
double SeedWatch::onset_rate(const Moment& now, bool is_after_switch) {
  constexpr double e_folds_of_onset = 5;
  if (is_after_switch) {
    onset_rate_ = seeds_.size() > 1 ? growth_.bound_on_joint_rate(now, 1 / time_.end) : 0;
    onset_end_ = onset_rate_ > 0 ? now.time + e_folds_of_onset / onset_rate_ : 0;
  }
  return now.time < onset_end_ ? onset_rate_ : 0;
}

double SeedWatch::joint_growth(const Moment& next, double least) {
  if (watched_.empty() || growth_.scalars().size() < 2) return 0;
  const ArrayPtr growth = find_modes(next, *shares_of_peaks(next, true), 1, 1, least);
  if (growth.is_null()) return 0;
  double fastest = 0;
  for (const auto& [variable, rate] : scaling_.largest_entries(*growth)) {
    if (rate > fastest && is_seed(variable, next, true)) fastest = rate;
  }
  return fastest;
}

double SeedWatch::rate(const Moment& now, double own_growth, double least, bool is_after_switch) {
  if (watched_.empty()) return 0;
  peaks_ = at_least(scaling_.largest_entries(*now.fields), peaks_);
  const double growth = std::max(onset_rate(now, is_after_switch), joint_growth(now, least));
  const ArrayPtr is_tiny = zeros_like(*now.fields);
  fill(*is_tiny, 1);
  keep_deep_rates(1, 0, tiny_share, *shares_of_peaks(now, true), *is_tiny);
  tiny_seeds_.clear();
  for (const auto& [variable, any] : scaling_.largest_entries(*is_tiny)) {
    if (any > 0 && is_seed(variable, now, own_growth > 0)) tiny_seeds_.push_back(variable);
  }
  noise_.note_growth(now.time, std::max({least, own_growth, growth}), is_after_switch);
  return std::max(growth, decay_rate(now, least));
}

/// The errors of steps add up, so a doubt may pass the Tolerance by far.
void SeedWatch::note_step(const Moment& old, const Moment& next, double dt, double most) {
  if (decay_.is_null() && lost_.log_doubts().is_null()) return;
  if (!decay_.is_null()) {
    keep_deep_rates(1, most / dt, HUGE_VAL, *old.fields, *decay_);
    if (largest_of(scaling_.largest_entries(*decay_)) == 0) decay_.reset();
  }
  const ArrayPtr bounds = levels(at_least(scaling_.largest_entries(*next.fields), peaks_), *next.fields);
  combine({{std::min(0.05, 100 * time_.tolerance.value_or(1)), bounds.get()}}, *bounds);
  Names returned;
  for (const std::string& scalar : lost_.note_step(old, next, dt, decay_, *bounds)) {
    if (contains(watched_, scalar)) returned.push_back(scalar);
  }
  if (!returned.empty()) refuse_returned(returned);
}

void SeedWatch::refuse_returned(const Names& returned) {
  Names settings;
  for (const std::string& scalar : returned) {
    if (followed_.count(scalar) != 0) continue;
    blocks_to_follow_.push_back(blocks_.at(scalar));
    settings.push_back(text("Physics/", blocks_.at(scalar), "/Follow Decay"));
  }
  const std::string or_size = ", or give the scalar a Size under which its errors do not matter";
  if (settings.empty()) {
    throw Failure(
        Reason::lost_decay,
        joined(returned) + " grows back from under 1e-290 of its peak, or from the noise of the linear solver",
        "Solve for its logarithm, use the Preconditioner LU" + or_size);
  }
  throw Failure(Reason::lost_decay, joined(returned) + " grows back from a decay that steps have passed over",
                text("Start again with ", joined(settings), " true", or_size));
}

SeedWatch::Memory SeedWatch::memory() {
  Memory memory{
      {{"peaks", peaks_},
       {"seeds", seeds_},
       {"followed", followed_},
       {"watch",
        {{"end", time_.end}, {"next look", next_look_}, {"rate of onset", onset_rate_}, {"end of onset", onset_end_}}}},
      lost_.log_doubts()};
  noise_.save(memory.notes);
  return memory;
}

void SeedWatch::resume(Memory memory) {
  Notes& notes = memory.notes;
  peaks_ = notes["peaks"];
  seeds_ = at_least(notes["seeds"], followed_);
  followed_ = at_least(notes["followed"], followed_);
  next_look_ = time_.end > notes["watch"]["end"] ? 0 : notes["watch"]["next look"];
  onset_rate_ = notes["watch"]["rate of onset"];
  onset_end_ = notes["watch"]["end of onset"];
  noise_.load(notes);
  lost_.log_doubts() = memory.log_doubts;
}

}  // namespace larmor
