// Errors are judged in the solution, each field by its own size and variation.
#include <cmath>

#include "support/decks.hpp"

namespace larmor::test {
namespace {

const std::string rod = scalar + box(1, 16) + "Physics/c/diffusion/Flux_x=-dx(c.u);";

TEST(Newton, EndsAtTheRootFromAPoorGuess) {
  for (const char* guess : {"0", "40", "1e4"}) {
    const Table history =
        run(rod + ends("c=prescribed; c.u=2") + "Physics/c/glow/Source=32 - c.u^5; Initial Conditions/c.u=" + guess)
            .history();
    EXPECT_NEAR(history.at("top").back(), 2, 1e-6) << guess;
    EXPECT_NEAR(history.at("low").back(), 2, 1e-6) << guess;
  }
}

TEST(Newton, FindsTheLevelOfALayerThatConductsFarBetter) {
  const Table sample = run(scalar + box(1, 8) + ends("c=prescribed; c.u=1 + x") +
                           "Physics/c/d/Flux_x=-(abs(x - 0.5) < 0.25 ? 1e12 : 1)*dx(c.u)")
                           .last();
  EXPECT_LT(
      error_of(sample, "c.u", [](const Place& p) { return 1 + 2 * (std::min(p.x, 0.25) + std::max(p.x - 0.75, 0.0)); }),
      1e-5);
}

/// u' = 2 - sqrt(u) from 0 has t = -2 sqrt(u) - 4 log(1 - sqrt(u) / 2).
TEST(Newton, StartsWhereADerivativeIsInfinite) {
  const std::string deck =
      scalar + periodic_box(1, 2) + "Physics/c/root/Source=2 - sqrt(c.u);" + steps(40, 4 * std::log(2) - 2);
  EXPECT_NEAR(final_value(deck, "top"), 1, 2e-3);
}

/// u = 1 + t + r^2 / 6 lies in the space, and any method follows it exactly.
TEST(Newton, IsAsExactWithDirichletValuesInADomainOfAnySize) {
  for (const char* size : {"1e-6", "1e-3", "1", "1e6"}) {
    const std::string deck = scalar + diffusing("c", "L^2") + all_sides(3) + steps(2, 1) + "Definitions/L=" + size + R"(
        Definitions/exact=1 + t + (x^2 + y^2 + z^2)/(6*L^2); Mesh/Cells={3, 3, 3}; Mesh/Upper={L, L, L}
        Boundary Conditions/all/c=prescribed; Boundary Conditions/all/c.u=exact; Initial Conditions/c.u=exact
        Output/Maxima/error=abs(c.u - exact))";
    EXPECT_LT(final_value(deck, "error"), 1e-5) << size;
  }
}

TEST(Steady, WaitsForTheSlowestField) {
  const std::string deck = rod + ends("c=flux; c.flux=1e-6*(c.u - 5); fast=insulated") + R"(
      Physics/c/diffusion/Flux_x=-1e-6*dx(c.u); Initial Conditions/c.u=4
      Physics/fast/Type=Scalar; Physics/fast/quench/Source=3e20 - 1e10*fast.u; Output/Integrals/fast=fast.u)";
  const Outcome result = run(deck);
  EXPECT_NEAR(result.history().at("total").back(), 5, 1e-6);
  EXPECT_NEAR(result.history().at("fast").back(), 3e10, 1e4);
  EXPECT_THAT(result.out, testing::HasSubstr("pseudo-time step 2"));
}

TEST(Steady, WaitsForSensitivitiesOfAStateThatIsSteadyAlready) {
  const std::string deck =
      rod + ends("c=flux; c.flux=2*(c.u - 1)") +
      "Definitions/S=0; Physics/c/heating/Source=S; Initial Conditions/c.u=1; Output/Sensitivities={S}";
  EXPECT_NEAR(final_value(deck, "d(total)/d(S)"), 1.0 / 4 + 1.0 / 12, 1e-6);
}

TEST(Steady, FindsZeroAndSaysIfThereIsNone) {
  const std::string deck = rod + ends("c=flux; c.flux=c.u") + "Initial Conditions/c.u=1e9;";
  EXPECT_NEAR(final_value(deck, "top"), 0, 1e-4);
  expect_failure(rod + ends("c=insulated") + "Physics/c/heating/Source=1", "no_steady_state", "no steady state");
}

