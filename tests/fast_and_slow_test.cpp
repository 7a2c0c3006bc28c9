// Rates that differ by many decades, between terms, places or times.
#include <cmath>

#include "support/decks.hpp"

namespace larmor::test {
namespace {

std::string reacting(const std::string& name, const std::string& source, const std::string& start) {
  return text("Physics/", name, "/Type=Scalar; Physics/", name, "/r/Source=", source, "; Initial Conditions/", name,
              ".u=", start, ";");
}

const std::string well_mixed = scalar + periodic_box(1, 4);

TEST(FastAndSlow, ReactionsKeepTheSumOfTheirSpecies) {
  const std::string deck = well_mixed + reacting("a", "-3e9*a.u + 1e9*b.u", "1") +
                           reacting("b", "3e9*a.u - 1e9*b.u - 1e-3*b.u + 1e-3*c.u", "0") +
                           reacting("c", "1e-3*b.u - 1e-3*c.u", "0");
  for (const std::string spaces : {"", "Physics/a/Space=L2; Physics/b/Space=L2; Physics/c/Space=L2;"}) {
    for (const std::string& time :
         {std::string(), steps(20, 1e5), std::string("Time/Final Time=1e5; Time/Tolerance=1e-6")})
      EXPECT_NEAR(final_value(deck + spaces + time, "total"), 3.0 / 7, 1e-4) << spaces << time;
  }
}

TEST(FastAndSlow, LongASumThatRoundOffWouldHideIsKeptByShorterSteps) {
  const std::string deck = well_mixed + reacting("a", "1e13*(b.u - a.u)", "1") +
                           reacting("b", "1e13*(a.u - b.u) - 1e-3*b.u + 2e-3*c.u", "0") +
                           reacting("c", "1e-3*b.u - 2e-3*c.u", "0");
  for (const std::string& time : {std::string(), steps(10, 1e4)})
    EXPECT_NEAR(final_value(deck + time, "total"), 0.2, 1e-4) << time;
}

/// The value at t = 4e5 is the published one.
TEST(FastAndSlow, LongStepsOfAnyLengthKeepRobertsonsSpeciesPositive) {
  const std::string deck = well_mixed + reacting("c", "-0.04*c.u + 1e4*b.u*a.u", "1") +
                           reacting("b", "0.04*c.u - 1e4*b.u*a.u - 3e7*b.u^2", "0") + reacting("a", "3e7*b.u^2", "0");
  for (const int count : {10, 40, 100})
    EXPECT_NEAR(final_value(deck + steps(count, 4e5), "total") / 4.938e-3, 1, 0.2) << count;
  EXPECT_NEAR(final_value(deck + steps(100, 1e11), "total") / 2.083e-8, 1, 0.1);
}

TEST(FastAndSlow, FieldsInFastExchangeAreNotTakenForEachOthersNoise) {
  const std::string deck = well_mixed + reacting("c", "1e11*(b.u - c.u) + 200*t*c.u*cos(100*t^2)", "1") +
                           reacting("b", "1e11*(c.u - b.u)", "1") + "Time/Final Time=1; Time/Tolerance=1e-5";
  EXPECT_NEAR(final_value(deck, "total"), std::exp(std::sin(100.0) / 2), 1e-3);
}

TEST(FastAndSlow, ASeedGrowsHoweverFastThatIs) {
  const std::string alone = well_mixed + reacting("c", "1e10*c.u*(1 - c.u)", "1e-6");
  const std::string in_turn =
      well_mixed + reacting("c", "1e10*b.u*(1 - c.u)", "1e-6") + reacting("b", "1e10*c.u*(1 - b.u)", "3e-6");
  for (const std::string& deck : {alone, in_turn}) {
    EXPECT_NEAR(final_value(deck, "total"), 1, 1e-6) << deck;
    EXPECT_NEAR(final_value(deck + steps(10, 1), "total"), 1, 1e-6) << deck;
    EXPECT_NEAR(final_value(deck + "Time/Final Time=1; Time/Tolerance=1e-4", "total"), 1, 1e-3) << deck;
  }
}

TEST(FastAndSlow, LongGrowthThatNoRunCouldFollowIsNamed) {
  const std::string deck = well_mixed + reacting("c", "1e10*c.u*(1 - c.u)", "x < 0.5") + "Physics/c/Space=L2;";
  expect_failure(deck + steps(10, 1), "step_too_short", "grow at a rate of 1e+10");
}

TEST(FastAndSlow, AFieldWithoutASeedKeepsItsStepsUntilItGetsOne) {
  const std::string growth = "1e8*c.u*(1 - c.u)";
  EXPECT_EQ(run(well_mixed + reacting("c", growth, "0") + steps(10, 1)).count("steps"), 10);
  for (const std::string& time : {steps(10, 1), std::string("Time/Final Time=1; Time/Tolerance=1e-4")})
    EXPECT_NEAR(final_value(well_mixed + reacting("c", growth + " + 1e-6*(t > 0.55)", "0") + time, "total"), 1, 1e-3)
        << time;
}

/// u = tanh(t / 2)^2 from nothing.
TEST(FastAndSlow, ARootOfTheFieldIsASourceLikeAnyOther) {
  const std::string deck = well_mixed + reacting("c", "sqrt(abs(c.u))*(1 - c.u)", "1e-58") + steps(40, 2);
  EXPECT_NEAR(final_value(deck, "total"), std::pow(std::tanh(1), 2), 0.01);
}

TEST(FastAndSlow, ARestartAtASwitchKeepsTheSumToo) {
  const std::string deck = well_mixed + reacting("c", "(t > 1)*1e13*(b.u - 3*c.u)", "1") +
                           reacting("b", "(t > 1)*1e13*(3*c.u - b.u)", "0.8") + "Output/Checkpoint Interval=1;";
  const Outcome first = run(deck + steps(2, 1));
  ASSERT_EQ(again(first, deck + steps(4, 2)).status, 0);
  EXPECT_NEAR(first.history().at("total").back(), 0.45, 1e-7);
}

TEST(FastAndSlow, LongWhatHasAllButDiedOutGrowsBack) {
  const std::string deck =
      well_mixed + reacting("c", "(t - 40)*c.u/10", "1") + "Time/Final Time=80; Time/Tolerance=1e-5";
  EXPECT_NEAR(final_value(deck, "total"), 1, 5e-3);
}

TEST(FastAndSlow, LongAPlaceThatHasAllButDiedOutGrowsBack) {
  const std::string deck = well_mixed + "Physics/c/Space=L2; Time/Final Time=2; Time/Tolerance=1e-6;";
  EXPECT_NEAR(final_value(deck + reacting("c", "(x < 0.5 ? 0 : t < 1 ? -150 : 150)*c.u", "1"), "total"), 1, 5e-3);
}

TEST(FastAndSlow, LongAModeOfTwoScalarsThatHasAllButDiedOutGrowsBack) {
  const std::string deck =
      well_mixed + "Physics/b/Space=L2; Physics/c/Space=L2; Time/Final Time=2; Time/Tolerance=1e-6;";
  for (const std::string where : {"1", "(x < 0.5)"}) {
    const std::string feed = "(t < 1 ? 50 : 150)";
    EXPECT_NEAR(final_value(deck + reacting("c", text(where, "*(1e9*", feed, "*b.u - 100*c.u)"), "1") +
                                reacting("b", text(where, "*(1e-9*", feed, "*c.u - 100*b.u)"), "1e-9"),
                            "total"),
                1, 5e-3)
        << where;
  }
}

TEST(FastAndSlow, TwoScalarsFeedEachOtherFromASeedInOnePlace) {
  const std::string deck = well_mixed + reacting("c", "(x < 0.5)*(80*b.u - 40*c.u)", "x < 0.5 ? 2*exp(-40) : 1") +
                           reacting("b", "(x < 0.5)*(80*c.u - 40*b.u)", "x < 0.5 ? 0 : 1") +
                           "Physics/b/Space=L2; Physics/c/Space=L2;";
  EXPECT_NEAR(final_value(deck + "Time/Final Time=1; Time/Tolerance=1e-6", "total"), 1, 1e-3);
  EXPECT_NEAR(final_value(deck + steps(4, 1), "total"), 1, 0.1);  // 80 steps of half an e-fold.
}

TEST(FastAndSlow, AWeakGrowthOfEachScalarDoesNotHideTheirJointOne) {
  const std::string deck = well_mixed + reacting("c", "(x < 0.5)*(17*b.u + 3*c.u)", "x < 0.5 ? exp(-20) : 1") +
                           reacting("b", "(x < 0.5)*(17*c.u + 3*b.u)", "x < 0.5 ? exp(-20) : 1") +
                           "Physics/b/Space=L2; Physics/c/Space=L2;";
  EXPECT_NEAR(final_value(deck + steps(4, 1), "total"), 1, 0.05);
}

/// Each rate has the integral 0.
TEST(FastAndSlow, LongRegrowthIsForeseenFromTheRatesOfOtherScalars) {
  const std::string deck = well_mixed + reacting("b", "1", "0") + "Physics/b/Space=L2; Physics/c/Space=L2;";
  for (const std::string rate :
       {"100*(b.u - 1)", "-100*cos(pi*b.u)*b.u", "x < 0.75 ? -200*sin(pi*t) : -200*sin(pi*t + 1)"}) {
    const std::string returning = deck + reacting("c", "(x < 0.5 ? 0 : " + rate + ")*c.u", "1");
    EXPECT_NEAR(final_value(returning + "Time/Final Time=2; Time/Tolerance=1e-5", "total"), 1, 0.01) << rate;
    EXPECT_NEAR(final_value(returning + steps(3000, 2), "total"), 1, 0.01) << rate;
  }
}

TEST(FastAndSlow, ALongTimeStepFollowsDecayThatGrowsBack) {
  EXPECT_NEAR(final_value(well_mixed + reacting("c", "(t < 1 ? -10 : 10)*c.u", "1") + steps(4, 2), "total"), 1, 0.1);
}

/// T = 1 + t
const std::string heated = well_mixed + R"(Physics/g/Type=Fluid; Physics/g/Mass=1e6; Physics/g/Gamma=2
    Physics/g/Sources/lamp/Energy=1; Initial Conditions/g.n=1; Initial Conditions/g.p=1; Physics/c/Space=L2;)";

TEST(FastAndSlow, LongARunStartsAgainIfAFluidBringsBackAScalar) {
  const std::string alone = heated + reacting("c", "(x < 0.5)*60*(g.T - 2)*c.u", "1");
  const std::string in_turn = heated + reacting("c", "60*(g.T - 0.5)*b.u - 90*c.u", "1") +
                              reacting("b", "60*(g.T - 0.5)*c.u - 90*b.u", "1") + "Physics/b/Space=L2;";
  for (const std::string& deck : {alone, in_turn}) {
    EXPECT_NEAR(final_value(deck + "Time/Final Time=2; Time/Tolerance=1e-5", "total"), 1, 5e-3) << deck;
    EXPECT_NEAR(final_value(deck + steps(2, 2), "total"), 1, 0.3) << deck;  // 60 e-folds of up to 0.5% each.
  }
}

TEST(FastAndSlow, LongLossToWallsIsFollowedIfAFluidBringsTheScalarBack) {
  const std::string deck = scalar + R"(Mesh/Cells={8}; Physics/g/Type=Fluid; Physics/g/Mass=1e6; Physics/g/Gamma=2
      Physics/g/Sources/lamp/Energy=1; Initial Conditions/g.n=1; Initial Conditions/g.p=1; Physics/c/d/Flux_x=-4*dx(c.u);)" +
                           ends("g=slip; c=prescribed; c.u=0") +
                           reacting("c", "3*pi^2*(g.T - 1)^2*c.u", "pi/2*sin(pi*x)");
  EXPECT_NEAR(final_value(deck + "Time/Final Time=2; Time/Tolerance=1e-5", "total"), 1, 0.01);
  EXPECT_NEAR(final_value(deck + steps(10, 2), "total"), 1, 0.3);
}

