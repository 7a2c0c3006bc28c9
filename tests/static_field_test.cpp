// Steady and slow solutions of Maxwell's equations in SI units.

#include "support/decks.hpp"

namespace larmor::test {
namespace {

const std::string in_si =
    vacuum + "Definitions/mu=1.25663706e-6; Physics/em/Permittivity=8.854e-12; Physics/em/Permeability=mu;";

/// B is mu f, and E is 0.
const std::string coil = in_si + simplices + order(1) + all_sides(2) + R"(
    Mesh/Cells={16, 16}; Mesh/Lower={-1, -1}; Mesh/Upper={1, 1}; Boundary Conditions/all/em=symmetry
    Definitions/f=exp(-(x^2 + y^2)/0.04); Physics/em/Current_x=-50*y*f; Physics/em/Current_y=50*x*f
    Output/Integrals/flux=em.B_z/(mu*0.04*pi); Output/Maxima/E=abs(em.E_x)/(3e8*mu);)";

TEST(StaticFields, ACoilHasItsFluxAndNoElectricField) {
  for (const char* core : {"", "Physics/em/Conductivity=abs(x) < 0.25 && abs(y) < 0.25 ? 6e7 : 0"}) {
    const Outcome result = run(coil + core);
    EXPECT_NEAR(result.history().at("flux").back(), 1, 1e-3) << core;
    EXPECT_LT(result.history().at("E").back(), 1e-6) << core;
    EXPECT_EQ(result.errors, "");
  }
}

TEST(StaticFields, ACoilDoesNotChargeAirThatHardlyConducts) {
  EXPECT_LT(final_value(coil + "Physics/em/Conductivity=1e-9", "E"), 1e-6);
}

TEST(ClosedCurrent, ACoilThatIsRampedSlowlyHasOnlyItsInducedField) {
  // Around the axis, 2 pi r E is the rate of the flux within r. Its largest is 0.638 of mu sqrt(0.04) / (2 T).
  const std::string ramp = "Definitions/strength=1;" + coil + order(2) + steps(10, 1e-5) + R"(
      Definitions/f=strength*t/1e-5*exp(-(x^2 + y^2)/0.04); Output/Sensitivities={strength}
      Output/Maxima/E=abs(em.E_x)/(0.638*mu*0.2/2e-5); Output/Integrals/squares=em.E_x^2;)";
  const Table history = run(ramp).history();
  EXPECT_NEAR(history.at("E").back(), 1, 0.05);
  EXPECT_NEAR(history.at("d(squares)/d(strength)").back() / history.at("squares").back(), 2, 1e-3);
  EXPECT_LT(history.at("gauss").back(), 1e-4);
  // An explicit drive gives only the size of E, as the stages' B lags it.
  EXPECT_LT(final_value(ramp + "Terms/em.drive=explicit; Time/Method=ARS443", "E"), 10);
}

TEST(ClosedCurrent, ACoilIsClosedIfItReadsAScalarOrLiesBesideAPlasma) {
  const std::string ramp =
      "Definitions/strength=1; Definitions/ramp=strength*t/1e-5;" + coil + order(2) + steps(5, 1e-5) + R"(
      Definitions/f=ramp*exp(-(x^2 + y^2)/0.04); Output/Integrals/squares=em.E_x^2;)";
  const double expected = final_value(ramp, "squares");
  const std::string circuit = ramp + R"(Definitions/ramp=I.u; Physics/I/Type=Scalar; Physics/I/s/Source=strength/1e-5
      Physics/heat/Type=Scalar; Physics/heat/s/Source=em.E_x^2; Output/Integrals/heat=heat.u
      Boundary Conditions/all/I=insulated; Boundary Conditions/all/heat=insulated; Output/Sensitivities={strength};)";
  const Table history = run(circuit).history();
  EXPECT_NEAR(history.at("squares").back() / expected, 1, 1e-3);
  EXPECT_NEAR(history.at("d(squares)/d(strength)").back() / expected, 2, 2e-3);
  EXPECT_NEAR(history.at("heat").back() / (1e-5 * expected), 1, 0.2);  // Light rings in the first step.
  const std::string dust = ramp + R"(Physics/dust/Type=Fluid; Physics/dust/Mass=1; Physics/dust/Charge=1e-19
      Initial Conditions/dust.n=1; Initial Conditions/dust.p=1; Boundary Conditions/all/dust=slip
      Physics/em/Background Charge=-1e-19)";
  EXPECT_NEAR(final_value(dust, "squares") / expected, 1, 1e-3);
}

