#include <cmath>

#include "support/splits.hpp"

namespace larmor::test {
namespace {

IN_BOTH_SPLITS(Shock);

const std::string tube = gas + all_sides(1) + "Boundary Conditions/all/gas=outflow;";

TEST_P(Shock, LongMovesAtTheRankineHugoniotSpeed) {
  // Mach 2 into gas whose speed of sound is 1.
  const std::string deck = tube + box(1, 50) + steps(300, 0.25) + R"(
      Initial Conditions/gas.n=x < 0.2 ? 8/3 : 1; Initial Conditions/gas.u_x=x < 0.2 ? 1.25 : 0
      Initial Conditions/gas.p=(x < 0.2 ? 4.5 : 1)/1.4; Physics/gas/Face Flux=)";
  for (const char* flux : {"Rusanov", "HLLC"}) {
    const Table sample = run_split(deck + flux).last();
    EXPECT_LT(error_of(sample, "gas.n", [](const Place& p) { return p.x < 0.7 ? 8.0 / 3 : 1; }), 0.1) << flux;
    EXPECT_LT(largest(sample.at("gas.n")), 1.03 * 8 / 3) << flux;
  }
}

TEST_P(Shock, HllcHoldsAContactAtRest) {
  const Table sample = run_split(gas + periodic_box(1, 4) + steps(20, 0.2) + R"(
      Physics/gas/Shock Capturing=false
      Physics/gas/Face Flux=HLLC; Initial Conditions/gas.n=x < 0.5 ? 3 : 1; Initial Conditions/gas.p=1
      Initial Conditions/gas.u_y=x < 0.5 ? 1 : -1)")
                           .last();
  EXPECT_LT(error_of(sample, "gas.n", [](const Place& p) { return p.x < 0.5 ? 3 : 1; }), 1e-12);
}

TEST(ShockCapturing, KeepsTheOrderOfSmoothFlow) {
  for (int p = 1; p <= 3; ++p) {
    const auto error = [&](int cells) {
      const Table sample = run(gas + periodic_box(1, cells) + order(p) + R"(
          Time/Final Time=0.25; Time/CFL=0.5; Time/Method=ARK4; Physics/gas/Face Flux=HLLC
          Initial Conditions/gas.n=1 + 0.2*sin(2*pi*x); Initial Conditions/gas.u_x=1; Initial Conditions/gas.p=1)")
                               .last();
      return error_of(sample, "gas.n", [](const Place& at) { return 1 - 0.2 * std::cos(2 * M_PI * at.x); });
    };
    EXPECT_GT(std::log2(error(16) / error(32)), p + 0.7) << p;
  }
}

TEST(ShockCapturing, LongKeepsGasThatFliesApartPositive) {
  for (int p = 1; p <= 4; ++p) {
    const Table sample = run(tube + box(1, 40) + order(p) + R"(
        Time/Final Time=0.05; Time/CFL=0.8; Initial Conditions/gas.n=1; Initial Conditions/gas.p=0.1
        Initial Conditions/gas.u_x=x < 0.5 ? -5 : 5)")
                             .last();
    EXPECT_GT(smallest(sample.at("gas.p")), 0) << p;
    EXPECT_GT(smallest(sample.at("gas.n")), 0) << p;
    EXPECT_LT(smallest(sample.at("gas.n")), 0.02) << p;
  }
}

TEST(ShockCapturing, ABlastOnBentCellsKeepsMassAndEnergyOnAnyRanks) {
  for (const std::string& cells : {std::string(), simplices}) {
    const std::string deck = gas + cells + box(2, 8) + bent(2) + all_sides(2) + steps(40, 0.01) + R"(
      Boundary Conditions/all/gas=slip; Initial Conditions/gas.n=1
      Initial Conditions/gas.p=(x - 0.3)^2 + (y - 0.4)^2 < 0.05 ? 100 : 0.01)";
    const Outcome result = run(deck);
    EXPECT_LT(drift(result.history().at("gas.mass")), 1e-13);
    EXPECT_LT(drift(result.history().at("energy")), 1e-13);
    EXPECT_LT(difference(result.last(), run(deck, Communicator(MPI_COMM_SELF)).last()), 1e-8);
  }
}

TEST(ShockCapturing, LeavesASmoothFlowAsItIs) {
  const std::string deck = gas + periodic_box(2, 6) + steps(5, 0.02) + R"(
      Initial Conditions/gas.n=1 + 0.2*sin(2*pi*(x + y)); Initial Conditions/gas.u_x=1; Initial Conditions/gas.p=gas.n;)";
  EXPECT_EQ(difference(run(deck).last(), run(deck + "Physics/gas/Shock Capturing=false").last()), 0);
}

