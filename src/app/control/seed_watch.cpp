#include "app/control/seed_watch.hpp"

#include <cmath>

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

/// In one mode, the change has the value's own rate. That of a stiff balance which is slightly off has not. The `net`
/// rate, under all terms, shows whether a flux holds the place steady.
void keep_free_modes(double sign, const Array& of_change, const Array& net, Array& rates) {
  const double *second = read(of_change), *all = read(net);
  double* rate = write(rates);
  Kokkos::parallel_for(
      "larmor::free modes", Range(0, local_size(rates)), KOKKOS_LAMBDA(std::ptrdiff_t i) {
        if (!(std::fabs(sign * second[i] - rate[i]) < 0.5 * rate[i] && sign * all[i] > 0.1 * rate[i])) rate[i] = 0;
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

SeedWatch::SeedWatch(const Problem& problem, const Scaling& scaling, RateProbe& probe, const LocalGrowth& growth)
    : time_(problem.time),
      scaling_(scaling),
      probe_(probe),
      growth_(growth),
      prospects_(problem.time, scaling, probe, growth) {
  for (const ScalarBlock& scalar : problem.physics.scalars) {
    if (scalar.size == 0 && !growth.scalars().empty() && !time_.is_steady)
      watched_.push_back(quantity::of(scalar.name, "u"));
  }
}

Names SeedWatch::start(const Moment& now) {
  Names found = time_.is_steady ? Names{} : prospects_.seeds(now);
  for (const std::string& scalar : found) seeds_[scalar] = 1;
  next_look_ = std::min(10 * now.time, now.time + time_.end / 8);
  return found;
}

bool SeedWatch::is_seed(const std::string& scalar, const Moment& now) {
  if (!contains(watched_, scalar)) return false;
  if (seeds_.count(scalar) == 0 && now.time > next_look_) start(now);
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

/// Under a Tolerance, the norm sees what is over 1% of its peak.
double SeedWatch::decay_rate(const Moment& now, const Array& peaks, Array& shares, double least) {
  constexpr double far_too_fast = 10;
  const ArrayPtr decay = find_modes(now, shares, time_.tolerance ? 1e-2 : 1, -1, least);
  if (decay.is_null()) {
    noise_.note_decay(now.time, 0, {});
    return 0;
  }
  const ArrayPtr followed = zeros_like(peaks);
  const ArrayPtr rates = zeros_like(peaks);
  for (const auto& [variable, largest] : scaling_.largest_entries(*decay)) {
    if (largest == 0 || !is_seed(variable, now)) continue;
    copy(*decay, *rates);
    scaling_.keep_only(variable, *rates);
    keep_what_returns(time_.tolerance.value_or(1e-2),
                      *prospects_.e_folds(variable, now, peaks, time_.tolerance.has_value()), shares, *rates);
    combine({{1.0, followed.get()}, {1.0, rates.get()}}, *followed);
  }
  const double rate = largest_of(scaling_.largest_entries(*followed));
  for (const auto& [variable, largest] : scaling_.largest_entries(*decay)) {
    if (largest > far_too_fast * std::max(least, rate)) outrun_[variable] = 1;
  }
  keep_shares_faster_than(rate / 2, *followed, shares);
  noise_.note_decay(now.time, rate, scaling_.largest_entries(shares));
  return rate;
}

/// A seed needs a few e-folds to fall into the growing mode, and until then its own rate does not show that.
double SeedWatch::growth_rate(const Moment& now, const Array& shares, double least, bool is_after_switch) {
  constexpr double e_folds_of_onset = 5;
  if (is_after_switch) {
    onset_rate_ = seeds_.size() > 1 ? growth_.bound_on_joint_rate(now, 1 / time_.end) : 0;
    onset_end_ = onset_rate_ > 0 ? now.time + e_folds_of_onset / onset_rate_ : 0;
  }
  double fastest = now.time < onset_end_ ? onset_rate_ : 0;
  const ArrayPtr growth = find_modes(now, shares, 1, 1, least);
  if (growth.is_null()) return fastest;
  for (const auto& [variable, rate] : scaling_.largest_entries(*growth)) {
    if (rate > fastest && is_seed(variable, now)) fastest = rate;
  }
  return fastest;
}

double SeedWatch::rate(const Moment& now, double own_growth, double least, bool is_after_switch) {
  if (watched_.empty()) return 0;
  peaks_ = at_least(scaling_.largest_entries(*now.fields), peaks_);
  const ArrayPtr peaks = levels(peaks_, *now.fields);
  const ArrayPtr shares = zeros_like(*peaks);
  const ArrayPtr is_tiny = zeros_like(*peaks);
  divide_entries(*now.fields, *peaks, *shares);
  clear_noise(*levels(noise_.shares(), *shares), *shares);
  fill(*is_tiny, 1);
  keep_deep_rates(1, 0, tiny_share, *shares, *is_tiny);
  tiny_seeds_.clear();
  for (const auto& [variable, any] : scaling_.largest_entries(*is_tiny)) {
    if (any > 0 && seeds_.count(variable) != 0 && contains(watched_, variable)) tiny_seeds_.push_back(variable);
  }
  const double growth = growth_.scalars().size() > 1 ? growth_rate(now, *shares, least, is_after_switch) : 0;
  noise_.note_growth(now.time, std::max({least, own_growth, growth}), is_after_switch);
  return std::max(growth, decay_rate(now, *peaks, *shares, least));
}

void SeedWatch::refuse_lost_seeds(const Moment& now) {
  const Names seeds = start(now);
  const ArrayPtr peaks = levels(peaks_, *now.fields);
  const ArrayPtr shares = zeros_like(*peaks);
  const ArrayPtr returning = zeros_like(*peaks);
  divide_entries(*now.fields, *peaks, *shares);
  for (const std::string& scalar : seeds) {
    if (outrun_.count(scalar) == 0 || !contains(watched_, scalar)) continue;
    fill(*returning, 1);
    keep_deep_rates(1, 0, 1, *shares, *returning);
    keep_what_returns(time_.tolerance.value_or(1e-2), *prospects_.e_folds(scalar, now, *peaks, false), *shares,
                      *returning);
    if (scaling_.largest_entries(*returning).at(scalar) == 0) continue;
    throw InputError(
        "the saved run stepped over the decay of " + scalar +
        ", which can grow back before the new Final Time. "
        "Start again with that Final Time, or give the scalar a Size under which its errors do not matter");
  }
}

void SeedWatch::save(Notes& notes) const {
  notes["peaks of scalars"] = peaks_;
  notes["seeds"] = seeds_;
  noise_.save(notes);
  notes["outrun decay"] = outrun_;
  notes["watch on seeds"] = {
      {"end", time_.end}, {"next look", next_look_}, {"rate of onset", onset_rate_}, {"end of onset", onset_end_}};
}

void SeedWatch::load(const Moment& now, Notes& notes) {
  peaks_ = notes["peaks of scalars"];
  seeds_ = notes["seeds"];
  outrun_ = notes["outrun decay"];
  Sizes& saved = notes["watch on seeds"];
  next_look_ = saved["next look"];
  noise_.load(notes);
  onset_rate_ = saved["rate of onset"];
  onset_end_ = saved["end of onset"];
  if (!outrun_.empty() && !watched_.empty() && time_.end > saved["end"]) refuse_lost_seeds(now);
}

}  // namespace larmor
