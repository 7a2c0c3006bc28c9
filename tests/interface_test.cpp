// Where coefficients jump at a face, and where a side or a method could give a wrong result.
#include <cmath>

#include "support/decks.hpp"

namespace larmor::test {
namespace {

TEST(Faces, BothCellsGetOneFluxAcrossAJumpAndASeam) {
  for (const std::string& mesh : {periodic_box(1, 12), periodic_box(2, 4) + simplices}) {
    const Table history = run(scalar + mesh + R"(
        Definitions/a=x < 0.25 ? 3 : 1; Physics/c/Space=L2; Physics/c/wind/Flux_x=a*c.u; Physics/c/wind/Wave Speed=a
        Initial Conditions/c.u=1/a; Time/Final Time=1; Time/CFL=0.8)")
                              .history();
    EXPECT_LT(drift(history.at("total")), 1e-12);
    EXPECT_NEAR(history.at("top").back(), 1, 1e-10);
    EXPECT_NEAR(history.at("low").back(), 1.0 / 3, 1e-10);
  }
}

TEST(Bricks, EqualOnesGiveWhatUnequalOnesDo) {
  for (int dimension = 1; dimension <= 3; ++dimension) {
    const std::string deck = stirred_plasma + box(dimension, 4) + all_sides(dimension) + plasma_walls +
                             steps(2, 0.002) + R"(
        Terms/*=explicit; Physics/a/Viscosity=0.01; Physics/em/Coupling=reduced; Mesh/Upper=)" +
                             first(dimension, {"1", "1.5", "2.5"}) + ";";
    EXPECT_LT(difference(run(deck).last(), run(deck + "Mesh/Map_x=x + 1e-12*x^2").last()), 1e-9) << dimension;
  }
}

TEST(Faces, ASampleOnAnInterfaceTakesAllFromOneSide) {
  const Table sample = run(scalar + box(1, 4) + ends("c=prescribed; c.u=x") + R"(
      Definitions/k=x < 0.5 ? 1 : 9; Physics/c/d/Flux_x=-k*dx(c.u); Output/Quantities/q=k*dx(c.u)
      Output/Samples/line/From={0}; Output/Samples/line/To={1}; Output/Samples/line/Count=5)")
                           .last();
  EXPECT_LT(error_of(sample, "q", [](const Place& /*p*/) { return 1.8; }), 1e-6);
}

TEST(Faces, HeatCrossesTwoLayersOfGas) {
  const std::string deck = gas + box(1, 8) + ends("gas=slip; gas.T=1 + x") + R"(
      Physics/gas/Viscosity=0.1; Physics/gas/Heat Conductivity=x < 0.25 ? 50 : 1
      Initial Conditions/gas.n=1; Initial Conditions/gas.p=1.3)";
  const double flux = 1 / (0.25 / 50 + 0.75);
  EXPECT_NEAR(final_value(deck + "; Output/Integrals/T=gas.T", "T"),
              1 + flux * (0.25 * 0.25 / 100 + 0.75 * 0.25 / 50 + 0.75 * 0.75 / 2), 1e-4);
}

TEST(Sides, AnOpenOneKeepsTheAmbientField) {
  const std::string deck = vacuum + box(1, 8) + ends("em=absorbing") + steps(30, 3) + "Output/Integrals/B=em.B_y;";
  EXPECT_NEAR(final_value(deck + "Initial Conditions/em.B_y=0.7", "B"), 0.7, 1e-10);
  const std::string driven =
      deck + "Boundary Conditions/all/em.E_y=0.1*sin(t); Definitions/a=0.7; Output/Sensitivities={a};";
  EXPECT_NEAR(final_value(driven + "Initial Conditions/em.A_z=-a*x", "d(B)/d(a)"), 1, 1e-8);
}

TEST(Sides, AGivenFluxStaysWhenATermIsOff) {
  const std::string deck = scalar + box(1, 4) + ends("c=flux; c.flux=-0.25") + steps(4, 2) +
                           "Physics/c/wind/Flux_x=c.u; Physics/c/diffusion/Flux_x=-dx(c.u); Terms/c.wind=off";
  EXPECT_NEAR(final_value(deck, "total"), 1, 1e-6);
}

const std::string electrons =
    vacuum + "Physics/e/Type=Fluid; Physics/e/Mass=1; Physics/e/Charge=-2; Initial Conditions/e.p=1;";

TEST(Sides, AFluidsKindDoesNotGroundASymmetryPlane) {
  const Table sample = run(electrons + box(1, 8) + steps(1, 1e-9) + R"(
      Initial Conditions/e.n=1
      Boundary Conditions/plane/Sides={xmin}; Boundary Conditions/plane/em=symmetry; Boundary Conditions/plane/e=outflow
      Boundary Conditions/wall/Sides={xmax}; Boundary Conditions/wall/em=conductor; Boundary Conditions/wall/e=slip)")
                           .last();
  EXPECT_LT(error_of(sample, "em.E_x", [](const Place& p) { return -2 * p.x; }), 1e-7);
}

