#include "app/control/local_growth.hpp"

#include <cmath>

namespace larmor {

LocalGrowth::LocalGrowth(const Problem& problem, const Equations& equations, const Scaling& scaling, RateProbe& probe)
    : scaling_(scaling),
      probe_(probe),
      sources_(equations.names_where([](const Term& term, Treatment) { return term.has_source(); })),
      terms_(equations.names_where([](const Term& term, Treatment) { return term.nature != Nature::oscillation; })) {
  if (sources_.empty() || !probe.reads_state(sources_)) return;
  Names candidates;
  for (const ScalarBlock& scalar : problem.physics.scalars) candidates.push_back(quantity::of(scalar.name, "u"));
  for (const FluidBlock& fluid : problem.physics.fluids) candidates.push_back(quantity::of(fluid.name, "density"));
  for (const std::string& variable : candidates) {
    const auto feeds = [&](const std::string& name) { return equations.model.term(name).adds_to(variable); };
    if (std::any_of(sources_.begin(), sources_.end(), feeds)) variables_.push_back(variable);
  }
}

double LocalGrowth::rate(const Moment& now, double least, const Smoothing& smooth) const {
  if (variables_.empty()) return 0;
  const ArrayPtr mode = zeros_like(*now.fields);
  const ArrayPtr product = zeros_like(*mode);
  double fastest = 0;
  for (const std::string& variable : variables_) {
    const auto keep_variable = [&](Array& x) {
      scaling_.clear([&](const std::string& name) { return name != variable; }, x);
    };
    fill(*product, 1);
    keep_variable(*product);
    probe_.apply(sources_, now, *product, *mode);
    keep_variable(*mode);
    keep_excess(least, *mode);
    const double excess = scaling_.largest_entries(*mode).at(variable);
    if (excess == 0 || !std::isfinite(excess)) continue;
    if (smooth) smooth(0.5 / (least + excess), *mode);
    keep_variable(*mode);
    probe_.apply(terms_, now, *mode, *product);
    fastest = std::fmax(
        fastest, scaling_.mean_products(*mode, *product).at(variable) / scaling_.mean_squares(*mode).at(variable));
  }
  return fastest;
}

}  // namespace larmor
