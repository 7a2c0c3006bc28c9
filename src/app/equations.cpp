#include "app/equations.hpp"

#include <cmath>
#include <iomanip>

#include "assembly/basic_nodes.hpp"
#include "core/error.hpp"
#include "core/runtime.hpp"
#include "mesh/box.hpp"

namespace larmor {
namespace {

std::vector<Treatment> choose_treatments(const Problem& problem, const std::vector<Term>& terms) {
  Names names;
  std::vector<Treatment> treatments;
  for (const Term& term : terms) {
    names.push_back(term.name);
    treatments.push_back(matches("*.flux", term.name) ? Treatment::explicitly : Treatment::implicitly);
  }
  for (const auto& [pattern, treatment, where] : problem.term_rules) {
    bool used = false;
    for (std::size_t i = 0; i < names.size(); ++i) {
      if (!matches(pattern, names[i])) continue;
      treatments[i] = treatment;
      used = true;
    }
    if (!used) throw InputError(text(where, ": this matches no term. ", suggestion(pattern, names)));
  }
  return treatments;
}

void refuse_if_too_large(const Problem& problem, const Communicator& comm) {
  constexpr double most_unknowns_per_rank = 2e8;  // Dof packs an index and its flags into an int.
  const Equations few = Equations::in_miniature(problem);
  const double cells = problem.mesh.cells;
  const double needed = cells * few.bytes_per_cell(problem) / comm.size();
  const double available = memory_per_rank(comm);
  if (needed > available) {
    throw InputError(text(problem.mesh.where_size, std::setprecision(3), ": ", cells, " cells need about ",
                          needed / 1e9, " GB on each rank, and there are ", available / 1e9,
                          " GB. Use fewer cells or more nodes"));
  }
  if (cells * few.layout->owned_size() / few.model.domain->mesh.cells() / comm.size() > most_unknowns_per_rank) {
    throw InputError(
        text(problem.mesh.where_size, ": a rank can hold ", most_unknowns_per_rank, " unknowns. Use more ranks"));
  }
}

}  // namespace

Equations::Equations(const Problem& problem, const DomainPtr& domain)
    : model(make_model(problem.physics, domain)),
      layout(std::make_shared<Layout>(model.domain, model.fields)),
      requested(choose_treatments(problem, model.terms)),
      treatments(requested) {
  std::replace(treatments.begin(), treatments.end(), Treatment::automatic,
               problem.time.tableau.implicit_part ? Treatment::implicitly : Treatment::explicitly);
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

Equations Equations::in_miniature(const Problem& problem) {
  Box box{std::vector<int>(problem.mesh.shape.dimension, 1)};
  box.periodic = {true, true, true};
  box.simplex = problem.mesh.shape.simplex;
  Mesh mesh = make_box_mesh(Communicator(MPI_COMM_SELF), box);
  mesh.side_parts = problem.mesh.sides;
  return {problem, std::make_shared<Domain>(std::move(mesh), problem.order)};
}

Equations Equations::in_full(const Problem& problem, const Communicator& comm) {
  refuse_if_too_large(problem, comm);
  DomainPtr domain;
  try {
    domain = std::make_shared<Domain>(problem.mesh.build(comm), problem.order);
  } catch (const InputError& error) {
    throw InputError(problem.mesh.where + ": " + error.what());
  }
  return {problem, domain};
}

std::vector<Term> Equations::terms(Treatment treatment) const {
  std::vector<Term> chosen;
  for (std::size_t i = 0; i < treatments.size(); ++i) {
    if (treatments[i] == treatment) chosen.push_back(model.terms[i]);
  }
  return chosen;
}

Treatment Equations::treatment(const std::string& term) const {
  const auto found =
      std::find_if(model.terms.begin(), model.terms.end(), [&](const Term& t) { return t.name == term; });
  return treatments.at(found - model.terms.begin());
}

double Equations::bytes_per_cell(const Problem& problem) const {
  constexpr double number = sizeof(double);
  constexpr double matrix_entry = number + sizeof(int);
  const int dimension = model.domain->mesh.dimension();
  const double nodes = model.domain->quadrature.size();
  const double cells = model.domain->mesh.owned_cells;
  double unknowns = 0;
  double channels = 0;
  double shared_entries = 0;
  for (const FieldPtr& field : model.fields) {
    const int width = field->element().width(Derivative::value);
    unknowns += field->copies() * field->space->owned() / cells;
    channels += field->copies() * width * (field->strong ? 1 : 2);
    if (!field->strong) shared_entries += std::pow(field->element().size(), 2) + nodes * nodes;
  }
  const double mesh = 150.0 * model.domain->mesh.shape.corners();
  const int stages = problem.time.tableau.stages();
  const std::vector<Term> implicit = terms(Treatment::implicitly);
  if (implicit.empty()) return mesh + (stages + 5) * unknowns * number;

  constexpr int solver_vectors = 30;
  const double row_of_transport = 5 * 3 * dimension * (problem.order + 1);
  double transport = 0;
  for (const Term& term : implicit) transport += term.is_transport() ? 5 * nodes * row_of_transport : 0;
  return mesh + (2 * stages + solver_vectors) * unknowns * number + 0.7 * channels * channels * nodes * number +
         shared_entries * (matrix_entry + number + sizeof(int)) + 4 * transport * matrix_entry;
}

}  // namespace larmor
