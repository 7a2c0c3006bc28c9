#include "app/static_fields.hpp"

#include <algorithm>
#include <iomanip>

#include "larmor/detail/assembly/basic_nodes.hpp"

namespace larmor {
namespace {

using quantity::of;

/// Light's rate times the step, from which on light is slowed.
constexpr double most_crossings = 1e4;

bool acts(const Equations& equations, const std::string& term) { return contains(equations.names_of_active(), term); }

}  // namespace

bool StaticFields::are_in(const Problem& problem, const Equations& equations) {
  const auto conducts = [&](const FluidBlock& fluid) { return acts(equations, of(fluid.name, "electric")); };
  const auto& maxwell = problem.physics.maxwell;
  return maxwell && acts(equations, of(maxwell->name, "curl")) &&
         std::none_of(problem.physics.fluids.begin(), problem.physics.fluids.end(), conducts);
}

Term StaticFields::extra_mass_of(const Problem& problem, const Equations& equations) {
  return mass_of_insulators(problem.physics, acts(equations, of(problem.physics.maxwell.value().name, "conduction")));
}

StaticFields::StaticFields(const Problem& problem, const Equations& equations, Machinery& machinery, RateProbe& probe,
                           const Moment& now)
    : equations_(equations),
      machinery_(machinery),
      block_(problem.physics.maxwell.value().name),
      time_(now.time),
      extra_mass_("extra mass", equations.model, {extra_mass_of(problem, equations)}, equations.layout,
                  equations.layout),
      light_rate_(std::abs(probe.fastest({of(block_, "curl")}, now))) {
  if (!acts(equations, of(block_, "conduction"))) return;
  // It is 1 / (mu sigma L^2) = (c / h)^2 (eps / sigma) (h / L)^2, and the domain is no longer than all its cells in a
  // row.
  const Mesh& mesh = equations.model.domain->mesh;
  const double nodes =
      std::pow(mesh.comm.sum(static_cast<double>(mesh.owned_cells)), 1.0 / mesh.dimension()) * problem.order;
  const double relaxation = std::abs(probe.fastest({of(block_, "conduction")}, now));
  if (relaxation > 0) soaking_rate_ = std::pow(light_rate_ / nodes, 2) / relaxation;
}

double StaticFields::extra_mass(double step) const { return std::pow(step * light_rate_ / most_crossings, 2); }

double StaticFields::freezing_step() const { return 1e16 * most_crossings / light_rate_; }

void StaticFields::complete(double step, const Array& u, Array& b) const {
  Instant instant{time_};
  instant.extra_mass = extra_mass(step);
  extra_mass_.add(instant, *column_of(u, 0), *column_of(b, 0));
  for (int k = 1; k < column_count(u); ++k)
    extra_mass_.add_derivative(instant.varying(k - 1), *column_of(u, 0), *column_of(u, k), *column_of(b, k));
  if (!stray_.is_null()) combine({{1.0, &b}, {-step, stray_.get()}}, b);
}

void StaticFields::keep_electric_field(Array& x) const {
  for (int k = 0; k < column_count(x); ++k)
    machinery_.scaling.clear([&](const std::string& name) { return name != of(block_, "E"); }, *column_of(x, k));
}

double StaticFields::settling_step() const { return most_crossings / light_rate_; }

bool StaticFields::has_unsettled_charge(const Array& u, const Array& rates, double tolerance) const {
  constexpr double least_rate = 0.1;  // Of a conductor whose charge settles, over that of light in a cell.
  if (!acts(equations_, of(block_, "conduction"))) return false;
  const std::string e = of(block_, "E");
  const auto weighed_by = [&](const std::string& formula, const Array& state) {
    Model model = equations_.model;
    const std::string weight =
        model.define("weight of E", Expression::over(formula, {of(block_, "permittivity"), of(block_, "conductivity")},
                                                     {{"rate", least_rate * light_rate_}}));
    const Term term{weight, {make_node<ScaledSupply<Vector>>(weight, weight, e, e)}};
    ArrayPtr result = zeros_like(state);
    Form(weight, model, {term}, equations_.layout, equations_.layout).add({time_}, state, *result);
    return result;
  };
  const ArrayPtr imbalance = zeros_like(u);
  fill_random(*imbalance, 1);
  if (norm(*weighed_by("b == 0 ? a : 0", *imbalance)) == 0) return false;

  const ArrayPtr in_poor_conductors = weighed_by("b > 0 && b < rate*a ? a : 0", u);
  machinery_.mass.solve_lumped(*in_poor_conductors);
  if (machinery_.scaling.mean_squares(*in_poor_conductors).at(e) <= tolerance * tolerance * machinery_.sizes.at(e))
    return false;
  copy(rates, *imbalance);
  keep_electric_field(*imbalance);
  constexpr double most_imbalance = 1e-5;
  return norm(*imbalance) > most_imbalance * norm(*weighed_by("b < rate*a ? b : 0", u));
}

bool StaticFields::find_stray_current(const Array& u, const Array& rates, double tolerance) {
  constexpr double most_share = 0.25;
  const ArrayPtr found = zeros_like(rates);
  copy(rates, *found);
  keep_electric_field(*found);
  const ArrayPtr scratch = zeros_like(*column_of(u, 0));
  const ArrayPtr drift = zeros_like(*scratch);
  copy(*column_of(*found, 0), *scratch);
  if (!stray_.is_null()) combine({{1.0, scratch.get()}, {-1.0, column_of(*stray_, 0).get()}}, *scratch);
  combine({{most_crossings / light_rate_, scratch.get()}}, *drift);
  machinery_.mass.solve_lumped(*drift);
  const std::string e = of(block_, "E");
  if (machinery_.scaling.mean_squares(*drift).at(e) <= tolerance * tolerance * machinery_.sizes.at(e)) return false;

  double largest = 0;
  for (const char* name : {"curl", "drive"}) {
    if (!acts(equations_, of(block_, name))) continue;
    fill(*scratch, 0);
    Form(name, equations_.model, {equations_.model.term(of(block_, name))}, equations_.layout, equations_.layout)
        .add({time_}, *column_of(u, 0), *scratch);
    keep_electric_field(*scratch);
    largest = std::max(largest, norm(*scratch));
  }
  stray_share_ = norm(*column_of(*found, 0)) / largest;
  if (!(stray_share_ <= most_share)) {
    throw Failure(Reason::no_steady_state,
                  text("no steady state was found: ", std::setprecision(2), 100 * stray_share_, "% of the current of ",
                       block_, " ends where nothing conducts, and charge piles up there"),
                  "Close the Current, or give it a Conductivity to return through");
  }
  stray_ = found;
  return true;
}

void StaticFields::tell_of_stray_current(const Console& console) const {
  if (stray_share_ <= 1e-2) return;
  console.warn(text("on this mesh the current of ", block_,
                    " has a divergence in an insulator; removing it changed the current by ", std::setprecision(2),
                    100 * stray_share_, "%"));
}

}  // namespace larmor