/// b' = a + 50 b from t = 0.6, with a = exp(-50 t).
TEST(FastAndSlow, LongThePrecursorOfWhatGrowsIsFollowed) {
  const std::string deck =
      heated + reacting("a", "-50*a.u", "1") + reacting("c", "(g.T > 1.6)*(a.u + 50*c.u)", "0") + "Physics/a/Space=L2;";
  EXPECT_NEAR(final_value(deck + "Time/Final Time=1.2; Time/Tolerance=1e-5", "total"), 0.01, 1e-4);
  EXPECT_NEAR(final_value(deck + steps(12, 1.2), "total"), 0.01, 3e-3);
}

TEST(FastAndSlow, LongRegrowthThatStaysFarUnderThePeakIsRightToo) {
  const std::string deck = heated + reacting("c", "60*(g.T - 2)*c.u", "1") + steps(15, 1.5);
  EXPECT_NEAR(final_value(deck, "total") / std::exp(-22.5), 1, 0.2);
}

TEST(FastAndSlow, LongAChainThatUnderflowsHasNotGrownBack) {
  const std::string deck = well_mixed + reacting("a", "-2000*a.u", "1") + reacting("c", "2000*a.u - 1000*c.u", "0");
  EXPECT_NEAR(final_value(deck + "Terms/*=explicit;" + steps(2500, 2), "total"), 0, 1e-300);
}

