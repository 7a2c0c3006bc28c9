#include "app/control/threshold_watch.hpp"

#include <cmath>

namespace larmor {
namespace {

std::vector<Monitor::Request> extremes_of(const std::map<std::string, std::vector<double>>& thresholds) {
  std::vector<Monitor::Request> requests;
  for (const auto& entry : thresholds)
    requests.insert(requests.end(), {{entry.first, Summary::smallest}, {entry.first, Summary::largest}});
  return requests;
}

}  // namespace

ThresholdWatch::ThresholdWatch(const Problem& problem, const Equations& equations)
    : thresholds_(problem.time.thresholds), monitor_(equations.model, equations.layout, extremes_of(thresholds_)) {}

std::vector<std::pair<double, double>> ThresholdWatch::ranges_at(const Moment& now) {
  monitor_.measure(now.time, *now.fields);
  std::vector<std::pair<double, double>> ranges;
  for (const auto& entry : thresholds_)
    ranges.emplace_back(monitor_(entry.first, Summary::smallest), monitor_(entry.first, Summary::largest));
  return ranges;
}

double ThresholdWatch::share_until_reached(const Moment& old, const Moment& next) {
  constexpr double near = 1e-4;
  const auto before = ranges_at(old);
  const auto after = ranges_at(next);
  double share = 1;
  std::size_t k = 0;
  for (const auto& entry : thresholds_) {
    for (const double threshold : entry.second) {
      const double margin = near * std::abs(threshold);
      if (before[k].second < threshold - margin && after[k].second > threshold + margin)
        share = std::min(share, (threshold - before[k].second) / (after[k].second - before[k].second));
      if (before[k].first > threshold + margin && after[k].first < threshold - margin)
        share = std::min(share, (threshold - before[k].first) / (after[k].first - before[k].first));
    }
    ++k;
  }
  return share;
}

}  // namespace larmor
