#include <cmath>

#include "support/decks.hpp"
#include "timeint/tableau.hpp"

namespace larmor::test {
namespace {

/// Its Debye length is 1 / q. Ions of mass 1 are a tenth as hot as the electrons.
const std::string plasma = R"(
    Definitions/q=1e4; Definitions/thin=1e-4; Definitions/n=x + 0.3*y < 0.52 ? 1 : thin
    Physics/em/Type=Maxwell; Physics/em/Permeability=1e-4; Physics/e/Type=Fluid; Physics/e/Mass=0.04; Physics/e/Charge=-q
    Physics/i/Type=Fluid; Physics/i/Mass=1; Physics/i/Charge=q; Initial Conditions/e.n=n; Initial Conditions/i.n=n
    Initial Conditions/e.p=n; Initial Conditions/i.p=0.1*n; Output/Minima/least=min(min(e.n, e.p), min(i.n, i.p))
    Boundary Conditions/all/em=conductor; Boundary Conditions/all/e=slip; Boundary Conditions/all/i=slip; Time/CFL=0.8;)";
const std::string oblique_field = "Initial Conditions/em.B_x=0.004; Initial Conditions/em.B_z=0.01;";

std::string closed(int dimension, int cells) { return plasma + box(dimension, cells) + all_sides(dimension); }

void expect_laws(const Table& history, double most_lost = 1e-3) {
  const Column& energy = history.at("energy");
  EXPECT_GT(smallest(history.at("least")), 0);
  EXPECT_LT(drift(history.at("e.mass")), 1e-8);
  EXPECT_LT(largest(history.at("gauss")), 1e-7);
  EXPECT_LT(largest(history.at("div_b")), 1e-10);
  EXPECT_LT(largest(energy), (1 + 1e-9) * energy[0]);
  EXPECT_GT(smallest(energy), (1 - most_lost) * energy[0]);
}

TEST(PlasmaFronts, LongExpandAsOneGasWhereTheDebyeLengthIsShort) {
  const Outcome result = run(closed(1, 50) + "Definitions/thin=1e-6; Definitions/q=1e6; Time/Final Time=0.1");
  const double sound = std::sqrt(5.0 / 3 * 1.1 / 1.04);
  const auto fan = [&](const Place& p) {
    return std::pow(std::clamp(0.75 - (p.x - 0.52) / (0.4 * sound), 0.0, 1.0), 3);
  };
  expect_laws(result.history());
  EXPECT_LT(error_of(result.last(), "i.n", fan), 0.012);
  EXPECT_GT(smallest(result.last().at("e.n")), 0);
}

TEST(PlasmaFronts, KeepTheirLawsAndAgreeOnAnyRanks) {
  for (const std::string& mesh :
       {closed(1, 12), closed(2, 5) + bent(2), closed(2, 4) + simplices, closed(3, 3) + order(1)}) {
    SCOPED_TRACE(mesh.substr(plasma.size()));
    const std::string deck = mesh + oblique_field + tight + "Time/Final Time=0.004";
    const Outcome result = run(deck);
    expect_laws(result.history());
    EXPECT_LT(difference(result.last(), run(deck, Communicator(MPI_COMM_SELF)).last()), 1e-6);
  }
}

TEST(PlasmaFronts, KeepTheirLawsUnderAnySplitMethodAndCoupling) {
  for (const char* choice :
       {"Terms/*=implicit; Time/CFL=; Time/Time Step=0.01", "Terms/*=auto; Time/CFL=; Time/Tolerance=1e-4",
        "Terms/*=implicit; Time/CFL=; Time/Time Step=0.01; Time/Method=ARS222", "Physics/em/Coupling=reduced",
        "Physics/em/Coupling=upwind", "Terms/*=explicit; Time/Method=SSPRK33; Definitions/q=3; Time/Final Time=0.003",
        "Physics/c/Type=Collisions; Physics/c/Species={e, i}; Physics/c/Frequency=1e6*i.n*e.T^-1.5"}) {
    SCOPED_TRACE(choice);
    expect_laws(run(closed(1, 12) + oblique_field + "Time/Final Time=0.02;" + choice).history(), 1e-2);
  }
}

TEST(PlasmaFronts, DoNotDependOnUnits) {
  const std::string deck = closed(1, 12) + tight + "Time/Final Time=0.01;";
  const Table plain = run(deck + oblique_field).last();
  // Masses, and with them energies, in a unit that is 1e20 times as large.
  const Table scaled = run(deck + R"(
      Physics/e/Mass=0.04e-20; Physics/i/Mass=1e-20; Physics/em/Permittivity=1e20; Physics/em/Permeability=1e-24
      Initial Conditions/e.p=1e-20*n; Initial Conditions/i.p=1e-21*n
      Initial Conditions/em.B_x=0.004e-20; Initial Conditions/em.B_z=0.01e-20)")
                           .last();
  EXPECT_LT(difference({{"i.n", plain.at("i.n")}, {"e.u_y", plain.at("e.u_y")}}, scaled), 1e-6);
}

TEST(PlasmaFronts, GoOnAfterARestartAsIfUnbroken) {
  const std::string deck = closed(1, 12) + oblique_field + tight + "Time/Final Time=0.01;";
  const Outcome pieces = run(deck + "Time/Wall Time=1e-9");
  ASSERT_EQ(call({"run", *pieces.folder / "out/deck.xml", "--restart", "--set", "Time/Wall Time="}).status, 0);
  EXPECT_LT(difference(pieces.last(), run(deck).last()), 1e-7);
}

TEST(PlasmaFronts, LongLeaveAnAbsorbingSideAtTheBohmFlux) {
  const Table history = run(closed(1, 48) + R"(
      Definitions/thin=1; Boundary Conditions/all/e=absorbing; Boundary Conditions/all/i=absorbing; Time/Final Time=0.1)")
                            .history();
  const double lost = 2 * 0.1 * std::pow(0.75, 4) * std::sqrt(5.0 / 3 * 1.1 / 1.04);
  EXPECT_NEAR(1 - history.at("i.mass").back(), lost, 0.03 * lost);
  EXPECT_NEAR(1 - history.at("e.mass").back() / 0.04, lost, 0.03 * lost);
}

TEST(PlasmaFronts, AreHeldByASheathIfOnlyOneChargeCanLeave) {
  for (const std::string fluid : {"e", "i"}) {
    const Table sample =
        run(closed(1, 8) + "Definitions/thin=1; Definitions/q=1e6; Time/Final Time=0.05; Boundary Conditions/all/" +
            fluid + "=absorbing")
            .last();
    EXPECT_LT(error_of(sample, "i.n", [](const Place&) { return 1; }), 1e-3) << fluid;
    EXPECT_LT(error_of(sample, "e.p", [](const Place&) { return 1; }), 1e-3) << fluid;
  }
}

TEST(PlasmaFronts, AJetIntoAVacuumBringsItsOwnMassAndEnergy) {
  const Table history = run(closed(1, 16) + R"(
      Definitions/n=1e-6; Time/Final Time=0.1; Boundary Conditions/all/Sides=xmax; Boundary Conditions/jet/Sides=xmin
      Boundary Conditions/jet/em=conductor; Boundary Conditions/jet/e=prescribed; Boundary Conditions/jet/i=prescribed
      Boundary Conditions/jet/e.n=1; Boundary Conditions/jet/e.u_x=2; Boundary Conditions/jet/e.p=0.01
      Boundary Conditions/jet/i.n=1; Boundary Conditions/jet/i.u_x=2; Boundary Conditions/jet/i.p=0.01)")
                            .history();
  EXPECT_NEAR(history.at("i.mass").back(), 0.2, 0.002);
  EXPECT_NEAR(history.at("energy").back(), 0.2 * (2 * 1.04 + 2.5 * 0.02), 0.004);
  EXPECT_LT(largest(history.at("gauss")), 1e-6);
}

/// Behind the shock the plasma is at rest, so nothing would carry away what that leaves.
TEST(PlasmaFronts, AStrongShockLeavesAnEvenDensity) {
  const Table history = run(closed(1, 40) + R"(Definitions/n=1; Time/Final Time=0.03; Initial Conditions/i.u_x=20
      Initial Conditions/e.u_x=20; Output/Maxima/ripple=(abs(x - 0.8875) < 0.0375)*abs(i.n/3.95 - 1))")
                            .history();
  EXPECT_LT(history.at("ripple").back(), 0.04);
}

/// On cells of 20 Debye lengths, the electrons' stable step is nearly half a plasma period. The energy that a resonance
/// made would be taken from the stream ahead of the shock.
TEST(PlasmaFronts, LongStepsOfHalfAPlasmaPeriodPumpNoOscillation) {
  const std::string deck = closed(1, 30) + R"(Definitions/q=600; Definitions/n=1; Physics/e/Mass=1/1836
      Initial Conditions/i.p=0.01; Initial Conditions/i.u_x=-0.65*tanh(60*x); Initial Conditions/e.u_x=i.u_x
      Time/Final Time=0.19; Time/CFL=0.9; Output/Maxima/ahead=(abs(x - 0.42) < 0.05)*abs(e.p/e.n - 1);)";
  for (const char* method :
       {"Time/Method=ARK3", "Time/Method=ARK4", "Time/Method=ARK5", "Time/Method=ARK4; Time/CFL=; Time/Tolerance=1e-3"})
    EXPECT_LT(final_value(deck + method, "ahead"), 1e-3) << method;
}

