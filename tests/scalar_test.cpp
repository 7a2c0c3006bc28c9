#include <cmath>

#include "support/decks.hpp"
#include "support/splits.hpp"

namespace larmor::test {
namespace {

std::string example(const std::string& name) { return LARMOR_SOURCE "/examples/" + name + ".yaml"; }

IN_BOTH_SPLITS(Scalars);

TEST_P(Scalars, HeatDecaysBetweenEachKindOfSide) {
  // u = x + exp(-k^2 t) sin(k x) cos(pi y) has u = 0 at xmin, a flux of -1 at xmax, and none through y.
  for (const std::string& cells : {std::string(), simplices}) {
    const Table sample = run_split(box(2, 5) + cells + order(3) + diffusing("c", "0.01") + steps(100, 0.5) + R"(
        Initial Conditions/c.u=x + sin(pi*x/2)*cos(pi*y)
        Boundary Conditions/a/Sides=xmin; Boundary Conditions/a/c=prescribed; Boundary Conditions/a/c.u=0
        Boundary Conditions/b/Sides=xmax; Boundary Conditions/b/c=flux; Boundary Conditions/b/c.flux=-0.01
        Boundary Conditions/d/Sides={ymin, ymax}; Boundary Conditions/d/c=insulated)")
                             .last();
    const double left = std::exp(-0.01 * 1.25 * M_PI * M_PI * 0.5);
    EXPECT_LT(error_of(sample, "c.u",
                       [&](const Place& p) { return p.x + left * std::sin(M_PI * p.x / 2) * std::cos(M_PI * p.y); }),
              1e-4);
  }
}

TEST_P(Scalars, ALawInL2DriftsAlongTheGradientOfAnother) {
  const auto error = [&](int cells) {
    const Table sample = run_split(box(2, cells) + bent(2) + all_sides(2) + simplices + steps(8 * cells, 0.2) + R"(
        Definitions/exact=sin(3*(x - t) + 2*(y - 0.5*t)); Physics/v/Type=Scalar; Initial Conditions/v.u=x + 0.5*y
        Physics/c/Type=Scalar; Physics/c/Space=L2; Physics/c/Wave Speed=1.2; Initial Conditions/c.u=exact
        Physics/c/flux/Flux_x=c.u*dx(v.u); Physics/c/flux/Flux_y=c.u*dy(v.u)
        Boundary Conditions/all/v=insulated; Boundary Conditions/all/c=prescribed; Boundary Conditions/all/c.u=exact)")
                             .last();
    return error_of(sample, "c.u", [](const Place& p) { return std::sin(3 * (p.x - 0.2) + 2 * (p.y - 0.1)); });
  };
  EXPECT_GT(std::log2(error(4) / error(8)), 2.5);
}

TEST(Scalar, ReadsTheDerivativesOfAnyField) {
  const Table sample = run(box(2, 2) + all_sides(2) + gas + vacuum + steps(1, 1) + R"(Terms/*=off
      Boundary Conditions/all/gas=slip; Boundary Conditions/all/em=symmetry
      Initial Conditions/gas.n=2 + y; Initial Conditions/gas.u_y=3*x; Initial Conditions/gas.p=1 + x*y
      Initial Conditions/em.E_z=x*y; Initial Conditions/em.B_x=y
      Output/Quantities/all=dy(gas.n) + 10*dx(gas.u_y) + 100*dx(gas.p) + 1000*dy(em.E_z) + 10000*dy(em.B_x))")
                           .last();
  EXPECT_LT(error_of(sample, "all", [](const Place& p) { return 10031 + 100 * p.y + 1000 * p.x; }), 1e-8);
}

/// Two species that turn into each other a million times as fast as they diffuse; the second starts from nothing.
TEST(Scalar, StiffCouplingTakesFewIterationsInAnyUnits) {
  for (const auto& [cells, unit] : {std::pair{16, 1.0}, {32, 1e20}}) {
    const Outcome result =
        run(periodic_box(2, cells) + diffusing("a", "0.3") + diffusing("b", "0.1") + steps(10, 0.02) + by_multigrid +
            text("Definitions/unit=", unit) + R"(; Definitions/rate=1e6*(a.u - b.u/unit)
        Physics/a/turn/Source=-rate; Physics/b/turn/Source=rate*unit; Initial Conditions/a.u=2 + 2*sin(2*pi*x)
        Output/Quantities/b=b.u/unit; Solver/Linear Tolerance=1e-8)");
    const double left = std::exp(-0.2 * 4 * M_PI * M_PI * 0.02);
    EXPECT_LT(error_of(result.last(), "b", [&](const Place& p) { return 1 + left * std::sin(2 * M_PI * p.x); }), 3e-3);
    EXPECT_LT(result.count("linear_iterations") / result.count("linear_solves"), 15) << cells;
  }
}

TEST(Scalar, TheDamBreaksAsStokerSays) {
  const Outcome result = attempt("run", "", example("dam-break"));
  const Table sample = result.last();
  const auto depth = [](const Place& p) {
    const double fan = std::pow(2 * std::sqrt(2 * 9.81) - p.x, 2) / (9 * 9.81);
    return p.x > 4.183 ? 1 : std::clamp(fan, 1.4538, 2.0);
  };
  EXPECT_LT(error_of(sample, "depth.u", depth), 0.015);
  EXPECT_GT(smallest(sample.at("depth.u")), 0.98);
  EXPECT_LT(drift(result.history().at("volume")), 1e-13);
}

TEST(Scalar, JouleHeatIsWhatTheFieldLoses) {
  const Table history = attempt("run", "Time/Final Time=2", example("joule-heating")).history();
  EXPECT_GT(history.at("heat").back(), 0.02);
  EXPECT_NEAR(history.at("heat").back() + history.at("energy").back(), history.at("energy")[0], 1e-6);
}

const std::string held = "Boundary Conditions/all/c=prescribed; Boundary Conditions/all/c.u=exact;";

TEST(Steady, NewtonSolvesNonlinearDiffusion) {
  // (1 + u^2) grad u is the gradient of u + u^3 / 3.
  const Outcome result = run(box(2, 8) + all_sides(2) + order(3) + diffusing("c", "(1 + c.u^2)") + held +
                             "Definitions/exact=x + y^2; Physics/c/heat/Source=-2*(1 + exact^2) - 2*exact*(1 + 4*y^2)");
  EXPECT_LT(error_of(result.last(), "c.u", [](const Place& p) { return p.x + p.y * p.y; }), 1e-5);
  EXPECT_EQ(result.table("line").at("t").size(), 211);
  EXPECT_LT(result.count("nonlinear_iterations"), 15);
}

TEST(Steady, StepsThatGrowFindWhatNewtonAloneCannot) {
  const std::string closed = box(1, 16) + all_sides(1) + diffusing("c", "1") + "Boundary Conditions/all/c=insulated;";
  EXPECT_LT(error_of(run(closed + "Initial Conditions/c.u=x").last(), "c.u", [](const Place& /*p*/) { return 0.5; }),
            1e-7);
  EXPECT_LT(error_of(run(closed + "Physics/c/slow/Source=1e-5*(3 - c.u); Initial Conditions/c.u=x").last(), "c.u",
                     [](const Place& /*p*/) { return 3; }),
            1e-5);
  const Outcome endless = attempt("run", closed + "Physics/c/heat/Source=1");
  EXPECT_EQ(endless.status, 3);
  EXPECT_THAT(endless.errors, testing::HasSubstr("no steady state"));
}

const std::string poisson = R"(Physics/v/Type=Mixed Poisson; Boundary Conditions/all/v=prescribed;
    Boundary Conditions/all/v.phi=0;)";

TEST(MixedPoisson, LongWorkStaysLevelUnderRefinement) {
  for (const auto& [dimension, cells, degree, coarse] :
       {std::tuple{2, simplices, 3, 8}, {3, std::string(), 1, 8}, {3, simplices, 2, 4}}) {
    const std::string deck =
        all_sides(dimension) + cells + order(degree) + poisson + "Physics/v/Source=1 + " + rough + ";";
    const double fine = iterations_per_solve(box(dimension, 2 * coarse) + deck);
    EXPECT_LT(fine, 45) << dimension << cells;
    EXPECT_LT(fine, 1.3 * iterations_per_solve(box(dimension, coarse) + deck)) << dimension << cells;
  }
}

TEST(MixedPoisson, ScreeningSetsTheLevelWhereNoSideDoes) {
  const std::string deck = "Physics/v/Type=Mixed Poisson; Output/Integrals/mean=v.phi; Physics/v/Source=";
  for (const std::string strength : {"1e-4", "1", "1e6"}) {
    const std::string insulated = deck + strength + "*(x - v.phi);" + box(1, 8) + ends("v=insulated");
    EXPECT_NEAR(final_value(insulated, "mean"), 0.5, 1e-6) << strength;
  }
  EXPECT_NEAR(final_value(deck + "2 - exp(v.phi);" + periodic_box(2, 4), "mean"), std::log(2), 1e-6);
}

TEST(MixedPoisson, BoltzmannElectronsAreSolvedFromAnyGuess) {
  const std::string deck =
      periodic_box(1, 8) + "Physics/v/Type=Mixed Poisson; Output/Integrals/mean=v.phi; Physics/v/Source=";
  for (const std::string guess : {"-0.05", "0.025", "1"}) {
    const std::string neutral = deck + "1.8e8*(1 - exp(v.phi/0.025)); Initial Conditions/v.phi=" + guess + ";";
    EXPECT_NEAR(final_value(neutral, "mean"), 0, 1e-12) << guess;
    EXPECT_NEAR(final_value(neutral + steps(2, 1), "mean"), 0, 1e-12) << guess;
  }
  EXPECT_NEAR(final_value(deck + "1.8e10 - 180*exp(v.phi/2)", "mean"), 2 * std::log(1e8), 1e-5);
  expect_failure(deck + "-exp(v.phi)", "net_source", "Source of v");
}

TEST(MixedPoisson, AThinSheetIsSolvedToItsRoundOff) {
  const std::string sheet = all_sides(1) + poisson + R"(Mesh/Cells={16, 16}; Mesh/Upper={1, 1e-5}; Physics/v/Source=8
      Boundary Conditions/faces/Sides={ymin, ymax}; Boundary Conditions/faces/v=insulated; Output/Integrals/mean=1e5*v.phi)";
  EXPECT_NEAR(final_value(sheet, "mean"), 2.0 / 3, 1e-5);
}

