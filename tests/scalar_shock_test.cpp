// Shocks of users' own equations, under default settings.

#include <cmath>

#include "support/decks.hpp"

namespace larmor::test {
namespace {

const std::string wave = scalar + periodic_box(1, 32) + "Initial Conditions/c.u=sin(2*pi*x); Time/CFL=0.5;";

/// Welge's tangent puts the front of Buckley and Leverett's flow at (1 + sqrt 3) / 2, behind which u is 1 / sqrt 3.
TEST(ScalarShock, ANonconvexFluxGetsItsEntropySolution) {
  const std::string deck = scalar + R"(Mesh/Cells={100}; Mesh/Lower={-0.2}; Mesh/Upper={1.8}; Physics/c/Space=L2
      Definitions/water=c.u^2; Physics/c/f/Flux_x=water/(water + 0.5*(1 - c.u)^2); Physics/c/f/Wave Speed=2.1
      Initial Conditions/c.u=x < 0; Time/Final Time=1; Time/CFL=0.5; Output/Integrals/front=(x > 0)*(c.u > 0.3);)" +
                           ends("c=prescribed; c.u=x < 0");
  EXPECT_NEAR(final_value(deck, "front"), (1 + std::sqrt(3)) / 2, 0.02);
}

TEST(ScalarShock, ALinearFluxKeepsItsPolynomialsAndTheirDerivatives) {
  const std::string deck = wave + R"(Physics/c/Space=L2; Physics/c/f/Flux_x=(t < 1 ? 2*c.u : 0)/(2 + cos(2*pi*x)^2)
      Physics/c/f/Wave Speed=1; Definitions/a=1; Initial Conditions/c.u=a*(x < 0.5); Time/Final Time=0.1
      Output/Sensitivities={a})";
  EXPECT_NEAR(final_value(deck, "d(total)/d(a)"), 0.5, 1e-10);
}

/// Burgers's equation breaks at t = 1 / 2 pi.
TEST(ScalarShock, HGradRefusesAShockThatItsDiffusionDoesNotSpread) {
  const std::string burgers = wave + "Physics/c/f/Flux_x=c.u^2/2;";
  for (const int degree : {1, 2, 4}) {
    const std::string deck = burgers + order(degree);
    EXPECT_NEAR(final_value(deck + "Time/Final Time=0.1", "top"), 1, 0.02) << degree;
    for (const char* more : {"", "Initial Conditions/c.u=3 + sin(2*pi*x)", "Physics/c/d/Flux_x=-1e-5*dx(c.u)"})
      expect_failure(deck + "Time/Final Time=0.22;" + more, "front_failed", "c has steepened into a shock");
    // By Cole and Hopf's transformation.
    EXPECT_NEAR(final_value(deck + R"(Physics/c/f/Flux_x=c.u^2/2 - 0.01*dx(c.u); Time/CFL=; Time/Tolerance=1e-5
        Time/Final Time=0.5; Output/Integrals/squares=c.u^2)",
                            "squares"),
                0.1513, 1e-3)
        << degree;
  }
}

TEST(ScalarShock, ThinCellsDoNotHideAShockInHGrad) {
  expect_failure(wave + periodic_box(2, 2) + R"(Mesh/Cells={32, 2}; Mesh/Upper={1, 1e-3}; Output/Samples=
      Physics/c/f/Flux_x=c.u^2/2; Time/Final Time=0.22)",
                 "front_failed", "into a shock");
}

TEST(ScalarShock, DiffusionAcrossTheFlowDoesNotHideAShockInHGrad) {
  expect_failure(wave + periodic_box(2, 2) + R"(Mesh/Cells={32, 2}; Physics/c/f/Flux_x=c.u^2/2
      Physics/c/across/Flux_y=-dy(c.u); Time/Final Time=0.3)",
                 "front_failed", "into a shock");
}

const std::string shallow_water = R"(Mesh/Cells={50}; Mesh/Upper={25}; Output/Minima/low=h.u; Output/Maxima/top=h.u
    Physics/h/Type=Scalar; Physics/h/Space=L2; Physics/h/f/Flux_x=q.u; Physics/h/f/Wave Speed=speed
    Physics/q/Type=Scalar; Physics/q/Space=L2; Physics/q/f/Flux_x=q.u^2/h.u + 9.81*h.u^2/2; Physics/q/f/Wave Speed=speed
    Definitions/speed=abs(q.u/h.u) + sqrt(9.81*h.u);)";

