#include "app/equations.hpp"

#include "app/choose_coupling.hpp"
#include "app/memory_estimate.hpp"
#include "larmor/detail/assembly/basic_nodes.hpp"
#include "larmor/detail/core/error.hpp"
#include "mesh/box.hpp"

namespace larmor {
namespace {

/// A fluid's flux is explicit, advection is so where that is stable, and all that may be stiff is implicit.
Treatment default_treatment(const Term& term, const TimeSettings& time) {
  if (!time.tableau.implicit_part || term.nature == Nature::flow) return Treatment::explicitly;
  if (term.nature != Nature::advection) return Treatment::implicitly;
  return time.is_steady ? Treatment::explicitly : Treatment::automatic;
}

std::vector<Treatment> choose_treatments(const Problem& problem, const std::vector<Term>& terms) {
  Names names;
  std::vector<Treatment> treatments;
  for (const Term& term : terms) {
    names.push_back(term.name);
    treatments.push_back(problem.rule_for(term.name).value_or(default_treatment(term, problem.time)));
  }
  for (const auto& rule : problem.term_rules) {
    if (std::none_of(names.begin(), names.end(), [&](const std::string& name) { return matches(rule.name, name); }))
      throw InputError(text(rule.where, ": this matches no term. ", suggestion(rule.name, names)));
  }
  // A CFL number needs a term to go by.
  const auto may_be_explicit = [](Treatment side) {
    return side == Treatment::explicitly || side == Treatment::automatic;
  };
  if (!problem.time.cfl || std::any_of(treatments.begin(), treatments.end(), may_be_explicit)) return treatments;
  for (std::size_t i = 0; i < terms.size(); ++i) {
    if (terms[i].nature == Nature::diffusion && !problem.rule_for(names[i])) treatments[i] = Treatment::automatic;
  }
  return treatments;
}

Physics with_coupling(const Problem& problem, CouplingRule coupling) {
  Physics physics = problem.physics;
  if (!physics.maxwell) return physics;
  physics.maxwell->coupling = physics.maxwell->coupling.value_or(coupling);
  for (const FluidBlock& fluid : physics.fluids) {
    const bool is_explicit = !problem.time.tableau.implicit_part ||
                             problem.rule_for(quantity::of(fluid.name, "electric")) == Treatment::explicitly;
    if (fluid.charge != 0 && is_explicit && !problem.time.is_steady)
      physics.maxwell->explicit_fluids.push_back(fluid.name);
  }
  return physics;
}

}  // namespace

Equations::Equations(const Problem& problem, const DomainPtr& domain, CouplingRule coupling)
    : model(make_model(with_coupling(problem, coupling), domain)),
      layout(std::make_shared<Layout>(model.domain, model.fields)),
      requested(choose_treatments(problem, model.terms)),
      treatments(requested) {
  for (std::size_t i = 0; i < treatments.size(); ++i) {
    if (treatments[i] != Treatment::automatic) continue;
    const bool is_explicit = !problem.time.tableau.implicit_part || model.terms[i].nature == Nature::advection;
    treatments[i] = is_explicit ? Treatment::explicitly : Treatment::implicitly;
  }
  for (const auto& definition : problem.definitions) {
    model.closures.push_back(formula_node(definition.name, definition.value));
  }
  for (int k = 0; k < static_cast<int>(problem.parameters.size()); ++k) {
    const auto& [name, value, where] = problem.parameters[k];
    model.closures.push_back(make_node<Parameter>(name, value, k, name));
  }
  Names implicit;
  for (const Term& term : terms(Treatment::implicitly)) implicit.push_back(term.name);
  if (!implicit.empty() && !problem.time.tableau.implicit_part) {
    throw InputError(text(problem.time.where_method, ": ", problem.time.tableau.name,
                          " takes only explicit terms, but these are implicit: ", joined(implicit)));
  }
}

Equations Equations::in_miniature(const Problem& problem, CouplingRule coupling) {
  Box box{std::vector<int>(problem.mesh.shape.dimension, 1)};
  box.periodic = {true, true, true};
  box.simplex = problem.mesh.shape.simplex;
  Mesh mesh = make_box_mesh(Communicator(MPI_COMM_SELF), box);
  mesh.side_parts = problem.mesh.sides;
  return {problem, std::make_shared<Domain>(std::move(mesh), problem.order), coupling};
}

Equations Equations::in_full(const Problem& problem, const Communicator& comm) {
  refuse_if_too_large(problem, CouplingRule::full, comm);
  DomainPtr domain;
  try {
    domain = std::make_shared<Domain>(problem.mesh.build(comm), problem.order);
  } catch (const InputError& error) {
    throw InputError(problem.mesh.where + ": " + error.what());
  }
  Equations equations(problem, domain);
  if (!problem.physics.maxwell || problem.physics.maxwell->coupling) return equations;
  const CouplingRule coupling = choose_coupling(problem, equations);
  if (coupling == CouplingRule::full) return equations;
  refuse_if_too_large(problem, coupling, comm);
  return {problem, domain, coupling};
}

std::vector<Term> Equations::terms(Treatment treatment) const {
  std::vector<Term> chosen;
  for (std::size_t i = 0; i < treatments.size(); ++i) {
    if (treatments[i] == treatment) chosen.push_back(model.terms[i]);
  }
  return chosen;
}

Names Equations::names_where(const TermTest& passes) const {
  Names names;
  for (std::size_t i = 0; i < treatments.size(); ++i) {
    if (treatments[i] != Treatment::off && passes(model.terms[i], treatments[i])) names.push_back(model.terms[i].name);
  }
  return names;
}

Treatment Equations::treatment(const std::string& term) const {
  const auto found =
      std::find_if(model.terms.begin(), model.terms.end(), [&](const Term& t) { return t.name == term; });
  return treatments.at(found - model.terms.begin());
}

}  // namespace larmor
