// Steps must be stable, whatever the rates do during a run.
#include <cmath>

#include "support/decks.hpp"

namespace larmor::test {
namespace {

using testing::HasSubstr;

const std::string tracer = scalar + periodic_box(1, 24) + "Physics/c/Space=L2; Initial Conditions/c.u=cos(2*pi*x);";

std::string carried(const std::string& term, const std::string& velocity) {
  return text("Physics/c/", term, "/Flux_x=(", velocity, ")*c.u; Physics/c/", term, "/Wave Speed=abs(", velocity, ");");
}

double miss_of_shift(const Outcome& result, double shift) {
  return error_of(result.last(), "c.u", [=](const Place& p) { return std::cos(2 * M_PI * (p.x - shift)); });
}

TEST(Stability, FluxesOfOneFieldAddUp) {
  const std::string parts = carried("a", "0.5") + carried("b", "0.5") + carried("d", "0.5") + carried("e", "0.5");
  EXPECT_LT(miss_of_shift(run(tracer + parts + "Time/Final Time=1; Time/CFL=0.9"), 2), 2e-3);
}

TEST(Stability, AWindThatRisesShortensTheStepOrIsSolvedFor) {
  const std::string deck = tracer + carried("wind", "2*t") + steps(100, 1.5);
  const Outcome shortened = run(deck + "Terms/*=explicit");
  EXPECT_GT(shortened.count("steps"), 120);
  EXPECT_LT(miss_of_shift(shortened, 2.25), 2e-3);
  const Outcome solved = run(deck);
  EXPECT_EQ(solved.count("steps"), 100);
  EXPECT_EQ(solved.summary("/terms/c.wind"), "\"implicit\"");
  EXPECT_LT(miss_of_shift(solved, 2.25), 5e-3);
  EXPECT_LT(miss_of_shift(run(tracer + carried("wind", "2*t") + "Time/Final Time=1.5; Time/CFL=0.9"), 2.25), 2e-3);
}

TEST(Stability, AStepThatIsTooLongIsShortenedAndAHopelessOneRefused) {
  const std::string deck = tracer + carried("wind", "1") + "Terms/*=explicit; Time/Final Time=1;";
  for (const char* step : {"Time/Time Step=0.025", "Time/CFL=2"}) {
    const Outcome result = run(deck + step);
    EXPECT_THAT(result.errors, HasSubstr("steps are shortened"));
    EXPECT_LT(miss_of_shift(result, 1), 2e-3);
  }
  expect_refusal(attempt("run", deck + "Time/Time Step=0.05"), "c.wind");
}

TEST(Stability, AWaveSpeedThatIsTooLowIsFoundOut) {
  const std::string deck =
      tracer + carried("wind", "1") + "Physics/c/wind/Wave Speed=0.1; Time/Final Time=1; Time/CFL=0.9;";
  EXPECT_LT(miss_of_shift(run(deck), 1), 5e-3);
  // The true speed rises from that which is given.
  EXPECT_LT(miss_of_shift(run(deck + "Physics/c/wind/Flux_x=(0.1 + t^3)*c.u; Time/Final Time=2"), 4.2), 0.02);
  expect_refusal(attempt("run", deck + "Physics/c/Shock Capturing=true; Initial Conditions/c.u=x < 0.5"),
                 "Wave Speed of c.wind");
}

TEST(Stability, TermsThatOscillateOnlyTogetherLimitTheStep) {
  const std::string deck = scalar + periodic_box(1, 2) + steps(50, 1) + R"(
      Physics/c/spring/Source=200*v.u; Physics/v/Type=Scalar; Physics/v/spring/Source=-200*c.u
      Initial Conditions/c.u=1; Output/Integrals/square=c.u^2 + v.u^2;)";
  for (const char* side : {"explicit", "auto"})
    EXPECT_LE(largest(run(deck + "Terms/*=" + side).history().at("square")), 1 + 1e-9);
}

TEST(Stability, UndampedWavesGainNoEnergy) {
  const std::string deck = vacuum + box(1, 8) + ends("em=conductor") +
                           "Initial Conditions/em.E_z=x > 0.5; Terms/*=explicit; Time/Final Time=5; Time/CFL=0.99;";
  for (const std::string method : {"ARK2", "ARK3", "ARK5", "SSPRK33", "SSP2_332"}) {
    const Column energy = run(deck + "Time/Method=" + method).history().at("energy");
    EXPECT_LT(largest(energy), 1.05 * energy.front()) << method;
  }
  expect_refusal(attempt("run", deck + "Time/Method=IMEX Euler"), "em.curl");
}

TEST(Stability, ARateThatJumpsWithTheStateIsCaught) {
  const std::string deck = scalar + periodic_box(1, 2) + steps(40, 2) +
                           "Physics/c/fill/Source=1; Physics/c/valve/Source=-rate*max(c.u - 1, 0);";
  for (const char* side : {"explicit", "auto"})
    EXPECT_NEAR(final_value("Definitions/rate=500;" + deck + "Terms/*=" + side, "top"), 1.002, 1e-4) << side;
  expect_failure("Definitions/rate=1e9;" + deck + "Terms/*=explicit", "step_too_short", "c.valve");
}

TEST(Stability, GrowthIsNotSteppedOver) {
  const std::string logistic =
      scalar + periodic_box(1, 2) +
      "Physics/c/growth/Source=20*c.u*(1 - c.u); Initial Conditions/c.u=1e-4; Time/Final Time=0.5;";
  const double exact = 1 / (1 + 9999 * std::exp(-10));
  EXPECT_NEAR(final_value(logistic + "Time/Time Step=0.25", "top"), exact, 0.01);
  EXPECT_NEAR(final_value(logistic + "Physics/c/wind/Flux_x=1e-3*c.u; Time/CFL=0.9", "top"), exact, 0.01);
  // The seed is a small part of the field.
  EXPECT_NEAR(final_value(logistic + "Physics/c/growth/Source=20*(c.u - 7)*(8 - c.u); Initial Conditions/c.u=7.0001;"
                                     "Physics/c/wind/Flux_x=1e-3*c.u; Time/CFL=0.9",
                          "top"),
              7 + exact, 0.01);
}

TEST(DefaultSides, FollowFromWhatATermIs) {
  const Outcome result = run(scalar + periodic_box(1, 16) + steps(10, 0.1) + R"(
      Physics/c/flux/Flux_x=-dx(c.u); Physics/c/wind/Flux_x=0.1*c.u; Initial Conditions/c.u=cos(2*pi*x))");
  EXPECT_EQ(result.summary("/terms/c.flux"), "\"implicit\"");
  EXPECT_EQ(result.summary("/terms/c.wind"), "\"explicit\"");
  EXPECT_NEAR(result.history().at("top").back(), std::exp(-0.4 * M_PI * M_PI), 2e-4);
}

const std::string vessel = scalar + periodic_box(1, 2) + "Time/Final Time=100;";

TEST(Pulses, AreMetByEveryControl) {
  for (const std::string control : {"Time/Tolerance=1e-5;", "Physics/c/wind/Flux_x=1e-6*c.u; Time/CFL=0.8;"}) {
    for (const std::string start : {"Initial Conditions/c.u=0;", "Initial Conditions/c.u=1e3;"}) {
      const auto gain = [&](const std::string& source) {
        const Column total = run(vessel + control + start + "Physics/c/pulse/Source=" + source).history().at("total");
        return total.back() - total.front();
      };
      EXPECT_NEAR(gain("abs(t - 61.3) < 0.01"), 0.02, 1e-8) << control << start;
      EXPECT_NEAR(gain("exp(-((t - 37.7)/0.5)^2)"), 0.5 * std::sqrt(M_PI), 5e-3) << control << start;
    }
  }
}

/// A standing sound wave of speed 1 has turned over at t = 1/2.
TEST(AutomaticSides, ADriftingScalarDoesNotSetThePaceForAFluid) {
  const std::string deck = gas + scalar + periodic_box(1, 12) + R"(
      Physics/c/wind/Flux_x=1e-4*c.u; Initial Conditions/c.u=1; Terms/*=auto; Time/Final Time=1.5; Time/CFL=0.9
      Initial Conditions/gas.n=1.4; Initial Conditions/gas.p=1; Initial Conditions/gas.u_x=1e-4*sin(2*pi*x)
      Output/Integrals/wave=2e4*gas.u_x*sin(2*pi*x))";
  EXPECT_NEAR(final_value(deck, "wave"), -1, 1e-3);
}

TEST(Pulses, LongAreMetHoweverTheyAreWritten) {
  const std::vector<std::pair<std::string, double>> pulses{
      {"exp(-((t - 17.3)/0.01)^4)", 0.02 * std::tgamma(1.25)},
      {"exp(-1e4*(t - 17.3)*(t - 17.3))", 0.01 * std::sqrt(M_PI)},
      {"max(0, min(t - 17.3, 17.32 - t))", 1e-4},
      {"1/(1 + exp((17.3 - t)/1e-3))/(1 + exp((t - 17.33)/1e-3))", 0.03},
      {"exp(-((t - 17.3 - 1e-3*x)/0.01)^2)", 0.01 * std::sqrt(M_PI)},
      {"max(0, cos(0.5*t - 1) - 0.9999)", 8 * 2 * 2 * (std::sin(std::acos(0.9999)) - 0.9999 * std::acos(0.9999))},
      {"sin(0.5*t - 1) > 0.99999", 8 * 2 * 2 * std::acos(0.99999)},
      {"t > 17.3 ? exp((17.3 - t)/0.01) : 0", 0.01},
      {"exp(-t/0.01)", 0.01},
      {"1 - cos(4*pi*t)", 100}};
  for (const auto& [source, gain] : pulses) {
    for (const std::string control : {"Time/Tolerance=1e-4;", "Time/Time Step=1;"})
      EXPECT_NEAR(final_value(vessel + control + "Physics/c/pulse/Source=" + source, "total"), gain, 0.01 * gain)
          << control << source;
  }
  EXPECT_NEAR(final_value(vessel + "Time/Tolerance=1e-5; Physics/c/s/Source=tanh(t^3) + (t^3 > 0)", "total"), 199.2,
              0.1);
}

TEST(Pulses, ATravellingDriveTakesTheSameStepsInAnyUnitOfLength) {
  const auto steps_with = [](const std::string& length) {
    return run("Definitions/L=" + length + ";" + scalar +
               "Mesh/Cells={2}; Mesh/Periodic={x}; Mesh/Upper={L}; Time/Final Time=100; Time/Tolerance=1e-3; "
               "Physics/c/s/Source=sin(t*x/L)")
        .count("steps");
  };
  EXPECT_NEAR(steps_with("1e-6"), steps_with("1"), 5);
}

/// c' = 1 / (1 + 30 g(c)) for a narrow g of unit area takes 30 longer to pass it.
TEST(Thresholds, ANarrowFeatureInTheStateIsNotSteppedOver) {
  for (const char* peak : {"exp(-((c.u - 40)/0.05)^2)/0.05/sqrt(pi)", "(c.u > 40 && c.u < 40.1)/0.1"})
    EXPECT_NEAR(final_value(vessel + text("Time/Tolerance=1e-6; Physics/c/s/Source=1/(1 + 30*", peak, ")"), "top"), 70,
                0.2)
        << peak;
}

TEST(Pulses, LongThatRiseFromNothingOrLightOneSpotAreMet) {
  const std::string deck = scalar + periodic_box(1, 2) + "Time/Final Time=1; Physics/c/s/Source=";
  for (const std::string control : {";Time/Tolerance=1e-4", ";Time/Time Step=0.01"}) {
    for (const std::string pulse :
         {"(t/1e-6)^2*exp(-t/1e-6)/2e-6", "t > 0.3 ? (exp((0.3 - t)/2e-6) - exp((0.3 - t)/1e-6))/1e-6 : 0"}) {
      const Outcome result = run(deck + pulse + control);
      EXPECT_NEAR(result.history().at("total").back(), 1, 0.01) << pulse << control;
      EXPECT_LT(result.count("steps"), 1000);
    }
  }
  const std::string flash = "((t - 0.3712)/1e-4)^2", away = "((x - 0.75)^2 + (y - 0.25)^2)/0.04";
  const std::string in_plane = "; Time/Tolerance=1e-3; Physics/c/Space=L2;" + periodic_box(2, 12);
  EXPECT_NEAR(final_value(text(deck, "1e4*max(0, 1 - ", away, " - ", flash, ")", in_plane), "total"), 0.32 * M_PI / 15,
              1e-3);
  EXPECT_NEAR(final_value(text(deck, away, " < 1 ? 1e4*exp(-", flash, ")/sqrt(pi) : 0", in_plane), "total"),
              0.04 * M_PI, 0.01);
}

/// A gas warms from T = 1 to 11, and near T = 5 it turns all but 1 / e of another into a third.
TEST(Thresholds, APeakOfATableOrOfANonlinearExpressionIsNotSteppedOver) {
  const Folder folder;
  std::string deck = gas + periodic_box(1, 2) + R"(Mesh/Upper={1e4}; Physics/gas/Sources/heat/Energy=25*gas.n
      Initial Conditions/gas.n=1; Initial Conditions/gas.p=1; Output/Maxima/left=a.n; Time/Final Time=1
      Physics/r/Type=Reaction; Physics/r/Reactants={a}; Physics/r/Products={b};)";
  for (const char* name : {"a", "b"})
    deck += text("Physics/", name, "/Type=Fluid; Physics/", name, "/Mass=1; Initial Conditions/", name,
                 ".n=1; Initial Conditions/", name, ".p=1;");
  const std::string table = "Physics/r/Rate Table=" + folder.write("rates", "0 0\n4.99 0\n5 1000\n5.01 0\n99 0") +
                            "; Physics/r/Table Argument=";
  const std::string rate = "Physics/r/Rate=";
  for (const std::string& peak :
       {table + "gas.T", table + "1 + 10*t", rate + "abs(gas.p/gas.n - 5) < 0.01 ? 500 : 0",
        rate + "200/sqrt(pi)*exp(-(log(gas.T/5)/0.01)^2)", rate + "1000/sqrt(pi)*exp(-((gas.T - 5*gas.n)/0.01)^2)"})
    EXPECT_NEAR(final_value(deck + peak + "; Time/Tolerance=1e-5", "left"), std::exp(-1), 2e-3) << peak;
  EXPECT_NEAR(final_value(deck + table + "gas.T; Time/Time Step=0.03", "left"), std::exp(-1), 0.02);
}

TEST(Stability, ASeedGrowsBesideALargerPartOfItsField) {
  const std::string deck = scalar + box(1, 16) + ends("c=insulated") + R"(
      Physics/c/d/Flux_x=-1e-9*dx(c.u); Physics/c/s/Source=(x < 0.5 ? -0.1 : 20)*c.u; Time/Final Time=1
      Initial Conditions/c.u=1e-10 + exp(-(x/0.05)^2); Output/Integrals/far=x > 0.875 ? 8*c.u : 0;)";
  for (const char* control : {"Time/Tolerance=1e-4", "Time/Time Step=0.25"})
    EXPECT_NEAR(final_value(deck + control, "far") / (1e-10 * std::exp(20)), 1, 0.1) << control;
}

/// u = exp(t) cosh(x - 1/2) takes in tanh(1/2) u through each end, whose rank alone knows of it.
TEST(Stability, GrowthThroughASideIsNotSteppedOver) {
  const std::string deck = scalar + box(1, 12) + ends("c=flux; c.flux=-tanh(0.5)*c.u") + steps(1, 4) +
                           "Physics/c/d/Flux_x=-dx(c.u); Physics/c/s/Source=0; Initial Conditions/c.u=cosh(x - 0.5)";
  EXPECT_NEAR(final_value(deck, "total") / (2 * std::sinh(0.5) * std::exp(4)), 1, 0.02);
}

TEST(Stability, AdvectionAtRestDoesNotHoldErrorControlBack) {
  const std::string deck = scalar + periodic_box(1, 16) + R"(
      Physics/c/wind/Flux_x=c.u; Physics/c/d/Flux_x=-dx(c.u); Initial Conditions/c.u=2 + sin(2*pi*x)
      Time/Final Time=1000; Time/Tolerance=1e-4)";
  EXPECT_LT(run(deck).count("steps"), 300);
}

TEST(Breakpoints, AreHitAndLongestStepIsKept) {
  const Table history =
      run(vessel + "Time/Tolerance=1e-3; Time/Longest Step=7; Time/Breakpoints={41.5, 3}; Physics/c/s/Source=1")
          .history();
  EXPECT_THAT(history.at("t"), testing::IsSupersetOf({3.0, 41.5}));
  EXPECT_LE(largest(history.at("dt")), 7);
  EXPECT_NEAR(final_value(vessel + "Time/Time Step=30; Physics/c/s/Source=t >= 41.5", "total"), 58.5, 1e-9);
}

/// Error control first follows the plasma oscillation that the start excites, with steps for which no flux is worth
/// solving.
TEST(AutomaticSides, LongComeToStepOverElectronSoundUnderATolerance) {
  const Outcome result = run(periodic_box(1, 32) + vacuum + R"(Physics/em/Permeability=1e-8; Terms/*.flux=auto
      Physics/e/Type=Fluid; Physics/e/Mass=1/1836; Physics/e/Charge=-1e4; Physics/i/Type=Fluid; Physics/i/Mass=1; Physics/i/Charge=1e4
      Definitions/w=1e-3*sin(2*pi*x); Initial Conditions/i.n=1 + w; Initial Conditions/e.n=i.n; Initial Conditions/e.p=1 + 5/3*w
      Initial Conditions/i.p=0.1*e.p; Initial Conditions/i.u_x=1.354*w; Initial Conditions/e.u_x=i.u_x
      Time/Final Time=3; Time/Tolerance=1e-3)");
  EXPECT_EQ(result.summary("/terms/e.flux"), R"("implicit")");
  EXPECT_LT(result.count("steps"), 5000);
}

}  // namespace
}  // namespace larmor::test