TEST(FastAndSlow, StepsAmongTinySeedsRegainTheirLength) {
  const std::string deck = well_mixed + reacting("c", "(t < 0.3 ? 10 : 1e-3)*c.u", "x < 0.5 ? 1e-20 : 1") +
                           "Physics/c/Space=L2; Output/Interval=1;";
  EXPECT_LE(run(deck + steps(30, 30)).count("steps"), 6 + 12 + 30);  // Growth, a rise by 1.3^12 = 23, and the rest.
}

/// The slow mode's rate is -k + g/2 + sqrt(k^2 + g^2/4), whose even part adds up.
TEST(FastAndSlow, LongDecayInAStiffBalanceIsFollowedFromTheFirstStep) {
  const std::string deck = well_mixed + reacting("c", "1e4*(b.u - c.u) + (t < 0.1 ? -300 : 300)*c.u", "1") +
                           reacting("b", "1e4*(c.u - b.u)", "1");
  EXPECT_NEAR(final_value(deck + steps(10, 0.2), "total") / std::exp(0.2 * (std::hypot(1e4, 150) - 1e4)), 1, 0.15);
}

TEST(FastAndSlow, LongGrowthIsSeenInARegionThatDiffusionHasDrained) {
  const std::string deck = scalar + reacting("c", "(x > 0.5 && t > 12)*5*c.u", "1") + R"x(Mesh/Cells={20}
      Physics/c/d/Flux_x=-(x < 0.5 ? 1e-4 : 0.1)*dx(c.u); Boundary Conditions/low/Sides={xmin}
      Boundary Conditions/low/c=insulated; Boundary Conditions/high/Sides={xmax}; )x";
  for (const std::string wall :
       {"c=prescribed; Boundary Conditions/high/c.u=0;", "c=flux; Boundary Conditions/high/c.flux=c.u;"}) {
    const std::string walled = text(deck, "Boundary Conditions/high/", wall);
    EXPECT_NEAR(final_value(walled + steps(8, 16), "total") / final_value(walled + steps(800, 16), "total"), 1, 0.15)
        << wall;
  }
}

