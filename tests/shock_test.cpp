#include <cmath>

#include "support/splits.hpp"

namespace larmor::test {
namespace {

IN_BOTH_SPLITS(Shock);

const std::string captured = gas + "Physics/gas/Shock Capturing=true;";
const std::string tube = captured + all_sides(1) + "Boundary Conditions/all/gas=outflow;";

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
      Physics/gas/Face Flux=HLLC; Initial Conditions/gas.n=x < 0.5 ? 3 : 1; Initial Conditions/gas.p=1
      Initial Conditions/gas.u_y=x < 0.5 ? 1 : -1)")
                           .last();
  EXPECT_LT(error_of(sample, "gas.n", [](const Place& p) { return p.x < 0.5 ? 3 : 1; }), 1e-12);
}

TEST(ShockCapturing, KeepsTheOrderOfSmoothFlow) {
  for (int p = 1; p <= 3; ++p) {
    const auto error = [&](int cells) {
      const Table sample = run(captured + periodic_box(1, cells) + order(p) + R"(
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
    const std::string deck = captured + cells + box(2, 8) + bent(2) + all_sides(2) + steps(40, 0.01) + R"(
      Boundary Conditions/all/gas=slip; Initial Conditions/gas.n=1
      Initial Conditions/gas.p=(x - 0.3)^2 + (y - 0.4)^2 < 0.05 ? 100 : 0.01)";
    const Outcome result = run(deck);
    EXPECT_LT(drift(result.history().at("gas.mass")), 1e-13);
    EXPECT_LT(drift(result.history().at("energy")), 1e-13);
    EXPECT_LT(difference(result.last(), run(deck, Communicator(MPI_COMM_SELF)).last()), 1e-8);
  }
}

TEST(ShockCapturing, LongKeepsGaussLawAndEnergyAtAnyDebyeLength) {
  for (const std::string& mesh : {periodic_box(1, 32), periodic_box(2, 6), periodic_box(2, 4) + simplices}) {
    for (const double charge : {1.0, 30.0, 1e5}) {
      const Table history =
          run(vacuum + mesh + tight + text("Definitions/q=", charge, "; Definitions/r=abs(x - 0.5) + 0.3*y;") + R"(
          Physics/e/Type=Fluid; Physics/e/Mass=0.04; Physics/e/Charge=-q; Physics/e/Shock Capturing=true
          Physics/i/Type=Fluid; Physics/i/Mass=1; Physics/i/Charge=q; Physics/i/Shock Capturing=true
          Initial Conditions/e.n=r < 0.27 ? 1 : 0.125; Initial Conditions/e.p=r < 0.27 ? 0.5 : 0.05
          Initial Conditions/i.n=e.n; Initial Conditions/i.p=e.p; Time/Final Time=0.05; Time/CFL=0.5)")
              .history();
      EXPECT_LT(largest(history.at("gauss")), 1e-9) << mesh << "charge " << charge;
      EXPECT_LT(drift(history.at("e.mass")), 1e-11) << mesh << "charge " << charge;
      EXPECT_LT(drift(history.at("energy")), 5e-3) << mesh << "charge " << charge;
    }
  }
}

TEST(ShockCapturing, LongAnUnresolvedCurrentSheetAddsLittleEnergy) {
  for (const char* charge : {"3", "30", "300", "1e4"}) {
    const Outcome result = attempt("run", text("Mesh/Cells={32}; Time/Final Time=0.02; Definitions/q=", charge),
                                   LARMOR_SOURCE "/examples/brio-wu.xml");
    ASSERT_EQ(result.status, 0) << charge << result.errors;
    EXPECT_LT(largest(result.history().at("energy")), 1.01 * result.history().at("energy")[0]) << charge;
  }
}

TEST(ShockCapturing, LongLightElectronsDoNotDragTheIonsAbout) {
  // Electrons spill a few Debye lengths over a jump, in a time in which ions cross 3% of a cell.
  const Table sample = run(vacuum + periodic_box(1, 32) + R"(
      Physics/e/Type=Fluid; Physics/e/Mass=5e-4; Physics/e/Charge=-1; Physics/e/Shock Capturing=true
      Physics/i/Type=Fluid; Physics/i/Mass=1; Physics/i/Charge=1; Physics/i/Shock Capturing=true
      Initial Conditions/e.n=x < 0.5 ? 1 : 0.125; Initial Conditions/e.p=x < 0.5 ? 5e-5 : 5e-6
      Initial Conditions/i.n=e.n; Initial Conditions/i.p=e.p; Initial Conditions/em.B_z=x < 0.5 ? 0.01 : -0.01
      Time/Final Time=0.1; Time/CFL=0.5)")
                           .last();
  EXPECT_GT(smallest(sample.at("i.n")), 0.08);
  EXPECT_GT(smallest(sample.at("e.p")), 0);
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
