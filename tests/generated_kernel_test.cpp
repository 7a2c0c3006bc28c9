// Generated kernels against the interpreter. On CUDA they run on the GPU.

#include "assembly/operators/assembled_form.hpp"
#include "assembly/operators/monitor.hpp"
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
  expect_agreement_of_operators(terms_of_a_deck() + box(2, 3) + bent(2) + all_sides(2), true);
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
