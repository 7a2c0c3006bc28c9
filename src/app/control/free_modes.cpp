#include "app/control/free_modes.hpp"

#include <cmath>

namespace larmor {
namespace {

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

}  // namespace

void keep_deep_rates(double sign, double least, double most, const Array& shares, Array& rates) {
  const double* share = read(shares);
  double* rate = write(rates);
  Kokkos::parallel_for(
      "larmor::deep rates", Range(0, local_size(rates)), KOKKOS_LAMBDA(std::ptrdiff_t i) {
        rate[i] = std::fabs(share[i]) > 0 && std::fabs(share[i]) <= most && sign * rate[i] > least ? sign * rate[i] : 0;
      });
}

FreeModes::FreeModes(const Equations& equations, const Scaling& scaling, RateProbe& probe, const LocalGrowth& growth)
    : scaling_(scaling), probe_(probe), growth_(growth) {
  for (const std::string& name : growth.terms()) {
    const Term& term = equations.model.term(name);
    const auto is_changed = [&](const std::string& scalar) { return term.adds_to(scalar); };
    if (std::none_of(growth.scalars().begin(), growth.scalars().end(), is_changed)) continue;
    terms_of_scalars_.push_back(name);
    if (!term.transport_part().cell.empty() || !term.boundary.empty()) with_fluxes_.push_back(name);
  }
}

ArrayPtr FreeModes::of_sources(const Moment& now, const Array& shares, double most_share, double sign,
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
  probe_.find_rates_over(terms_of_scalars_, now, u, *net);
  keep_free_modes(sign, *of_change, *net, *rates);
  return is_anywhere() ? rates : ArrayPtr();
}

std::map<std::string, FreeModes::Leak> FreeModes::leaks(const Moment& now, double least) const {
  std::map<std::string, Leak> found;
  if (with_fluxes_.empty()) return found;
  for (const auto& [variable, rate] : probe_.rates_of_norms(with_fluxes_, now, true)) {
    if (-rate > least && contains(growth_.scalars(), variable)) found[variable].by_fluxes = -rate;
  }
  if (found.empty()) return found;
  const Sizes net = probe_.rates_of_norms(terms_of_scalars_, now, false);
  for (auto& [scalar, leak] : found) leak.net = -net.at(scalar);
  return found;
}

}  // namespace larmor