TEST(ScalarShock, TheWavesOfADamBreakLeaveStokersDepthBehind) {
  const Table history = run(shallow_water + ends("h=outflow; q=outflow") +
                            "Initial Conditions/h.u=x < 12.5 ? 2 : 1; Time/Final Time=8; Time/CFL=0.8")
                            .history();
  for (const char* extreme : {"low", "top"}) EXPECT_NEAR(history.at(extreme).back(), 1.4538, 0.015);
}

TEST(ScalarShock, ALakeOnASlopeStaysAtRestBetweenOutflows) {
  EXPECT_LT(final_value(shallow_water + ends("h=outflow; q=outflow") + R"(Physics/q/slope/Source=-0.02*9.81*h.u
      Initial Conditions/h.u=2 - 0.02*x; Time/Final Time=10; Time/CFL=0.8; Output/Maxima/flow=abs(q.u))",
                        "flow"),
            1e-5);
}

TEST(ScalarShock, ALakeOnASlopeRestsOnGradedCellsAndOnTriangles) {
  const std::string lake = shallow_water + R"(Physics/q/slope/Source=-0.02*9.81*h.u; Initial Conditions/h.u=2 - 0.02*x
      Time/Final Time=5; Time/CFL=0.8; Output/Maxima/flow=abs(q.u); Mesh/Map_x=x/2 + x^2/50;)" +
                           ends("h=outflow; q=outflow");
  EXPECT_LT(final_value(lake, "flow"), 1e-5);
  EXPECT_LT(final_value(lake + simplices + "Mesh/Cells={12, 2}; Mesh/Upper={25, 3}; Mesh/Periodic={y}", "flow"), 1e-5);
}

TEST(ScalarShock, ALakeRestsWhereItsSlopeIsObliqueToTheSides) {
  const std::string lake = shallow_water + all_sides(2) + R"(Mesh/Cells={6, 4}; Mesh/Upper={25, 12}
      Physics/r/Type=Scalar; Physics/r/Space=L2; Physics/r/f/Flux_y=9.81*h.u^2/2; Physics/r/f/Wave Speed=speed
      Physics/h/f/Flux_y=r.u; Physics/q/slope/Source=-0.02*9.81*h.u; Physics/r/slope/Source=0.01*9.81*h.u
      Boundary Conditions/all/h=outflow; Boundary Conditions/all/q=outflow; Boundary Conditions/all/r=outflow
      Initial Conditions/h.u=2 - 0.02*x + 0.01*y; Time/Final Time=10; Time/CFL=0.8; Output/Maxima/flow=abs(q.u) + abs(r.u);)";
  for (const std::string& cells : {simplices, std::string("Mesh/Map_x=x + 0.3*y")})
    EXPECT_LT(final_value(lake + cells, "flow"), 1e-5) << cells;
}

TEST(ScalarShock, TheTailOfAHumpAtAnOutflowDoesNotDrainTheLake) {
  for (const char* slope : {"0", "0.02"}) {
    const Table history = run(shallow_water + ends("h=outflow; q=outflow") + "Definitions/slope=" + slope + R"(
        Physics/q/slope/Source=-slope*9.81*h.u; Initial Conditions/h.u=2 - slope*x + 0.1*exp(-((x - 12.5)/8)^2)
        Time/Final Time=40; Time/CFL=0.8; Output/Maxima/error=abs(h.u - 2 + slope*x))")
                              .history();
    EXPECT_LT(history.at("error").back(), 0.012) << slope;  // The tail is 0.009 high at the sides.
  }
}

TEST(ScalarShock, ALakeOnAGentleSlopeComesToRestAgainAfterAWave) {
  EXPECT_LT(final_value(shallow_water + ends("h=outflow; q=outflow") + R"(Physics/q/slope/Source=-0.002*9.81*h.u
      Initial Conditions/h.u=2 - 0.002*x + 0.1*exp(-((x - 12.5)/2)^2); Time/Final Time=20; Time/CFL=0.8
      Output/Maxima/flow=abs(q.u))",
                        "flow"),
            1e-3);  // The wave's own flow is 0.2.
}

