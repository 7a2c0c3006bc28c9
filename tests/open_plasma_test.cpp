// Open sides of a quasi-neutral plasma with cold ions, whose sound is that of neither fluid.

#include "support/decks.hpp"

namespace larmor::test {
namespace {

/// In SI units, with a mass ratio of 100. It flows at M times its joint speed of sound. `speed` is the largest change
/// of that, for each amplitude a.
const std::string duct = box(1, 16) + R"(
    Definitions/e=1.602e-19; Definitions/n=1e19; Definitions/Te=10*e; Definitions/Ti=0.1*e; Definitions/m=1.6726e-27
    Definitions/c=sqrt(5/3*(Te + Ti)/(1.01*m)); Definitions/M=0.5; Definitions/U=M*c; Definitions/a=1e-5; Definitions/crossings=1
    Physics/em/Type=Maxwell; Physics/em/Permittivity=8.854e-12; Physics/em/Permeability=1.2566e-6
    Physics/electron/Type=Fluid; Physics/electron/Mass=m/100; Physics/electron/Charge=-e
    Physics/ion/Type=Fluid; Physics/ion/Mass=m; Physics/ion/Charge=e; Time/CFL=0.8; Time/Final Time=crossings/c
    Initial Conditions/ion.n=n; Initial Conditions/ion.u_x=U; Initial Conditions/ion.p=n*Ti
    Initial Conditions/electron.n=ion.n; Initial Conditions/electron.u_x=ion.u_x; Initial Conditions/electron.p=n*Te
    Boundary Conditions/in/Sides={xmin}; Boundary Conditions/out/Sides={xmax}
    Output/Maxima/speed=abs(ion.u_x - U)/(a*c);)";

const std::string pulse = R"(Definitions/s=a*exp(-100*(x - 0.5)^2); Initial Conditions/ion.n=n*(1 + s)
    Initial Conditions/ion.u_x=U + c*s; Initial Conditions/ion.p=n*Ti*(1 + 5/3*s); Initial Conditions/electron.p=n*Te*(1 + 5/3*s);)";

std::string with_values(const std::string& side, const Names& settings) {
  std::string deck;
  for (const std::string& setting : settings) deck += text("Boundary Conditions/", side, "/", setting, ";");
  return deck;
}

std::string outflow(const std::string& side) {
  return with_values(side, {"em=absorbing", "ion=outflow", "electron=outflow"});
}

std::string given(const std::string& side) {
  return with_values(side, {"em=absorbing", "ion=prescribed", "ion.n=n", "ion.u_x=U", "ion.p=n*Ti",
                            "electron=prescribed", "electron.n=n", "electron.u_x=U", "electron.p=n*Te"});
}

TEST(OpenPlasma, LongAnInletOfColdIonsIsStableOnCellsThatResolveTheDebyeLength) {
  const std::string deck = duct + pulse + given("in") + outflow("out") + R"(Definitions/n=8.854e-12*10/e/0.3^2
      Definitions/M=0.4; Definitions/crossings=10)";
  EXPECT_LT(final_value(deck, "speed"), 0.1);
}

TEST(OpenPlasma, LongShearDoesNotGrowOnItsWayFromAnOutflowToAWholeState) {
  const std::string deck =
      duct + box(1, 4) + outflow("in") + given("out") + R"(Definitions/M=0.3; Definitions/crossings=40
      Initial Conditions/ion.u_y=a*c*sin(23*x*(1 - x)); Initial Conditions/electron.u_y=ion.u_y
      Output/Maxima/shear=abs(ion.u_y)/(a*c))";
  EXPECT_LT(final_value(deck, "shear"), 1);
}

TEST(OpenPlasma, LongCollisionalTenMomentsGetThePushOfAWholeState) {
  const std::string deck =
      duct + box(1, 8) + given("in") + outflow("out") + R"(Definitions/M=0; Definitions/Ti=10*e; Definitions/crossings=3
      Definitions/a=1; Boundary Conditions/in/ion.n=1.5*n; Boundary Conditions/in/ion.p=1.5*n*Ti
      Boundary Conditions/in/electron.n=1.5*n; Boundary Conditions/in/electron.p=1.5*n*Te; Output/Integrals/flow=ion.u_x/c;)";
  EXPECT_NEAR(final_value(deck + "Physics/ion/Moments=10; Physics/ion/Isotropisation Rate=1e11", "flow"),
              final_value(deck, "flow"), 4e-3);
}