TEST(Steady, ReachesAnInsulatorBesideAMetal) {
  const std::string deck = scalar + box(1, 8) + ends("c=flux; c.flux=(x < 0.5 ? K : 1e7)*(c.u - 1 - x)") +
                           "Physics/c/d/Flux_x=-(x < 0.5 ? K : 1)*dx(c.u); Initial Conditions/c.u=1;";
  EXPECT_NEAR(final_value("Definitions/K=1e13;" + deck, "total"), 1.25, 1e-5);
  expect_failure("Definitions/K=1e18;" + deck, "coefficient_out_of_range", "varies by more than");
}

TEST(Steady, FindsABalanceThatIsLostBesideDiffusion) {
  const std::string foil = rod + "Physics/c/diffusion/Flux_x=-1e12*dx(c.u); Initial Conditions/c.u=1;";
  EXPECT_NEAR(final_value(foil + ends("c=flux; c.flux=1e-2*(c.u^4 - 16)"), "total"), 2, 1e-5);
  expect_failure(foil + ends("c=flux; c.flux=-1e-9"), "no_steady_state", "c.u");
}

TEST(Steady, PrefersTheStateThatAGuessGrowsInto) {
  const std::string deck =
      rod + "Physics/c/diffusion/Flux_x=-1e-3*dx(c.u); Physics/c/s/Source=c.u*(1 - c.u); Initial Conditions/c.u=1e-3;";
  for (const char* sides : {"c=prescribed; c.u=0", "c=insulated"})
    EXPECT_NEAR(final_value(deck + ends(sides), "top"), 1, 1e-2) << sides;
  // A linear problem has no other.
  const Outcome helmholtz = run(rod + ends("c=prescribed; c.u=1") + "Physics/c/s/Source=16*c.u");
  EXPECT_NEAR(helmholtz.history().at("total").back(), std::tan(2) / 2, 1e-3);
  EXPECT_THAT(helmholtz.errors, testing::HasSubstr("unstable"));
}

TEST(Steady, FindsADischargeWhoseSeedGrowsOnlyOnceItIsHot) {
  const std::string deck = scalar + periodic_box(1, 2) + R"(
      Physics/w/Type=Scalar; Definitions/temperature=w.u/c.u; Definitions/ionising=5e6*exp(-15.8/temperature)
      Physics/c/s/Source=(ionising - 1e4)*c.u; Physics/w/s/Source=4e22 - 20*ionising*c.u - 1e4*w.u
      Initial Conditions/c.u=1e12; Initial Conditions/w.u=1e12)";
  EXPECT_NEAR(final_value(deck, "total") / (4e18 / (20 + 15.8 / std::log(500))), 1, 1e-5);
}

const std::string hydrogen = R"(Definitions/e=1.602e-19; Definitions/m=9.109e-31; Definitions/T=2*e
    Physics/em/Type=Maxwell; Physics/em/Permittivity=8.854e-12; Physics/em/Permeability=1.2566e-6
    Physics/electron/Type=Fluid; Physics/electron/Mass=m; Physics/electron/Charge=-e
    Physics/ion/Type=Fluid; Physics/ion/Mass=1836*m; Physics/ion/Charge=e
    Physics/ei/Type=Collisions; Physics/ei/Species={electron, ion}; Physics/ei/Frequency=1e9
    Initial Conditions/ion.n=1e20; Initial Conditions/electron.n=ion.n; Initial Conditions/ion.p=ion.n*T
    Initial Conditions/electron.p=ion.p;)";

TEST(Steady, DoesNotWaitForGyrationInTheFieldOfAWeakCurrent) {
  const Outcome result =
      run(hydrogen + ends("em=prescribed; em.E_z=0.01; ion=no-slip; electron=slip; ion.T=T; electron.T=T") + R"(
      Mesh/Cells={16}; Mesh/Upper={0.02}; Physics/electron/Heat Conductivity=1e23; Physics/ion/Heat Conductivity=3e21
      Physics/ion/Viscosity=1e-6; Output/Integrals/share=(ion.u_z - electron.u_z)*m*1e9/(e*0.01)/0.02)");
  EXPECT_NEAR(result.history().at("share").back(), 1, 1e-3);
  EXPECT_LT(result.count("nonlinear_iterations"), 100);
}

TEST(Steady, FindsAnIonisationThatIsNineDecadesSlowerThanThePlasma) {
  EXPECT_NEAR(final_value(hydrogen + periodic_box(1, 8) + R"(Mesh/Upper={0.1}; Output/Samples=
      Physics/atom/Type=Fluid; Physics/atom/Mass=1837*m; Physics/electron/Sources/s/Energy=1e6*(electron.n*T - electron.p)
      Physics/ia/Type=Collisions; Physics/ia/Species={ion, atom}; Physics/ia/Frequency=1e6
      Physics/up/Type=Reaction; Physics/up/Reactants={electron, atom}; Physics/up/Products={electron, electron, ion}
      Physics/down/Type=Reaction; Physics/down/Reactants={electron, ion}; Physics/down/Products={atom}
      Physics/up/Rate=1e-17; Physics/down/Rate=1e-18; Initial Conditions/ion.n=1e17; Initial Conditions/atom.n=1e20 - 1e17
      Initial Conditions/atom.p=atom.n*T; Output/Integrals/share=ion.n/1e19)",
                          "share"),
              10.0 / 11, 1e-4);
}

