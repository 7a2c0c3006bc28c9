#include "physics/plasma/ringing.hpp"

#include <algorithm>

#include "fronts/subcell_mesh.hpp"
#include "physics/fluid/moments.hpp"
#include "solvers/scaling.hpp"

namespace larmor {
namespace {

Names of_charged_fluids(const Plasma& plasma, const Names& kinds) {
  Names names;
  for (const FluidBlock& fluid : plasma.fluids) {
    for (const std::string& kind : fluid.charge != 0 ? kinds : Names{}) names.push_back(quantity::of(fluid.name, kind));
  }
  return names;
}

/// The change of m^2 / 2 rho is exactly (u + u') / 2 . dm - u . u' / 2 d rho, which can be shared out among the terms.
KOKKOS_INLINE_FUNCTION double missing_energy(const Vec<double>& u, const Vec<double>& v, const Moments& sum) {
  return 0.5 * (dot(u + v, sum.momentum) - dot(u, v) * sum.density) - sum.energy;
}

}  // namespace

Ringing::Ringing(const Model& model, LayoutPtr layout, const Plasma& plasma, const std::vector<Term>& explicit_terms,
                 const std::vector<Term>& implicit_terms)
    : model_(model),
      layout_(std::move(layout)),
      electric_(model.field(quantity::of(plasma.maxwell.value().name, "E"))),
      volumes_(to_device("node volumes", node_volumes(*model.domain))),
      permittivities_(to_device("lumped permittivities", lumped_inertia(model, electric_))) {
  for (const FluidBlock& fluid : plasma.fluids) {
    if (fluid.charge != 0) fluids_.push_back(model.field(quantity::of(fluid.name, "state")));
  }
  const Names forces = of_charged_fluids(plasma, {"flux", "electric", "magnetic"});
  const Names moved = of_charged_fluids(plasma, {"density", "momentum"});
  for (const bool is_implicit : {false, true}) {
    std::array<std::vector<Term>, 2> by_column;
    for (const Term& term : is_implicit ? implicit_terms : explicit_terms) {
      if (std::any_of(moved.begin(), moved.end(), [&](const std::string& variable) { return term.adds_to(variable); }))
        by_column.at(contains(forces, term.name) ? 0 : 1).push_back(term);
    }
    for (const int column : {0, 1}) {
      if (!by_column.at(column).empty()) parts_.push_back({is_implicit, column, by_column.at(column)});
    }
  }
}

bool Ringing::can_arise(const Plasma& plasma, const std::vector<Term>& implicit_terms) {
  const Names electric = of_charged_fluids(plasma, {"electric"});
  return std::any_of(implicit_terms.begin(), implicit_terms.end(),
                     [&](const Term& term) { return contains(electric, term.name); });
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
void Ringing::add_stage(const StageShare& stage, Array& sums) {
  for (Part& part : parts_) {
    if (part.is_implicit != stage.implicit) continue;
    if (!part.form) part.form.emplace("forces", model_, part.terms, layout_, layout_);
    const ArrayPtr changes = layout_->make_array(), sum = column_of(sums, part.column);
    part.form->add({stage.time, stage.weight}, stage.state, *changes);
    for (const FieldPtr& fluid : fluids_) {
      const Moments* state = nodes_of<Moments>(*layout_, *fluid, stage.state);
      const Moments* change = nodes_of<Moments>(*layout_, *fluid, *changes);
      Moments* total = nodes_of<Moments>(*layout_, *fluid, *sum);
      Kokkos::parallel_for(
          "larmor::work of a stage", range_over(volumes_), KOKKOS_LAMBDA(std::ptrdiff_t i) {
            const Vec<double> u = state[i].velocity();
            const double work = dot(u, change[i].momentum) - 0.5 * dot(u, u) * change[i].density;
            total[i].add(1, {change[i].density, change[i].momentum, work});
          });
    }
  }
}

/// What stiff friction misses is its true heat, so only the forces' share is made up. But a share is of the second
/// order in the step, and only the whole is of the method's. So the lesser of the two is taken.
void Ringing::find_correction(const Array& old, const Array& next, Array& sums) const {
  const ArrayPtr first = column_of(sums, 0), second = column_of(sums, 1);
  for (const FieldPtr& fluid : fluids_) {
    const Moments *from = nodes_of<Moments>(*layout_, *fluid, old), *to = nodes_of<Moments>(*layout_, *fluid, next);
    Moments *forces = nodes_of<Moments>(*layout_, *fluid, *first),
            *others = nodes_of<Moments>(*layout_, *fluid, *second);
    Kokkos::parallel_for(
        "larmor::false heat", range_over(volumes_), KOKKOS_LAMBDA(std::ptrdiff_t i) {
          const Vec<double> u = from[i].velocity(), v = to[i].velocity();
          const double share = missing_energy(u, v, forces[i]), whole = share + missing_energy(u, v, others[i]);
          forces[i] = {0,
                       {0, 0, 0},
                       (share < 0) != (whole < 0)          ? 0
                       : std::abs(share) < std::abs(whole) ? share
                                                           : whole};
        });
  }
}

}  // namespace larmor