/// Some node is near half a plasma period at any step, since a cold layer in pressure balance is 1,000 times as dense.
TEST(PlasmaFronts, LongRunOverDecadesOfDensityPumpsNoOscillation) {
  const std::string deck = closed(1, 30) + R"(Definitions/q=600; Definitions/n=1000^(0.5 + 0.5*tanh(12*(x - 0.8)))
      Physics/e/Mass=1/1836; Initial Conditions/i.p=0.01; Initial Conditions/e.p=1; Initial Conditions/e.u_x=i.u_x
      Initial Conditions/i.u_x=0.05*(x < 0.5)*sin(4*pi*x)*sin(2*pi*x)^2; Time/Final Time=0.15; Time/CFL=0.9
      Output/Maxima/off=(x < 0.3)*abs(e.p/e.n^(5/3) - 1); Time/Method=ARK4)";
  EXPECT_LT(final_value(deck, "off"), 1e-3);
}

/// An explicit damping and an implicit gyration, each stable alone, can grow together.
TEST(PlasmaFronts, LongStepsNearACyclotronPeriodPumpNoGyrationUnderAnyPair) {
  const std::string deck = closed(1, 8) + R"(Definitions/q=2400; Physics/e/Mass=1/1836; Physics/em/Permeability=1e-8
      Initial Conditions/em.B_x=0.003; Initial Conditions/em.B_z=0.005; Time/Final Time=0.3; Time/CFL=0.9
      Output/Maxima/speed=abs(e.u_x) + abs(e.u_y);)";
  for (const char* density : {"Definitions/n=1 + 0.01*cos(pi*x);", "Definitions/n=x < 0.5 ? 1 : 0.4;"}) {
    const double right = final_value(deck + density + "Time/CFL=0.3", "speed");
    for (const Tableau& tableau : builtin_tableaus()) {
      if (!tableau.implicit_part || tableau.order < 2) continue;
      EXPECT_LT(final_value(deck + density + "Time/Method=" + tableau.name, "speed"), 1.6 * right + 0.01)
          << density << tableau.name;
    }
  }
}

