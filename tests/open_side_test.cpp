// Sides that give a part of a fluid's state.

#include <cmath>

#include "support/decks.hpp"

namespace larmor::test {
namespace {

std::string side(const std::string& name, const std::string& settings) {
  std::string deck = text("Boundary Conditions/", name, "/Sides={", name, "};");
  for (const std::string& setting : settings_of(settings))
    deck += text("Boundary Conditions/", name, "/", setting, ";");
  return deck;
}

const std::string unit_gas = gas + "Initial Conditions/gas.n=1; Initial Conditions/gas.p=1; Time/CFL=0.8;";

TEST(OpenSide, APressureOrAPistonDrivesTheShockOfRankineAndHugoniot) {
  for (const double pressure : {2.0, 10.0}) {
    const double density = (6 * pressure + 1) / (pressure + 6);
    const double speed = std::sqrt((pressure - 1) * (1 - 1 / density));
    for (const std::string& given :
         {text("gas.p=", pressure), text("gas.u_x=", speed), text("gas.u_x=", speed, "; gas.n=", density)}) {
      const Table sample = run(unit_gas + box(1, 50) + side("xmin", "gas=prescribed;" + given) +
                               side("xmax", "gas=outflow") + text("Time/Final Time=", 0.8 * (1 - 1 / density) / speed))
                               .last();
      EXPECT_NEAR(sample.at("gas.n").front() / density, 1, 5e-3) << given;
      EXPECT_NEAR(sample.at("gas.p").front() / pressure, 1, 5e-3) << given;
      EXPECT_NEAR(sample.at("gas.u_x").front() / speed, 1, 5e-3) << given;
    }
  }
}

TEST(OpenSide, AShockLeavesTheStateOfRankineAndHugoniotBehind) {
  constexpr double pressure = 7, density = (6 * pressure + 1) / (pressure + 6);
  const std::string speed = text(std::sqrt((pressure - 1) * (1 - 1 / density)));
  const std::string deck = unit_gas + box(1, 40) + "Time/Final Time=3;";
  const std::string stream = "Initial Conditions/gas.u_x=-" + speed + ";" + side("xmin", "gas=slip");
  const std::string piston = side("xmin", "gas=prescribed; gas.u_x=" + speed);
  for (const std::string& sides : {piston + side("xmax", "gas=outflow"), stream + side("xmax", "gas=outflow"),
                                   stream + side("xmax", "gas=prescribed; gas.n=1; gas.p=1; gas.u_x=-" + speed)}) {
    EXPECT_NEAR(run(deck + sides).last().at("gas.p").at(190) / pressure, 1, 5e-3) << sides;
  }
}

/// Nothing keeps these flows going, so friction has no pressure to pile up.
TEST(OpenSide, ANoSlipWallDoesNotDrawDownTheOutflowOfAShockTube) {
  const std::string tube = unit_gas + R"(Mesh/Lower={-3}; Mesh/Upper={1}; Mesh/Cells={40}; Physics/gas/Viscosity=1e-7
      Initial Conditions/gas.n=x < 0.6 ? 2 : 1; Initial Conditions/gas.p=gas.n; Time/Final Time=4.5
      Output/Integrals/exit=5*(x > 0.8)*gas.p;)" +
                           side("xmin", "gas=no-slip") + side("xmax", "gas=outflow");
  const std::string channel = "Mesh/Lower={-3, 0}; Mesh/Upper={1, 1}; Mesh/Cells={40, 1};" +
                              side("ymin", "gas=no-slip") + side("ymax", "gas=no-slip");
  for (const std::string& more : {std::string("Physics/gas/Sources/idle/Energy=0"), channel})
    EXPECT_NEAR(final_value(tube + more, "exit"), 1.402, 0.01) << more;
}

TEST(OpenSide, ANoSlipWallIsASlipWallForAViscousFlowAlongItsNormal) {
  const std::string deck = unit_gas + box(1, 10) + side("xmax", "gas=outflow") +
                           "Physics/gas/Viscosity=0.05; Initial Conditions/gas.u_x=0.3*x; Time/CFL=;" + steps(100, 0.5);
  EXPECT_LT(difference(run(deck + side("xmin", "gas=no-slip")).last(), run(deck + side("xmin", "gas=slip")).last()),
            1e-4);
}

TEST(OpenSide, ObliqueSoundInAChannelDoesNotGrow) {
  const std::string channel = unit_gas + box(2, 8) + side("ymin", "gas=slip") + side("ymax", "gas=slip") + R"(
      Initial Conditions/gas.u_x=0.4; Initial Conditions/gas.p=1 + 1e-6*exp(-((x - 0.5)^2 + (y - 0.5)^2)/0.03)
      Time/Final Time=60; Output/Maxima/sound=abs(gas.p - 1); Output/Fields=false;)";
  for (const auto& [in, out] :
       {std::pair{"gas.u_x=0.4", "gas.p=1"}, {"gas.p=1", "gas.u_x=0.4"}, {"gas.p=1", "gas.p=1"}}) {
    const Outcome result =
        run(channel + side("xmin", text("gas=prescribed; gas.n=1;", in)) + side("xmax", text("gas=prescribed;", out)));
    EXPECT_LT(result.history().at("sound").back(), 1e-6) << in << out;
  }
}

