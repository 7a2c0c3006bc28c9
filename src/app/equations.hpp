#pragma once

#include "app/problem.hpp"

namespace larmor {

/// A problem's model on a mesh, with the side that each term is on.
struct Equations {
  /// The last argument settles a Coupling that the deck leaves open.
  Equations(const Problem& problem, const DomainPtr& domain, CouplingRule coupling = CouplingRule::full);

  /// On one periodic brick, on each rank by itself: cheap, and enough to know the terms and what a cell costs.
  static Equations in_miniature(const Problem& problem, CouplingRule coupling = CouplingRule::full);
  /// On the problem's mesh. Throws an InputError before building any of it if it cannot fit.
  static Equations in_full(const Problem& problem, const Communicator& comm);

  const std::string& name_of_coupling() const { return coupling_names.at(static_cast<int>(coupling_of(model))); }
  std::vector<Term> terms(Treatment treatment) const;
  using TermTest = std::function<bool(const Term&, Treatment)>;
  /// The names of the terms that are not off and that pass, each with its side.
  Names names_where(const TermTest& passes) const;
  Names names_of_active() const {
    return names_where([](const Term&, Treatment) { return true; });
  }
  Treatment treatment(const std::string& term) const;

  Model model;
  LayoutPtr layout;
  std::vector<Treatment> requested;   ///< For each of the model's terms.
  std::vector<Treatment> treatments;  ///< The same, with the automatic ones on a side.
};

}  // namespace larmor