TEST(ScalarShock, AFluxThatVariesInSpaceKeepsItsSteadySlopeAtAnOutflow) {
  EXPECT_LT(final_value(shallow_water + ends("h=outflow; q=outflow") + R"(Physics/q/f/Flux_x=9.81*(h.u + 0.02*x)
      Initial Conditions/h.u=2 - 0.02*x; Time/Final Time=5; Time/CFL=0.8; Output/Maxima/flow=abs(q.u))",
                        "flow"),
            1e-5);
}

TEST(ScalarShock, ASpeedThatIsLostOnADryBedEndsTheRun) {
  const Outcome result = attempt("run", shallow_water + ends("h=outflow; q=outflow") + R"(Mesh/Cells={100}
      Initial Conditions/h.u=x < 12.5 ? 1 : 0.001; Time/Final Time=1.5; Time/CFL=0.8)");
  EXPECT_EQ(result.status, 3);
}

/// Over the crest, Bernoulli's law gives the subcritical flow a depth of 1.7073.
TEST(ScalarShock, ASteadyFlowOverABumpIsFoundUnlessItJumps) {
  const std::string bump = shallow_water + R"(Physics/q/slope/Source=9.81*h.u*(abs(x - 10) < 2 ? 0.1*(x - 10) : 0)
      Initial Conditions/h.u=depth - max(0, 0.2 - 0.05*(x - 10)^2); Output/Minima/low=h.u
      Boundary Conditions/in/Sides={xmin}; Boundary Conditions/in/h=outflow; Boundary Conditions/in/q=prescribed
      Boundary Conditions/out/Sides={xmax}; Boundary Conditions/out/q=outflow; Boundary Conditions/out/h=prescribed
      Boundary Conditions/out/h.u=depth; Boundary Conditions/in/q.u=flow;)";
  EXPECT_NEAR(final_value("Definitions/depth=2; Definitions/flow=4.42;" + bump, "low"), 1.7073, 2e-3);
  expect_failure("Definitions/depth=0.33; Definitions/flow=0.18;" + bump + "Mesh/Cells={25}", "no_steady_state",
                 "has a front");
}

TEST(ScalarShock, AFanAndAFrontOfNonlinearDiffusionAreNoShocks) {
  const std::string deck = scalar + box(1, 32) + steps(40, 0.2);
  EXPECT_NEAR(final_value(deck + ends("c=prescribed; c.u=2*x - 1") +
                              "Physics/c/f/Flux_x=c.u^2/2; Initial Conditions/c.u=tanh(30*(x - 0.5))",
                          "total"),
              0, 1e-6);
  EXPECT_NEAR(final_value(deck + ends("c=insulated") + order(1) +
                              "Physics/c/f/Flux_x=-0.1*c.u^4*dx(c.u); Initial Conditions/c.u=max(1 - 16*x^2, 0)",
                          "total"),
              1.0 / 6, 2e-3);
}

TEST(ScalarShock, SourcesInL2CannotStandForAFlux) {
  const std::string deck = wave + "Physics/c/Space=L2; Time/CFL=;" + steps(10, 0.1);
  expect_refusal(attempt("run", deck + "Physics/c/s/Source=-dx(c.u)"), "Write it as a Flux");
  EXPECT_NEAR(final_value(deck + "Physics/c/s/Source=-dx(c.u); Terms/c.s=off; Physics/c/d/Source=1", "total"), 0.1,
              1e-9);
  const std::string pair = deck + R"(Physics/v/Type=Scalar; Physics/v/Space=L2; Definitions/slope=dx(c.u)
      Physics/v/s/Source=-slope; Output/Maxima/v=v.u;)";
  expect_refusal(attempt("run", pair + "Physics/c/s/Source=-dx(v.u)"), "Write it as a Flux");
  EXPECT_NEAR(final_value(pair + "Physics/c/s/Source=0", "v"), 0.2 * M_PI, 0.01);
}

}  // namespace
}  // namespace larmor::test
