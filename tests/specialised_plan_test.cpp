// What a CPU makes of a plan, against the plan's own steps.

#include <random>

#include "assembly/operators/assembled_form.hpp"
#include "support/every_term.hpp"

namespace larmor::test {
namespace {

/// The residual, J v, and the product with a matrix that has been assembled twice.
std::vector<ArrayPtr> products_with(const char* kernels, const Equations& equations, const Array& u, bool with_matrix) {
  const char* given = getenv("LARMOR_KERNELS");
  const std::string before = given != nullptr ? given : "";
  setenv("LARMOR_KERNELS", kernels, 1);
  const LayoutPtr& layout = equations.layout;
  std::vector<Term> terms = equations.model.terms;
  terms.insert(terms.end(), equations.model.constraints.begin(), equations.model.constraints.end());
  const Form form("all terms", equations.model, terms, layout, layout);
  const Instant instant{0.3, 0.7};
  const ArrayPtr v = zeros_like(u);
  fill_random(*v, 5);
  std::vector<ArrayPtr> results{zeros_like(u), zeros_like(u)};
  form.add(instant, u, *results[0]);
  form.add_derivative(instant, u, *v, *results[1]);
  if (with_matrix) {
    const Linearisation linearisation(form);
    const AssembledForm assembled(form.kernel(), linearisation.matrices(), layout, layout);
    linearisation.update(instant, u);
    assembled.update();
    assembled.update();
    multiply(*assembled.matrix(), *v, *results.emplace_back(zeros_like(u)));
  }
  setenv("LARMOR_KERNELS", before.c_str(), 1);
  return results;
}

void expect_same_products(const std::string& settings, bool with_matrix = true) {
  SCOPED_TRACE(settings.substr(settings.size() - std::min<std::size_t>(settings.size(), 600)));
  const Problem problem = problem_of(settings);
  const Equations equations = Equations::in_full(problem, Communicator());
  const ArrayPtr u = noisy_state(problem, equations);
  const std::vector<ArrayPtr> expected = products_with("interpreted", equations, *u, with_matrix),
                              found = products_with("auto", equations, *u, with_matrix);
  for (std::size_t k = 0; k < expected.size(); ++k) {
    combine({{1.0, found[k].get()}, {-1.0, expected[k].get()}}, *found[k]);
    EXPECT_LT(norm(*found[k]), 1e-13 * norm(*expected[k])) << k;
  }
}

const std::string warming = diffusing("c", "(1 + c.u^2)") + "Initial Conditions/c.u=1 + x*y - z/2;";

TEST(SpecialisedPlans, AgreeOnDiffusionAtEachOrderAndShape) {
  for (int dimension = 1; dimension <= 3; ++dimension) {
    const std::string deck = warming + "Physics/c/heat/Source=1 - c.u^3;";
    for (int degree = 1; degree <= 4; ++degree) {
      const std::string mesh = box(dimension, degree == 1 ? 10 : 3) + all_sides(dimension) + order(degree);
      for (const std::string& shape : {std::string(), bent(dimension), degree < 4 ? simplices : ""})
        expect_same_products(deck + mesh + shape + "Boundary Conditions/all/c=insulated;");
    }
    expect_same_products(deck + box(dimension, 12) + all_sides(dimension) + order(1) +
                         "Boundary Conditions/all/c=prescribed; Boundary Conditions/all/c.u=1;");
  }
}

TEST(SpecialisedPlans, LongAgreeOnEveryTerm) {
  const Folder folder;
  expect_same_products(stirred_plasma + "Physics/em/Coupling=upwind;" + periodic_box(2, 5));
  expect_same_products(stirred_plasma + periodic_box(3, 3) + order(1));
  for (int dimension = 1; dimension <= 2; ++dimension) {
    for (const std::string& shape : {std::string(), bent(dimension)}) {
      expect_same_products(transport_terms(folder, dimension) + box(dimension, 4) + shape, dimension == 1);
      expect_same_products(terms_of_a_deck() + box(dimension, 4) + shape + all_sides(dimension));
    }
  }
  for (const std::string& kind : kinds_of_side)
    expect_same_products(ten_moment_terms(kind) + box(2, 3) + all_sides(2), false);
}

/// One that is finite and smooth almost everywhere, in which parts recur.
std::string random_formula(std::mt19937& random, int depth, Names& parts) {
  static const Names forms{"(A + B)",
                           "(A - B)",
                           "A*B",
                           "(-A)",
                           "A/(2 + (B)^2)",
                           "sin(A)",
                           "sqrt(1 + (A)^2)",
                           "abs(A)",
                           "max(A, B)",
                           "(A < B ? A : 2*B)",
                           "atan2(A, 3 + cos(B))",
                           "(2 + tanh(A))^sin(B)",
                           "(A >= 1 && B != 0)"};
  if (depth == 0) return parts[random() % parts.size()];
  const std::string a = random_formula(random, depth - 1, parts),
                    b = random_formula(random, static_cast<int>(random() % depth), parts);
  std::string formula;
  for (const char letter : forms[random() % forms.size()])
    formula += letter == 'A' ? a : letter == 'B' ? b : std::string{letter};
  if (formula.size() < 60) parts.push_back(formula);
  return formula;
}

TEST(SpecialisedPlans, AgreeOnRandomFormulas) {
  std::mt19937 random(16);  // NOLINT(cert-msc32-c,cert-msc51-cpp): the test must repeat
  for (int trial = 0; trial < 60; ++trial) {
    Names parts{"c.u", "dx(c.u)", "dy(c.u)", "x", "t", "0.7", "1"};
    std::string deck = warming + periodic_box(2, 3) + order(1 + trial % 4);
    for (const char* key : {"Source", "Flux_x", "Flux_y"})
      deck += text("Physics/c/random/", key, "=", random_formula(random, 4, parts), ";");
    expect_same_products(deck);
  }
}

TEST(SpecialisedPlans, RoundAsTheExpressionSays) {
  for (const char* source : {"x >= y ? sqrt(x^2 - y^2)^2 : 0", "x >= y ? sqrt(0.1*x - 0.1*y)^2 : 0", "sqrt(x*y - y*x)",
                             "atan2(zero - (y - y), -1 - x)"})
    expect_same_products(warming + periodic_box(2, 4) +
                         text("Definitions/zero=0; Physics/c/heat/Source=", source, ";"));
}

TEST(SpecialisedPlans, GiveNoSlopeToAnInfinityThatDoesNotVary) {
  expect_same_products(warming + periodic_box(1, 5) + "Physics/c/heat/Source=c.u*exp(-(1/(x - x))*(1 + t)) + c.u;");
}

}  // namespace
}  // namespace larmor::test