TEST(ClosedCurrent, ACoilIsClosedIfItReadsAProfileOrAPotential) {
  const std::string ramp = in_si + box(2, 10) + all_sides(2) + steps(4, 1e-3) + R"(Boundary Conditions/all/em=symmetry
      Definitions/w=factor*s*exp(-s^2)
      Physics/em/Current_x=(0.5 - y)*w; Physics/em/Current_y=(x - 0.5)*w; Output/Integrals/squares=em.E_x^2;)";
  const auto squares = [&](const std::string& factor, const std::string& more) {
    return final_value(
        "Definitions/s=((x - 0.5)^2 + (y - 0.5)^2)/0.0625; Definitions/factor=" + factor + ";" + ramp + more,
        "squares");
  };
  EXPECT_NEAR(
      squares("I.u", "Physics/I/Type=Scalar; Physics/I/s/Source=exp(-s); Boundary Conditions/all/I=insulated;") /
          squares("t*exp(-s)", ""),
      1, 0.02);
  EXPECT_NEAR(
      squares("v.phi",
              "Physics/v/Type=Mixed Poisson; Boundary Conditions/all/v=prescribed; Boundary Conditions/all/v.phi=t;") /
          squares("t", ""),
      1, 0.02);
}

TEST(StaticFields, ACurrentThatDiesAwayLeavesItsCharge) {
  EXPECT_NEAR(final_value(vacuum + periodic_box(1, 8) + R"(Physics/s/Type=Scalar; Physics/s/decay/Source=-s.u
      Initial Conditions/s.u=1; Physics/em/Current_x=s.u*sin(pi*x)^2; Output/Integrals/field=em.E_x)",
                          "field"),
              -0.5, 0.05);
}

TEST(StaticFields, AStrongCoilLeavesTheFieldAroundALiveBarAloneUnderMultigrid) {
  const std::string bar = in_si + box(3, 6) + all_sides(3) + order(1) + R"(Boundary Conditions/all/em=conductor
      Definitions/bar=abs(x - 0.5) < 1/6 && abs(y - 0.5) < 1/6; Physics/em/Conductivity=1e7*bar
      Physics/em/Current_z=1e4*bar*(z < 1/3); Output/Integrals/air=(1 - bar)*(em.E_x^2 + em.E_y^2 + em.E_z^2);)";
  const double beside_coil = final_value(bar + by_multigrid + R"(Physics/em/Current_x=1e6*cos(pi*x)*sin(pi*y)*sin(pi*z)
      Physics/em/Current_y=-1e6*sin(pi*x)*cos(pi*y)*sin(pi*z))",
                                         "air");
  EXPECT_NEAR(beside_coil / final_value(bar + preconditioned_by("LU"), "air"), 1, 1e-3);
}

TEST(ClosedCurrent, ACurrentThatRespondsToEKeepsItsCharge) {
  const std::string deck =
      vacuum + order(1) + periodic_box(2, 6) + steps(20, 2) + R"(Definitions/sigma=(x - 0.5)^2 + (y - 0.4)^2 < 0.1
      Initial Conditions/em.B_z=sin(2*pi*y); Output/Integrals/squares=em.E_x^2;)";
  const std::string drude = deck + R"(Physics/em/Current_x=sigma*J.u; Physics/J/Type=Scalar; Physics/J/Space=L2
      Physics/J/s/Source=1e6*(em.E_x - J.u))";
  EXPECT_NEAR(final_value(drude, "squares") / final_value(deck + "Physics/em/Current_x=sigma*em.E_x", "squares"), 1,
              1e-3);
}