TEST(FastAndSlow, LongWhatAFlowHasAllButWashedOutGrowsBack) {
  const std::string deck = scalar + reacting("c", "0.01*c.u*(1 - c.u)", "1") + ends("c=flux; c.flux=(x > 5)*U*c.u") +
                           R"(Definitions/U=t < 1000 ? 0.05 : 0.002; Mesh/Cells={20}; Mesh/Upper={10}
      Physics/c/flow/Flux_x=U*c.u; Physics/c/d/Flux_x=-0.02*dx(c.u);)";
  const double fine = final_value(deck + steps(1200, 2400), "total");
  for (const int count : {20, 40})
    EXPECT_NEAR(final_value(deck + steps(count, 2400), "total") / fine, 1, 0.15) << count;
}

TEST(FastAndSlow, LongAHeaterComesOnAgainAfterAllHasCooled) {
  const std::string deck = well_mixed + reacting("c", "50*(t < 100 || t > 1300) - 0.1*c.u", "0");
  for (const std::string& time : {steps(2800, 1400), std::string("Time/Final Time=1400; Time/Tolerance=1e-4")})
    EXPECT_NEAR(final_value(deck + time, "total"), 500 * (1 - std::exp(-10)), 0.05) << time;
}

TEST(FastAndSlow, ARunGoesOnIfWhatGrowsHasBeenFedSinceItsDecay) {
  const Outcome result = run(heated + reacting("c", "1e4*min(g.T - 2, 1e-3)*c.u + 1", "1") + steps(20, 2));
  ASSERT_EQ(result.status, 0);
  EXPECT_THAT(result.out, testing::Not(testing::HasSubstr("starts again")));
}

