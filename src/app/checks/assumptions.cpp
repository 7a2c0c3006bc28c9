#include "app/checks/assumptions.hpp"

#include <iomanip>

#include "fem/measures.hpp"
#include "larmor/detail/assembly/basic_nodes.hpp"

namespace larmor {
namespace {

using quantity::of;

std::string unsigned_source(const PoissonBlock& poisson) { return of(poisson.name, "unsigned source"); }

/// Whether the rate can be taken to stay as it is beyond an end: it is flat there, or nothing against the largest.
bool ends_flat(const std::vector<double>& rates, bool is_upper) {
  const double last = is_upper ? rates.back() : rates.front();
  const double before = rates.at(is_upper ? rates.size() - 2 : 1);
  return last == before || last <= 1e-6 * *std::max_element(rates.begin(), rates.end());
}

}  // namespace

Assumptions::Assumptions(const Problem& problem, const Equations& equations, const Scaling& scaling,
                         const Diagnostics& diagnostics)
    : problem_(problem),
      equations_(equations),
      scaling_(scaling),
      diagnostics_(diagnostics),
      fluxes_(problem, equations, scaling),
      steep_scalars_(problem, equations) {
  if (FaintConduction::is_possible(problem, equations)) faint_conduction_.emplace(problem, equations);
  Model model = equations.model;
  std::vector<Monitor::Request> requests;
  const auto watch_range = [&](const std::string& name) {
    requests.insert(requests.end(), {{name, Summary::smallest}, {name, Summary::largest}});
  };
  for (const auto& coefficient : problem.changing_coefficients) watch_range(coefficient.name);
  for (const ReactionBlock& reaction : problem.physics.reactions) {
    if (reaction.table_rates.size() < 2 || equations.treatment(of(reaction.name, "reaction")) == Treatment::off)
      continue;
    tables_.push_back(&reaction);
    watch_range(of(reaction.name, "argument"));
  }
  for (const PoissonBlock& poisson : problem.physics.potentials) {
    if (!model.field(of(poisson.name, "phi"))->space->fixed_sides().empty()) continue;
    const std::string source = of(poisson.name, "source");
    closed_potentials_.push_back(
        {&poisson, CellSums(model, equations.layout, {source, {supply_node(source, source, quantity::cell_sum, 1)}})});
    model.define(unsigned_source(poisson), Expression::over("abs(a)", {source}));
    requests.insert(requests.end(), {{source, Summary::integral}, {unsigned_source(poisson), Summary::integral}});
  }
  if (!requests.empty()) monitor_.emplace(model, equations.layout, requests);
}

void Assumptions::check(const Moment& now, std::int64_t step, bool is_last, double first_gauss_residual) {
  check_net_sources(now);
  check_bounds();
  check_tables();
  check_charge(first_gauss_residual);
  if (!is_last && step % 8 != 0 && step >= 8) return;
  fluxes_.check(now);
  steep_scalars_.check(now);
  for (const ClosedPotential& potential : closed_potentials_) check_level(potential, now);
  if (faint_conduction_) faint_conduction_->check(now);
}

/// A coefficient that reads a field has that field's small undershoots.
void Assumptions::check_bounds() const {
  constexpr double undershoot = 1e-3;
  for (const auto& [name, bound, where] : problem_.changing_coefficients) {
    const double least = monitor_.value()(name, Summary::smallest);
    if (bound == Bound::positive ? least > 0 : least >= -undershoot * monitor_.value()(name, Summary::largest))
      continue;
    throw Failure(Reason::coefficient_out_of_range,
                  text(where, bound == Bound::positive ? ": it must be positive" : ": it cannot be negative",
                       ", but is ", least, " in the cell at ", monitor_.value().place(name, Summary::smallest)));
  }
}

void Assumptions::check_tables() const {
  constexpr double reach = 10;
  for (const ReactionBlock* reaction : tables_) {
    const double first = reaction->table_arguments.front();
    const double last = reaction->table_arguments.back();
    const std::string argument = of(reaction->name, "argument");
    for (const Summary end : {Summary::smallest, Summary::largest}) {
      const double value = monitor_.value()(argument, end);
      const bool is_far = end == Summary::largest ? value > last + (reach - 1) * std::max(last, last - first)
                          : first > 0             ? value < first / reach
                                                  : value < first - (reach - 1) * (last - first);
      if (!is_far || ends_flat(reaction->table_rates, end == Summary::largest)) continue;
      throw Failure(
          Reason::table_out_of_range,
          text("the Rate Table of ", reaction->name, " goes from ", first, " to ", last, ", and its Table Argument is ",
               value, " in the cell at ", monitor_.value().place(argument, end)),
          "Check the argument's units, or extend the table. Two equal rates at an end say that it stays so");
    }
  }
}

double Assumptions::screening_of(const ClosedPotential& potential, const Moment& now) const {
  if (!potential.block->reads_potential) return 0;
  const ArrayPtr level = zeros_like(*now.fields);
  fill(*level, 1);
  scaling_.keep_only(of(potential.block->name, "phi"), *level);
  return std::abs(total(potential.source.measure_derivative({now.time}, *now.fields, *level))) / scaling_.volume() *
         std::pow(extent(equations_.model.domain->mesh), 2);
}

/// Under weak screening a wrong level leaves too small a residual for the solver to see. The net source tells it.
void Assumptions::check_level(const ClosedPotential& potential, const Moment& now) const {
  constexpr double weak = 1e-3, most_share = 1e-2;
  const double screening = screening_of(potential, now);
  if (screening == 0 || screening > weak) return;
  const std::string& name = potential.block->name;
  const double error = std::abs(monitor_.value()(of(name, "source"))) / scaling_.volume() *
                       std::pow(extent(equations_.model.domain->mesh), 2) / screening;
  if (error <= most_share * std::sqrt(now.sizes.at(of(name, "phi")))) return;
  throw Failure(Reason::net_source,
                text("the Source of ", name, " depends too weakly on ", of(name, "phi"),
                     " to set its level, which is off by ", std::setprecision(2), error),
                "Prescribe it on a side, or leave it out of the Source if its level does not matter");
}

/// What is small against the terms of the source, such as the charges of two species, is taken for their error.
void Assumptions::check_net_sources(const Moment& now, bool is_guess) {
  constexpr double most_share = 1e-2;
  constexpr double most_share_of_terms = 1e-4;
  constexpr double least_screening = 1e-6;
  if (monitor_) monitor_->measure(now.time, *now.fields);
  for (const ClosedPotential& potential : closed_potentials_) {
    const auto& [poisson, sums] = potential;
    const double net = monitor_.value()(of(poisson->name, "source"));
    if (std::abs(net) <= most_share * monitor_.value()(unsigned_source(*poisson))) continue;
    // Screening sets the level of the potential, unless it is lost in round-off.
    if (screening_of(potential, now) > least_screening) continue;
    const ArrayPtr shaken = zeros_like(*now.fields);
    fill_random(*shaken, 1);
    multiply_entries(*now.fields, *shaken, *shaken);
    const double terms =
        norm(sums.measure_derivative({now.time}, *now.fields, *shaken)) * std::sqrt(problem_.mesh.cells);
    if (std::abs(net) <= most_share_of_terms * terms || (is_guess && poisson->reads_state)) continue;
    throw Failure(Reason::net_source, text("the Source of ", poisson->name, " adds up to ", net,
                                           ", and no side lets that out, so there is no solution"));
  }
}

/// With a drive or conduction, the charge may have come by that current, and is then counted twice.
void Assumptions::check_charge(double first_gauss_residual) const {
  constexpr double most_from_sources = 1e-4;
  constexpr double most_from_floors = 1e-3;
  const double excess = diagnostics_.gauss_residual() - first_gauss_residual - 2 * diagnostics_.left_charge();
  if (!(excess > most_from_sources)) return;
  Names causes;
  for (const FluidBlock& fluid : problem_.physics.fluids) {
    if (fluid.charge == 0) continue;
    for (const FluidSource& source : fluid.sources) {
      if (source.mass && equations_.treatment(of(fluid.name, source.name)) != Treatment::off)
        causes.push_back(text("the Mass of ", of(fluid.name, source.name)));
    }
    if (fluid.least_number > 0 && excess > most_from_floors) causes.push_back("the Density Floor of " + fluid.name);
  }
  if (causes.empty()) return;
  throw Failure(Reason::net_charge,
                text(joined(causes, " or "), " makes charge that no current brings, so Gauss's law is off by ",
                     std::setprecision(2), excess));
}

}  // namespace larmor