TEST(StaticFields, ACurrentWithATrueDivergenceHasNoSteadyState) {
  expect_failure(vacuum + box(2, 8) + all_sides(2) + R"(Boundary Conditions/all/em=conductor
      Physics/em/Current_x=1.1*cos(pi*x)*sin(pi*y); Physics/em/Current_y=-sin(pi*x)*cos(pi*y))",
                 "no_steady_state", "charge piles up");
}

TEST(ClosedCurrent, ASmallTrueDivergenceBesideACoilStillLeavesItsCharge) {
  const std::string deck =
      coil + order(2) + steps(10, 1e-6) + "Physics/em/Current_x=-50*y*f + 1e-3; Output/Integrals/mean=em.E_x/4";
  EXPECT_NEAR(final_value(deck, "mean") / (-1e-3 * 1e-6 / 8.854e-12), 1, 1e-3);
}

TEST(ClosedCurrent, ItsDerivativesAreClosedOrNotByThemselves) {
  const std::string deck = "Definitions/strength=1; Definitions/leak=0;" + coil + order(2) + steps(4, 1e-6) + R"(
      Physics/em/Current_x=-50*y*f*strength + leak; Physics/em/Current_y=50*x*f*strength;)";
  const Table leaking = run(deck + "Output/Sensitivities={leak}; Output/Integrals/mean=em.E_x/4").history();
  EXPECT_NEAR(leaking.at("d(mean)/d(leak)").back() / (-1e-6 / 8.854e-12), 1, 1e-3);
  // The integral of E . r sees the gradient part of E alone.
  const Table idle = run(deck + R"(Definitions/strength=0; Output/Sensitivities={strength}
      Output/Integrals/gradient=(x*em.E_x + y*em.E_y)*f/(3e8*mu))")
                         .history();
  EXPECT_NEAR(idle.at("d(gradient)/d(strength)").back(), 0, 1e-7);
}

TEST(ClosedCurrent, WiresThatGoAndReturnHaveNoNetFlowButOneWireHas) {
  const std::string box = in_si + order(2) + steps(4, 1e-5) + R"(Mesh/Cells={12, 12}; Mesh/Periodic={x, y}
      Definitions/go=(x - 0.31)^2 + (y - 0.48)^2 < 0.02 ? 1 : 0; Definitions/back=(x - 0.73)^2 + (y - 0.55)^2 < 0.02 ? 1 : 0
      Output/Integrals/mean=-em.E_z*8.854e-12/(1e-5*0.02*pi);)";
  EXPECT_NEAR(final_value(box + "Physics/em/Current_z=go - back", "mean"), 0, 1e-9);
  EXPECT_NEAR(final_value(box + "Physics/em/Current_z=go", "mean"), 1, 0.05);
}

TEST(ClosedCurrent, ACoilBetweenPlatesDoesNotChargeThem) {
  const Outcome result = run(in_si + order(2) + steps(4, 1e-5) + R"(Mesh/Cells={12, 12}; Mesh/Periodic={y}
      Boundary Conditions/plates/Sides={xmin, xmax}; Boundary Conditions/plates/em=conductor
      Definitions/r=sqrt((x - 0.47)^2 + (y - 0.52)^2); Definitions/f=r > 0.15 && r < 0.35 ? 1/r : 0
      Physics/em/Current_x=-(y - 0.52)*f; Physics/em/Current_y=(x - 0.47)*f; Output/Integrals/voltage=em.E_x*8.854e-12/1e-5)");
  EXPECT_NEAR(result.history().at("voltage").back(), 0, 1e-9);
  EXPECT_NE(result.errors.find("closing it changed it by"), std::string::npos);
}