TEST(FastAndSlow, LongAFluidIgnitesASeedThatNoNormSees) {
  const std::string deck = heated + reacting("c", "(x < 0.5)*210/128*(g.T - 1)^6*c.u", "x < 0.5 ? exp(-30) : 1");
  EXPECT_NEAR(final_value(deck + "Time/Final Time=2; Time/Tolerance=1e-6", "total"), 1, 2e-3);
  EXPECT_NEAR(final_value(deck + steps(2, 2), "total"), 1, 0.1);
}

TEST(FastAndSlow, ARestartThatBringsBackALostSeedFails) {
  const std::string deck =
      well_mixed + reacting("c", "(t < 1 ? -100 : 100)*c.u", "1") + "Output/Checkpoint Interval=0.5;";
  for (const std::string& longer :
       {steps(4, 2), std::string("Time/Final Time=2; Time/Tolerance=1e-3; Physics/c/Follow Decay=true")}) {
    const Outcome first = run(deck + steps(1, 0.5));
    ASSERT_EQ(again(first, deck + steps(2, 1)).status, 0);
    const Outcome result = again(first, deck + longer);
    EXPECT_EQ(result.status, 3);
    EXPECT_THAT(result.errors, testing::HasSubstr("Run from the start, with Follow Decay for c"));
  }
}

TEST(FastAndSlow, ARestartGoesOnFollowingDecay) {
  const std::string deck = heated + reacting("c", "40*(g.T - 2)*c.u", "1") + "Output/Checkpoint Interval=1;";
  const Outcome first = run(deck + steps(1, 0.25) + "Physics/c/Follow Decay=true");
  ASSERT_EQ(again(first, deck + steps(8, 2)).status, 0);
  EXPECT_NEAR(first.history().at("total").back(), 1, 0.2);
}

TEST(FastAndSlow, LongAReturnFromBeyondUnderflowIsNamed) {
  for (const std::string rate : {"1e3", "1e5"}) {
    expect_failure(well_mixed + reacting("c", text("(t < 1 ? -1 : 1)*", rate, "*c.u"), "1") + steps(4, 2), "lost_decay",
                   "under 1e-285 of its peak");
  }
}

