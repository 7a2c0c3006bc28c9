// Argon at 1 bar, whose speeds and diffusivities are far apart.

#include <cmath>

#include "support/decks.hpp"

namespace larmor::test {
namespace {

constexpr double viscosity = 2.27e-5, conductivity = 0.0177;

const std::string argon = R"(
    Definitions/kB=1.380649e-23; Physics/gas/Type=Fluid; Physics/gas/Mass=6.63e-26
    Initial Conditions/gas.p=1e5; Initial Conditions/gas.n=1e5/(300*kB);)";

/// The wall at x = 0 rests at 300 K.
std::string gap(double width, int cells, double kelvin, double speed) {
  return argon + text("Mesh/Cells={", cells, "}; Mesh/Upper={", width, "}; Physics/gas/Viscosity=", viscosity,
                      "; Physics/gas/Heat Conductivity=", conductivity, "/kB; Output/Integrals/T=gas.T/kB/", width,
                      "; Output/Integrals/u=gas.u_y/", width, R"(
      Boundary Conditions/a/Sides={xmin}; Boundary Conditions/a/gas=no-slip; Boundary Conditions/a/gas.T=300*kB
      Boundary Conditions/b/Sides={xmax}; Boundary Conditions/b/gas=no-slip; Boundary Conditions/b/gas.u_y=)",
                      speed, "; Boundary Conditions/b/gas.T=", kelvin, "*kB;");
}

TEST(Argon, ACoarseShearLayerGainsNoKineticEnergy) {
  for (const std::string flux : {"Rusanov", "HLLC"}) {
    for (int degree = 1; degree <= 3; ++degree) {
      const Table history = run(argon + periodic_box(1, 8) + order(degree) + "Physics/gas/Face Flux=" + flux + R"(
          Physics/gas/Shock Capturing=false; Initial Conditions/gas.u_y=100*tanh(2*sin(2*pi*x)) + 50*cos(4*pi*x)
          Time/Final Time=0.05; Time/CFL=0.8; Output/Integrals/kinetic=gas.n*gas.u_y^2; Output/Maxima/across=abs(gas.u_x))")
                                .history();
      EXPECT_LT(history.at("kinetic").back(), (1 + 1e-9) * history.at("kinetic").front()) << flux << degree;
      EXPECT_LT(history.at("across").back(), flux == "HLLC" ? 1e-6 : 0.1) << flux << degree;
    }
  }
}

TEST(Argon, SamplesOfAFastShearLayerShowItsPressure) {
  const Table sample = run(argon + periodic_box(1, 8) + steps(1, 1e-9) + R"(
      Physics/gas/Shock Capturing=false; Physics/gas/Face Flux=HLLC; Initial Conditions/gas.u_y=1e4*sin(2*pi*x))")
                           .last();
  EXPECT_LT(error_of(sample, "gas.p", [](const Place&) { return 1e5; }), 1e-3);
}

TEST(Argon, LongStepsComeToTheLinearTemperatureBetweenWalls) {
  EXPECT_NEAR(final_value(gap(1e-3, 8, 900, 0) + steps(100, 0.1) + "Terms/*=implicit", "T"), 600, 0.01);
}

TEST(Argon, CouetteFlowIsFoundInGapsOfAnyWidth) {
  for (const double width : {1e-3, 1e-2, 1.0}) {
    const Table history = run(gap(width, 20, 300, 30)).history();
    EXPECT_NEAR(history.at("u").back(), 15, 1e-5) << width;
    EXPECT_NEAR(history.at("T").back(), 300 + viscosity * 30 * 30 / (12 * conductivity), 1e-5) << width;
  }
}

TEST(Argon, RoundOffInTheLongestStepsHidesNoSlowMode) {
  // The level of c relaxes in 1e8 s, which no term's fastest rate shows.
  const std::string slow = scalar + R"(Physics/c/d/Flux_x=-1e-6*dx(c.u); Physics/c/d/Source=1e-8*(1.001 - c.u)
      Boundary Conditions/a/c=insulated; Boundary Conditions/b/c=insulated; Initial Conditions/c.u=1)";
  EXPECT_NEAR(final_value(gap(1e-2, 20, 300, 30) + "Solver/Nonlinear Tolerance=1e-7;" + slow, "top"), 1.001, 1e-6);
}

TEST(Argon, ASteadySolveMeetsAToleranceUnderTheRoundOffOfItsLongestSteps) {
  const double density = 6.63e-26 * 1e5 / (300 * 1.380649e-23);
  const std::string pushed = "Physics/gas/Sources/push/Acceleration_y=100; Solver/Nonlinear Tolerance=1e-9";
  EXPECT_NEAR(final_value(gap(1e-3, 8, 300, 0) + pushed, "u"), density * 100 * 1e-6 / (12 * viscosity), 1e-6);
}