const std::string ring =
    in_si + order(2) + all_sides(2) + R"(Definitions/nu=50; Definitions/r=sqrt((x - 0.05)^2 + (y - 0.05)^2)
    Definitions/shape=r > 0.02 && r < 0.03 ? 1 : 0; Definitions/J=1e6; Definitions/g=J*nu*t*shape/(r + 1e-30)
    Mesh/Cells={12, 12}; Mesh/Upper={0.1, 0.1}; Boundary Conditions/all/em=symmetry
    Physics/em/Current_x=-g*(y - 0.05); Physics/em/Current_y=g*(x - 0.05); Time/Final Time=1/nu; Time/Time Step=0.1/nu
    Definitions/bore=r < 0.015 ? 1 : 0; Output/Integrals/found=bore*(em.E_x^2 + em.E_y^2)
    Output/Integrals/exact=bore*(0.5*r*mu*J*nu*0.01)^2;)";

TEST(ClosedCurrent, ARingWithSharpEdgesHasItsInducedFieldHoweverSlow) {
  for (const char* more :
       {"", "Definitions/nu=0.01", "Definitions/nu=1; Physics/em/Conductivity=x < 0.1/6 && y < 0.1/6 ? 1e3 : 0"}) {
    const Table history = run(ring + "Output/Sensitivities={J};" + more).history();
    EXPECT_NEAR(std::sqrt(history.at("found").back() / history.at("exact").back()), 1, 0.15) << more;
    EXPECT_NEAR(history.at("d(found)/d(J)").back() / history.at("found").back() * 1e6, 2, 0.01) << more;
  }
}

TEST(ClosedCurrent, ARingHasItsInducedFieldBesideAConductorThatReadsAField) {
  const Table history =
      run(ring + R"(Definitions/nu=1; Physics/T/Type=Scalar; Physics/T/warming/Source=1; Initial Conditions/T.u=1
      Boundary Conditions/all/T=insulated; Physics/em/Conductivity=x < 0.1/6 && y < 0.1/6 ? 1e3*T.u^1.5 : 0)")
          .history();
  EXPECT_NEAR(std::sqrt(history.at("found").back() / history.at("exact").back()), 1, 0.15);
}

TEST(ClosedCurrent, AStepMayEndWhereTheCurrentIsZero) {
  for (const char* current : {"sin(pi*nu*t)", "(t*nu < 0.5 ? t*nu : 1 - t*nu)"}) {
    const Table history =
        run(ring + text("Definitions/nu=1; Definitions/g=J*", current, "*shape/(r + 1e-30)") +
            "; Time/Final Time=1.2; Output/Integrals/gradient=bore*((x - 0.05)*em.E_x + (y - 0.05)*em.E_y)/(mu*J*1e-9)")
            .history();
    EXPECT_NEAR(history.at("gradient").back(), 0, 0.1) << current;
    EXPECT_LT(history.at("found").back(), 15 * history.at("exact").back()) << current;
  }
}

TEST(ClosedCurrent, ASideThatGivesBInducesOnlyItsOwnField) {
  // The mean of E^2 is (dB/dt)^2 / 12 in a slab, and (dB/dt)^2 times 0.03514 in a square.
  const std::string ramp = in_si + order(2) + steps(5, 1) + R"(Boundary Conditions/all/em=prescribed
      Boundary Conditions/all/em.B_z=t; Output/Integrals/squares=em.E_x^2 + em.E_y^2;)";
  EXPECT_NEAR(final_value(ramp + all_sides(1) + "Mesh/Cells={7}", "squares"), 1.0 / 12, 1e-4);
  EXPECT_NEAR(final_value(ramp + all_sides(1) + "Mesh/Cells={7, 3}; Mesh/Periodic={y}", "squares"), 1.0 / 12, 1e-4);
  const std::string square = ramp + all_sides(2) + "Mesh/Cells={8, 8};";
  EXPECT_NEAR(final_value(square, "squares"), 0.03514, 1e-4);
  EXPECT_NEAR(
      final_value(square + "Physics/em/Conductivity=abs(x - 0.5) < 0.25 && abs(y - 0.5) < 0.25 ? 1 : 0", "squares"),
      0.03514, 1e-3);
}

