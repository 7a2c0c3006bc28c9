#include <cmath>

#include "support/decks.hpp"

namespace larmor::test {
namespace {

using testing::AllOf;
using testing::ContainsRegex;
using testing::HasSubstr;

const std::string uniform_gas =
    gas + periodic_box(1, 3) + "Mesh/Upper={1000}; Initial Conditions/gas.n=1; Initial Conditions/gas.p=1;";
/// p = 1 / (1 + 20 t)
const std::string cooling = uniform_gas + "Physics/gas/Sources/light/Energy=-50*gas.p^2; Time/Final Time=1;";

TEST(Tolerance, BoundsTheErrorOfEveryEmbeddedPair) {
  for (const char* method : {"ARK2", "ARK3", "ARK4", "ARK5"}) {
    for (const char* side : {"explicit", "implicit"}) {
      for (const double tolerance : {1e-3, 1e-5}) {
        const Outcome result =
            run(cooling + text("Time/Method=", method, "; Terms/gas.light=", side, "; Time/Tolerance=", tolerance));
        EXPECT_NEAR(21 * result.last().at("gas.p")[0], 1, 10 * tolerance) << method << " " << side;
        EXPECT_LT(result.count("rejected_steps"), 5) << method << " " << side;
      }
    }
  }
}

TEST(Tolerance, LetsStepsGrowAsTheSolutionSlows) {
  const Column dt = run(cooling + "Time/Tolerance=1e-6").history().at("dt");
  EXPECT_GT(dt[dt.size() - 2], 10 * dt[3]);
}

TEST(Rejection, RetriesAStepThatWouldTurnPressureNegative) {
  const Outcome result = run(cooling +
                             "Physics/gas/Sources/light/Energy=-40*tanh(gas.p/0.1)^2;"
                             "Terms/gas.light=explicit; Time/Time Step=0.2");
  EXPECT_GT(result.count("rejected_steps"), 0);
  EXPECT_THAT(result.errors, HasSubstr("taken again shorter"));
  EXPECT_EQ(result.history().at("t").back(), 1);
  EXPECT_GT(result.last().at("gas.p")[0], 0);
}

TEST(Rejection, EndsARunThatNoStepCanSaveAndSaysWhere) {
  const Outcome result = attempt("run", uniform_gas + steps(10, 4) + "Physics/gas/Sources/leak/Energy=-1");
  EXPECT_EQ(result.status, 3);
  EXPECT_THAT(result.errors, ContainsRegex("step [0-9]+ from t = 2.[45].*gas.* cell at"));
  EXPECT_EQ(result.summary("/status"), "\"failed\"");
  EXPECT_EQ(result.summary("/reason"), "\"not_positive\"");
  EXPECT_THAT(result.errors, HasSubstr("[not_positive]"));
  EXPECT_EQ(result.history().at("t").size(), result.count("steps") + 1);
}

TEST(Auto, FindsTheStiffTermsOfAPlasma) {
  const Outcome result = run(stiff_plasma + periodic_box(1, 8) + steps(2, 0.002) + "Terms/*=auto");
  for (const std::string term : {"em.curl", "electron.electric", "electron.magnetic", "ion.electric"})
    EXPECT_EQ(result.summary("/terms/" + term), "\"implicit\"") << term;
  EXPECT_EQ(result.summary("/terms/ion.flux"), "\"explicit\"");
}

TEST(Auto, SolvesOnlyWhereTheLongerStepPaysForIt) {
  const auto sides = [](const std::string& more) {
    const Outcome result =
        run(stiff_plasma + "Terms/*=auto; Time/CFL=0.8; Time/Final Time=1; Time/Stop When=step >= 2;" + more);
    return result.summary("/terms/em.curl") + result.summary("/terms/electron.flux") +
           result.summary("/terms/ion.flux");
  };
  const std::string hydrogen = "Physics/electron/Mass=1/1836;";
  EXPECT_EQ(sides(periodic_box(1, 32) + hydrogen), R"("implicit""implicit""explicit")");
  EXPECT_EQ(sides(periodic_box(2, 28) + hydrogen), R"("implicit""explicit""explicit")");
  EXPECT_EQ(sides(periodic_box(1, 32) + "Definitions/q=1; Physics/em/Permittivity=0.05; Physics/coulomb/Frequency=1"),
            R"("explicit""explicit""explicit")");
}

TEST(Auto, MovesAUsersTermWhenItsRateChanges) {
  const std::string deck = uniform_gas + "Terms/*=auto; Physics/gas/Sources/bath/Energy=rate*(2 - gas.p);";
  const auto final_side = [&](const std::string& rate) {
    const Outcome result = run("Definitions/rate=" + rate + ";" + deck + steps(300, 3));
    EXPECT_NEAR(result.last().at("gas.p")[0], 2, 1e-3) << rate;
    return result.summary("/terms/gas.bath");
  };
  EXPECT_EQ(final_side("exp(4*t)"), "\"implicit\"");
  EXPECT_EQ(final_side("1e5*exp(-8*t)"), "\"explicit\"");
}

TEST(Check, SaysWhatStepEachMoveWouldBuy) {
  // Light crosses a cell in 1 / 80,000.
  const Outcome result = attempt("check", stiff_plasma + periodic_box(1, 8) + steps(1000, 1));
  EXPECT_THAT(result.out, AllOf(HasSubstr("stable step if moved"), ContainsRegex("em.curl +implicit .* [0-9.]+e-06")));
}

TEST(StopWhen, EndsTheRunWellWithALastOutput) {
  const Outcome result =
      run(cooling + "Time/Time Step=0.01; Output/Maxima/highest=gas.p; Time/Stop When=highest < 0.24");
  EXPECT_EQ(result.count("steps"), 16);
  EXPECT_EQ(result.summary("/stopped_early"), "true");
  EXPECT_NEAR(result.last().at("t")[0], 0.16, 1e-12);
}

}  // namespace
}  // namespace larmor::test
