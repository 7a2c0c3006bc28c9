#include "larmor/thyra.hpp"

#include <NOX.H>
#include <NOX_Thyra.H>

#include <Stratimikos_DefaultLinearSolverBuilder.hpp>
#include <Thyra_TpetraThyraWrappers.hpp>
#include <Thyra_VectorStdOps.hpp>

#include "core/trilinos.hpp"
#include "support/decks.hpp"
#include "support/parameters.hpp"

namespace larmor::test {
namespace {

using Teuchos::rcp;

const std::string plate = box(2, 6) + all_sides(2) + diffusing("c", "(1 + c.u^2)") + R"(Definitions/exact=x + y
    Physics/c/heat/Source=-4*exact; Initial Conditions/c.u=1
    Boundary Conditions/all/c=prescribed; Boundary Conditions/all/c.u=exact)";

TEST(Thyra, NoxAndStratimikosSolveASteadyProblem) {
  const Assembler assembler(MPI_COMM_WORLD, parameters_of(plate));
  const auto options = Teuchos::parameterList();
  options->set("Linear Solver Type", "Belos").set("Preconditioner Type", "None");
  options->sublist("Linear Solver Types").sublist("Belos").sublist("VerboseObject").set("Verbosity Level", "none");
  Stratimikos::DefaultLinearSolverBuilder builder;
  builder.setParameterList(options);
  const auto solvers = builder.createLinearSolveStrategy("");
  const auto model = make_model_evaluator(assembler, solvers);

  const auto start = model->getNominalValues().get_x()->clone_v();
  Thyra::assign(start.ptr(), 1.0);  // It does not meet the boundary's values.
  const Teuchos::RCP<Thyra::PreconditionerFactoryBase<double>> no_factory;
  const auto group = rcp(new NOX::Thyra::Group(NOX::Thyra::Vector(start), model, model->create_W_op(), solvers,
                                               model->create_W_prec(), no_factory));
  const auto tests = rcp(new NOX::StatusTest::Combo(NOX::StatusTest::Combo::OR, rcp(new NOX::StatusTest::NormF(1e-11)),
                                                    rcp(new NOX::StatusTest::MaxIters(10))));
  const auto settings = Teuchos::parameterList();
  settings->sublist("Printing").set("Output Information", 0);
  const auto newton = NOX::Solver::buildSolver(group, tests, settings);
  ASSERT_EQ(newton->solve(), NOX::StatusTest::Converged);

  using Unwrap = Thyra::TpetraOperatorVectorExtraction<double, int, GlobalIndex, Map::node_type>;
  const auto& found = dynamic_cast<const NOX::Thyra::Vector&>(newton->getSolutionGroup().getX());
  EXPECT_LT(assembler.integral("(c.u - exact)^2", 0, *Unwrap::getConstTpetraVector(found.getThyraRCPVector())), 1e-18);
}

TEST(Thyra, WIsTheDerivativeOfTheTransientResidual) {
  const Assembler assembler(MPI_COMM_WORLD, parameters_of(stirred_plasma + periodic_box(1, 5)));
  const auto model = make_model_evaluator(assembler);
  const auto x = model->getNominalValues().get_x();
  const auto v = x->clone_v();
  Thyra::randomize(-1.0, 1.0, v.ptr());
  const auto w = model->create_W_op();
  const auto residual = [&](double h) {
    const auto moved = x->clone_v();
    const auto rate = x->clone_v();
    auto f = x->clone_v();
    Thyra::Vp_StV(moved.ptr(), 0.5 * h, *v);
    Thyra::Vp_StV(rate.ptr(), 7 * h, *v);
    auto in = model->createInArgs();
    in.set_x(moved);
    in.set_x_dot(rate);
    in.set_alpha(7);
    in.set_beta(0.5);
    auto out = model->createOutArgs();
    out.set_f(f);
    out.set_W_op(w);
    model->evalModel(in, out);
    return f;
  };
  const auto change = residual(1e-6);
  Thyra::Vp_StV(change.ptr(), -1.0, *residual(-1e-6));
  const double size = Thyra::norm_2(*change);
  Thyra::apply(*w, Thyra::NOTRANS, *v, change.ptr(), -2e-6, 1.0);
  EXPECT_LT(Thyra::norm_2(*change), 1e-5 * size);
}

}  // namespace
}  // namespace larmor::test