TEST(FastAndSlow, LongASlowerDecayThatTakesOverIsNotNoise) {
  const std::string rate = "x < 0.25 ? 0 : x < 0.5 ? (t < 0.5 ? -300 : t < 1 ? 0 : 150) : t < 1 ? -100 : 100";
  const std::string deck = well_mixed + reacting("c", "(" + rate + ")*c.u", "1") + "Physics/c/Space=L2;";
  EXPECT_NEAR(final_value(deck + "Time/Final Time=2; Time/Tolerance=1e-6", "total"), 1, 5e-3);
}

/// Lotka and Volterra's c + b - log(c b) is constant. On half of the domain both species pass through 1e-16.
TEST(FastAndSlow, LongPreyThatHasAllButDiedOutInOnePlaceReturns) {
  const std::string deck = well_mixed + reacting("c", "c.u*(1 - b.u)", "x < 0.5 ? 1 : 40") +
                           reacting("b", "b.u*(c.u - 1)", "1") +
                           "Physics/b/Space=L2; Physics/c/Space=L2; Time/Final Time=45; Time/Tolerance=1e-5; "
                           "Output/Integrals/orbit=c.u + b.u - log(c.u*b.u)";
  EXPECT_NEAR(final_value(deck, "orbit"), (2 + 41 - std::log(40.0)) / 2, 5e-3);
}

TEST(FastAndSlow, LongTheNoiseOfAnIterativeSolveIsNotFollowedAsDecay) {
  const std::string deck =
      scalar + periodic_box(2, 8) + reacting("c", "(x < 0.5 ? 0 : t < 1 ? -1e7 : 30)*c.u", "1") +
      "Physics/c/d/Flux_y=-1e-3*dy(c.u); Mesh/Cells=[40, 4]; Physics/c/d/Flux_x=-1e-3*dx(c.u); Time/Final Time=2; "
      "Time/Tolerance=1e-4; Solver/Preconditioner=";
  EXPECT_NEAR(final_value(deck + "condensed multigrid", "total") / final_value(deck + "LU", "total"), 1, 1e-3);
}

TEST(FastAndSlow, APlaceThatWillNotGrowBackCostsNoSteps) {
  const std::string deck = well_mixed + "Physics/c/Space=L2; Time/Final Time=2; Time/Tolerance=1e-4;";
  const auto count = [&](const std::string& other_half) {
    return final_value(deck + reacting("c", text("(x < 0.5 ? -1e4 : ", other_half, ")*c.u"), "1"), "step");
  };
  EXPECT_LT(count("1"), 1.5 * count("-1"));
}

/// At first only the wall's value moves the potential, 1e12 times less than the source then does.
TEST(FastAndSlow, APotentialFollowsASourceThatStartsFromNothing) {
  const std::string deck = scalar + reacting("c", "1e7*(1 - c.u)", "0") + steps(2, 2e-6) + R"(Mesh/Cells={10}
      Physics/c/d/Flux_x=-dx(c.u); Physics/c/drift/Flux_x=0.01*v.q_x; Physics/v/Type=Mixed Poisson; Physics/v/Source=c.u
      Boundary Conditions/low/Sides={xmin}; Boundary Conditions/low/c=prescribed; Boundary Conditions/low/c.u=t^2
      Boundary Conditions/low/v=prescribed; Boundary Conditions/low/v.phi=0; Boundary Conditions/high/Sides={xmax}
      Boundary Conditions/high/c=insulated; Boundary Conditions/high/v=insulated; Output/Integrals/mean=v.phi;)";
  EXPECT_NEAR(final_value(deck, "mean"), 1.0 / 3, 0.02);
}

TEST(FastAndSlow, ASteadySolveWaitsForTheSlowestPlace) {
  for (const std::string space : {"L2", "HGrad"}) {
    const std::string deck = well_mixed + "Physics/c/Space=" + space + ";";
    EXPECT_NEAR(final_value(deck + reacting("c", "(x < 0.5 ? 1 : 1e-18)*(2 - c.u)", "1"), "low"), 2, 1e-5) << space;
    EXPECT_NEAR(final_value(deck + reacting("c", "1e-20*(1 - (c.u - 1)^2)", "1"), "low"), 2, 1e-5) << space;
  }
}

