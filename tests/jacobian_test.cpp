#include <numeric>

#include "assembly/operators/gradient_check.hpp"
#include "support/every_term.hpp"

namespace larmor::test {
namespace {

void check_every_term(const std::string& settings) {
  const Problem problem = problem_of(settings);
  const Equations equations = Equations::in_full(problem, Communicator());
  const ArrayPtr u = noisy_state(problem, equations);
  for (const auto* terms : {&equations.model.terms, &equations.model.constraints}) {
    for (const Term& term : *terms) {
      const Form form(term.name, equations.model, {term}, equations.layout, equations.layout);
      EXPECT_LT(derivative_error(form, 0.3, *u), 1e-7) << term.name;
    }
  }
}

/// Cells that are given by a list each find all their own faces.
void expect_the_same_from_a_list(const std::string& settings) {
  const Problem problem = problem_of(settings);
  const Equations equations = Equations::in_full(problem, Communicator());
  const ArrayPtr u = noisy_state(problem, equations);
  std::vector<int> cells(equations.model.domain->mesh.owned_cells);
  std::iota(cells.begin(), cells.end(), 0);
  Form form("fluxes", equations.model, equations.model.terms, equations.layout, equations.layout);
  const ArrayPtr rate = zeros_like(*u), slope = zeros_like(*u);
  const auto add_both = [&](double weight) {
    form.add({0, weight}, *u, *rate);
    form.add_derivative({0, weight}, *u, *u, *slope);
    return std::pair(norm(*rate), norm(*slope));
  };
  const auto [whole_rate, whole_slope] = add_both(1);
  form.restrict_to(cells);
  const auto [rate_left, slope_left] = add_both(-1);
  EXPECT_LT(rate_left, 1e-13 * whole_rate) << settings;
  EXPECT_LT(slope_left, 1e-13 * whole_slope) << settings;
}

TEST(TenMoments, EveryTermHasItsDerivative) {
  for (const std::string& kind : kinds_of_side) check_every_term(ten_moment_terms(kind) + box(2, 3) + all_sides(2));
}

TEST(Faces, AFluxThatANeighbourFoundIsTheCellsOwn) {
  const std::string carried = gas + R"(Initial Conditions/gas.n=1 + 0.2*x; Initial Conditions/gas.p=1 + 0.1*y
      Initial Conditions/gas.u_x=0.3; Physics/c/Type=Scalar; Physics/c/Space=L2; Initial Conditions/c.u=1 + x*y
      Physics/c/f/Flux_x=c.u*gas.u_x; Physics/c/f/Flux_y=c.u^2*(1 + x); Physics/c/f/Flux_z=c.u
      Physics/c/f/Wave Speed=1 + 4*abs(c.u);)";
  for (int dimension = 1; dimension <= 3; ++dimension) {
    const int cells = std::array{75, 19, 9}.at(dimension - 1);
    expect_the_same_from_a_list(carried + periodic_box(dimension, cells) + "Physics/gas/Face Flux=HLLC;");
    expect_the_same_from_a_list(carried + box(dimension, cells) + bent(dimension) + all_sides(dimension) + order(1) +
                                "Boundary Conditions/all/gas=slip; Boundary Conditions/all/c=outflow;");
  }
}

TEST(Jacobian, IsExactForEveryTermOnPeriodicBoxes) {
  for (int dimension = 1; dimension <= 3; ++dimension) {
    check_every_term(stirred_plasma + periodic_box(dimension, 5 - dimension) + order(5 - dimension));
  }
}

TEST(Jacobian, IsExactForEveryTermOnBentCellsBetweenWalls) {
  for (int dimension = 1; dimension <= 3; ++dimension) {
    check_every_term(stirred_plasma + box(dimension, 3) + bent(dimension) + all_sides(dimension) + plasma_walls +
                     order(4 - dimension));
  }
}

TEST(Jacobian, IsExactForTransportSourcesAndOpenSides) {
  const Folder folder;
  for (int dimension = 1; dimension <= 3; ++dimension) {
    for (const std::string& cells : {std::string(), simplices})
      check_every_term(transport_terms(folder, dimension) + cells + box(dimension, 3) + bent(dimension) +
                       order(4 - dimension));
  }
}

TEST(Jacobian, IsExactUnderUpwindCoupling) {
  const std::string deck = stirred_plasma + box(2, 3) + bent(2) + all_sides(2) + plasma_walls +
                           "Physics/em/Coupling=upwind; Physics/em/External B_x=swirl;";
  for (const std::string& more : {order(1), order(3), simplices}) check_every_term(deck + more);
}

TEST(Jacobian, IsExactForTheEquationsOfADeck) {
  for (const std::string& cells : {std::string(), simplices}) {
    check_every_term(terms_of_a_deck() + cells + box(2, 3) + bent(2) + all_sides(2));
  }
}

TEST(Jacobian, IsExactWhereACellIsItsOwnNeighbour) {
  check_every_term(stirred_plasma + periodic_box(2, 1));
  check_every_term(stirred_plasma + periodic_box(3, 1) + simplices);
}

}  // namespace
}  // namespace larmor::test