/// One wall has a shock before it, and the other a vacuum with only electrons.
TEST(PlasmaFronts, WallsThatNoChargePassesKeepTheirFluxInOneDimension) {
  const Table history = run(closed(1, 32) + R"(Definitions/q=200; Definitions/n=1; Time/Final Time=0.05
      Initial Conditions/i.u_x=13; Initial Conditions/e.u_x=13; Output/Maxima/hottest=(x < 0.2)*i.p/i.n
      Output/Integrals/flux=32*(x < 1/32)*em.E_x; Output/Integrals/charge=q*(x < 1/32)*abs(i.n - e.n))")
                            .history();
  expect_laws(history, 5e-3);
  EXPECT_LT(history.at("hottest").back(), 0.1);
  EXPECT_LT(std::abs(history.at("flux").back()), history.at("charge").back());
}

TEST(PlasmaFronts, AColdOscillationThatIsSteppedOverMakesNoEnergy) {
  for (const char* method : {"ARK3", "ARK4", "SSP2_332"}) {
    SCOPED_TRACE(method);
    expect_laws(run(closed(1, 8) + steps(5, 0.05) + R"(
        Definitions/thin=1; Initial Conditions/e.p=1e-10; Initial Conditions/i.p=1e-10; Time/CFL=
        Initial Conditions/e.u_x=0.01*sin(pi*x); Time/Method=)" +
                    method)
                    .history(),
                1);
  }
}

