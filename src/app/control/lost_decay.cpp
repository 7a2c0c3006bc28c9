#include "app/control/lost_decay.hpp"

#include <cmath>

namespace larmor {
namespace {

/// They are scaled up, so that those which have underflowed have a rate too.
void pick_doubtful(const Array& log_doubts, const Array& fields, Array& picked) {
  const double *doubt = read(log_doubts), *u = read(fields);
  double* v = write(picked);
  Kokkos::parallel_for(
      "larmor::doubtful", Range(0, local_size(picked)), KOKKOS_LAMBDA(std::ptrdiff_t i) {
        v[i] = doubt[i] == 0 ? 0 : std::copysign(std::fmax(1e100 * std::fabs(u[i]), 1e-200), u[i]);
      });
}

/// A doubt grows no faster than its entry, which a flux may hold down. One that is slight beside its entry ends, as
/// that is then fed from elsewhere. `excess` becomes 1 where a doubt rises and is over its bound.
void carry_doubts(double dt, const Array& mean_rates, const Array& before, const Array& after, const Array& bounds,
                  Array& log_doubts, Array& excess) {
  constexpr double slight = 1e-8;
  const double *rate = read(mean_rates), *old = read(before), *u = read(after), *bound = read(bounds);
  double *doubt = write(log_doubts), *is_over = write(excess);
  Kokkos::parallel_for(
      "larmor::carry doubts", Range(0, local_size(excess)), KOKKOS_LAMBDA(std::ptrdiff_t i) {
        if (doubt[i] == 0) return;
        const bool has_underflowed =
            std::fmin(std::fabs(old[i]), std::fabs(u[i])) < std::fmax(1e-280 * bound[i], 1e-300);
        const double seen = has_underflowed ? HUGE_VAL : std::fmax(0.0, std::log(std::fabs(u[i] / old[i])));
        const double e_folds = std::fmin(dt * rate[i], seen);
        doubt[i] += e_folds;
        if (e_folds > 0 && doubt[i] > std::log(bound[i])) is_over[i] = 1;
        if (doubt[i] < std::log(slight * std::fabs(u[i]))) doubt[i] = 0;
      });
}

/// A step of z e-folds errs by about z^4 / 40 of the result, and at most by all of it, or of the true one.
void add_doubts(double dt, const Array& outrun, const Array& before, const Array& after, Array& log_doubts) {
  const double *rate = read(outrun), *old = read(before), *u = read(after);
  double* doubt = write(log_doubts);
  Kokkos::parallel_for(
      "larmor::add doubts", Range(0, local_size(outrun)), KOKKOS_LAMBDA(std::ptrdiff_t i) {
        if (rate[i] == 0) return;
        const double z = dt * rate[i];
        const double added = std::log(std::fmin(1.0, z * z * z * z / 40)) +
                             std::fmax(std::log(std::fabs(u[i])), std::log(std::fabs(old[i])) - z);
        doubt[i] =
            doubt[i] == 0 ? added : std::fmax(added, doubt[i]) + std::log1p(std::exp(-std::fabs(added - doubt[i])));
      });
}

}  // namespace

ArrayPtr LostDecay::rates_of_doubts(const Moment& now) const {
  const ArrayPtr picked = zeros_like(*log_doubts_);
  ArrayPtr rates = zeros_like(*picked);
  pick_doubtful(*log_doubts_, *now.fields, *picked);
  probe_.find_local_rates(growth_.sources(), now, *picked, *rates);
  return rates;
}

Names LostDecay::note_step(const Moment& old, const Moment& next, double dt, const ArrayPtr& outrun,
                           const Array& bounds) {
  Names returned;
  if (!log_doubts_.is_null()) {
    const ArrayPtr rates = rates_of_doubts(old);
    const ArrayPtr excess = zeros_like(*rates);
    combine({{0.5, rates.get()}, {0.5, rates_of_doubts(next).get()}}, *rates);
    carry_doubts(dt, *rates, *old.fields, *next.fields, bounds, *log_doubts_, *excess);
    for (const auto& [variable, any] : scaling_.largest_entries(*excess)) {
      if (any > 0) returned.push_back(variable);
    }
    if (largest_of(scaling_.largest_entries(*log_doubts_)) == 0) log_doubts_.reset();
  }
  if (outrun.is_null()) return returned;
  if (log_doubts_.is_null()) log_doubts_ = zeros_like(*outrun);
  add_doubts(dt, *outrun, *old.fields, *next.fields, *log_doubts_);
  return returned;
}

}  // namespace larmor