// A linear wave has half the jump of the velocity, whatever its speed.
TEST(OpenPlasma, LongCollisionlessTenMomentsLetTheirSoundLeave) {
  const std::string deck =
      duct + box(1, 6) + given("in") + outflow("out") + R"(Definitions/M=0; Definitions/Ti=10*e; Definitions/crossings=3
      Definitions/a=1e-3; Boundary Conditions/in/ion.u_x=a*c; Boundary Conditions/in/electron.u_x=a*c; Physics/ion/Moments=10;)";
  for (const char* moments : {"5", "10"})
    EXPECT_NEAR(final_value(deck + "Physics/electron/Moments=" + moments, "speed"), 0.5, 0.01) << moments;
}

TEST(OpenPlasma, LongAStepOfSoundLeavesDiffusingIons) {
  const std::string deck = duct + pulse + outflow("in") + outflow("out") + R"(Definitions/M=0; Definitions/Ti=10*e
      Definitions/s=a*(1 - tanh(10*x - 5))/2; Definitions/crossings=2;)";
  for (const char* kind : {"Viscosity=0.01*m*n*c", "Moments=10; Physics/ion/Isotropisation Rate=100*c"})
    EXPECT_NEAR(final_value(deck + "Physics/ion/" + kind, "speed"), 1, 0.01) << kind;
}

TEST(OpenPlasma, LongItsSoundLeaves) {
  for (const std::string& sides : {outflow("in") + outflow("out"), given("in") + given("out")}) {
    const std::string deck = duct + pulse + "Definitions/M=0;" + sides;
    for (const char* more : {"", "Definitions/M=0.5", "Terms/*=auto"})
      EXPECT_LT(final_value(deck + more, "speed"), 0.05) << sides << more;
    EXPECT_LT(final_value(deck + "Physics/Order=1; Mesh/Cells={32}", "speed"), 0.1) << sides;
  }
}

TEST(OpenPlasma, ItsSoundLeavesAlongAnyNormal) {
  const std::string turned = duct + pulse + outflow("in") + outflow("out") + R"(Definitions/M=0
      Mesh/Cells={1, 16}; Mesh/Periodic={x}; Output/Samples/line/From={0.5, 0.1}; Output/Samples/line/To={0.5, 0.9}
      Boundary Conditions/in/Sides={ymin}; Boundary Conditions/out/Sides={ymax}; Definitions/s=a*exp(-100*(y - 0.5)^2)
      Initial Conditions/ion.u_x=0; Initial Conditions/ion.u_y=-c*s; Initial Conditions/electron.u_y=-c*s
      Output/Maxima/speed=abs(ion.u_y)/(a*c))";
  EXPECT_LT(final_value(turned, "speed"), 0.05);
}

TEST(OpenPlasma, LongASubsonicFlowThroughItForgetsAPulse) {
  const std::string deck = duct + pulse + "Mesh/Cells={8}; Definitions/crossings=8;" + given("in");
  for (const std::string& more : {outflow("out"), given("out"), outflow("out") + "Physics/ion/Face Flux=HLLC",
                                  outflow("out") + "Definitions/M=-0.5; Definitions/Ti=10*e"})
    EXPECT_LT(final_value(deck + more, "speed"), 2e-3) << more;
}

TEST(OpenPlasma, LongAContactLeavesInSilence) {
  const std::string deck =
      duct + outflow("in") + outflow("out") +
      "Definitions/M=0.2; Definitions/crossings=5; Mesh/Cells={12}; Definitions/s=a*(1 + tanh(10*x - 5))/2;";
  EXPECT_LT(final_value(deck + "Initial Conditions/ion.n=n*(1 + s)", "speed"), 1e-3);
  EXPECT_LT(
      final_value(deck + "Initial Conditions/ion.p=n*(Ti + s*Te); Initial Conditions/electron.p=n*Te*(1 - s)", "speed"),
      0.05);
}

TEST(OpenPlasma, LongTwoEqualStreamsMeetAtHalfTheSpeed) {
  // At Mach 2 one shock leaves, and the other is swept in slowly and sheds ripples.
  const std::string deck =
      duct + given("in") + outflow("out") + R"(Initial Conditions/ion.u_x=0; Definitions/crossings=3
      Output/Maxima/error=(x > 0.7)*abs(2*ion.u_x/U - 1);)";
  for (const char* mach : {"Definitions/M=0.5", "Definitions/M=2"})
    EXPECT_LT(final_value(deck + mach, "error"), 0.04) << mach;
}

TEST(OpenPlasma, AnInletThatAWaveHasLeftThroughFeedsItsOwnEntropy) {
  const std::string deck =
      duct + given("in") + outflow("out") + R"(Definitions/M=0.3; Definitions/crossings=3; Mesh/Cells={8}
      Output/Maxima/entropy=(x < 0.5)*abs(ion.p/(n*Ti)/(ion.n/n)^(5/3) - 1); Output/Maxima/density=abs(ion.n/n - 1.097);)" +
      with_values("in", {"ion.n=1.2*n", "electron.n=1.2*n", "ion.p=n*Ti*1.2^(5/3)", "electron.p=n*Te*1.2^(5/3)"});
  const Table history = run(deck).history();
  EXPECT_LT(history.at("entropy").back(), 0.02);
  EXPECT_LT(history.at("density").back(), 0.005);  // The sound speeds of both sides have their mean between them.
}

