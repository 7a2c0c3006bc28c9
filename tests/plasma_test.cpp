#include <cmath>

#include "support/splits.hpp"

namespace larmor::test {
namespace {

IN_BOTH_SPLITS(Plasma);

const std::string electrons = vacuum + R"(
    Physics/e/Type=Fluid; Physics/e/Mass=2; Physics/e/Charge=-3; Physics/em/Background Charge=3
    Initial Conditions/e.n=1; Initial Conditions/e.p=0.1;)";

TEST_P(Plasma, LangmuirWaveHasTheBohmGrossFrequency) {
  const double omega = std::sqrt(9.0 / 2 + 5.0 / 3 * 0.1 / 2 * 4 * M_PI * M_PI);
  const Table sample =
      run_split(electrons + periodic_box(1, 16) + steps(100, 1) + "Initial Conditions/e.u_x=1e-6*sin(2*pi*x)").last();
  EXPECT_LT(
      error_of(sample, "e.u_x", [&](const Place& p) { return 1e-6 * std::cos(omega) * std::sin(2 * M_PI * p.x); }),
      1e-9);
}

TEST_P(Plasma, ElectronsGyrateTheRightWayRound) {
  const Table sample = run_split(electrons + periodic_box(1, 3) + steps(100, 1) + R"(
      Physics/em/Permittivity=1e12; Initial Conditions/e.u_x=0.1; Initial Conditions/em.B_z=2)")
                           .last();
  EXPECT_NEAR(sample.at("e.u_x")[0], 0.1 * std::cos(3), 1e-6);
  EXPECT_NEAR(sample.at("e.u_y")[0], 0.1 * std::sin(3), 1e-6);
}

TEST_P(Plasma, LightIsSlowedByThePlasma) {
  const double omega = std::sqrt(9.0 / 2 + 4 * M_PI * M_PI);
  const Table sample =
      run_split(electrons + periodic_box(1, 16) + steps(200, 1) + "Initial Conditions/em.E_z=1e-6*sin(2*pi*x)").last();
  EXPECT_LT(
      error_of(sample, "em.E_z", [&](const Place& p) { return 1e-6 * std::cos(omega) * std::sin(2 * M_PI * p.x); }),
      1e-9);
}

const std::string mixture = periodic_box(1, 3) + steps(100, 1) + R"(
    Physics/a/Type=Fluid; Physics/a/Mass=1; Physics/b/Type=Fluid; Physics/b/Mass=3
    Physics/ab/Type=Collisions; Physics/ab/Species={a, b}; Physics/ab/Frequency=0.6
    Initial Conditions/a.n=2; Initial Conditions/a.p=2; Initial Conditions/b.n=1; Initial Conditions/b.p=2;)";

TEST_P(Plasma, DragDampsTheSlipAndKeepsMomentumAndEnergy) {
  const Outcome result = run_split(mixture + tight + "Initial Conditions/a.u_y=1");
  const Table sample = result.last();
  EXPECT_NEAR(sample.at("a.u_y")[0] - sample.at("b.u_y")[0], std::exp(-0.6 * (1 + 2.0 / 3)), 1e-7);
  EXPECT_NEAR(2 * sample.at("a.u_y")[0] + 3 * sample.at("b.u_y")[0], 2, 1e-12);
  EXPECT_LT(drift(result.history().at("energy")), 1e-12);
}

TEST_P(Plasma, CollisionsEvenOutTemperatures) {
  // d(T_b - T_a)/dt = -(gamma - 1) 3 K / (m_a + m_b) (1 / n_a + 1 / n_b) (T_b - T_a), with K = 1.2.
  const Table sample = run_split(mixture).last();
  EXPECT_NEAR(sample.at("b.p")[0] - sample.at("a.p")[0] / 2, std::exp(-2 * 1.2 / 4 * 1.5), 1e-7);
}

TEST_P(Plasma, SoundStandsBetweenSlipWalls) {
  const Table sample = run_split(gas + box(1, 12) + all_sides(1) + steps(120, 0.7) + R"(
      Boundary Conditions/all/gas=slip; Initial Conditions/gas.n=1; Initial Conditions/gas.p=1/1.4
      Initial Conditions/gas.u_x=1e-6*sin(pi*x))")
                           .last();
  EXPECT_LT(
      error_of(sample, "gas.u_x", [](const Place& p) { return 1e-6 * std::cos(0.7 * M_PI) * std::sin(M_PI * p.x); }),
      2e-10);
}

const Names walled_meshes{box(2, 4) + bent(2) + all_sides(2), box(2, 3) + bent(2) + all_sides(2) + simplices + order(4),
                          box(3, 2) + all_sides(3) + simplices};