TEST(ShockCapturing, AContactLeavesPressureAndVelocityUniformOnAnyCells) {
  for (const auto& [dimension, cells, p] : {std::tuple{2, "tensor", 4},
                                            {2, "simplex", 1},
                                            {2, "simplex", 4},
                                            {3, "tensor", 1},
                                            {3, "simplex", 2},
                                            {3, "simplex", 4}}) {
    const Table sample = run(gas + periodic_box(dimension, 3) + bent(dimension) + order(p) + steps(2, 0.002) +
                             "Mesh/Cell Type=" + cells + R"(
        Initial Conditions/gas.n=x + 0.4*y < 0.6 ? 1000 : 1; Initial Conditions/gas.p=1
        Initial Conditions/gas.u_x=0.3; Initial Conditions/gas.u_y=-0.2)")
                             .last();
    EXPECT_LT(drift(sample.at("gas.p")), 1e-10) << dimension << cells << p;
    EXPECT_LT(drift(sample.at("gas.u_x")), 1e-10) << dimension << cells << p;
    EXPECT_GT(smallest(sample.at("gas.n")), 0.5) << dimension << cells << p;
  }
}

TEST(ShockCapturing, LongAPlaneShockStaysPlaneUnderHllc) {
  // At Mach 6, through a ripple of 0.1%.
  const Table history = run(gas + R"(
      Mesh/Cells={100, 2}; Mesh/Upper={10, 0.2}; Mesh/Periodic={y}; Physics/gas/Face Flux=HLLC; Definitions/behind=x < 0.5
      Initial Conditions/gas.n=(behind ? 7.37561 : 1.4)*(1 + 1e-3*(y < 0.1 ? 1 : -1)*(abs(x - 0.7) < 0.1))
      Initial Conditions/gas.u_x=behind ? 4.861111 : 0; Initial Conditions/gas.p=behind ? 41.83333 : 1
      Boundary Conditions/in/Sides=xmin; Boundary Conditions/in/gas=outflow; Boundary Conditions/end/Sides=xmax
      Boundary Conditions/end/gas=slip; Time/Final Time=1.5; Time/CFL=0.8; Output/Maxima/across=abs(gas.u_y))")
                            .history();
  EXPECT_LT(history.at("across").back(), 3e-3);
}

TEST(ShockCapturing, RoundOffDoesNotBreakTheSymmetryOfABlast) {
  const Table history = run(gas + box(2, 8) + all_sides(2) + R"(
      Boundary Conditions/all/gas=slip; Initial Conditions/gas.n=1; Initial Conditions/gas.p=x^2 + y^2 < 0.1 ? 1000 : 1
      Time/Final Time=0.02; Time/CFL=0.8; Output/Integrals/skew=gas.n^2*(x - y))")
                            .history();
  EXPECT_LT(std::max(largest(history.at("skew")), -smallest(history.at("skew"))), 1e-12);
}

TEST(ShockCapturing, AnAbsorbingSideDrainsGasThroughTheSonicPoint) {
  const Table history = run(gas + box(1, 64) + all_sides(1) + R"(
      Boundary Conditions/all/gas=absorbing; Initial Conditions/gas.n=1; Initial Conditions/gas.p=1
      Time/Final Time=0.3; Time/CFL=0.8)")
                            .history();
  const double flux = std::pow(2 / 2.4, 2.4 / 0.4) * std::sqrt(1.4);
  EXPECT_NEAR(1 - history.at("gas.mass").back(), 2 * 0.3 * flux, 1e-3);
}

TEST(ShockCapturing, ACflStepSuitsTheSpeedsThatASourceMakes) {
  const std::string deck = tube + box(1, 16) + R"(
      Initial Conditions/gas.n=1; Initial Conditions/gas.p=1e-6; Physics/gas/Sources/heat/Energy=10*exp(-100*(x - 0.5)^2)
      Time/Final Time=0.2;)";
  EXPECT_NEAR(smallest(run(deck + "Time/CFL=0.8").last().at("gas.n")),
              smallest(run(deck + "Time/Time Step=1e-3").last().at("gas.n")), 0.03);
}

TEST(ShockCapturing, AViscousGasStaysPositiveAtAStrongJump) {
  const Outcome result = run(gas + box(1, 20) + all_sides(1) + R"(
      Boundary Conditions/all/gas=slip; Physics/gas/Viscosity=1e-3*gas.n; Physics/gas/Heat Conductivity=1e-3*gas.n
      Initial Conditions/gas.n=x < 0.52 ? 1 : 1e-3; Initial Conditions/gas.p=gas.n; Time/Final Time=0.05; Time/CFL=0.8)");
  EXPECT_GT(smallest(result.last().at("gas.p")), 0);
  EXPECT_LT(drift(result.history().at("energy")), 1e-7);
}

