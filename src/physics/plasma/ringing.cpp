#include "physics/plasma/ringing.hpp"

#include <algorithm>

#include "fronts/subcell_mesh.hpp"
#include "physics/fluid/moments.hpp"
#include "solvers/scaling.hpp"

namespace larmor {
namespace {

std::vector<Term> of_charged_fluids(const Plasma& plasma, const Names& kinds, const std::vector<Term>& terms) {
  Names names;
  for (const FluidBlock& fluid : plasma.fluids) {
    for (const std::string& kind : fluid.charge != 0 ? kinds : Names{}) names.push_back(quantity::of(fluid.name, kind));
  }
  std::vector<Term> chosen;
  std::copy_if(terms.begin(), terms.end(), std::back_inserter(chosen),
               [&](const Term& term) { return contains(names, term.name); });
  return chosen;
}

}  // namespace

Ringing::Ringing(const Model& model, LayoutPtr layout, const Plasma& plasma, const std::vector<Term>& explicit_terms,
                 const std::vector<Term>& implicit_terms)
    : layout_(std::move(layout)),
      electric_(model.field(quantity::of(plasma.maxwell.value().name, "E"))),
      volumes_(to_device("node volumes", node_volumes(*model.domain))),
      permittivities_(to_device("lumped permittivities", lumped_inertia(model, electric_))) {
  for (const FluidBlock& fluid : plasma.fluids) {
    if (fluid.charge != 0) fluids_.push_back(model.field(quantity::of(fluid.name, "state")));
  }
  const Names kinds{"flux", "electric", "magnetic"};
  make_form_ = [&model, layout = layout_, first = of_charged_fluids(plasma, kinds, explicit_terms),
                second = of_charged_fluids(plasma, kinds, implicit_terms)](bool is_implicit) {
    return Form("forces", model, is_implicit ? second : first, layout, layout);
  };
}

bool Ringing::can_arise(const Plasma& plasma, const std::vector<Term>& implicit_terms) {
  return plasma.maxwell && !of_charged_fluids(plasma, {"electric"}, implicit_terms).empty();
}

bool Ringing::shows(const Array& old, const Array& next) const {
  constexpr double least_share_of_own = 0.5, least_share_of_heat = 1e-6;
  const double *volumes = volumes_.data(), *permittivities = permittivities_.data();
  const int first = layout_->indices(*electric_).first_owned;
  const double *before = read(old) + first, *after = read(next) + first;
  // The energy of the change, that of the old state, and the heat of each fluid.
  std::vector<double> sums(2);
  Kokkos::parallel_reduce(
      "larmor::ringing of E", range_over(permittivities_),
      KOKKOS_LAMBDA(std::ptrdiff_t i, double& change, double& own) {
        change += 0.5 * permittivities[i] * (after[i] - before[i]) * (after[i] - before[i]);
        own += 0.5 * permittivities[i] * before[i] * before[i];
      },
      sums[0], sums[1]);
  for (const FieldPtr& fluid : fluids_) {
    const Moments *from = nodes_of<Moments>(*layout_, *fluid, old), *to = nodes_of<Moments>(*layout_, *fluid, next);
    double of_change = 0, kinetic = 0, thermal = 0;
    Kokkos::parallel_reduce(
        "larmor::ringing of a fluid", range_over(volumes_),
        KOKKOS_LAMBDA(std::ptrdiff_t i, double& change, double& own, double& heat) {
          const Vec<double> kick = to[i].momentum - from[i].momentum;
          const double half = 0.5 * volumes[i] / from[i].density,
                       moving = half * dot(from[i].momentum, from[i].momentum);
          change += half * dot(kick, kick);
          own += moving;
          heat += volumes[i] * from[i].energy - moving;
        },
        of_change, kinetic, thermal);
    sums[0] += of_change;
    sums[1] += kinetic;
    sums.push_back(thermal);
  }
  layout_->domain()->mesh.comm.sum(sums.data(), sums.size());
  return sums[0] > least_share_of_own * sums[1] &&
         sums[0] > least_share_of_heat * *std::min_element(sums.begin() + 2, sums.end());
}

/// d(m^2 / 2 rho) = u . dm - u^2 / 2 d rho
void Ringing::add_stage(const StageShare& stage, Array& sum) {
  std::optional<Form>& form = forms_.at(stage.implicit ? 1 : 0);
  if (!form) form.emplace(make_form_(stage.implicit));
  const ArrayPtr changes = zeros_like(sum);
  form->add({stage.time, stage.weight}, stage.state, *changes);
  for (const FieldPtr& fluid : fluids_) {
    const Moments* state = nodes_of<Moments>(*layout_, *fluid, stage.state);
    const Moments* change = nodes_of<Moments>(*layout_, *fluid, std::as_const(*changes));
    Moments* total = nodes_of<Moments>(*layout_, *fluid, sum);
    Kokkos::parallel_for(
        "larmor::work of a stage", range_over(volumes_), KOKKOS_LAMBDA(std::ptrdiff_t i) {
          const Vec<double> u = state[i].velocity();
          total[i].add(1, {change[i].density, change[i].momentum,
                           dot(u, change[i].momentum) - 0.5 * dot(u, u) * change[i].density});
        });
  }
}

/// The change of m^2 / 2 rho is exactly (u + u') / 2 . dm - u . u' / 2 d rho. That is linear, so collisions and sources
/// keep their part, and with it their heat.
void Ringing::find_correction(const Array& old, const Array& next, Array& sum) const {
  for (const FieldPtr& fluid : fluids_) {
    const Moments *from = nodes_of<Moments>(*layout_, *fluid, old), *to = nodes_of<Moments>(*layout_, *fluid, next);
    Moments* total = nodes_of<Moments>(*layout_, *fluid, sum);
    Kokkos::parallel_for(
        "larmor::false heat", range_over(volumes_), KOKKOS_LAMBDA(std::ptrdiff_t i) {
          const Vec<double> u = from[i].velocity(), v = to[i].velocity();
          const double gain = 0.5 * (dot(u + v, total[i].momentum) - dot(u, v) * total[i].density);
          total[i] = {0, {0, 0, 0}, gain - total[i].energy};
        });
  }
}

}  // namespace larmor
