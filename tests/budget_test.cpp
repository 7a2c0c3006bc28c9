#include <cmath>

#include "support/decks.hpp"

namespace larmor::test {
namespace {

double largest_size(const Column& column) { return std::max(largest(column), -smallest(column)); }

/// A uniform wind of speed 1 enters with twice the density that leaves.
TEST(Budgets, CountWhatCrossesTheSidesWithAFrontAndWithout) {
  for (const char* inflow : {"2", "1 + 2*t"}) {
    const Table history = run(gas + box(1, 32) + R"(
        Initial Conditions/gas.n=1; Initial Conditions/gas.p=0.1; Initial Conditions/gas.u_x=1
        Boundary Conditions/out/Sides={xmax}; Boundary Conditions/out/gas=outflow
        Boundary Conditions/in/Sides={xmin}; Boundary Conditions/in/gas=prescribed; Boundary Conditions/in/gas.u_x=1
        Boundary Conditions/in/gas.p=0.1; Time/Final Time=0.5; Time/CFL=0.8; Boundary Conditions/in/gas.n=)" +
                              inflow)
                              .history();
    const double gain = inflow == std::string("2") ? 0.5 : 0.25;
    EXPECT_NEAR(history.at("gas.mass.sides").back(), gain, 3e-3);
    EXPECT_NEAR(history.at("energy.sides").back(), gain / 2, 3e-3);
    for (const char* column : {"gas.mass.remainder", "energy.remainder"})
      EXPECT_LT(largest_size(history.at(column)), 1e-12) << column;
  }
}

TEST(Budgets, AnOpenSideThatFeedsTheFlowIsNamed) {
  const std::string wind = gas + box(1, 16) + R"(
      Initial Conditions/gas.n=1; Initial Conditions/gas.p=1; Time/Final Time=0.25; Time/CFL=0.8
      Boundary Conditions/wall/Sides={xmin}; Boundary Conditions/wall/gas=slip
      Boundary Conditions/top/Sides={xmax}; Boundary Conditions/top/gas=outflow; Initial Conditions/gas.u_x=)";
  EXPECT_THAT(run(wind + "-1").errors, testing::HasSubstr("20% of the mass of gas has come in through outflow"));
  EXPECT_EQ(run(wind + "0.1").errors, "");
}

TEST(Budgets, CountSourcesFloorsAndHeatThroughWalls) {
  const Table history = run(gas + box(1, 8) + ends("gas=slip; gas.T=1 + t") + steps(50, 0.5) + tight + R"(
      Initial Conditions/gas.n=1; Initial Conditions/gas.p=1; Physics/gas/Heat Conductivity=0.1
      Physics/gas/Sources/feed/Mass=0.2*t; Physics/gas/Sources/feed/Energy=0.3; Physics/gas/Density Floor=1.01)")
                            .history();
  EXPECT_NEAR(history.at("gas.mass.sources").back(), 0.025 + history.at("gas.floor_mass").back(), 1e-12);
  EXPECT_NEAR(history.at("energy.sources").back(), 0.15, 1e-12);
  EXPECT_GT(history.at("energy.sides").back(), 0.01);
  for (const char* column : {"gas.mass.remainder", "energy.remainder"})
    EXPECT_LT(largest_size(history.at(column)), 1e-10) << column;
}

/// E' = 1 - E from 0: the drive gives the integral of E, and conduction takes that of its square.
TEST(Budgets, CountDriveAndConduction) {
  const Table history =
      run(vacuum + periodic_box(1, 2) + steps(100, 1) + "Physics/em/Current_y=-1; Physics/em/Conductivity=1").history();
  EXPECT_NEAR(history.at("energy.drive").back(), std::exp(-1), 1e-6);
  EXPECT_NEAR(history.at("energy.conduction").back(), 0.5 - 2 * std::exp(-1) + std::exp(-2) / 2, 1e-6);
  EXPECT_LT(largest_size(history.at("energy.remainder")), 1e-6);
}

TEST(Budgets, CountLightThatLeaves) {
  const Table history = run(vacuum + box(1, 32) + order(3) + ends("em=absorbing") + steps(200, 1) +
                            "Initial Conditions/em.E_y=exp(-((x - 0.5)/0.1)^2)")
                            .history();
  const double first = history.at("energy").front();
  EXPECT_NEAR(history.at("energy.sides").back(), -first, 1e-3 * first);
  EXPECT_LT(largest_size(history.at("energy.remainder")), 1e-3 * first);
}

TEST(Budgets, CountChargeThatAWallAbsorbs) {
  const Table history = run(stirred_plasma + box(1, 12) + ends("em=conductor; a=absorbing; b=slip") + steps(20, 0.05) +
                            tight + "Physics/a/Shock Capturing=true; Physics/b/Shock Capturing=true")
                            .history();
  EXPECT_GT(history.at("charge.sides").back(), 0.01);
  EXPECT_NEAR(history.at("charge.sides").back(), -1.2 / 1.5 * history.at("a.mass.sides").back(), 1e-12);
  for (const char* column : {"charge.remainder", "a.mass.remainder", "b.mass.remainder"})
    EXPECT_LT(largest_size(history.at(column)), 1e-9) << column;
}

}  // namespace
}  // namespace larmor::test