TEST(ClosedCurrent, ACurrentMayEnterAConductorThroughASideThatGivesB) {
  const std::string deck = in_si + order(2) + steps(5, 1e-2) + all_sides(2) + R"(Mesh/Cells={8, 8}
      Boundary Conditions/all/em=prescribed; Boundary Conditions/all/em.B_z=mu*100*t*min(max(y - 0.25, 0), 0.5)
      Physics/em/Conductivity=abs(y - 0.5) < 0.25 ? 1 : 0; Output/Integrals/current=abs(y - 0.5) < 0.25 ? em.E_x : 0)";
  EXPECT_NEAR(final_value(deck, "current"), 0.5, 1e-3);
}

TEST(ClosedCurrent, ASecondPulseIsClosedAsTheFirstIs) {
  const std::string pulses = ring + R"(Definitions/nu=1; Time/Final Time=2.9; Time/Time Step=0.05
      Definitions/g=J*(exp(-(8*t - 4)^2) + exp(-(8*t - 24)^2))*shape/(r + 1e-30);)";
  const double alone =
      final_value(pulses + "Definitions/g=J*exp(-(8*t - 4)^2)*shape/(r + 1e-30); Time/Final Time=0.4", "found");
  EXPECT_NEAR(final_value(pulses, "found") / alone, 1, 0.05);
}

TEST(ClosedCurrent, ASmoothFieldOnASideHasNoNetCurrent) {
  // E_z is the mean of A = exp(x) sin(y), less A.
  const std::string deck = in_si + order(2) + steps(5, 1) + all_sides(2) + R"(Mesh/Cells={5, 3}
      Boundary Conditions/all/em=prescribed; Boundary Conditions/all/em.B_x=t*exp(x)*cos(y)
      Boundary Conditions/all/em.B_y=-t*exp(x)*sin(y); Output/Integrals/squares=em.E_z^2)";
  EXPECT_NEAR(final_value(deck, "squares"), 0.24714, 1e-3);
}

TEST(ClosedCurrent, ADerivativeThatIsOpenLeavesTheFieldOfASideAlone) {
  const std::string deck = "Definitions/leak=0;" + in_si + order(2) + steps(5, 1) + all_sides(2) + R"(Mesh/Cells={8, 8}
      Boundary Conditions/all/em=prescribed; Boundary Conditions/all/em.B_z=t; Physics/em/Current_x=leak*x
      Output/Sensitivities={leak}; Output/Integrals/squares=em.E_x^2 + em.E_y^2)";
  EXPECT_NEAR(final_value(deck, "squares"), 0.03514, 1e-4);
}

TEST(ClosedCurrent, ARingThatTheMeshCannotTellFromAnOpenOneIsRefused) {
  expect_refusal(attempt("run", ring + "Definitions/shape=abs(r - 0.025) < 0.0005 ? 1 : 0"), "too coarse to tell");
}

