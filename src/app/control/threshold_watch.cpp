#include "app/control/threshold_watch.hpp"

#include <cmath>

namespace larmor {
namespace {

std::string watched(std::size_t number) { return text("quantity with thresholds ", number); }

Monitor monitor_of(const std::vector<Thresholds>& thresholds, const Equations& equations) {
  Model model = equations.model;
  std::vector<Monitor::Request> requests;
  for (std::size_t k = 0; k < thresholds.size(); ++k) {
    const auto& [quantity, rival, values] = thresholds[k];
    const std::string name = watched(k);
    model.define(name, !rival ? quantity
                              : Expression::over("1 + (a - b)/(abs(a) + abs(b) + 1e-300)",
                                                 {model.define(name + ": first", quantity),
                                                  model.define(name + ": second", *rival)}));
    requests.insert(requests.end(), {{name, Summary::smallest}, {name, Summary::largest}});
  }
  return {model, equations.layout, requests};
}

/// The share of the way up from `before` to `after` at which the first of the values lies, or 1. `least_count` of them
/// must lie on that way, of which one may be at its start.
double share_of_rise(double before, double after, const std::vector<double>& values, double sign, int least_count) {
  constexpr double near = 1e-4;
  double share = 1;
  int count = 0;
  for (const double value : values) {
    const double threshold = sign * value, margin = near * std::abs(value);
    if (!(before <= threshold + margin && after > threshold + margin)) continue;
    ++count;
    if (before < threshold - margin) share = std::min(share, (threshold - before) / (after - before));
  }
  return count >= least_count ? share : 1;
}

}  // namespace

ThresholdWatch::ThresholdWatch(const Problem& problem, const Equations& equations)
    : thresholds_(problem.time.thresholds),
      least_count_(problem.time.step ? 2 : 1),
      monitor_(monitor_of(thresholds_, equations)) {}

bool ThresholdWatch::is_needed(const Problem& problem) {
  return std::any_of(problem.time.thresholds.begin(), problem.time.thresholds.end(),
                     [&](const Thresholds& entry) { return !problem.time.step || entry.values.size() > 1; });
}

std::vector<std::pair<double, double>> ThresholdWatch::ranges_at(const Moment& now) {
  monitor_.measure(now.time, *now.fields);
  std::vector<std::pair<double, double>> ranges(thresholds_.size());
  for (std::size_t k = 0; k < ranges.size(); ++k)
    ranges[k] = {monitor_(watched(k), Summary::smallest), monitor_(watched(k), Summary::largest)};
  return ranges;
}

double ThresholdWatch::share_until_reached(const Moment& old, const Moment& next) {
  const auto before = ranges_at(old);
  const auto after = ranges_at(next);
  double share = 1;
  for (std::size_t k = 0; k < thresholds_.size(); ++k) {
    const std::vector<double>& values = thresholds_[k].values;
    share = std::min({share, share_of_rise(before[k].second, after[k].second, values, 1, least_count_),
                      share_of_rise(-before[k].first, -after[k].first, values, -1, least_count_)});
  }
  return share;
}

}  // namespace larmor
