#include "physics/budgets.hpp"

#include "fronts/subcell_mesh.hpp"
#include "physics/fluid/moments.hpp"

namespace larmor {
namespace {

using quantity::of;

Names entries_of(const std::string& budget) {
  return budget == "energy" ? Names{"sides", "sources", "drive", "conduction"} : Names{"sides", "sources"};
}

double scalar_or_zero(const State& state, const std::string& name) {
  const auto found = state.scalars.find(name);
  return found == state.scalars.end() ? 0 : found->second;
}

/// On this rank.
std::array<double, 2> mass_and_energy(const Moments* fluid, const DeviceArray<double>& volumes) {
  std::array<double, 2> sums{};
  Kokkos::parallel_reduce(
      "larmor::mass and energy", range_over(volumes),
      KOKKOS_LAMBDA(std::ptrdiff_t node, double& mass, double& energy) {
        mass += volumes(node) * fluid[node].density;
        energy += volumes(node) * fluid[node].energy;
      },
      sums[0], sums[1]);
  return sums;
}

bool gives_mass_or_energy(const Node& node, const std::vector<FluidBlock>& fluids) {
  return std::any_of(fluids.begin(), fluids.end(), [&](const FluidBlock& fluid) {
    return node.adds_to(of(fluid.name, "density")) || node.adds_to(of(fluid.name, "energy"));
  });
}

}  // namespace

Term open_part(const Term& flux, const FluidBlock& fluid) {
  Term part{flux.name};
  part.reads_boundary_states = true;
  for (const BoundaryNode& entry : flux.boundary) {
    const auto is_its_wall = [&](const Condition& side) { return is_fluid_wall(side) && side.sides == entry.sides; };
    if (std::none_of(fluid.conditions.begin(), fluid.conditions.end(), is_its_wall)) part.boundary.push_back(entry);
  }
  return part;
}

Budgets::Budgets(const Model& model, LayoutPtr layout, const Plasma& plasma, bool is_steady)
    : model_(model), layout_(std::move(layout)), fluids_(plasma.fluids) {
  if (is_steady || (fluids_.empty() && !plasma.maxwell)) return;
  for (const FluidBlock& fluid : fluids_) budgets_.push_back(of(fluid.name, "mass"));
  if (std::any_of(fluids_.begin(), fluids_.end(), [](const FluidBlock& fluid) { return fluid.charge != 0; }))
    budgets_.emplace_back("charge");
  budgets_.emplace_back("energy");
  for (const std::string& budget : budgets_) {
    if (budget == "charge") columns_.push_back(of(budget, "total"));
    for (const std::string& entry : entries_of(budget)) columns_.push_back(of(budget, entry));
    columns_.push_back(of(budget, "remainder"));
  }

  std::vector<Term> fluxes, viscous, sources;
  for (const FluidBlock& fluid : fluids_) {
    fluxes.push_back(open_part(model.term(of(fluid.name, "flux")), fluid));
    if (!fluid.diffuses()) continue;
    Term& part = viscous.emplace_back(Term{of(fluid.name, "viscous")});
    part.boundary = model.term(part.name).boundary;
    part.reads_boundary_states = true;
  }
  // The Lorentz force and collisions only pass energy on.
  for (const Term& term : model.terms) {
    const auto is_its_term = [&](const SolidBlock& solid) { return term.name == of(solid.name, "penalty"); };
    if (term.nature != Nature::source && std::none_of(plasma.solids.begin(), plasma.solids.end(), is_its_term))
      continue;
    Term& part = sources.emplace_back(Term{term.name});
    std::copy_if(term.cell.begin(), term.cell.end(), std::back_inserter(part.cell),
                 [&](const Node& node) { return gives_mass_or_energy(node, fluids_); });
  }
  add_account({"sides", true, true}, fluxes);
  add_account({"sides", true}, viscous);
  add_account({"sources", true}, sources);
  if (!accounts_.empty()) volumes_ = to_device("node volumes", node_volumes(*model.domain));
  if (!plasma.maxwell) return;
  cells_ = make_layout(make_field(quantity::cell_sum, std::make_shared<Space>(model.domain, Family::l2, 0)));
  for (const auto& [entry, term] : field_powers(model_, *plasma.maxwell)) add_account({entry}, {term});
}

void Budgets::add_account(Account account, const std::vector<Term>& terms) {
  std::copy_if(terms.begin(), terms.end(), std::back_inserter(account.terms),
               [](const Term& term) { return !term.cell.empty() || !term.boundary.empty(); });
  if (account.terms.empty()) return;
  account.given = (account.is_of_fluids ? layout_ : cells_)->make_array();
  accounts_.push_back(std::move(account));
}

void Budgets::begin() {
  for (const Account& account : accounts_) fill(*account.given, 0);
}

void Budgets::note_stage(const StageShare& stage, const TermTest& acts) {
  for (Account& account : accounts_) {
    std::vector<bool> acting(account.terms.size());
    std::transform(account.terms.begin(), account.terms.end(), acting.begin(),
                   [&](const Term& term) { return acts(term.name); });
    if (std::count(acting.begin(), acting.end(), true) == 0) continue;
    if (account.forms.count(acting) == 0) {
      std::vector<Term> terms;
      std::copy_if(account.terms.begin(), account.terms.end(), std::back_inserter(terms),
                   [&](const Term& term) { return acts(term.name); });
      account.forms.try_emplace(acting, "budget of " + account.entry, model_, terms, layout_,
                                account.is_of_fluids ? layout_ : cells_);
    }
    account.forms.at(acting).add({stage.time, stage.weight}, *column_of(stage.state, 0), *account.given);
  }
}

void Budgets::book(const std::string& entry, const Array& given, State& state) const {
  std::vector<double> sums;
  for (const FluidBlock& fluid : fluids_) {
    const Field& field = *model_.field(of(fluid.name, "state"));
    for (const double sum : mass_and_energy(nodes_of<Moments>(*layout_, field, given), volumes_)) sums.push_back(sum);
  }
  model_.domain->mesh.comm.sum(sums.data(), sums.size());
  for (std::size_t s = 0; s < fluids_.size(); ++s) {
    state.scalars[of(of(fluids_[s].name, "mass"), entry)] += sums[2 * s];
    state.scalars[of("energy", entry)] += sums[2 * s + 1];
  }
}

void Budgets::settle(const Fronts& fronts, State& next) {
  for (const Account& account : accounts_) {
    if (account.is_captured) fronts.replace_inflow(*account.given);
    if (account.is_of_fluids) {
      book(account.entry, *account.given, next);
    } else {
      next.scalars[of("energy", account.entry)] += total(*account.given);
    }
  }
}

double Budgets::entered(const State& state, const std::string& budget, const std::string& entry) const {
  double sum = budget == "charge" ? 0 : scalar_or_zero(state, of(budget, entry));
  for (const FluidBlock& fluid : fluids_) {
    const std::string mass = of(fluid.name, "mass");
    const double from_floor =
        entry == "sources" ? scalar_or_zero(state, floor_columns(fluid).at(budget == "energy" ? 1 : 0)) : 0;
    if (budget == "charge") sum += fluid.charge / fluid.mass * (scalar_or_zero(state, of(mass, entry)) + from_floor);
    if (budget == "energy" || budget == mass) sum += from_floor;
  }
  return sum;
}

double Budgets::explained(const State& state, const std::string& budget) const {
  double sum = 0;
  for (const std::string& entry : entries_of(budget)) sum += entered(state, budget, entry);
  return sum;
}

void Budgets::close(State& state, const Totals& totals) const {
  for (const std::string& budget : budgets_) state.scalars[of(budget, "remainder")] = remainder(state, totals, budget);
}

void Budgets::open(State& state, const Totals& totals) const {
  for (const std::string& budget : budgets_)
    state.scalars[of(budget, "start")] =
        totals.at(budget) - explained(state, budget) - scalar_or_zero(state, of(budget, "remainder"));
}

double Budgets::remainder(const State& state, const Totals& totals, const std::string& budget) const {
  const auto start = state.scalars.find(of(budget, "start"));
  return start == state.scalars.end() ? 0 : totals.at(budget) - explained(state, budget) - start->second;
}

std::vector<double> Budgets::row(const State& state, const Totals& totals) const {
  std::vector<double> values;
  for (const std::string& budget : budgets_) {
    if (budget == "charge") values.push_back(totals.at(budget));
    for (const std::string& entry : entries_of(budget)) values.push_back(entered(state, budget, entry));
    values.push_back(remainder(state, totals, budget));
  }
  return values;
}

}  // namespace larmor
