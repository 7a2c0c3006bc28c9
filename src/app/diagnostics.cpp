#include "app/diagnostics.hpp"

#include "larmor/detail/assembly/basic_nodes.hpp"

namespace larmor {
namespace {

using quantity::of;

const std::string unit_volume = "unit volume";
std::string measured(const std::string& column) { return "column " + column; }

/// What must stay finite; if its smallest value is asked for, positive too.
std::vector<Monitor::Request> watched(const Physics& physics) {
  std::vector<Monitor::Request> requests;
  for (const FluidBlock& fluid : physics.fluids) {
    requests.emplace_back(of(fluid.name, "n"), Summary::smallest);
    requests.emplace_back(of(fluid.name, "p"), Summary::smallest);
  }
  for (const ScalarBlock& scalar : physics.scalars) requests.emplace_back(of(scalar.name, "u"), Summary::largest);
  requests.emplace_back(quantity::total_energy, Summary::largest);
  return requests;
}

Monitor make_monitor(const Problem& problem, const Equations& equations) {
  Model model = equations.model;
  std::vector<Monitor::Request> requests = watched(problem.physics);
  const auto integrate = [&](const std::string& name) { requests.emplace_back(name, Summary::integral); };
  model.closures.push_back(formula_node(unit_volume, Expression::number(1)));
  integrate(unit_volume);
  integrate(quantity::total_energy);
  for (const FluidBlock& fluid : problem.physics.fluids) integrate(of(fluid.name, "density"));
  for (const auto& entry : model.sizes) integrate(entry.second);
  if (problem.physics.maxwell) {
    integrate(quantity::charge);
    integrate(quantity::divergence_squared);
    integrate(quantity::magnetic_field_squared);
  }
  for (const auto& [name, measure, where] : problem.output.measures)
    requests.emplace_back(model.define(measured(name), measure.expression), measure.summary);
  for (const Term& term : model.terms) {
    if (!term.crossing_rate.empty()) requests.emplace_back(term.crossing_rate, Summary::largest);
  }
  return {model, equations.layout, requests};
}

}  // namespace

Diagnostics::Diagnostics(const Problem& problem, const Equations& equations, const std::optional<GaussLaw>& gauss,
                         const Budgets& budgets)
    : problem_(problem),
      model_(equations.model),
      monitor_(make_monitor(problem, equations)),
      gauss_(gauss),
      budgets_(budgets) {
  for (const auto& [name, flux, where] : problem.output.fluxes) {
    Model model = model_;
    Term term{name};
    term.boundary = {{flux.sides, make_node<NormalPart>(name, quantity::normal, model.define(measured(name), flux.flux),
                                                        quantity::cell_sum)}};
    fluxes_.emplace_back(model, equations.layout, term);
  }
  for (const auto& [name, measure, where] : problem.output.measures) {
    if (problem.parameters.empty() || measure.summary != Summary::integral) continue;
    Model model = model_;
    const Node supply = supply_node(name, model.define(measured(name), measure.expression), quantity::cell_sum, 1);
    integrals_.emplace_back(name, CellSums(model, equations.layout, {name, {supply}}));
  }
}

Names Diagnostics::columns() const {
  Names names{"energy"};
  for (const FluidBlock& fluid : problem_.physics.fluids) names.push_back(of(fluid.name, "mass"));
  names.insert(names.end(), {"div_b", "gauss"});
  for (const auto& measure : problem_.output.measures) names.push_back(measure.name);
  for (const auto& flux : problem_.output.fluxes) names.push_back(flux.name);
  for (const FluidBlock& fluid : problem_.physics.fluids) {
    if (!fluid.has_floors()) continue;
    for (const std::string& name : floor_columns(fluid)) names.push_back(name);
  }
  for (const auto& integral : integrals_) {
    for (const auto& parameter : problem_.parameters)
      names.push_back(text("d(", integral.first, ")/d(", parameter.name, ")"));
  }
  for (const std::string& name : budgets_.columns()) names.push_back(name);
  return names;
}

Names Diagnostics::unasked_inflows() const {
  constexpr double least_share = 0.01;
  Names remarks;
  for (const FluidBlock& fluid : problem_.physics.fluids) {
    const auto has_side = [&](const std::string& kind) {
      return std::any_of(fluid.conditions.begin(), fluid.conditions.end(),
                         [&](const Condition& condition) { return condition.kind == kind; });
    };
    const std::string mass = of(fluid.name, "mass");
    const std::optional<int> column = place_among(columns(), of(mass, "sides"));
    if (!column || !has_side("outflow") || has_side("prescribed")) continue;
    const double share = row_.at(*column) / totals_.at(mass);
    if (share < least_share) continue;
    remarks.push_back(text(std::round(100 * share), "% of the mass of ", fluid.name,
                           " has come in through outflow sides, which feed the flow with what is just inside. "
                           "A prescribed side says what is outside"));
  }
  return remarks;
}

std::string Diagnostics::cause_of(const std::string& field, bool is_finite) const {
  const std::string block = field.substr(0, field.rfind('.'));
  const auto& fluids = problem_.physics.fluids;
  const auto fluid = std::find_if(fluids.begin(), fluids.end(), [&](const FluidBlock& f) { return f.name == block; });
  const bool is_fluid = fluid != fluids.end();
  const Names variables = is_fluid ? Names{of(block, "density"), of(block, "momentum"), of(block, "energy")}
                          : field == quantity::total_energy && problem_.physics.maxwell
                              ? Names{of(problem_.physics.maxwell->name, "E")}
                              : Names{field};
  Names terms;
  for (const Term& term : model_.terms) {
    const bool keeps_it_positive =
        is_fluid && contains({of(block, "flux"), of(block, "electric"), of(block, "magnetic")}, term.name);
    const auto acts = [&](const Node& node) {
      return std::any_of(variables.begin(), variables.end(),
                         [&](const std::string& variable) { return node.adds_to(variable); });
    };
    if (!keeps_it_positive && std::any_of(term.cell.begin(), term.cell.end(), acts)) terms.push_back(term.name);
  }
  Names causes;
  if (is_fluid && !fluid->captures_shocks)
    causes.push_back(text("Shock Capturing is false for ", block, ", so nothing keeps it positive at a front"));
  if (!terms.empty() && is_finite)
    causes.push_back(text("What takes more than there is (", joined(terms), ") must vanish with ", field,
                          ", or the fluid needs a floor"));
  if (!terms.empty() && !is_finite)
    causes.push_back(text("Look for an expression that is undefined there, or for an instability, in ", joined(terms)));
  return joined(causes, ". ");
}

void Diagnostics::refuse_if_unphysical() const {
  for (const auto& [name, summary] : watched(problem_.physics)) {
    const double value = monitor_(name, summary);
    if (!std::isnan(value) && (summary != Summary::smallest || value > 0)) continue;
    // With the fluids sound, only the fields can have spoilt the energy.
    const auto& maxwell = problem_.physics.maxwell;
    const std::string culprit = name == quantity::total_energy && maxwell ? text(maxwell->name, ".E or B") : name;
    throw Failure(std::isnan(value) ? Reason::not_finite : Reason::not_positive,
                  text(culprit, std::isnan(value) ? " is not finite" : text(" is ", value), " in the cell at ",
                       monitor_.place(name, summary)),
                  cause_of(name, !std::isnan(value)));
  }
}

/// Norms take squares, and would soon overflow.
void Diagnostics::refuse_if_vast() const {
  constexpr double most_mean_square = 1e200;
  for (const auto& [variable, size] : model_.sizes) {
    if (monitor_(size) > most_mean_square * monitor_(unit_volume))
      throw Failure(Reason::not_finite, variable + " has grown beyond 1e100",
                    "The solution grows without bound, or needs other units");
  }
}

void Diagnostics::measure(double time, const State& state) {
  const Array& all = *state.unknowns;
  const Array& u = *state.fields;
  monitor_.measure(time, u);
  refuse_if_unphysical();
  refuse_if_vast();
  row_ = {monitor_(quantity::total_energy)};
  for (const FluidBlock& fluid : problem_.physics.fluids) row_.push_back(monitor_(of(fluid.name, "density")));
  const double field = gauss_ ? monitor_(quantity::magnetic_field_squared) : 0;
  row_.push_back(field > 0 ? model_.domain->mesh.dimension() * std::sqrt(monitor_(quantity::divergence_squared) / field)
                           : 0);
  row_.push_back(gauss_residual_ = gauss_ ? gauss_->residual(state) : 0);
  left_charge_ = gauss_ && !problem_.physics.fluids.empty() ? gauss_->share_left(state) : 0;
  for (const auto& measure : problem_.output.measures)
    row_.push_back(monitor_(measured(measure.name), measure.value.summary));
  for (const CellSums& flux : fluxes_) row_.push_back(total(flux.measure(time, u)));
  for (const FluidBlock& fluid : problem_.physics.fluids) {
    if (!fluid.has_floors()) continue;
    for (const std::string& name : floor_columns(fluid)) row_.push_back(state.scalars.at(name));
  }
  for (const auto& integral : integrals_) {
    for (int k = 1; k < column_count(all); ++k)
      row_.push_back(total(integral.second.measure_derivative(Instant{time}.varying(k - 1), u, *column_of(all, k))));
  }
  totals_ = {{"energy", monitor_(quantity::total_energy)}, {"charge", gauss_ ? monitor_(quantity::charge) : 0}};
  for (const FluidBlock& fluid : problem_.physics.fluids)
    totals_[of(fluid.name, "mass")] = monitor_(of(fluid.name, "density"));
  for (const double value : budgets_.row(state, totals_)) row_.push_back(value);

  const double volume = monitor_(unit_volume);
  for (const auto& [variable, size] : model_.sizes) sizes_[variable] = monitor_(size) / volume;
  for (const Term& term : model_.terms) {
    if (!term.crossing_rate.empty()) crossing_rates_[term.name] = monitor_(term.crossing_rate, Summary::largest);
  }
}

}  // namespace larmor