/// The shock has a Mach number of 2.5, and runs up the stream at a tenth of the speed of sound.
TEST(OpenPlasma, LongASlowShockLeavesThroughTheInlet) {
  const std::string deck = duct + given("in") + outflow("out") + R"(Definitions/M=2.4; Definitions/crossings=3
      Definitions/behind=x > 0.125; Definitions/r=100/37; Definitions/pe=n*Te*r^(5/3); Mesh/Cells={8}
      Initial Conditions/ion.n=behind ? r*n : n; Initial Conditions/ion.u_x=behind ? (2.5/r - 0.1)*c : U
      Initial Conditions/electron.p=behind ? pe : n*Te; Initial Conditions/ion.p=behind ? 121/16*n*(Te + Ti) - pe : n*Ti
      Output/Integrals/density=ion.n/(r*n); Output/Minima/least=ion.n/(r*n))";
  const Table history = run(deck).history();
  EXPECT_NEAR(history.at("density").back(), 1, 0.03);
  EXPECT_GT(history.at("least").back(), 0.9);
  const std::string real_electrons = "; Physics/electron/Mass=m/1836; Physics/ion/Mass=1.01*m - m/1836";
  EXPECT_NEAR(final_value(deck + real_electrons, "density"), 1, 0.05);
}

TEST(OpenPlasma, WarmIonsLetOutWhatIsShorterThanTheDebyeLength) {
  const std::string deck = duct + pulse + given("in") + outflow("out") + R"(Definitions/M=0; Definitions/Ti=10*e
      Definitions/n=1e10; Initial Conditions/electron.n=n; Initial Conditions/electron.p=n*Te; Initial Conditions/electron.u_x=0
      Initial Conditions/ion.u_x=c*s/sqrt(2); Definitions/crossings=1.1)";
  EXPECT_LT(final_value(deck, "speed"), 0.1);
}

TEST(OpenPlasma, NamesAndAFrequencyThatIsInfiniteAtTheSideDoNotMatter) {
  const std::string deck =
      duct + given("in") + outflow("out") + R"(Initial Conditions/ion.u_x=0; Definitions/a=1; Mesh/Cells={8}
      Definitions/crossings=1.5; Physics/electron/Gamma=1.01; Physics/ion/Gamma=3;)";
  EXPECT_NEAR(final_value("Physics/ion/Type=Fluid;" + deck, "speed") / final_value(deck, "speed"), 1, 1e-6);
  const std::string gas =
      R"(Physics/gas/Type=Fluid; Physics/gas/Mass=m; Initial Conditions/gas.n=n; Initial Conditions/gas.p=n*Ti
      Boundary Conditions/in/gas=outflow; Boundary Conditions/out/gas=outflow; Physics/drag/Type=Collisions
      Physics/drag/Species={ion, gas}; Physics/drag/Frequency=c/sqrt(max(0, 1 - x) + gap);)";
  EXPECT_NEAR(final_value("Definitions/gap=0;" + deck + gas, "speed") /
                  final_value("Definitions/gap=1e-14;" + deck + gas, "speed"),
              1, 1e-3);
}

TEST(OpenPlasma, LongOtherHeavyFluidsShareInItsSoundAsFarAsTheyAreLocked) {
  const std::string deck = duct + pulse + given("in") + outflow("out") +
                           R"(Mesh/Cells={8}; Definitions/crossings=12; Definitions/M=0.3
      Physics/other/Type=Fluid; Physics/other/Mass=4*m; Initial Conditions/other.n=n; Initial Conditions/other.u_x=U
      Initial Conditions/other.p=n*Ti; Boundary Conditions/out/other=outflow;)" +
                           with_values("in", {"other=prescribed", "other.n=n", "other.u_x=U", "other.p=n*Ti"});
  const std::string charged = R"(Physics/other/Charge=e; Initial Conditions/electron.n=ion.n + n
      Initial Conditions/electron.p=2*n*Te; Boundary Conditions/in/electron.n=2*n; Boundary Conditions/in/electron.p=2*n*Te;)";
  const std::string locked =
      "Physics/drag/Type=Collisions; Physics/drag/Species={ion, other}; Physics/drag/Frequency=1e4*c;";
  for (const std::string& more : {charged, charged + locked, locked, charged + locked + "Terms/drag.exchange=off"})
    EXPECT_LT(final_value(deck + more, "speed"), 0.05) << more;
}

}  // namespace
}  // namespace larmor::test
