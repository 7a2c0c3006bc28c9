#include "physics/plasma/harmonic_fields.hpp"

#include "fem/transfer.hpp"
#include "physics/plasma/potential_solver.hpp"

namespace larmor {
namespace {

std::vector<ArrayPtr> curl_free_fields(const DomainPtr& domain, const std::vector<int>& grounded) {
  const auto edges_for = [&](const std::vector<int>& fixed) {
    return make_layout(make_field("E", std::make_shared<Space>(domain, Family::hcurl, domain->order, fixed)));
  };
  const LayoutPtr edges = edges_for({});
  const LayoutPtr held = edges_for(grounded);
  std::vector<ArrayPtr> fields;
  const auto keep_if_allowed = [&](const ArrayPtr& field) {
    const ArrayPtr tangential = zeros_like(*field);
    copy_entries(held->fixed_unknowns(), *field, *tangential);
    if (norm(*tangential) < 1e-12 * norm(*field)) fields.push_back(field);
  };
  const ArrayPtr uniform = unit_vectors(*edges);
  for (int axis = 0; axis < 3; ++axis) keep_if_allowed(column_of(*uniform, axis));

  const LayoutPtr potentials = potentials_for(domain, {});
  const MatrixPtr gradient = transfer_matrix(*potentials, Derivative::gradient, *edges);
  const ArrayPtr ones = potentials->make_array();
  fill(*ones, 1);
  for (const int side : grounded) {
    const ArrayPtr on_side = potentials->make_array();
    const ArrayPtr field = edges->make_array();
    copy_entries(potentials_for(domain, {side})->fixed_unknowns(), *ones, *on_side);
    multiply(*gradient, *on_side, *field);
    keep_if_allowed(field);
  }
  return fields;
}

}  // namespace

std::vector<ArrayPtr> harmonic_fields(const DomainPtr& domain, const std::vector<int>& grounded,
                                      const std::function<ArrayPtr(const Array&)>& times_mass,
                                      const std::function<ArrayPtr(const Array&)>& without_divergence) {
  constexpr double least_remainder = 1e-6;
  const auto product = [&](const Array& a, const Array& b) { return dots(a, {times_mass(b).get()}).front(); };
  std::vector<ArrayPtr> basis;
  for (const ArrayPtr& candidate : curl_free_fields(domain, grounded)) {
    const ArrayPtr field = without_divergence(*candidate);
    for (const ArrayPtr& earlier : basis)
      combine({{1.0, field.get()}, {-product(*earlier, *field), earlier.get()}}, *field);
    const double square = product(*field, *field);
    if (square < least_remainder * least_remainder * product(*candidate, *candidate)) continue;
    combine({{1 / std::sqrt(square), field.get()}}, *field);
    basis.push_back(field);
  }
  return basis;
}

}  // namespace larmor