TEST(OpenSide, LongNoiseDoesNotGrowWhereGasEntersByAnOutflow) {
  const std::string duct =
      unit_gas + box(2, 4) + side("xmin", "gas=outflow") + "Initial Conditions/gas.p=1 + 1e-7*" + rough + R"(
      Physics/gas/Gamma=; Mesh/Periodic={y}; Initial Conditions/gas.u_x=0.4; Time/Final Time=60; Output/Fields=false
      Output/Maxima/noise=abs(gas.p - 1) + abs(gas.n - 1) + abs(gas.u_y);)";
  for (const char* moments : {"5", "10"}) {
    for (const char* exit : {"gas.p=1", "gas.u_x=0.4", "gas.n=1; gas.u_x=0.4; gas.p=1"}) {
      const std::string more = text("Physics/gas/Moments=", moments, ";") + side("xmax", text("gas=prescribed;", exit));
      EXPECT_LT(final_value(duct + more, "noise"), 1e-7) << more;
    }
  }
}

TEST(OpenSide, AShockAlongAnOutflowStaysPlane) {
  const std::string deck = unit_gas + box(2, 6) + side("xmin", "gas=prescribed; gas.n=1.3; gas.u_x=0.4") +
                           side("xmax", "gas=outflow") + side("ymin", "gas=slip") + side("ymax", "gas=outflow") +
                           "Physics/gas/Gamma=; Time/Final Time=2; Output/Maxima/bend=abs(gas.u_y);";
  for (const char* kind : {"Physics/gas/Viscosity=1e-9", "Physics/gas/Moments=10"})
    EXPECT_LT(final_value(deck + kind, "bend"), 1e-6) << kind;
}

TEST(OpenSide, AWaveAlongAPairOfOutflowsStaysPlaneInACrossFlow) {
  const std::string deck = unit_gas + box(2, 6) + side("xmin", "gas=outflow") + side("xmax", "gas=outflow") +
                           side("ymin", "gas=prescribed; gas.p=1 + 0.01*t") + side("ymax", "gas=slip") +
                           "Initial Conditions/gas.u_x=0.4; Time/Final Time=2; Output/Maxima/bend=abs(gas.u_x - 0.4)";
  EXPECT_LT(final_value(deck, "bend"), 1e-6);
}

// With gamma = 3, a reservoir at n = 10 and p = 100 sends a fan out and a shock in. Between them u = c (1 - r) with
// c^2 = 30, n = 10 r and p = 100 r^3, and the shock has u^2 = (p - 1)^2 / (2 p + 1).
TEST(OpenSide, AWholeStateGivesTheSolutionOfItsRiemannProblemWithoutALayer) {
  const std::string tube = unit_gas + box(1, 12) + side("xmin", "gas=prescribed; gas.n=10; gas.u_x=0; gas.p=100") +
                           side("xmax", "gas=outflow") + "Time/Final Time=6;";
  for (const char* kind : {"Physics/gas/Gamma=3", "Physics/gas/Gamma=3; Physics/gas/Viscosity=1e-12",
                           "Physics/gas/Gamma=; Physics/gas/Moments=10"}) {
    const Table line = run(tube + kind).last();
    EXPECT_LT(error_of(line, "gas.n", [](const Place&) { return 5.351; }), 0.05) << kind;
    EXPECT_LT(error_of(line, "gas.u_x", [](const Place&) { return 2.546; }), 0.03) << kind;
  }
}

