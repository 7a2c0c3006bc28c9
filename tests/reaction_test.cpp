#include <cmath>

#include "support/splits.hpp"

namespace larmor::test {
namespace {

using testing::HasSubstr;

IN_BOTH_SPLITS(Reaction);

const std::string partly_ionised = vacuum + periodic_box(1, 3) + steps(100, 1) + tight + R"(
    Physics/e/Type=Fluid; Physics/e/Mass=0.25; Physics/e/Charge=-1; Physics/i/Type=Fluid; Physics/i/Mass=1.75
    Physics/i/Charge=1; Physics/atom/Type=Fluid; Physics/atom/Mass=2; Physics/r/Type=Reaction
    Initial Conditions/e.n=0.5; Initial Conditions/e.p=0.5; Initial Conditions/i.n=0.5; Initial Conditions/i.p=0.1
    Initial Conditions/atom.n=1.5; Initial Conditions/atom.p=0.1
    Output/Integrals/momentum=0.25*e.n*e.u_y + 1.75*i.n*i.u_y + 2*atom.n*atom.u_y;)";

const std::string ionisation = partly_ionised + "Physics/r/Reactants={e, atom}; Physics/r/Products={e, e, i};";

/// dn/dt = k n (2 - n), at t = 1.
double logistic(double k) { return 2 / (1 + 3 * std::exp(-2 * k)); }

TEST_P(Reaction, IonisationIsLogisticAndPaysItsEnergy) {
  const Outcome result =
      run_split(ionisation + "Physics/r/Rate=0.7; Physics/r/Energy Cost=0.2; Initial Conditions/atom.u_y=0.3");
  const Table sample = result.last();
  const Table history = result.history();
  EXPECT_NEAR(sample.at("e.n")[0], logistic(0.7), 1e-7);
  EXPECT_NEAR(sample.at("i.n")[0], sample.at("e.n")[0], 1e-12);
  EXPECT_NEAR(sample.at("i.n")[0] + sample.at("atom.n")[0], 2, 1e-12);
  EXPECT_NEAR(sample.at("atom.u_y")[0], 0.3, 1e-12);
  EXPECT_LT(drift(history.at("momentum")), 1e-12);
  EXPECT_NEAR(history.at("energy").front() - history.at("energy").back(), 0.2 * (logistic(0.7) - 0.5), 1e-7);
}

TEST_P(Reaction, ThreeBodyRecombinationIsCubic) {
  const Outcome result =
      run_split(partly_ionised + "Physics/r/Reactants={e, e, i}; Physics/r/Products={e, atom}; Physics/r/Rate=3");
  EXPECT_NEAR(result.last().at("i.n")[0], 1 / std::sqrt(4 + 2 * 3), 1e-7);
  EXPECT_LT(drift(result.history().at("energy")), 1e-12);
}

TEST_P(Reaction, ChargeExchangeEvensOutTheFlows) {
  // The ion's mass changes hands: d(u_i - u_a)/dt = -k (n_a + n_i m_i / m_a) (u_i - u_a).
  const Outcome result = run_split(partly_ionised + R"(
      Physics/r/Reactants={i, atom}; Physics/r/Products={atom, i}; Physics/r/Rate=0.6
      Physics/em/Permittivity=1e12; Initial Conditions/i.u_y=0.2)");
  const Table sample = result.last();
  EXPECT_NEAR(sample.at("i.u_y")[0] - sample.at("atom.u_y")[0], 0.2 * std::exp(-0.6 * (1.5 + 0.5 * 0.875)), 1e-7);
  EXPECT_NEAR(sample.at("i.n")[0], 0.5, 1e-12);
  EXPECT_LT(drift(result.history().at("momentum")), 1e-12);
}

TEST_P(Reaction, RatesComeFromATable) {
  const Folder folder;
  const std::string deck = ionisation + "Physics/r/Table Argument=i.n + atom.n; Physics/r/Rate Table=" +
                           folder.write("rates.txt", "1 0.1\n4 1.6\n8 0.3\n");
  EXPECT_NEAR(run_split(deck).last().at("e.n")[0], logistic(0.6), 1e-7);
  EXPECT_NEAR(run_split(deck + ";Physics/r/Interpolation=logarithmic").last().at("e.n")[0], logistic(0.4), 1e-7);
  EXPECT_NEAR(run_split(deck + ";Physics/r/Table Argument=20").last().at("e.n")[0], logistic(0.3), 1e-7);
}

TEST(Reactions, CheckDescribesTheTableInTheChosenColumns) {
  const Folder folder;
  const std::string deck = ionisation + "Physics/r/Table Argument=2; Physics/r/Rate Table=" +
                           folder.write("rates.csv", ",T,rate\n0,1,0.1\n1,4,1.6\n2,8,0.3\n");
  expect_refusal(attempt("check", deck), "Table Columns");
  EXPECT_THAT(
      attempt("check", deck + ";Physics/r/Table Columns={2, 3}").out,
      HasSubstr(
          "3 rows, with arguments from 1 to 8 and values from 0.1 to 1.6, in columns 2 and 3 of 3; titles on line 1"));
}

TEST(Reactions, MustBalance) {
  const Outcome result = attempt("run", ionisation + "Physics/r/Rate=1; Physics/r/Products={e, i}");
  EXPECT_EQ(result.status, 2);
  EXPECT_THAT(result.errors, HasSubstr("Physics/r/Products: their mass differs"));
}

}  // namespace
}  // namespace larmor::test
