// Generated kernels against the interpreter. On CUDA they run on the GPU.

#include "assembly/operators/assembled_form.hpp"
#include "support/emulator.hpp"
#include "support/every_term.hpp"

namespace larmor::test {
namespace {

/// `find` adds to a vector that starts at 0.
void expect_agreement(const GeneratedKernels& kernels, const Array& like, const std::string& what,
                      const std::function<void(Array&)>& find) {
  const ArrayPtr expected = zeros_like(like), found = zeros_like(like);
  GeneratedKernels::choose(KernelChoice::interpreted);
  find(*expected);
  const int launches = kernels.launches();
  GeneratedKernels::choose(KernelChoice::generated);
  find(*found);
  GeneratedKernels::choose(KernelChoice::interpreted);
  EXPECT_GT(Communicator().sum(kernels.launches() - launches), 0) << what;
  combine({{1.0, found.get()}, {-1.0, expected.get()}}, *found);
  EXPECT_LT(norm(*found), 1e-13 * norm(*expected)) << what;
}

void expect_agreement_of_operators(const std::string& settings, bool with_matrices, bool asks_nvrtc = false) {
  SCOPED_TRACE(settings.substr(settings.size() - std::min<std::size_t>(settings.size(), 400)));
  const GeneratedKernels kernels(asks_nvrtc);
  const Problem problem = problem_of(settings);
  const Equations equations = Equations::in_full(problem, Communicator());
  const LayoutPtr& layout = equations.layout;
  const ArrayPtr u = noisy_state(problem, equations), v = zeros_like(*u);
  fill_random(*v, 5);
  std::vector<Term> terms = equations.model.terms;
  terms.insert(terms.end(), equations.model.constraints.begin(), equations.model.constraints.end());
  const Form form("all terms", equations.model, terms, layout, layout);
  const Instant instant{0.3, 0.7};
  expect_agreement(kernels, *u, "residual", [&](Array& r) { form.add(instant, *u, r); });
  expect_agreement(kernels, *u, "J v", [&](Array& r) { form.add_derivative(instant, *u, *v, r); });
  if (!with_matrices) return;
  const Linearisation linearisation(form);
  expect_agreement(kernels, *u, "J at points", [&](Array& r) {
    linearisation.update(instant, *u);
    for (const PointMatrices& matrices : linearisation.matrices())
      LinearForm("products", form.kernel(), matrices, layout, layout).add(*v, r);
  });
  const AssembledForm assembled(form.kernel(), linearisation.matrices(), layout, layout);
  expect_agreement(kernels, *u, "assembled J", [&](Array& r) {
    assembled.update();
    multiply(*assembled.matrix(), *v, r);
  });
}

const std::string heat =
    diffusing("c", "(1 + c.u^2)") + "Physics/c/heat/Source=1 - c.u^3; Initial Conditions/c.u=1 + x*y - z;";

TEST(GeneratedKernels, AgreeOnDiffusionInBricks) {
  expect_agreement_of_operators(heat + periodic_box(3, 3) + order(3), true, true);
}

TEST(GeneratedKernels, AgreeOnAPlasmaInBricks) {
  expect_agreement_of_operators(stirred_plasma + periodic_box(3, 3), false, true);
}

TEST(GeneratedKernels, AgreeOnTetrahedra) {
  expect_agreement_of_operators(heat + periodic_box(3, 2) + simplices, true, true);
}

TEST(GeneratedKernels, LongTransportAndOpenSidesAgree) {
  const Folder folder;
  expect_agreement_of_operators(transport_terms(folder, 1) + box(1, 40) + bent(1) + order(1), false);
}

TEST(GeneratedKernels, LongADecksEquationsAgreeOnBentCells) {
  expect_agreement_of_operators(terms_of_a_deck() + box(2, 3) + bent(2) + all_sides(2), false);
}

/// Its kernel has too many additions to inline them.
TEST(GeneratedKernels, LongAPlasmasMatrixAgreesOnBentCells) {
  expect_agreement_of_operators(stirred_plasma + periodic_box(2, 3) + bent(2) + order(1), true, true);
}

/// These take in initial data, monitors, samples, and the forms of faces.
TEST(GeneratedKernels, LongARunWithAFrontEndsAsIfInterpreted) {
  const std::string deck =
      gas + box(1, 12) + ends("gas=slip") + steps(3, 0.01) + R"(Initial Conditions/gas.n=x < 0.5 ? 1 : 0.2
      Initial Conditions/gas.p=gas.n; Output/Maxima/top=gas.u_x; Output/Minima/low=gas.p; Output/Integrals/moment=x*gas.n;)";
  const GeneratedKernels kernels;
  const Outcome expected = run(deck);
  GeneratedKernels::choose(KernelChoice::generated);
  const Outcome found = run(deck);
  EXPECT_LT(difference(found.last(), expected.last()), 1e-13);
  for (const char* column : {"top", "low", "moment"})
    EXPECT_NEAR(found.history().at(column).back(), expected.history().at(column).back(), 1e-13) << column;
  EXPECT_GT(Communicator().sum(kernels.launches()), 10);
}

TEST(GeneratedKernels, AgreeOnADerivativeByAParameter) {
  const GeneratedKernels kernels;
  const Problem problem =
      problem_of(diffusing("c", "(k + c.u^2)") + box(1, 5) + ends("c=prescribed; c.u=k") +
                 "Definitions/k=2; Output/Sensitivities={k}; Output/Integrals/I=c.u; Initial Conditions/c.u=x;");
  const Equations equations = Equations::in_full(problem, Communicator());
  const ArrayPtr u = equations.layout->make_array();
  fill_random(*u, 1);
  const Form form("conduction", equations.model, equations.model.terms, equations.layout, equations.layout);
  for (const int parameter : {0, Instant::no_parameter})
    expect_agreement(kernels, *u, "J v",
                     [&](Array& r) { form.add_derivative(Instant{}.varying(parameter), *u, *u, r); });
}

TEST(GeneratedKernels, AgreeOnRootsOfNumbersOfAnySize) {
  for (const std::string size : {"0", "1e-320", "1e-300", "1e300"})
    expect_agreement_of_operators(diffusing("c", "1") + periodic_box(1, 5) +
                                      "Initial Conditions/c.u=2; Physics/c/s/Source=c.u/(1 + sqrt(c.u*" + size + "));",
                                  false);
}

TEST(GeneratedKernels, FuseNoProductOfAnExpressionWithItsSum) {
  expect_agreement_of_operators(diffusing("c", "1") + periodic_box(1, 5) +
                                    "Initial Conditions/c.u=2; Physics/c/s/Source=c.u + sqrt(x*c.u - c.u*x);",
                                false, true);
}

TEST(GeneratedKernels, TakeOverOnceCompiledAndServeOtherValues) {
  const GeneratedKernels kernels;
  for (const std::string factor : {"3.7", "4.9"}) {
    const Problem problem =
        problem_of(diffusing("c", factor + "*c.u") + periodic_box(1, 12) + "Initial Conditions/c.u=1;");
    const Equations equations = Equations::in_full(problem, Communicator());
    const ArrayPtr u = noisy_state(problem, equations), rate = zeros_like(*u);
    const Form form("conduction", equations.model, equations.model.terms, equations.layout, equations.layout);
    GeneratedKernels::choose(KernelChoice::automatic);
    const int launches = kernels.launches();
    form.add({}, *u, *rate);
    EXPECT_EQ(kernels.launches(), launches);
    for (int call = 0; call < 1000; ++call) form.add({}, *u, *rate);
    KernelStore::current()->wait();
    form.add({}, *u, *rate);
    EXPECT_GT(kernels.launches(), launches);
    GeneratedKernels::choose(KernelChoice::interpreted);
  }
  EXPECT_EQ(kernels.compilations(), 1);
}

/// scripts/check-kernels runs this sweep.
class DISABLED_EveryKernel : public testing::TestWithParam<std::tuple<int, int, bool>> {};

TEST_P(DISABLED_EveryKernel, AgreesWithTheInterpreter) {
  const auto [dimension, degree, is_simplex] = GetParam();
  const std::string cells = order(degree) + (is_simplex ? simplices : "");
  const std::string curved = box(dimension, 3) + bent(dimension) + cells, walled = curved + all_sides(dimension);
  const Folder folder;
  expect_agreement_of_operators(heat + periodic_box(dimension, 3) + cells, true);
  expect_agreement_of_operators(stirred_plasma + "Physics/em/Coupling=upwind;" + periodic_box(dimension, 3) + cells,
                                dimension + degree < 5);
  if (dimension + degree > 5) return;
  expect_agreement_of_operators(transport_terms(folder, dimension) + curved, dimension == 1);
  if (degree > 1) expect_agreement_of_operators(terms_of_a_deck() + walled, dimension < 3);
  if (dimension != 2 || degree != 1) return;
  for (const std::string& kind : kinds_of_side) expect_agreement_of_operators(ten_moment_terms(kind) + walled, false);
}

INSTANTIATE_TEST_SUITE_P(, DISABLED_EveryKernel,
                         testing::Combine(testing::Range(1, 4), testing::Range(1, 5), testing::Bool()));

}  // namespace
}  // namespace larmor::test