TEST_P(Plasma, KeepsMassEnergyAndBothDivergenceLawsBetweenWalls) {
  for (const std::string& mesh : walled_meshes) {
    SCOPED_TRACE(mesh);
    const Table history = run_split(stirred_plasma + mesh + plasma_walls + tight + steps(10, 0.01)).history();
    EXPECT_LT(drift(history.at("a.mass")), 1e-13);
    EXPECT_LT(drift(history.at("b.mass")), 1e-13);
    EXPECT_LT(drift(history.at("energy")), 1e-9);
    EXPECT_LT(largest(history.at("div_b")), 1e-12);
    EXPECT_LT(largest(history.at("gauss")), 1e-11);
  }
}

TEST_P(Plasma, AllRanksTogetherGiveTheAnswerOfOne) {
  for (const std::string& mesh : {periodic_box(1, 2), periodic_box(2, 5), periodic_box(3, 2) + simplices,
                                  box(3, 3) + all_sides(3) + plasma_walls}) {
    const std::string deck = stirred_plasma + mesh + tight + steps(2, 0.005) + "Terms/*=" + GetParam();
    EXPECT_LT(difference(run(deck).last(), run(deck, Communicator(MPI_COMM_SELF)).last()), 1e-11) << mesh;
  }
}

TEST_P(Plasma, EveryCouplingKeepsEnergyAndGaussLaw) {
  for (const std::string& mesh : walled_meshes) {
    for (const char* coupling : {"reduced", "upwind"}) {
      SCOPED_TRACE(mesh + coupling);
      const Table history =
          run_split(stirred_plasma + mesh + plasma_walls + tight + steps(10, 0.01) + "Physics/em/Coupling=" + coupling)
              .history();
      EXPECT_LT(drift(history.at("energy")), 1e-9);
      EXPECT_LT(largest(history.at("gauss")), 1e-11);
    }
  }
}

/// An oblique Alfven wave in cells 1,000 ion skin depths wide.
const std::string ideal_wave = stiff_plasma + periodic_box(2, 12) + steps(150, 0.25) + order(1) + R"(
    Definitions/q=1e4; Initial Conditions/em.B_x=0.6; Initial Conditions/em.B_y=0.4
    Initial Conditions/em.B_z=1e-4*sin(k*(x + y)); Initial Conditions/em.E_z=0
    Initial Conditions/em.E_x=-0.4*em.B_z; Initial Conditions/em.E_y=0.6*em.B_z
    Initial Conditions/ion.u_y=0; Initial Conditions/ion.u_z=-em.B_z; Initial Conditions/electron.u_z=ion.u_z;)";

TEST(Coupling, LongTheDefaultDoesNotLock) {
  const Table sample = run(ideal_wave).last();
  EXPECT_LT(error_of(sample, "ion.u_z", [](const Place& p) { return 1e-4 * std::cos(2 * M_PI * (p.x + p.y)); }), 2e-5);
}

TEST(InitialState, AUniformFieldIsLeftAsItIsAtAnyOrder) {
  for (int p = 1; p <= 4; ++p) {
    const Table sample = run(vacuum + periodic_box(3, 2) + simplices + order(p) + steps(1, 1) +
                             "Terms/*=off; Initial Conditions/em.B_y=2")
                             .last();
    EXPECT_LT(error_of(sample, "em.B_y", [](const Place& /*p*/) { return 2; }), 1e-11) << p;
  }
}

TEST(Coupling, IsReducedWhereTheFullRuleWouldLock) {
  const auto coupling = [](const std::string& change) {
    return run(ideal_wave + steps(1, 1e-4) + change).summary("/coupling");
  };
  EXPECT_EQ(coupling(""), "\"reduced\"");
  EXPECT_EQ(coupling("Physics/em/Coupling=full"), "\"full\"");
  EXPECT_EQ(coupling("Definitions/q=10"), "\"full\"");
}

TEST(InitialState, GetsTheFieldOfItsCharge) {
  const Table sample =
      run(electrons + periodic_box(1, 32) + order(3) + steps(1, 1e-12) + "Initial Conditions/e.n=1 + 0.1*cos(2*pi*x)")
          .last();
  EXPECT_LT(error_of(sample, "em.E_x", [](const Place& p) { return -0.3 * std::sin(2 * M_PI * p.x) / (2 * M_PI); }),
            2e-6);
}

TEST(InitialState, LosesTheDivergenceOfBWithAWarning) {
  const Outcome result = run(vacuum + periodic_box(2, 4) + steps(1, 0.1) + "Initial Conditions/em.B_x=1 + sin(2*pi*x)");
  EXPECT_THAT(result.errors, testing::HasSubstr("divergence"));
  EXPECT_LT(largest(result.history().at("div_b")), 1e-12);
}

TEST(InitialState, AUniformFlowStaysUniformOnBentCells) {
  const Table sample = run(gas + periodic_box(3, 3) + bent(3) + steps(3, 0.01) + R"(
      Initial Conditions/gas.n=1; Initial Conditions/gas.p=1; Initial Conditions/gas.u_x=0.3
      Initial Conditions/gas.u_z=-0.5)")
                           .last();
  EXPECT_LT(drift(sample.at("gas.p")), 1e-13);
}

}  // namespace
}  // namespace larmor::test