TEST(FastAndSlow, LongAFuelThatHasBurntOutNoLongerLimitsTheStep) {
  std::string deck = periodic_box(1, 2) + steps(100, 0.01) + R"(Mesh/Upper={10}; Output/Maxima/T=ash.T/1.38e-23
      Physics/r/Type=Reaction; Physics/r/Reactants={fuel}; Physics/r/Products={ash}; Physics/r/Energy Cost=-4.14e-20
      Physics/r/Rate=1e10*exp(-15000*1.38e-23/fuel.T); Physics/r/Paid By=ash
      Physics/c/Type=Collisions; Physics/c/Species={fuel, ash}; Physics/c/Frequency=1e-15*ash.n;)";
  for (const char* name : {"fuel", "ash"})
    deck += text("Physics/", name, "/Type=Fluid; Physics/", name, "/Mass=2.3e-26; Initial Conditions/", name,
                 ".n=1e24; Initial Conditions/", name, ".p=11040;");
  const Outcome result = run(deck);
  EXPECT_NEAR(result.history().at("T").back(), 1800, 1);
  EXPECT_LT(result.count("steps"), 1000);
}

const std::string air = gas + R"(Definitions/k=1.38e-23; Physics/gas/Mass=4.8e-26; Physics/gas/Viscosity=1.8e-5
    Physics/gas/Heat Conductivity=0.026/k; Initial Conditions/gas.n=2.5e25; Initial Conditions/gas.p=1e5
    Output/Minima/T=gas.T/k;)";

TEST(FastAndSlow, AGasThatIsHeatedSlowlyHasNoSteadyState) {
  expect_failure(air + "Mesh/Cells={8}; Mesh/Upper={0.01}; Physics/gas/Sources/lamp/Energy=1e-4;" + ends("gas=no-slip"),
                 "no_steady_state", "gas.");
}

/// Buoyancy outruns conduction on the way there, and can leave a root in which a cell pumps heat.
TEST(FastAndSlow, LongAColumnOfAirTakesTheTemperatureOfItsWalls) {
  const std::string deck = air + ends("gas=no-slip; gas.T=300*k") +
                           "Mesh/Cells={20}; Mesh/Upper={100}; Physics/gas/Sources/weight/Acceleration_x=-9.81;";
  for (const int degree : {2, 3, 4}) EXPECT_NEAR(final_value(deck + order(degree), "T"), 300, 1e-3) << degree;
}

/// With a conductivity that goes as T^a, T^(a + 1) is linear in x.
TEST(FastAndSlow, LongAHotWallHeatsAGasWhoseConductivityRisesWithItsTemperature) {
  const auto mean_temperature = [](double power, double hot, const std::string& time) {
    const std::string deck = air + ends(text("gas=slip; gas.T=k*(x > 5e-4 ? ", hot, " : 300)")) +
                             text("Physics/gas/Heat Conductivity=0.026/k*(gas.T/(300*k))^", power) +
                             "; Mesh/Cells={32}; Mesh/Upper={1e-3}; Output/Integrals/mean=1e3*gas.T/k;";
    const auto rise = [&](double exponent) { return (std::pow(hot, exponent) - std::pow(300, exponent)) / exponent; };
    return final_value(deck + time, "mean") / (rise(power + 2) / rise(power + 1));
  };
  for (const double hot : {3000, 4000}) EXPECT_NEAR(mean_temperature(0.7, hot, ""), 1, 1e-3) << hot;
  EXPECT_NEAR(mean_temperature(2.5, 1e4, "Time/Final Time=1e-5; Time/CFL=0.8"), 1, 0.02);
}

}  // namespace
}  // namespace larmor::test