TEST(StaticFields, CopperInSeriesWithAPoorConductorCarriesTheWholeReturnCurrent) {
  for (const char* sigmas : {"5.8e7 : 1e-3", "1 : 1e-3", "5.8e7 : 1"}) {
    const Table history = run(in_si + text("Definitions/s=1; Definitions/sigma=x < 0.05 ? ", sigmas, "*s") + R"(
        Output/Sensitivities={s}; Output/Integrals/flux=em.B_z/(25*mu*0.01)
        Mesh/Cells={8, 8}; Mesh/Upper={0.1, 0.1}; Mesh/Periodic={x, y}; Physics/em/Current_x=y < 0.025 ? 1e3 : 0
        Physics/em/Conductivity=y > 0.05 && y < 0.075 ? sigma : 0
        Output/Integrals/I=y > 0.05 && y < 0.075 && x > 0.05 ? sigma*em.E_x/0.05 : 0)")
                              .history();
    EXPECT_NEAR(history.at("I").back(), -25, 1e-3) << sigmas;
    EXPECT_NEAR(history.at("d(I)/d(s)").back(), 0, 1e-3) << sigmas;
    EXPECT_NEAR(history.at("flux").back(), 0, 1e-2) << sigmas;
  }
}

TEST(StaticFields, AFloatingConductorScreensEOrIsRefused) {
  const std::string slab = in_si + R"(Mesh/Cells={8, 8}; Mesh/Periodic={y}; Initial Conditions/em.E_x=1e3
      Boundary Conditions/plates/Sides={xmin, xmax}; Boundary Conditions/plates/em=conductor
      Definitions/block=abs(x - 0.5) < 0.25 && abs(y - 0.5) < 0.25 ? 1 : 0; Physics/em/Conductivity=sigma*block
      Output/Integrals/inside=block*em.E_x/250;)";
  for (const char* good : {"1e-4", "1e-2", "6e7"})
    EXPECT_NEAR(final_value(text("Definitions/sigma=", good, ";") + slab, "inside"), 0, 1e-4) << good;
  for (const char* poor : {"1e-12", "1e-6"})
    expect_failure(text("Definitions/sigma=", poor, ";") + slab, "no_steady_state", "moves its charge too slowly");
}

TEST(StaticFields, ACurrentThatEndsInAnInsulatorIsRefused) {
  expect_failure(coil + "Physics/em/Current_y=0", "no_steady_state", "charge piles up");
}

TEST(StaticFields, BSoaksThroughCopperOfAnyThickness) {
  for (const double length : {1e-2, 1e2}) {
    const std::string deck = in_si + text("Definitions/L=", length) + R"(
        Mesh/Cells={20}; Mesh/Upper={L}; Physics/em/Current_y=x < 0.2*L ? 1/L : 0
        Physics/em/Conductivity=x > 0.4*L && x < 0.8*L ? 6e7 : 0; Output/Integrals/flux=x > 0.2*L ? -em.B_z/(0.16*mu*L) : 0
        Boundary Conditions/a/Sides={xmin}; Boundary Conditions/a/em=symmetry
        Boundary Conditions/b/Sides={xmax}; Boundary Conditions/b/em=prescribed; Boundary Conditions/b/em.B_z=-0.2*mu)";
    EXPECT_NEAR(final_value(deck, "flux"), 1, 1e-6) << length;
  }
}

TEST(StaticFields, BSoaksThroughIron) {
  const std::string slab = in_si + ends("em=prescribed; em.B_z=1e-4") + R"(Mesh/Cells={30}; Mesh/Upper={0.03}
      Definitions/iron=abs(x - 0.015) < 0.005; Physics/em/Permeability=mu*(1 + 4999*iron); Physics/em/Conductivity=1e7*iron
      Output/Integrals/B=iron*em.B_z/0.01)";
  EXPECT_NEAR(final_value(slab, "B"), 0.5, 1e-6);
}