TEST(Methods, AllKeepGausssLaw) {
  for (const std::string method : {"ARS222", "ARS443", "IMEX Euler", "SSP3_433"}) {
    const std::string deck =
        electrons + periodic_box(1, 8) + steps(20, 0.2) + "Time/Method=" + method +
        "; Physics/em/Background Charge=2; Initial Conditions/e.n=1; Initial Conditions/e.u_x=0.1*cos(2*pi*x)";
    EXPECT_LT(largest(run(deck).history().at("gauss")), 1e-7) << method;
  }
}

/// u = t + x^2 / 2 + sin(3 t + x) needs the source 3 cos(3 t + x) + sin(3 t + x).
TEST(Methods, AllGiveTheFluxAtAWallWhoseValueMoves) {
  for (const std::string method : {"ARK3", "SSP2_222", "SSP3_433", "ARS233"}) {
    const std::string deck =
        scalar + box(1, 64) + order(3) + ends("c=prescribed; c.u=exact") + steps(100, 1) + "Time/Method=" + method + R"(
        Definitions/exact=t + x^2/2 + sin(3*t + x); Initial Conditions/c.u=exact
        Physics/c/diffusion/Flux_x=-dx(c.u); Physics/c/heating/Source=3*cos(3*t + x) + sin(3*t + x)
        Output/Boundary Fluxes/q/Sides={xmax}; Output/Boundary Fluxes/q/Flux_x=dx(c.u))";
    EXPECT_NEAR(final_value(deck, "q"), 1 + std::cos(4), 0.01) << method;
  }
}

TEST(Methods, AColdOscillationIsNotDampedByTheFallback) {
  const Column energy = run(electrons + periodic_box(1, 12) + R"(
      Physics/e/Charge=-8; Physics/em/Background Charge=8; Initial Conditions/e.n=1; Initial Conditions/e.p=0.01
      Initial Conditions/e.u_x=0.5 + 0.1*cos(2*pi*x); Time/Final Time=2; Time/CFL=0.8)")
                            .history()
                            .at("energy");
  EXPECT_LT(drift(energy), 0.02);
}

const std::string zigzag = R"(
    Physics/v/Type=Mixed Poisson; Physics/v/Source=2; Physics/Order=1
    Boundary Conditions/plates/Sides={xmin, xmax}; Boundary Conditions/plates/v=prescribed; Boundary Conditions/plates/v.phi=0
    Boundary Conditions/rest/Sides={ymin, ymax}; Boundary Conditions/rest/v=insulated;)";

TEST(Order1, ConvergesOnTrapezoids) {
  const auto error_with = [](int cells) {
    const Table sample = run(zigzag + box(2, cells) +
                             text("Mesh/Map_y=y + 0.3/", cells, "*cos(", cells, "*pi*x)*sin(", cells, "*pi*y/2)^2"))
                             .last();
    return error_of(sample, "v.q_x", [](const Place& p) { return 2 * p.x - 1; });
  };
  EXPECT_LT(error_with(32), 0.6 * error_with(16));
  EXPECT_LT(error_with(32), 0.02);
}

TEST(Order1, IsRefusedOnTwistedHexahedra) {
  const std::string deck = zigzag + box(3, 4) + "Mesh/Periodic={z};";
  expect_refusal(attempt("run", deck + "Mesh/Map_y=y + 0.075*cos(4*pi*x)*sin(2*pi*y)^2"), "Order 2");
  EXPECT_EQ(attempt("run", deck + bent(3) + "Mesh/Cells={12, 12, 12}").status, 0);
}

TEST(InitialState, TakesAPotentialThatIsNotPeriodic) {
  for (const std::string& mesh : {periodic_box(2, 3), periodic_box(3, 2) + simplices}) {
    const Outcome result =
        run(vacuum + mesh + steps(1, 0.1) + "Initial Conditions/em.A_z=2*y - x; Initial Conditions/em.A_y=3*x");
    for (const auto& [name, value] : {std::pair{"em.B_x", 2.0}, {"em.B_y", 1.0}, {"em.B_z", 3.0}})
      EXPECT_LT(error_of(result.last(), name, [exact = value](const Place& /*p*/) { return exact; }), 1e-9) << name;
  }
}

TEST(Reactions, PairProductsWithReactantsOfTheirMass) {
  const std::string deck = periodic_box(1, 1) + steps(10, 2) + R"(
      Physics/e/Type=Fluid; Physics/e/Mass=1e-3; Initial Conditions/e.n=0.01; Initial Conditions/e.p=0.05
      Physics/a/Type=Fluid; Physics/a/Mass=1; Initial Conditions/a.n=1; Initial Conditions/a.p=0.1
      Physics/b/Type=Fluid; Physics/b/Mass=1; Initial Conditions/b.n=0.01; Initial Conditions/b.p=0.001
      Physics/r/Type=Reaction; Physics/r/Reactants={e, a}; Physics/r/Rate=2; Terms/*.flux=off; Output/Integrals/T=e.T;)";
  for (const char* products : {"{e, b}", "{b, e}"})
    EXPECT_NEAR(final_value(deck + "Physics/r/Products=" + products, "T"), 5, 1e-9);
}

}  // namespace
}  // namespace larmor::test
