#include "app/control/local_growth.hpp"

#include <cmath>

namespace larmor {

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

Names LocalGrowth::may_grow(const Moment& now, const TimeSettings& time) const {
  const int times = time.drives_equations ? 8 : 1;
  const ArrayPtr others = zeros_like(*now.fields);
  const ArrayPtr state = zeros_like(*others);
  const ArrayPtr rate = zeros_like(*others);
  copy(*now.fields, *others);
  scaling_.clear([&](const std::string& name) { return contains(scalars_, name); }, *others);
  Names found;
  for (const double factor : {1.0, 0.0, 1e6}) {
    combine({{factor, now.fields.get()}, {1 - factor, others.get()}}, *state);
    for (int k = 0; k < times; ++k) {
      for (const std::string& variable : variables_) {
        if (!contains(scalars_, variable) || contains(found, variable)) continue;
        find_own_rate(variable, {now.time + (time.end - now.time) * (k + 0.618) / times, *state, now.sizes}, *rate);
        keep_excess(1 / time.end, *rate);
        if (scaling_.largest_entries(*rate).at(variable) > 0) found.push_back(variable);
      }
    }
  }
  return found;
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