TEST(PlasmaFronts, LongStepsThatResolveThePlasmaFrequencyFeedNoOscillation) {
  const std::string deck = closed(1, 12) + steps(1000, 1e-3) + R"(
      Definitions/thin=0.02; Definitions/q=4e5; Time/CFL=
      Initial Conditions/e.u_x=n > 0.5 ? -4 : 6; Initial Conditions/i.u_x=e.u_x)";
  expect_laws(run(deck).history(), 1e-8);
}

TEST(PlasmaFronts, LongChargeThatECannotSeeDecaysInAThinPlasma) {
  const Table history = run(plasma + periodic_box(2, 5) + order(3) + R"(
      Boundary Conditions/all=; Definitions/n=(x - 0.5)^2 + (y - 0.5)^2 < 0.07 ? 1 : 1e-3; Definitions/q=0.3
      Physics/em/Permittivity=1e-9; Physics/em/Permeability=1; Physics/e/Mass=1/1836; Initial Conditions/em.B_x=2.5
      Initial Conditions/e.p=n > 0.5 ? 1 : 0.04*n; Initial Conditions/i.p=0.01*e.p; Time/Final Time=0.03
      Output/Integrals/separation=abs(e.n - i.n)/(e.n + i.n))")
                            .history();
  expect_laws(history);
  EXPECT_LT(history.at("separation").back(), 0.6 * largest(history.at("separation")));
}

/// A ball at a corner, in a thin and cold plasma whose Debye length is near a sub-cell's width.
const std::string ball_in_thin_plasma = plasma + all_sides(2) + order(3) + R"(
    Physics/em/Permeability=1; Physics/e/Mass=1/1836; Initial Conditions/e.p=n > 0.5 ? 1 : 0.02*n
    Initial Conditions/i.u_x=n > 0.5 ? 1 : 0; Initial Conditions/e.u_x=i.u_x; Output/Maxima/heat=e.T
    Output/Maxima/drift=abs(e.u_z);)";

TEST(PlasmaFronts, LongEveryNodeHoldsItsPartOfTheCharge) {
  const Table history = run(ball_in_thin_plasma + R"(
      Mesh/Cells={5, 5}; Mesh/Upper={0.5, 0.5}; Mesh/Map_x=x + 0.05*sin(2*pi*x)*sin(pi*y); Time/Final Time=0.0014
      Definitions/n=x^2 + y^2 < 0.155 ? 1 : 5e-6; Definitions/q=2.7; Physics/em/Permittivity=3.7e-9
      Initial Conditions/i.p=2*e.p; Initial Conditions/em.B_x=0.9; Initial Conditions/em.B_z=0.7)")
                            .history();
  expect_laws(history);
  // No electron can gain more than the potential across the front, which is T ln(contrast) = 12 T.
  EXPECT_LT(largest(history.at("heat")), 12);
}

TEST(PlasmaFronts, LongALayerOfChargeOnAWallDoesNotDriftEverFaster) {
  const Table history = run(ball_in_thin_plasma + R"(
      Mesh/Cells={6, 2}; Mesh/Upper={0.6, 0.2}; Time/Final Time=0.02; Definitions/n=x^2 + y^2 < 0.13 ? 1 : 6e-4
      Definitions/q=0.32; Physics/em/Permittivity=5.5e-10; Initial Conditions/i.p=0.01*e.p
      Initial Conditions/em.B_x=2.5; Initial Conditions/em.B_z=0.2)")
                            .history();
  expect_laws(history);
  // Canonical momentum is kept, so u_z is q B / m times the distance that an electron has moved along y.
  EXPECT_LT(largest(history.at("drift")), 0.32 * 2.5 * 1836 * 0.1);
}

TEST(PlasmaFronts, LongALayerOfChargeAlongAGroundedWallMakesNoEnergy) {
  const Table history = run(ball_in_thin_plasma + R"(
      Mesh/Cells={10, 10}; Mesh/Upper={1, 1}; Mesh/Cell Type=simplex; Physics/Order=1; Time/Final Time=0.035
      Definitions/n=x^2 + y^2 < 0.3 ? 1 : 3e-5; Definitions/q=1.5; Physics/em/Permittivity=3.5e-7
      Initial Conditions/i.p=0.2*e.p; Initial Conditions/i.u_x=n > 0.5 ? 0.4 : 0)")
                            .history();
  expect_laws(history);
}