/// Four widths long, with a drop of 1 Pa under the parabola. "rate" is the flow over that of the parabola.
const std::string channel = argon + text("Definitions/mu=", viscosity) + R"(
    Definitions/mean=1e-6/(12*mu*4e-3); Definitions/parabola=6*mean*y*(1e-3 - y)/1e-6
    Mesh/Cells={8, 4}; Mesh/Upper={4e-3, 1e-3}; Physics/gas/Viscosity=mu; Physics/gas/Heat Conductivity=0.0177/kB
    Boundary Conditions/walls/Sides={ymin, ymax}; Boundary Conditions/walls/gas=no-slip; Boundary Conditions/walls/gas.T=300*kB
    Boundary Conditions/in/Sides={xmin}; Boundary Conditions/in/gas=prescribed; Boundary Conditions/in/gas.n=1e5/(300*kB)
    Boundary Conditions/out/Sides={xmax}; Output/Integrals/rate=gas.u_x/mean/4e-6; Output/Maxima/p=gas.p - 1e5;)";
const std::string outlet = "Boundary Conditions/out/gas=prescribed; Boundary Conditions/out/gas.p=1e5;";
const std::string outflow = "Boundary Conditions/out/gas=outflow;";
const std::string reservoir = "Boundary Conditions/in/gas.p=1e5 + 1;";
const std::string inlet = "Boundary Conditions/in/gas.u_x=parabola;";

TEST(Argon, AChannelHasPoiseuillesFlowBetweenAnyOpenSides) {
  const std::string straight = "Boundary Conditions/in/gas.u_y=0;";
  for (const std::string& ends :
       {reservoir + outlet, reservoir + straight + outlet, inlet + outlet, reservoir + outlet + simplices}) {
    const Table history = run(channel + ends).history();
    EXPECT_NEAR(history.at("rate").back(), 1, 1e-3) << ends;
    EXPECT_NEAR(history.at("p").back(), 1, 0.02) << ends;
  }
  const Table history = run(channel + inlet + outflow).history();
  EXPECT_NEAR(history.at("rate").back(), 1, 1e-3);
  EXPECT_NEAR(history.at("p").back(), 1, 0.2);
}

TEST(Argon, FrictionDoesNotStopTheFlowThroughAnOutflow) {
  const std::string far_field = inlet + "Boundary Conditions/in/gas.p=1e5; Initial Conditions/gas.u_x=parabola;";
  EXPECT_NEAR(final_value(channel + far_field + outflow + steps(20, 0.1) + "Terms/*=implicit", "rate"), 1, 0.02);
}

TEST(Argon, NothingGrowsAtASideThatHoldsOnlyThePressureOrTheVelocity) {
  for (const std::string held : {"p=1e5", "u_x=0", "n=1e5/(300*kB)"}) {
    const Column kinetic = run(argon + steps(40, 2e-3) + "Boundary Conditions/open/gas." + held + R"(
        Mesh/Cells={4, 4}; Mesh/Upper={1e-4, 1e-4}; Physics/gas/Viscosity=2e-5; Terms/*=implicit
        Boundary Conditions/walls/Sides={xmin, ymin, ymax}; Boundary Conditions/walls/gas=no-slip
        Boundary Conditions/open/Sides={xmax}; Boundary Conditions/open/gas=prescribed
        Initial Conditions/gas.u_x=1e-3*sin(6e4*y); Output/Integrals/kinetic=gas.u_x^2 + gas.u_y^2)")
                               .history()
                               .at("kinetic");
    EXPECT_LT(kinetic.back(), 1e-3 * kinetic.front()) << held;
  }
}

/// At Mach 3e-7, and with a difference of 1e-7 in T, each change is under the tolerance against the gas's own size.
TEST(Argon, ASteadySolveFindsASlowFlowAndASmallDifferenceInTemperature) {
  for (const int cells : {8, 200}) {
    EXPECT_NEAR(final_value(gap(1, cells, 300, 1e-4), "u"), 0.5e-4, 1e-8) << cells;
    EXPECT_NEAR(final_value(gap(1, cells, 300, 0) + "Boundary Conditions/b/gas.T=300.00003*kB", "T") - 300, 1.5e-5,
                1e-7)
        << cells;
  }
}

TEST(Argon, LongASteadySolveFindsASlowFlowInAWideGapOfManyCells) {
  EXPECT_NEAR(final_value(gap(100, 1000, 300, 1e-3) + "Boundary Conditions/b/gas.T=300.0003*kB", "u"), 0.5e-3, 1e-6);
}

}  // namespace
}  // namespace larmor::test