TEST(OpenSide, LongStressesThatLastUntilAnOutflowDoNotRaiseThePressureForEver) {
  const std::string duct = unit_gas + box(2, 4) + side("xmax", "gas=outflow") +
                           side("xmin", "gas=prescribed; gas.n=1; gas.u_x=0.3 + 0.03*sin(2*pi*y)") +
                           R"(Physics/gas/Gamma=; Mesh/Periodic={y}
      Initial Conditions/gas.u_x=0.3; Time/Final Time=200; Output/Maxima/p=gas.p; Output/Fields=false; Physics/gas/)";
  for (const char* kind : {"Viscosity=0.05", "Moments=10", "Moments=10; Physics/gas/Isotropisation Rate=1",
                           "Moments=10; Physics/gas/Isotropisation Rate=20"}) {
    const std::vector<double> p = run(duct + kind).history().at("p");
    EXPECT_NEAR(p.back(), p[3 * p.size() / 4], 2e-4) << kind;
  }
}

/// Each has gamma = 5/3 and a diffusivity of about 0.01, which is over c h on 128 cells.
const Names diffusing_gases{"Physics/gas/Viscosity=0.01", "Physics/gas/Heat Conductivity=0.02",
                            "Physics/gas/Moments=10; Physics/gas/Isotropisation Rate=100"};
const std::string monatomic_gas = unit_gas + "Physics/gas/Gamma=;";

TEST(OpenSide, LongSoundLeavesADiffusingGasOnAnyMesh) {
  const std::string tube = monatomic_gas + side("xmin", "gas=prescribed; gas.u_x=1e-3*min(5*t, 1)") +
                           side("xmax", "gas=outflow") + "Time/Final Time=2.2;";
  const double rise = std::sqrt(5.0 / 3) * 1e-3;  // rho c u
  for (const std::string& kind : diffusing_gases) {
    for (const int cells : {16, 128}) {
      EXPECT_LT(error_of(run(tube + box(1, cells) + kind).last(), "gas.p", [&](const Place&) { return 1 + rise; }),
                0.01 * rise)
          << kind << ", " << cells;
    }
  }
}

TEST(OpenSide, LongASupersonicStreamSweepsItsShocksOutOfADiffusingGas) {
  const std::string tube = monatomic_gas + box(1, 24) + side("xmin", "gas=prescribed; gas.n=1; gas.p=1; gas.u_x=4") +
                           side("xmax", "gas=outflow") + "Time/Final Time=4;";
  for (const std::string& kind : diffusing_gases)
    EXPECT_NEAR(run(tube + kind).last().at("gas.u_x").back(), 4, 1e-3) << kind;
}