TEST(ClosedCurrent, TheFieldBesideAFloatingConductorIsTheSameForARampOfMinutes) {
  const std::string deck = "Definitions/end=1;" + in_si + all_sides(2) + R"(Boundary Conditions/all/em=symmetry
      Mesh/Cells={10, 10}; Mesh/Lower={-0.1, -0.1}; Mesh/Upper={0.1, 0.1}; Physics/em/Conductivity=1e6*(max(abs(x), abs(y)) < 0.02)
      Definitions/hx=max(0, min(1, (0.08 - abs(x))/0.02)); Definitions/hy=max(0, min(1, (0.08 - abs(y))/0.02))
      Physics/em/Current_x=-t/end/mu*hx*(abs(abs(y) - 0.07) < 0.01)*y/abs(y)*50
      Physics/em/Current_y=t/end/mu*hy*(abs(abs(x) - 0.07) < 0.01)*x/abs(x)*50
      Time/Final Time=end; Time/Time Step=end/20; Output/Integrals/squares=(em.E_x^2 + em.E_y^2)*end^2;)";
  EXPECT_NEAR(final_value(deck + "Definitions/end=600", "squares") / final_value(deck, "squares"), 1, 1e-4);
}

TEST(StaticFields, APoorConductorBesideAMetalObeysOhmsLaw) {
  const std::string deck = in_si + all_sides(2) + R"(Mesh/Cells={8, 8}; Boundary Conditions/all/em=symmetry
      Physics/em/Current_x=1e-9; Physics/em/Conductivity=x < 0.5 ? 1e-12 : 6e7; Output/Integrals/voltage=-em.E_x)";
  EXPECT_NEAR(final_value(deck, "voltage"), 500, 1e-3);
}

/// Light is slowed, and the longest wave is slower again than the shortest by the ratio of the cells and the root of
/// mu.
TEST(StaticFields, IronThatDoesNotConductAndGradedCellsComeToRest) {
  const std::string slab = in_si + ends("em=conductor") + R"(Mesh/Upper={0.1}; Physics/em/Current_z=1e6
      Definitions/relative=1; Definitions/m=mu*(abs(x - 0.05) < 0.025 ? relative : 1); Physics/em/Permeability=m
      Output/Maxima/error=abs(em.B_y/m/1e6 - (x - 0.05))/0.1;)";
  for (const char* hard : {"Mesh/Cells={200}; Definitions/relative=5000", "Mesh/Cells={16}; Definitions/relative=1e6",
                           "Mesh/Cells={16}; Definitions/relative=1; Mesh/Map_x=0.1*(x/0.1)^5"})
    EXPECT_LT(final_value(slab + hard, "error"), 1e-6) << hard;
}

TEST(StaticFields, AWeakFieldSoaksThroughCopperBesideAStrongOne) {
  const std::string slab =
      in_si + ends("em=conductor") + R"(Mesh/Cells={100}; Mesh/Upper={0.1}; Physics/em/Current_z=100
      Physics/em/Conductivity=abs(x - 0.05) < 0.025 ? 5.8e7 : 0; Initial Conditions/em.B_z=5
      Output/Maxima/error=abs(em.B_y/mu/100 - (x - 0.05))/0.1)";
  EXPECT_LT(final_value(slab, "error"), 1e-4);
}

TEST(StaticFields, AirThatHardlyConductsBesideALiveBarHasItsFieldOrIsRefused) {
  const std::string bar =
      in_si + R"(Mesh/Cells={6, 8}; Mesh/Upper={0.1, 0.1}; Physics/em/Conductivity=abs(y - 0.05) < 0.025 ? 5.8e7 : air
      Boundary Conditions/ends/Sides={xmin, xmax}; Boundary Conditions/ends/em=conductor; Boundary Conditions/far/Sides={ymin, ymax}
      Boundary Conditions/far/em=prescribed; Boundary Conditions/far/em.E_x=0.01; Output/Maxima/error=abs(em.E_x/0.01 - 1);)";
  for (const char* air : {"0", "1e-4"})
    EXPECT_LT(final_value(text("Definitions/air=", air, ";") + bar, "error"), 5e-3) << air;
  for (const std::string& time : {std::string(), steps(100, 2)})
    expect_failure("Definitions/air=1e-12;" + bar + time, "coefficient_out_of_range", "round-off outweighs E");
}

}  // namespace
}  // namespace larmor::test