/// No velocity along the jump can pass its first maximum, and no entropy falls. Long steps would damp what grows.
TEST(ShockCapturing, ViscosityAmplifiesNothingAtAJumpWithinACell) {
  for (const int degree : {1, 2, 3, 4}) {
    const Table history = run(gas + box(1, 8) + order(degree) + all_sides(1) + steps(50, 0.2 / degree) + R"(
        Boundary Conditions/all/gas=slip; Physics/gas/Viscosity=0.05; Physics/gas/Heat Conductivity=1e-3
        Initial Conditions/gas.n=x < 0.43 ? 1 : 0.025; Initial Conditions/gas.p=0.1*gas.n
        Initial Conditions/gas.u_y=0.002*sin(6*x); Output/Maxima/shear=abs(gas.u_y)/0.002
        Output/Minima/entropy=10*gas.p/gas.n^1.4)")
                              .history();
    EXPECT_LT(largest(history.at("shear")), 1.05) << degree;
    EXPECT_GT(smallest(history.at("entropy")), 0.95) << degree;
  }
}

TEST(ShockCapturing, GasesThatDragTiesHardlyMixAtTheirContact) {
  // The pressures add up to a constant, so the mixture rests. One pass of the sub-cells mixes over a fifth of a cell.
  const double cells = final_value(gas + box(1, 40) + all_sides(1) + R"(
      Physics/other/Type=Fluid; Physics/other/Mass=1; Physics/other/Gamma=1.4; Boundary Conditions/all/gas=slip
      Physics/drag/Type=Collisions; Physics/drag/Species={gas, other}; Physics/drag/Frequency=1e6*other.n
      Boundary Conditions/all/other=slip; Initial Conditions/gas.n=x < 0.5 ? 0.6 : 0.4; Initial Conditions/gas.p=gas.n
      Initial Conditions/other.n=1 - gas.n; Initial Conditions/other.p=other.n; Time/Final Time=0.3; Time/CFL=0.8
      Output/Integrals/cells=x > 0.5 ? 40*(gas.n - 0.4)/0.2 : 0)",
                                   "cells");
  EXPECT_LT(cells, 0.15);
}

TEST(ShockCapturing, FrictionThatTheDeckWritesHoldsAJumpInPlace) {
  const double cells = final_value(gas + box(1, 40) + all_sides(1) + R"(
      Boundary Conditions/all/gas=slip; Physics/gas/Sources/darcy/Momentum_x=-1e6*gas.n*gas.u_x; Terms/gas.darcy=implicit
      Initial Conditions/gas.n=x < 0.5 ? 0.6 : 0.4; Initial Conditions/gas.p=gas.n; Time/Final Time=0.3; Time/CFL=0.8
      Output/Integrals/cells=x > 0.5 ? 40*(gas.n - 0.4)/0.2 : 0)",
                                   "cells");
  EXPECT_LT(cells, 0.15);
}

TEST(ShockCapturing, AFastReactionUsesAFluidUpInLongStepsWithoutUnderflow) {
  const Outcome result = run(gas + periodic_box(1, 4) + R"(
      Physics/ash/Type=Fluid; Physics/ash/Mass=1; Physics/burn/Type=Reaction; Physics/burn/Reactants=gas
      Physics/burn/Products=ash; Physics/burn/Rate=1e6; Initial Conditions/gas.n=1; Initial Conditions/gas.p=1
      Initial Conditions/ash.n=1; Initial Conditions/ash.p=1; Time/Final Time=4; Time/CFL=0.8)");
  EXPECT_NEAR(result.history().at("ash.mass").back(), 2, 1e-9);
  EXPECT_GT(result.history().at("gas.mass").back(), 0);
  EXPECT_LT(result.history().at("gas.mass").back(), 1e-40);
  EXPECT_LT(result.count("steps"), 200);
}

const std::string sod = tube + box(1, 16) + R"(
    Definitions/a=1; Initial Conditions/gas.n=x < 0.5 ? a : 0.125; Initial Conditions/gas.p=x < 0.5 ? 1 : 0.1
    Time/Final Time=0.05; Time/CFL=0.8;)";

