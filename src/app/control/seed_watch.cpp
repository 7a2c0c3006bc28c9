#include "app/control/seed_watch.hpp"

#include <cmath>

namespace larmor {
namespace {

/// Multiplies the rates by the sign. Those up to `least` become 0, as do those of entries whose share of their peak is
/// noise or is over 1%.
void keep_deep_rates(double sign, double least, double noise, const Array& shares, Array& rates) {
  const double* share = read(shares);
  double* rate = write(rates);
  Kokkos::parallel_for(
      "larmor::deep rates", Range(0, local_size(rates)), KOKKOS_LAMBDA(std::ptrdiff_t i) {
        rate[i] =
            std::fabs(share[i]) > noise && std::fabs(share[i]) < 1e-2 && sign * rate[i] > least ? sign * rate[i] : 0;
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

/// e_folds = max(e_folds, min(rates * duration, most))
void raise_e_folds(const Array& rates, double duration, double most, Array& e_folds) {
  const double* rate = read(rates);
  double* result = write(e_folds);
  Kokkos::parallel_for(
      "larmor::e-folds", Range(0, local_size(rates)), KOKKOS_LAMBDA(std::ptrdiff_t i) {
        if (rate[i] * duration > result[i]) result[i] = std::fmax(result[i], std::fmin(rate[i] * duration, most));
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

void keep_shares_faster_than(double least, const Array& decay, Array& shares) {
  const double* rate = read(decay);
  double* share = write(shares);
  Kokkos::parallel_for(
      "larmor::fastest shares", Range(0, local_size(decay)), KOKKOS_LAMBDA(std::ptrdiff_t i) {
        if (!(rate[i] > least)) share[i] = 0;
      });
}

}  // namespace

ArrayPtr SeedWatch::peak_levels(const Array& like) const {
  ArrayPtr levels = zeros_like(like);
  const ArrayPtr one = zeros_like(like);
  for (const std::string& scalar : growth_.scalars()) {
    fill(*one, peaks_.at(scalar));
    scaling_.keep_only(scalar, *one);
    combine({{1.0, levels.get()}, {1.0, one.get()}}, *levels);
  }
  return levels;
}

ArrayPtr SeedWatch::find_modes(const Moment& now, const Array& shares, double sign, double least) const {
  const Array& u = *now.fields;
  const ArrayPtr rates = zeros_like(u);
  const ArrayPtr change = zeros_like(u);
  const auto is_anywhere = [&] { return largest_of(scaling_.largest_entries(*rates)) > 0; };
  probe_.find_logarithmic_rates(growth_.sources(), now, *rates);
  multiply_entries(*rates, u, *change);
  keep_deep_rates(sign, least, noise_, shares, *rates);
  if (!is_anywhere()) return {};

  const ArrayPtr of_change = zeros_like(u);
  const ArrayPtr net = zeros_like(u);
  probe_.find_local_rates(growth_.sources(), now, *change, *of_change);
  probe_.find_logarithmic_rates(growth_.terms(), now, *net);
  keep_free_modes(sign, *of_change, *net, *rates);
  return is_anywhere() ? rates : ArrayPtr();
}

/// The other scalars are tried as they are, at 0 and far over their peaks. The last two are guesses, and count for no
/// more than a factor of 1e50.
ArrayPtr SeedWatch::find_regrowth(const std::string& variable, const Moment& now, const Array& peaks) const {
  const Array& u = *now.fields;
  ArrayPtr e_folds = zeros_like(u);
  const ArrayPtr kept = zeros_like(u);
  const ArrayPtr others = zeros_like(u);
  const ArrayPtr state = zeros_like(u);
  const ArrayPtr rates = zeros_like(u);
  copy(u, *kept);
  scaling_.clear([&](const std::string& name) { return name != variable && contains(growth_.scalars(), name); }, *kept);
  copy(peaks, *others);
  scaling_.clear([&](const std::string& name) { return name == variable; }, *others);
  const auto try_state = [&](const Array& fields, double most) {
    for (const double time : LocalGrowth::times_to_come(now.time, time_)) {
      probe_.find_logarithmic_rates(growth_.sources(), {time, fields, now.sizes}, *rates);
      raise_e_folds(*rates, time_.end - now.time, most, *e_folds);
    }
  };
  try_state(u, std::numeric_limits<double>::infinity());
  if (growth_.scalars().size() == 1) return e_folds;
  for (const double factor : {0.0, 1e6}) {
    combine({{1.0, kept.get()}, {factor, others.get()}}, *state);
    try_state(*state, std::log(1e50));
  }
  return e_folds;
}

void SeedWatch::look_for_seeds(const Moment& now) {
  if (now.time < next_look_) return;
  for (const std::string& scalar : growth_.may_grow(now, time_)) seeds_[scalar] = 1;
  next_look_ = std::min(2 * now.time, now.time + time_.end / 8);
}

void SeedWatch::note_progress(double time, double rate, double share) {
  constexpr double patience = 10, most_noise = 1e-4;  // The first is in e-folds.
  const bool has_fallen = share < mark_share_ / 2 || mark_share_ == 0 || share > most_noise;
  if (!has_fallen && rate * (time - mark_time_) < patience) return;
  if (!has_fallen) noise_ = 100 * std::max(share, mark_share_);
  mark_time_ = time;
  mark_share_ = has_fallen && share <= most_noise ? share : 0;
}

double SeedWatch::decay_rate(const Moment& now, const Array& peaks, Array& shares, double least) {
  constexpr double e_folds_between_trials = 2;
  const ArrayPtr decay = find_modes(now, shares, -1, 1 / time_.end);
  const double worth_trying =
      has_followed_decay_ ? least : std::min(least, e_folds_between_trials / (now.time - last_trial_));
  const ArrayPtr followed = zeros_like(peaks);
  const ArrayPtr rates = zeros_like(peaks);
  for (const auto& [variable, largest] : decay.is_null() ? Sizes{} : scaling_.largest_entries(*decay)) {
    if (largest <= worth_trying) continue;
    last_trial_ = now.time;
    look_for_seeds(now);
    if (seeds_.count(variable) == 0) continue;
    copy(*decay, *rates);
    scaling_.keep_only(variable, *rates);
    keep_what_returns(time_.tolerance.value(), *find_regrowth(variable, now, peaks), shares, *rates);
    combine({{1.0, followed.get()}, {1.0, rates.get()}}, *followed);
  }
  const double rate = largest_of(scaling_.largest_entries(*followed));
  if (rate > least) {
    keep_shares_faster_than(rate / 2, *followed, shares);
    note_progress(now.time, rate, largest_of(scaling_.largest_entries(shares)));
  } else {
    mark_share_ = 0;
  }
  has_followed_decay_ = has_followed_decay_ || rate > 0;
  return rate;
}

/// A seed needs a few e-folds to fall into the growing mode, and until then its own rate does not show that.
double SeedWatch::growth_rate(const Moment& now, const Array& shares, double least, bool is_after_switch) {
  constexpr double e_folds_of_onset = 5;
  if (is_after_switch) {
    const ArrayPtr deep = zeros_like(shares);
    fill(*deep, 1);
    keep_deep_rates(1, 0, noise_, shares, *deep);
    onset_rate_ = norm(*deep) > 0 ? growth_.bound_on_joint_rate(now, 1 / time_.end) : 0;
    onset_end_ = onset_rate_ > 0 ? now.time + e_folds_of_onset / onset_rate_ : 0;
  }
  double fastest = now.time < onset_end_ ? onset_rate_ : 0;
  const ArrayPtr growth = find_modes(now, shares, 1, least);
  if (growth.is_null()) return fastest;
  look_for_seeds(now);
  for (const auto& [variable, rate] : scaling_.largest_entries(*growth)) {
    if (seeds_.count(variable) != 0) fastest = std::max(fastest, rate);
  }
  return fastest;
}

double SeedWatch::rate(const Moment& now, double least, bool is_after_switch) {
  const std::size_t count = growth_.scalars().size();
  if (count < (time_.tolerance ? 1 : 2)) return 0;
  peaks_ = at_least(scaling_.largest_entries(*now.fields), peaks_);
  const ArrayPtr peaks = peak_levels(*now.fields);
  const ArrayPtr shares = zeros_like(*peaks);
  divide_entries(*now.fields, *peaks, *shares);
  const double growth = count > 1 ? growth_rate(now, *shares, least, is_after_switch) : 0;
  return time_.tolerance ? std::max(growth, decay_rate(now, *peaks, *shares, least)) : growth;
}

void SeedWatch::save(Notes& notes) const {
  notes["peaks of scalars"] = peaks_;
  notes["seeds"] = seeds_;
  notes["watch on seeds"] = {{"next look", next_look_},
                             {"last trial", last_trial_},
                             {"found", has_followed_decay_ ? 1 : 0},
                             {"noise", noise_},
                             {"time of mark", mark_time_},
                             {"share at mark", mark_share_},
                             {"rate of onset", onset_rate_},
                             {"end of onset", onset_end_}};
}

void SeedWatch::load(Notes& notes) {
  peaks_ = notes["peaks of scalars"];
  seeds_ = notes["seeds"];
  Sizes& saved = notes["watch on seeds"];
  next_look_ = saved["next look"];
  last_trial_ = saved["last trial"];
  has_followed_decay_ = saved["found"] != 0;
  noise_ = std::max(noise_, saved["noise"]);
  onset_rate_ = saved["rate of onset"];
  onset_end_ = saved["end of onset"];
  mark_time_ = saved["time of mark"];
  mark_share_ = saved["share at mark"];
}

}  // namespace larmor