/// Charge that drifts in its own field, on a neutral background, relaxes as exp(-t).
TEST_P(Scalars, APotentialFollowsItsChargeAtEveryStage) {
  const Table sample = run_split(box(1, 8) + all_sides(1) + order(3) + poisson + steps(10, 1) + R"(
      Physics/v/Source=c.u; Physics/c/Type=Scalar; Physics/c/drift/Flux_x=v.q_x; Boundary Conditions/all/c=outflow
      Boundary Conditions/all/v.phi=t; Initial Conditions/c.u=pi^2*sin(pi*x))")
                           .last();
  EXPECT_LT(error_of(sample, "v.phi", [](const Place& p) { return 1 + std::exp(-1) * std::sin(M_PI * p.x); }), 2e-5);
  EXPECT_LT(error_of(sample, "v.q_x", [](const Place& p) { return -M_PI * std::exp(-1) * std::cos(M_PI * p.x); }),
            2e-4);
}

TEST(Scalar, MistakesAreNamed) {
  const std::string good = periodic_box(1, 2) + diffusing("c", "1") + steps(1, 1);
  const std::vector<std::pair<std::string, std::string>> mistakes{
      {"Physics/c/Source=1", "a list for each term"},
      {"Physics/c/more/Sorce=1", "'Source'"},
      {"Physics/c/more/Source=dx(c.v)", "'c.u'"},
      {"Physics/c/more/Source=dx(c.u^2)", "just a field"},
      {"Physics/c/Space=L2", "Wave Speed"},
      {"Physics/c/Space=L2; Physics/c/Wave Speed=1", "diffusion needs Space HGrad"},
      {"Initial Conditions/c.u=sqrt(x - 0.5)", "c.u: it is not finite"},
      {"Output/Sensitivities=k", "no definition 'k'"},
      {"Definitions/k=1; Output/Sensitivities=k; Time/Final Time=k", "a name in Sensitivities"}};
  for (const auto& [mistake, words] : mistakes) expect_refusal(attempt("run", good + mistake), words);
}

}  // namespace
}  // namespace larmor::test