TEST(ShockCapturing, HasNoSensitivitiesAndSaysSo) {
  const Outcome result = attempt("run", sod + "Output/Integrals/I=gas.p; Output/Sensitivities=a");
  EXPECT_EQ(result.status, 3);
  EXPECT_THAT(result.errors, testing::ContainsRegex("gas has a front in the cell at .*no Sensitivities"));
}

TEST(ShockCapturing, AFailureNamesItsOwnCause) {
  using testing::HasSubstr, testing::Not;
  const std::string uncaptured =
      attempt("run", sod + "Physics/gas/Shock Capturing=false; Initial Conditions/gas.n=x < 0.52 ? 1 : 1e-6").errors;
  EXPECT_THAT(uncaptured, HasSubstr("Shock Capturing is false for gas"));
  const std::string drained = attempt("run", sod + "Physics/gas/Sources/leak/Energy=-100").errors;
  EXPECT_THAT(drained, AllOf(HasSubstr("(gas.leak) must vanish with gas.p"), Not(HasSubstr("Shock Capturing"))));
}

const std::string tracer = R"(
    Physics/c/Type=Scalar; Physics/c/Space=L2; Physics/c/Shock Capturing=true; Physics/c/Wave Speed=1
    Physics/c/flux/Flux_x=c.u; Time/CFL=0.8;)";

TEST(ScalarCapturing, ASquareWaveComesRoundSharpAndWithinItsBounds) {
  const Table sample =
      run(tracer + periodic_box(1, 40) + "Initial Conditions/c.u=abs(x - 0.5) < 0.25; Time/Final Time=1").last();
  // A ramp of width w in place of a unit jump adds w / 12 to the mean square error.
  const double error = error_of(sample, "c.u", [](const Place& p) { return std::abs(p.x - 0.5) < 0.25 ? 1 : 0; });
  const double cells_per_jump = 40 * 12 * error * error / 2;
  EXPECT_LT(cells_per_jump, 1.5);
  EXPECT_LT(largest(sample.at("c.u")), 1.01);
  EXPECT_GT(smallest(sample.at("c.u")), -0.01);
}

TEST(ScalarCapturing, AnInflowIsAFrontFromItsFirstStep) {
  const Table history = run(tracer + box(1, 10) + all_sides(1) + R"(
      Boundary Conditions/all/c=prescribed; Boundary Conditions/all/c.u=x < 0.5; Output/Minima/least=c.u
      Time/Final Time=0.1)")
                            .history();
  EXPECT_GT(smallest(history.at("least")), -1e-2);
}

TEST(ScalarCapturing, RoundOffInOneScalarIsNoJump) {
  const std::string deck = tracer + periodic_box(1, 16) + R"(
      Physics/d/Type=Scalar; Physics/d/Space=L2; Physics/d/Wave Speed=1; Physics/d/flux/Flux_x=1 + d.u
      Initial Conditions/c.u=sin(2*pi*x); Initial Conditions/d.u=1e-16*)" +
                           rough + "; Time/Final Time=0.2;";
  EXPECT_EQ(difference(run(deck + "Physics/d/Shock Capturing=true").last(),
                       run(deck + "Physics/c/Shock Capturing=false").last()),
            0);
}

TEST(ScalarCapturing, AStiffSourceStaysImplicitBesideItsFlux) {
  const Outcome result = run(tracer + periodic_box(1, 10) + R"(
      Physics/c/flux/Source=1e5*((x < 0.5) - c.u); Terms/*=implicit; Initial Conditions/c.u=x < 0.5
      Time/CFL=; Time/Time Step=0.01; Time/Final Time=0.1)");
  EXPECT_EQ(result.count("steps"), 10);
  EXPECT_LT(error_of(result.last(), "c.u", [](const Place& p) { return p.x < 0.5 ? 1 : 0; }), 1e-3);
}

TEST(Floors, HoldAndReportWhatTheyAdd) {
  const Table history = run(gas + periodic_box(1, 3) + steps(20, 1) + R"(
      Physics/gas/Density Floor=0.5; Physics/gas/Pressure Floor=0.8
      Physics/gas/Sources/leak/Mass=-1; Physics/gas/Sources/leak/Energy=-1
      Initial Conditions/gas.n=1; Initial Conditions/gas.p=1)")
                            .history();
  EXPECT_NEAR(history.at("gas.mass").back(), 0.5, 1e-9);
  EXPECT_NEAR(history.at("gas.floor_mass").back(), 0.5, 1e-9);
  EXPECT_NEAR(history.at("energy").back(), 2, 1e-9);
  EXPECT_NEAR(history.at("gas.floor_energy").back(), 0.5, 1e-9);
}

}  // namespace
}  // namespace larmor::test