TEST(PlasmaFronts, LeaveBAloneIfItsTermIsOff) {
  const Table sample =
      run(closed(1, 12) + "Terms/em.curl=off; Initial Conditions/em.B_z=0.01*x; Time/Final Time=0.01").last();
  EXPECT_LT(error_of(sample, "em.B_z", [](const Place& p) { return 0.01 * p.x; }), 1e-12);
}

TEST(PlasmaFronts, LongKeepsGaussLawAndEnergyAtAnyDebyeLength) {
  for (const std::string& mesh : {periodic_box(1, 32), periodic_box(2, 6), periodic_box(2, 4) + simplices}) {
    for (const double charge : {1.0, 30.0, 1e5}) {
      const Table history =
          run(vacuum + mesh + tight + text("Definitions/q=", charge, "; Definitions/r=abs(x - 0.5) + 0.3*y;") + R"(
          Physics/e/Type=Fluid; Physics/e/Mass=0.04; Physics/e/Charge=-q
          Physics/i/Type=Fluid; Physics/i/Mass=1; Physics/i/Charge=q
          Initial Conditions/e.n=r < 0.27 ? 1 : 0.125; Initial Conditions/e.p=r < 0.27 ? 0.5 : 0.05
          Initial Conditions/i.n=e.n; Initial Conditions/i.p=e.p; Time/Final Time=0.05; Time/CFL=0.5)")
              .history();
      EXPECT_LT(largest(history.at("gauss")), 1e-9) << mesh << "charge " << charge;
      EXPECT_LT(drift(history.at("e.mass")), 1e-11) << mesh << "charge " << charge;
      EXPECT_LT(drift(history.at("energy")), 5e-3) << mesh << "charge " << charge;
    }
  }
}

TEST(PlasmaFronts, LongAnUnresolvedCurrentSheetAddsLittleEnergy) {
  for (const char* charge : {"3", "30", "300", "1e4"}) {
    const Outcome result = attempt("run", text("Mesh/Cells={32}; Time/Final Time=0.02; Definitions/q=", charge),
                                   LARMOR_SOURCE "/examples/brio-wu.xml");
    ASSERT_EQ(result.status, 0) << charge << result.errors;
    EXPECT_LT(largest(result.history().at("energy")), 1.01 * result.history().at("energy")[0]) << charge;
  }
}

TEST(PlasmaFronts, LongTheThinPartOfAnEdgeConvergesWithTheMesh) {
  // The edge is 0.06 wide, and the Debye length beyond it is 1 / 32.
  const auto sample = [](int cells) {
    return run(closed(1, cells) + R"(
        Definitions/q=32e3; Definitions/n=1e-6^(0.5*(1 + tanh((x - 0.41)/0.03))); Physics/e/Mass=1/1836
        Initial Conditions/i.p=n; Time/Final Time=0.004; Output/Quantities/T=e.T)")
        .last();
  };
  const Table coarse = sample(32), fine = sample(128), finest = sample(256);
  for (const char* field : {"i.u_x", "T"}) {
    const auto error = [&](const Table& table) {
      return difference({{field, table.at(field)}}, {{field, finest.at(field)}});
    };
    EXPECT_LT(error(fine), 0.5 * error(coarse)) << field;
    EXPECT_LT(error(fine), 0.2 * largest(finest.at(field))) << field;
  }
}

TEST(PlasmaFronts, LongLightElectronsDoNotDragTheIonsAbout) {
  // Electrons spill a few Debye lengths over a jump, in a time in which ions cross 3% of a cell.
  const Table sample = run(vacuum + periodic_box(1, 32) + R"(
      Physics/e/Type=Fluid; Physics/e/Mass=5e-4; Physics/e/Charge=-1
      Physics/i/Type=Fluid; Physics/i/Mass=1; Physics/i/Charge=1
      Initial Conditions/e.n=x < 0.5 ? 1 : 0.125; Initial Conditions/e.p=x < 0.5 ? 5e-5 : 5e-6
      Initial Conditions/i.n=e.n; Initial Conditions/i.p=e.p; Initial Conditions/em.B_z=x < 0.5 ? 0.01 : -0.01
      Time/Final Time=0.1; Time/CFL=0.5)")
                           .last();
  EXPECT_GT(smallest(sample.at("i.n")), 0.08);
  EXPECT_GT(smallest(sample.at("e.p")), 0);
}

}  // namespace
}  // namespace larmor::test