TEST(OpenSide, LongNoiseDoesNotGrowInADiffusingGasAmongOutflows) {
  const std::string square = monatomic_gas + box(2, 4) + all_sides(2) + simplices + preconditioned_by("LU") +
                             steps(100, 10) + "Initial Conditions/gas.p=1 + 1e-7*" + rough + R"(
      Boundary Conditions/all/gas=outflow; Initial Conditions/gas.u_x=0.4; Initial Conditions/gas.u_y=0.3
      Physics/gas/Viscosity=mu; Physics/gas/Heat Conductivity=3.75*mu; Terms/*=implicit; Time/CFL=; Output/Fields=false
      Output/Maxima/noise=abs(gas.p - 1) + abs(gas.u_x - 0.4) + abs(gas.u_y - 0.3); Definitions/mu=)";
  for (const char* viscosity : {"0.01", "0.3", "10"})
    EXPECT_LT(final_value(square + viscosity, "noise"), 2e-7) << viscosity;
}

TEST(OpenSide, AGasThatIsHeatedOrCooledStaysUniform) {
  for (const auto& [speed, power] : {std::pair{0.2, 0.3}, {0.0, -0.15}}) {
    const std::string duct = monatomic_gas + tight + box(1, 8) +
                             side("xmin", text("gas=prescribed; gas.n=1; gas.u_x=", speed)) +
                             side("xmax", "gas=outflow") +
                             text("Time/Final Time=6; Initial Conditions/gas.u_x=", speed,
                                  "; Physics/gas/Sources/heater/Energy=", power, ";");
    const double pressure = 1 + 6 * power / 1.5;
    for (const std::string& kind : diffusing_gases)
      EXPECT_LT(error_of(run(duct + kind).last(), "gas.p", [&](const Place&) { return pressure; }), 1e-8)
          << kind << power;
  }
}

TEST(OpenSide, ASlowChannelFlowKeepsItsParabolaBetweenOutflows) {
  const std::string channel = gas + box(2, 2) + side("ymin", "gas=no-slip; gas.T=1") +
                              side("ymax", "gas=no-slip; gas.T=1") + side("xmin", "gas=outflow") +
                              side("xmax", "gas=outflow") + R"(
      Physics/gas/Viscosity=0.01; Physics/gas/Heat Conductivity=0.04; Physics/gas/Sources/push/Momentum_x=1e-3
      Initial Conditions/gas.n=1; Initial Conditions/gas.p=1;)";
  for (const std::string& cells : {std::string(), simplices}) {
    EXPECT_LT(
        error_of(run(channel + cells).last(), "gas.u_x", [](const Place& at) { return 0.05 * at.y * (1 - at.y); }),
        2e-5)
        << cells;
  }
}

TEST(OpenSide, LongNoiseGrowsNoFasterThanItsPushWhereGasEntersAtAHeldPressure) {
  const std::string wall = "gas=no-slip; gas.u_x=0.4";
  const std::string channel = monatomic_gas + box(2, 4) + simplices + side("ymin", wall) + side("ymax", wall) +
                              side("xmin", "gas=outflow") + side("xmax", "gas=outflow") +
                              "Initial Conditions/gas.p=1 + 1e-7*" + rough + R"(
      Physics/gas/Viscosity=1e-5; Physics/gas/Sources/idle/Momentum_x=0*t; Initial Conditions/gas.u_x=0.4
      Time/Final Time=20; Output/Fields=false; Output/Maxima/noise=abs(gas.u_x - 0.4) + abs(gas.u_y))";
  EXPECT_LT(final_value(channel, "noise"), 10 * 1e-7 * 20);  // The noise in p pushes for the whole run.
}

TEST(OpenSide, AVelocityAlongTheSideLeavesThatAcrossItFree) {
  const Table sample = run(unit_gas + box(1, 4) + side("xmin", "gas=prescribed; gas.n=1; gas.p=1; gas.u_y=0.2") +
                           side("xmax", "gas=outflow") +
                           "Initial Conditions/gas.u_x=0.3; Initial Conditions/gas.u_y=0.2; Time/Final Time=3")
                           .last();
  EXPECT_LT(error_of(sample, "gas.u_x", [](const Place&) { return 0.3; }), 1e-12);
}

TEST(OpenSide, ADuctBetweenTwoPressuresSpeedsUpUntilItChokes) {
  const std::string duct = unit_gas + box(1, 10) + side("xmin", "gas=prescribed; gas.n=1; gas.p=1.2") +
                           side("xmax", "gas=prescribed; gas.p=1");
  const Table sample = run(duct + "Time/Final Time=200").last();
  EXPECT_LT(error_of(sample, "gas.n", [](const Place&) { return 1.0; }), 0.01);
  EXPECT_LT(error_of(sample, "gas.u_x", [](const Place&) { return std::sqrt(1.4 * 1.2); }), 0.015);
}

TEST(OpenSide, AnInletKeepsItsNAndUWhenTheOutletChokes) {
  for (const double speed : {1.0, 2.4}) {
    const Table sample = run(unit_gas + box(1, 10) + side("xmin", text("gas=prescribed; gas.n=1; gas.u_x=", speed)) +
                             side("xmax", "gas=prescribed; gas.p=0.1") + "Time/Final Time=200")
                             .last();
    EXPECT_LT(error_of(sample, "gas.n", [](const Place&) { return 1.0; }), 0.01) << speed;
    EXPECT_LT(error_of(sample, "gas.u_x", [&](const Place&) { return speed; }), 0.01 * speed) << speed;
  }
}

TEST(OpenSide, AnOutflowTakesNoneOfThePressureThatDrivesAChannel) {
  const std::string channel = gas + box(2, 4) + side("ymin", "gas=no-slip") + side("ymax", "gas=no-slip") +
                              side("xmin", "gas=prescribed; gas.n=1; gas.p=1 + 1e-4; gas.u_y=0") +
                              side("xmax", "gas=outflow") + steps(20, 200) + R"(
      Mesh/Cells={12, 4}; Mesh/Upper={10, 1}; Physics/gas/Viscosity=0.05; Terms/gas.flux=implicit
      Initial Conditions/gas.n=1; Initial Conditions/gas.p=1; Output/Integrals/flow=gas.u_x/10/(1e-5/(12*0.05)))";
  EXPECT_NEAR(final_value(channel, "flow"), 1, 0.05);
}

TEST(OpenSide, AnOutflowKeepsItsPressureBehindALongChannel) {
  const std::string channel = gas + box(2, 4) + side("ymin", "gas=no-slip; gas.T=1") +
                              side("ymax", "gas=no-slip; gas.T=1") +
                              side("xmin", "gas=prescribed; gas.n=1.5; gas.u_x=0.06*y*(1 - y)") +
                              side("xmax", "gas=outflow") + steps(30, 3e4) + R"(
      Mesh/Cells={12, 4}; Mesh/Upper={100, 1}; Physics/gas/Viscosity=0.04; Physics/gas/Heat Conductivity=0.1
      Terms/gas.flux=implicit; Physics/gas/Shock Capturing=false
      Initial Conditions/gas.n=1; Initial Conditions/gas.p=1; Output/Minima/outlet=gas.p;)";
  for (const std::string& cells : {std::string(), simplices})
    EXPECT_NEAR(final_value(channel + cells, "outlet"), 1, 0.02) << cells;
}

TEST(OpenSide, AWholeStateDoesNotReadTheInitialOne) {
  const Table sample =
      run(unit_gas + box(1, 10) + side("xmin", "gas=prescribed; gas.n=1; gas.p=1; gas.u_x=3") +
          side("xmax", "gas=outflow") + "Initial Conditions/gas.p=x; Initial Conditions/gas.u_x=3; Time/Final Time=3")
          .last();
  EXPECT_LT(error_of(sample, "gas.p", [](const Place&) { return 1.0; }), 1e-4);
}

TEST(OpenSide, ASteadyOutflowJustAboveTheSpeedOfSoundIgnoresTheGuess) {
  const Table sample = run(gas + box(1, 10) + side("xmin", "gas=prescribed; gas.n=1.4; gas.p=1; gas.u_x=1.1") +
                           side("xmax", "gas=outflow") +
                           "Initial Conditions/gas.n=1.2; Initial Conditions/gas.p=0.8; Initial Conditions/gas.u_x=1.3")
                           .last();
  EXPECT_LT(error_of(sample, "gas.p", [](const Place&) { return 1.0; }), 1e-6);
}

TEST(OpenSide, ASteadySolveFromAPoorGuessGivesNoFalseRoot) {
  const Outcome result =
      attempt("run", gas + box(1, 20) + side("xmin", "gas=prescribed; gas.n=1; gas.u_x=3; gas.p=1") +
                         side("xmax", "gas=prescribed; gas.p=0.1") +
                         "Initial Conditions/gas.n=1; Initial Conditions/gas.u_x=-0.5; Initial Conditions/gas.p=5");
  if (result.status == 0) {
    EXPECT_LT(error_of(result.last(), "gas.u_x", [](const Place&) { return 3; }), 1e-5);
  } else {
    EXPECT_THAT(result.errors, testing::HasSubstr("no_steady_state"));
  }
}

TEST(OpenSide, APlasmaEntersWithBothItsPressures) {
  const Table sample =
      run(box(1, 20) + R"(
      Physics/em/Type=Maxwell; Physics/em/Permittivity=1e-6; Time/Final Time=0.4; Time/CFL=0.8
      Physics/e/Type=Fluid; Physics/e/Mass=0.01; Physics/e/Charge=-100; Physics/i/Type=Fluid; Physics/i/Mass=1; Physics/i/Charge=100
      Initial Conditions/e.n=1; Initial Conditions/i.n=1; Initial Conditions/e.p=1; Initial Conditions/i.p=1;)" +
          side("xmin", "em=conductor; e=prescribed; i=prescribed; e.n=1.45; i.n=1.45; e.u_x=0.73; i.u_x=0.73") +
          side("xmax", "em=conductor; e=outflow; i=outflow"))
          .last();
  for (const char* pressure : {"e.p", "i.p"})
    EXPECT_NEAR(sample.at(pressure).front(), std::pow(1.45, 5.0 / 3), 0.05) << pressure;
}

}  // namespace
}  // namespace larmor::test
