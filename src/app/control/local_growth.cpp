#include "app/control/local_growth.hpp"

#include <cmath>
#include <set>

#include "app/time_scales.hpp"

namespace larmor {
namespace {

/// One damped step of Jacobi's iteration, from each entry's rate under all sources and under its own. `streaks` counts
/// the steps in a row in which an entry has gained more than in the one before, and more than round-off.
void relax(const Array& rates, const Array& own_rates, double least, Array& iterate, Array& gains, Array& streaks) {
  const double *rate = read(rates), *own = read(own_rates);
  double *v = write(iterate), *gain = write(gains), *streak = write(streaks);
  Kokkos::parallel_for(
      "larmor::relax", Range(0, local_size(iterate)), KOKKOS_LAMBDA(std::ptrdiff_t i) {
        if (std::fabs(v[i]) > 1e200) return;  // It has diverged, and would overflow.
        const double step = 0.5 * v[i] * (rate[i] - least) / (std::fabs(own[i]) + least);
        streak[i] = step > gain[i] && step > 1e-9 * std::fabs(v[i]) ? streak[i] + 1 : 0;
        gain[i] = step;
        v[i] += step;
      });
}

}  // namespace

LocalGrowth::LocalGrowth(const Problem& problem, const Equations& equations, const Scaling& scaling, RateProbe& probe)
    : scaling_(scaling),
      blocks_(equations.model.blocks),
      probe_(probe),
      sources_(equations.names_where([](const Term& term, Treatment) { return term.has_source(); })),
      terms_(equations.names_where([](const Term& term, Treatment) { return term.nature != Nature::oscillation; })) {
  if (sources_.empty() || !probe.reads_state(sources_)) return;
  for (const ScalarBlock& scalar : problem.physics.scalars) scalars_.push_back(quantity::of(scalar.name, "u"));
  Names candidates = scalars_;
  for (const FluidBlock& fluid : problem.physics.fluids) candidates.push_back(quantity::of(fluid.name, "density"));
  for (const std::string& variable : candidates) {
    const auto feeds = [&](const std::string& name) { return equations.model.term(name).adds_to(variable); };
    if (std::any_of(sources_.begin(), sources_.end(), feeds)) variables_.push_back(variable);
  }
}

void LocalGrowth::find_own_rate(const std::string& variable, const Moment& now, Array& rate) const {
  const ArrayPtr unit = zeros_like(rate);
  fill(*unit, 1);
  scaling_.keep_only(variable, *unit);
  probe_.apply(sources_, now, *unit, rate);
  scaling_.keep_only(variable, rate);
}

/// More mass at the same energy is colder, and a sink that slows in the cold would seem to be growth.
bool LocalGrowth::multiplies(const std::string& density, const Moment& now, double least) const {
  const ArrayPtr fluid = zeros_like(*now.fields);
  const ArrayPtr gain = zeros_like(*fluid);
  copy(*now.fields, *fluid);
  scaling_.clear([&](const std::string& name) { return blocks_.at(name) != blocks_.at(density); }, *fluid);
  probe_.apply(sources_, now, *fluid, *gain);
  divide_entries(*gain, *fluid, *gain);
  keep_excess(least, *gain);
  return scaling_.largest_entries(*gain).at(density) > 0;
}

double LocalGrowth::joint_rate(const Moment& now) const {
  if (scalars_.size() < 2 || variables_.empty()) return 0;
  const ArrayPtr level = zeros_like(*now.fields);
  fill(*level, 1);
  scaling_.clear([&](const std::string& name) { return !contains(scalars_, name); }, *level);
  Sizes alike = now.sizes;  // A seed's own size says nothing of what it will feed.
  for (const std::string& name : scalars_) alike[name] = 1;
  return probe_.growth_among_modes(terms_, {now.time, now.unknowns, alike}, *level, static_cast<int>(scalars_.size()));
}

std::vector<double> LocalGrowth::times_to_come(double now, const TimeSettings& time) {
  constexpr int count = 8;
  if (!time.drives_equations) return {now};
  std::vector<double> times;
  for (int k = 0; k < count; ++k) times.push_back(now + (time.end - now) * (k + 0.618) / count);
  for (const std::vector<double>* marks : {&time.breakpoints, &time.waypoints}) {
    const auto next = std::upper_bound(marks->begin(), marks->end(), now);
    std::for_each_n(next, std::min<std::ptrdiff_t>(marks->end() - next, count), [&](double mark) {
      if (mark < time.end) times.push_back(time_after_switch(time, mark));
    });
  }
  return times;
}

Names LocalGrowth::growing_alone(const Moment& now, double least, Array& own_rates) const {
  const ArrayPtr rate = zeros_like(own_rates);
  fill(own_rates, 0);
  Names found;
  for (const std::string& variable : variables_) {
    if (!contains(scalars_, variable)) continue;
    find_own_rate(variable, now, *rate);
    combine({{1.0, &own_rates}, {1.0, rate.get()}}, own_rates);
    keep_excess(least, *rate);
    if (scaling_.largest_entries(*rate).at(variable) > 0) found.push_back(variable);
  }
  return found;
}

/// Scalars that feed each other grow if and only if Jacobi's iteration for (A - least) v = 0 diverges, however stiff
/// they are: the splitting of an M-matrix is regular. The iteration is damped by half here.
Names LocalGrowth::growing_jointly(const Moment& now, double least, const Names& alone, const Array& own_rates) const {
  constexpr int iterations = 24, least_streak = 6;
  if (scalars_.size() < alone.size() + 2) return {};
  const ArrayPtr v = zeros_like(own_rates);
  const ArrayPtr rate = zeros_like(*v);
  const ArrayPtr gain = zeros_like(*v);
  const ArrayPtr streak = zeros_like(*v);
  fill(*v, 1);
  scaling_.clear([&](const std::string& name) { return !contains(scalars_, name) || contains(alone, name); }, *v);
  for (int k = 0; k < iterations; ++k) {
    probe_.find_local_rates(sources_, now, *v, *rate);
    relax(*rate, own_rates, least, *v, *gain, *streak);
  }
  Names found;
  for (const auto& [variable, longest] : scaling_.largest_entries(*streak)) {
    if (longest >= least_streak) found.push_back(variable);
  }
  return found;
}

double LocalGrowth::bound_on_joint_rate(const Moment& now, double least) const {
  const ArrayPtr own_rates = zeros_like(*now.fields);
  double rate = least;
  while (std::isfinite(rate) && !growing_jointly(now, rate, growing_alone(now, rate, *own_rates), *own_rates).empty())
    rate *= 2;
  return rate > least ? rate : 0;
}

Names LocalGrowth::may_grow(const Moment& now, const TimeSettings& time) const {
  const ArrayPtr others = zeros_like(*now.fields);
  const ArrayPtr state = zeros_like(*others);
  const ArrayPtr own_rates = zeros_like(*others);
  copy(*now.fields, *others);
  scaling_.clear([&](const std::string& name) { return contains(scalars_, name); }, *others);
  std::set<std::string> found;
  for (const double factor : {1.0, 0.0, 1e6}) {
    combine({{factor, now.fields.get()}, {1 - factor, others.get()}}, *state);
    for (const double then : times_to_come(now.time, time)) {
      if (found.size() == scalars_.size()) return scalars_;
      const Moment trial{then, *state, now.sizes};
      const Names alone = growing_alone(trial, 1 / time.end, *own_rates);
      for (const Names& names : {alone, growing_jointly(trial, 1 / time.end, alone, *own_rates)})
        found.insert(names.begin(), names.end());
    }
  }
  return {found.begin(), found.end()};
}

double LocalGrowth::rate(const Moment& now, double least, const Smoothing& smooth) const {
  if (variables_.empty()) return 0;
  const ArrayPtr mode = zeros_like(*now.fields);
  double fastest = 0;
  const Sizes peaks = scaling_.largest_entries(*now.fields);
  for (const std::string& variable : variables_) {
    if (peaks.at(variable) == 0) continue;  // It has no seed. The step in which it gets one is judged by its change.
    find_own_rate(variable, now, *mode);
    keep_excess(least, *mode);
    const double excess = scaling_.largest_entries(*mode).at(variable);
    if (excess == 0 || !std::isfinite(excess)) continue;
    if (!contains(scalars_, variable) && !multiplies(variable, now, least)) continue;
    if (smooth) smooth(0.5 / (least + excess), *mode);
    scaling_.keep_only(variable, *mode);
    fastest = std::fmax(fastest, probe_.rayleigh_quotient(terms_, now, variable, *mode));
  }
  return fastest;
}

}  // namespace larmor
