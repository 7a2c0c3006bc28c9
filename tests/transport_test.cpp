#include <cmath>

#include "support/splits.hpp"

namespace larmor::test {
namespace {

IN_BOTH_SPLITS(Transport);

/// The speed of sound is 1.
const std::string still_gas = gas + "Initial Conditions/gas.n=1; Initial Conditions/gas.p=1/1.4;";

TEST_P(Transport, ShearDecaysBetweenNoSlipWalls) {
  const Table sample = run_split(still_gas + box(1, 12) + all_sides(1) + steps(200, 1) + R"(
      Physics/gas/Viscosity=0.01; Boundary Conditions/all/gas=no-slip; Initial Conditions/gas.u_z=1e-5*sin(pi*x))")
                           .last();
  const double left = 1e-5 * std::exp(-0.01 * M_PI * M_PI);
  EXPECT_LT(error_of(sample, "gas.u_z", [&](const Place& p) { return left * std::sin(M_PI * p.x); }), 2e-9);
}

/// It is too heavy to move, and its heat capacity is 1.
const std::string heavy_gas = gas +
                              "Physics/gas/Mass=1e12; Physics/gas/Gamma=2; Initial Conditions/gas.n=1; "
                              "Output/Integrals/heat=gas.p; Time/CFL=0.8;";

/// With the conductivity T^2.5, a wall at T = 1 gives a cold medium the heat 0.7051 sqrt(t): Marshak's self-similar
/// wave.
TEST(Conduction, LongAHeatFrontEntersAGasAThousandTimesAsColdAsItsWall) {
  const std::string deck =
      heavy_gas + box(1, 20) + ends("gas=slip; gas.T=x < 0.5 ? 1 : 1e-3") +
      "Physics/gas/Heat Conductivity=gas.T^2.5; Initial Conditions/gas.p=1e-3; Time/Final Time=0.25;";
  for (const int degree : {1, 2, 3, 4})
    EXPECT_NEAR(final_value(deck + order(degree), "heat") / (0.7051 / 2), 1, 0.03) << degree;
}

TEST(Conduction, LongAHeatFrontMeetsAnOutflowInAsFewStepsAsAWall) {
  const std::string deck = heavy_gas + box(1, 12) + order(3) + R"(Time/CFL=; Time/Time Step=0.02; Time/Final Time=4
      Physics/gas/Heat Conductivity=gas.T^2.5; Initial Conditions/gas.p=1e-3; Terms/gas.viscous=implicit
      Boundary Conditions/hot/Sides={xmin}; Boundary Conditions/hot/gas=slip; Boundary Conditions/hot/gas.T=1
      Boundary Conditions/end/Sides={xmax}; Boundary Conditions/end/gas=)";
  EXPECT_LT(run(deck + "outflow").count("steps"), 1.1 * run(deck + "slip").count("steps"));
}

TEST(Conduction, LongAHotWallActsHoweverTheConductivityIsWritten) {
  const std::string deck =
      heavy_gas + box(1, 20) + ends("gas=slip; gas.T=x < 0.5 ? 1 : 1e-3") +
      "Initial Conditions/gas.p=1e-3; Time/Final Time=0.25; Physics/gas/Viscosity=1e9; Physics/gas/Heat Conductivity=";
  for (const std::string conductivity : {"(gas.p/gas.n)^2.5", "max(gas.T - 2e-3, 0)^2.5"})
    EXPECT_NEAR(final_value(deck + conductivity, "heat") / (0.7051 / 2), 1, 0.03) << conductivity;
}

TEST(Conduction, StepsByCflFollowCoolingThatIsFasterThanSound) {
  const std::string deck =
      heavy_gas + box(1, 12) + ends("gas=slip; gas.T=1") +
      "Physics/gas/Heat Conductivity=1; Initial Conditions/gas.p=1 + 10*sin(pi*x); Time/Final Time=0.4;";
  EXPECT_NEAR(final_value(deck, "heat"), 1 + 20 / M_PI * std::exp(-0.4 * M_PI * M_PI), 2e-3);
}

TEST_P(Transport, ViscosityDampsSoundBetweenSlipWalls) {
  // u_tt = u_xx + 4/3 nu u_xxt
  const double damping = 2.0 / 3 * 0.01 * M_PI * M_PI;
  const double omega = std::sqrt(M_PI * M_PI - damping * damping);
  const double left = 1e-6 * std::exp(-damping) * (std::cos(omega) - damping / omega * std::sin(omega));
  const Table sample = run_split(still_gas + box(1, 12) + all_sides(1) + steps(200, 1) + R"(
      Physics/gas/Viscosity=0.01; Boundary Conditions/all/gas=slip; Initial Conditions/gas.u_x=1e-6*sin(pi*x))")
                           .last();
  EXPECT_LT(error_of(sample, "gas.u_x", [&](const Place& p) { return left * std::sin(M_PI * p.x); }), 2e-10);
}

TEST_P(Transport, CouetteFlowCarriesItsFrictionalHeatToTheWalls) {
  // k T'' = -mu u'^2
  const Table sample = run_split(gas + box(1, 4) + order(4) + steps(200, 0.25) + R"(
      Physics/gas/Viscosity=0.02; Physics/gas/Heat Conductivity=0.05
      Boundary Conditions/cold/Sides={xmin}; Boundary Conditions/cold/gas=no-slip; Boundary Conditions/cold/gas.T=1
      Boundary Conditions/hot/Sides={xmax}; Boundary Conditions/hot/gas=no-slip; Boundary Conditions/hot/gas.T=1.2
      Boundary Conditions/hot/gas.u_y=1; Output/Quantities/T=gas.T
      Initial Conditions/gas.p=1; Initial Conditions/gas.u_y=x; Initial Conditions/gas.n=1/(1 + 0.2*x*(2 - x)))")
                           .last();
  EXPECT_LT(error_of(sample, "T", [](const Place& p) { return 1 + 0.2 * p.x * (2 - p.x); }), 1e-6);
  EXPECT_LT(error_of(sample, "gas.u_y", [](const Place& p) { return p.x; }), 1e-6);
}

TEST_P(Transport, LongShearConvergesAtFullOrderOnBentCells) {
  const auto error = [&](int cells, const std::string& kind) {
    const int stable = cells * cells * (kind.empty() ? 1 : 3) / 2;
    const int count = std::string(GetParam()) == "implicit" ? cells : stable;
    const Table sample = run_split(still_gas + kind + periodic_box(2, cells) + bent(2) + steps(count, 0.1) + R"(
        Physics/gas/Viscosity=0.02; Initial Conditions/gas.u_x=1e-6*sin(2*pi*(x + y))
        Initial Conditions/gas.u_y=-gas.u_x)")
                             .last();
    const double left = 1e-6 * std::exp(-0.02 * 8 * M_PI * M_PI * 0.1);
    return error_of(sample, "gas.u_x", [&](const Place& p) { return left * std::sin(2 * M_PI * (p.x + p.y)); });
  };
  for (const std::string& kind : {std::string(), simplices})
    EXPECT_GT(std::log2(error(8, kind) / error(16, kind)), 2.7);
}

TEST_P(Transport, KeepsEnergyBetweenInsulatedWallsAtRest) {
  const Table history =
      run_split(stirred_plasma + box(2, 4) + bent(2) + all_sides(2) + plasma_walls + tight + steps(10, 0.01) + R"(
      Physics/a/Viscosity=0.02*a.T; Physics/a/Heat Conductivity=0.03; Boundary Conditions/all/a=no-slip
      Physics/b/Viscosity=0.05 + 0.01*x)")
          .history();
  EXPECT_LT(drift(history.at("energy")), 1e-9);
}

// Two species of opposite charge and equal mass have no Hall effect. With U for their flow along y and W for half their
// slip along z, steady flow has mu U'' + q B W + m g = 0 and mu W'' - q B U - 2 K W = 0. Of the two wall layers, the
// wider is Hartmann's.
TEST_P(Transport, LongHartmannFlowDevelopsFromRest) {
  const double mu = 0.1;
  const double qb = 1.2;
  const double drag = 1.3;
  const double root = std::sqrt(drag * drag - qb * qb);
  const double slow = (drag - root) / mu;
  const double fast = (drag + root) / mu;
  const double core_slip = -0.5e-6 / qb;
  const double core_flow = -2 * drag * core_slip / qb;
  const double thin = (qb * core_slip / mu + slow * core_flow) / (fast - slow);
  const auto layer = [](double squared, double x) {
    return std::cosh(std::sqrt(squared) * (x - 0.5)) / std::cosh(std::sqrt(squared) * 0.5);
  };
  std::string deck = vacuum + box(1, 4) + order(3) + all_sides(1) + R"(
      Physics/ab/Type=Collisions; Physics/ab/Species={a, b}; Physics/ab/Frequency=2.6; Initial Conditions/em.B_x=1
      Physics/a/Charge=1.2; Physics/b/Charge=-1.2; Physics/em/Permittivity=0.1; Physics/em/Permeability=2
      Boundary Conditions/all/em=conductor; Time/Final Time=12; Time/Tolerance=1e-9;)";
  for (const char* name : {"a", "b"}) {
    deck += text("Physics/", name, "/Type=Fluid; Physics/", name, "/Mass=0.5; Physics/", name, "/Viscosity=0.1;",
                 "Physics/", name, "/Sources/push/Acceleration_y=1e-6; Boundary Conditions/all/", name, "=no-slip;",
                 "Initial Conditions/", name, ".n=1; Initial Conditions/", name, ".p=0.1;");
  }
  const auto exact = [&](const Place& p) {
    return core_flow - (core_flow + thin) * layer(slow, p.x) + thin * layer(fast, p.x);
  };
  EXPECT_LT(error_of(run_split(deck).last(), "a.u_y", exact), 1e-3 * exact({0.5, 0, 0}));
}

}  // namespace
}  // namespace larmor::test
