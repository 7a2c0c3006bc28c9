#pragma once

#include <algorithm>
#include <cmath>

namespace larmor {

/// A step may be this much longer than asked for, which is better than one more that is a sliver.
inline constexpr double step_slack = 1e-6;

/// The number of equal steps, none longer than `longest`, that cover `span`.
inline double steps_to_cover(double span, double longest) {
  return std::max(1.0, std::ceil(span / longest - step_slack));
}

/// The first multiple of the interval that lies clearly after `time`, or the end.
inline double next_multiple(double time, double interval, double end) {
  const double next = (std::floor(time / interval + step_slack) + 1) * interval;
  return next > end - step_slack * interval ? end : next;
}

}  // namespace larmor