TEST(Auto, SolvesForEveryFluxOfASlowFlowUnderATolerance) {
  const Outcome result =
      run(hydrogen + ends("em=prescribed; em.E_z=1; ion=no-slip; electron=slip; ion.T=T; electron.T=T") + R"(
      Mesh/Cells={8}; Mesh/Upper={0.02}; Physics/electron/Heat Conductivity=1e23; Physics/ion/Heat Conductivity=3e21
      Physics/ion/Viscosity=1e-6; Output/Integrals/share=(ion.u_z - electron.u_z)*m*1e9/e/0.02
      Terms/*=auto; Time/Final Time=1e-3; Time/Tolerance=1e-3; Time/Stop When=step > 300)");
  EXPECT_EQ(result.history().at("t").back(), 1e-3);
  EXPECT_NEAR(result.history().at("share").back(), 1, 1e-3);
}

TEST(Steady, PassesByAnUndershootBesideAFarBoundaryValue) {
  // c^3.5 is linear in x, and the first state is negative within the cells at the ends.
  const std::string deck = scalar + box(1, 16) + ends("c=prescribed; c.u=10 + 90*x") +
                           "Physics/c/d/Flux_x=-c.u^2.5*dx(c.u); Initial Conditions/c.u=1";
  const double mean = 3.5 / 4.5 * (std::pow(100, 4.5) - std::pow(10, 4.5)) / (std::pow(100, 3.5) - std::pow(10, 3.5));
  EXPECT_NEAR(final_value(deck, "total"), mean, 0.15);
}

/// Without the force the shock could stand anywhere.
TEST(Steady, RefusesAShockThatRingsOrFillsCells) {
  const std::string deck = gas + box(1, 16) + R"(
      Definitions/denser=x < 0.5 ? 1 : 1.862069; Definitions/pressure=(x < 0.5 ? 1 : 2.458333)/1.4
      Initial Conditions/gas.n=denser; Initial Conditions/gas.u_x=1.5/denser; Initial Conditions/gas.p=pressure
      Boundary Conditions/in/Sides={xmin}; Boundary Conditions/in/gas=prescribed; Boundary Conditions/in/gas.n=1
      Boundary Conditions/in/gas.u_x=1.5; Boundary Conditions/in/gas.p=pressure
      Boundary Conditions/out/Sides={xmax}; Boundary Conditions/out/gas=prescribed; Boundary Conditions/out/gas.p=pressure
      Physics/gas/Sources/g/Acceleration_x=(x < 0.5 ? 1 : -1)*)";
  expect_failure(deck + "-0.02", "no_steady_state", "gas has a front");
  expect_failure(deck + "0.02", "no_steady_state", "an artefact of the mesh");
}

TEST(Newton, NamesWhereTheEquationsAreUndefined) {
  expect_failure(
      scalar + periodic_box(2, 2) + steps(1, 1) + "Physics/c/s/Source=sqrt(c.u - 2); Initial Conditions/c.u=1",
      "not_finite", "c.u in the cell at");
}

TEST(Newton, GoesOnWhenAReactantIsUsedUp) {
  const std::string deck =
      scalar + periodic_box(1, 2) + order(1) + steps(300, 300) +
      "Physics/c/s/Source=a.u; Physics/a/Type=Scalar; Physics/a/s/Source=-a.u; Initial Conditions/a.u=";
  EXPECT_NEAR(final_value(deck + "1", "total"), 1, 1e-6);
  expect_refusal(attempt("run", deck + "1e-90"), "other units");
}

TEST(Units, DoNotMatterToAFieldThatStartsAtZero) {
  const auto history_in = [](const std::string& unit) {
    return run(rod + ends("c=prescribed; c.u=0") + "Definitions/U=" + unit +
               "; Physics/c/heating/Source=U*t; Output/Integrals/total=c.u/U; Time/Final Time=0.2; Time/Tolerance=1e-5")
        .history();
  };
  const Table usual = history_in("1");
  double exact = 0;
  for (double k = M_PI; k < 300; k += 2 * M_PI)
    exact += 8 / std::pow(k, 4) * (0.2 - (1 - std::exp(-0.2 * k * k)) / (k * k));
  EXPECT_NEAR(usual.at("total").back(), exact, 1e-4 * exact);
  for (const char* unit : {"1e-25", "1e25"}) {
    const Table other = history_in(unit);
    EXPECT_EQ(other.at("step").size(), usual.at("step").size());
    EXPECT_NEAR(other.at("total").back(), usual.at("total").back(), 1e-9 * exact);
  }
}

TEST(Units, AWeakAntennaBesideAHeatedGasIsAsExactAsAStrongOne) {
  const auto with_current = [](const std::string& current) {
    return final_value(gas + vacuum + periodic_box(2, 6) + steps(20, 0.2) + "Definitions/J=" + current + R"(
        Physics/em/Permittivity=1e-3; Physics/em/Current_x=J*sin(2*pi*(x + y))*sin(5*t); Physics/gas/Sources/heat/Energy=1
        Initial Conditions/gas.n=1; Initial Conditions/gas.p=1; Output/Integrals/square=(em.E_x/J)^2)",
                       "square");
  };
  EXPECT_NEAR(with_current("1e-10") / with_current("1"), 1, 1e-5);
}

TEST(Tolerance, FollowsAWeakWaveOnAStrongField) {
  const Table sample = run(vacuum + periodic_box(1, 12) + order(3) + R"(
      Initial Conditions/em.B_x=1; Initial Conditions/em.E_z=1e-6*cos(2*pi*x); Time/Final Time=2; Time/Tolerance=1e-5)")
                           .last();
  EXPECT_LT(error_of(sample, "em.E_z", [](const Place& p) { return 1e-6 * std::cos(2 * M_PI * p.x); }), 2e-9);
}

TEST(Tolerance, FollowsASensitivityWhileTheStateRests) {
  const std::string deck = scalar + periodic_box(1, 2) + R"(
      Definitions/a=0; Physics/c/spring/Source=20*v.u; Physics/v/Type=Scalar; Physics/v/spring/Source=20*(1 + a - c.u)
      Initial Conditions/c.u=1; Output/Sensitivities={a}; Time/Final Time=1; Time/Tolerance=1e-5)";
  const Outcome result = run(deck);
  EXPECT_NEAR(result.history().at("d(total)/d(a)").back(), 1 - std::cos(20), 2e-5 * result.count("steps"));
  EXPECT_LT(result.count("steps"), 1000);
}

TEST(Tolerance, IgnoresAFieldThatIsRoundOff) {
  const std::string deck =
      rod + ends("c=insulated") + "Initial Conditions/c.u=1 + cos(pi*x); Time/Final Time=0.2; Time/Tolerance=1e-5;";
  const std::string noise = R"(
      Physics/d/Type=Scalar; Physics/d/diffusion/Flux_x=-dx(d.u); Boundary Conditions/all/d=insulated
      Initial Conditions/d.u=3*c.u
      Physics/n/Type=Scalar; Physics/n/balance/Source=3*c.u - d.u; Boundary Conditions/all/n=insulated;)";
  EXPECT_LT(run(deck + noise).count("steps"), 4 * run(deck).count("steps"));
}

TEST(Anisotropy, WhatDoublesCannotHoldIsRefusedAndLessIsSolved) {
  const std::string deck =
      R"(Definitions/R=1; Mesh/Cells={8, 8}; Mesh/Upper={1, 0.01}; Mesh/Periodic={y}; Physics/c/Type=Scalar
      Physics/c/heat/Flux_x=-dx(c.u); Physics/c/heat/Flux_y=-R*dy(c.u); Physics/c/heat/Source=100*pi^2*sin(pi*x)
      Output/Maxima/error=abs(c.u - 300 - 100*sin(pi*x));)" +
      ends("c=prescribed; c.u=300");
  EXPECT_LT(final_value(deck + "Definitions/R=1e10", "error"), 0.1);
  // Cells that are long where diffusion is strong make it less so.
  EXPECT_LT(final_value(deck + "Definitions/R=1e13; Mesh/Upper={1, 100}", "error"), 0.1);
  EXPECT_LT(final_value(deck + "Mesh/Upper={1, 1e8}", "error"), 0.1);
  for (const char* more :
       {"Definitions/R=1e12", "Definitions/R=1e12; Initial Conditions/c.u=300", "Definitions/R=1e15"}) {
    const Outcome result = attempt("run", deck + more);
    EXPECT_EQ(result.status, 3) << more;
    EXPECT_NE(result.errors.find("round-off hides the weaker"), std::string::npos) << more << result.errors;
  }
}

}  // namespace
}  // namespace larmor::test
