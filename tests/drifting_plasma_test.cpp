// Hydrogen in SI units on cells of hundreds of Debye lengths, where one species moves at the other's speeds.

#include "support/decks.hpp"

namespace larmor::test {
namespace {

const std::string hydrogen_in_si =
    R"(Definitions/e=1.602e-19; Definitions/n=1e19; Definitions/Te=10*e; Definitions/Ti=0.1*e
    Physics/em/Type=Maxwell; Physics/em/Permittivity=8.854e-12; Physics/em/Permeability=1.2566e-6
    Physics/electron/Type=Fluid; Physics/electron/Mass=9.109e-31; Physics/electron/Charge=-e
    Physics/ion/Type=Fluid; Physics/ion/Mass=1.6726e-27; Physics/ion/Charge=e; Time/CFL=0.8
    Initial Conditions/electron.n=ion.n;)";

/// A ripple of the density at constant pressure, which is only carried along.
const std::string drift = hydrogen_in_si + R"(Definitions/U=2e4; Definitions/a=1e-6; Definitions/crossings=0.5
    Initial Conditions/ion.n=n*(1 + a*sin(2*pi*(x + y))); Initial Conditions/ion.p=n*Ti; Initial Conditions/electron.p=n*Te
    Initial Conditions/ion.u_x=U; Initial Conditions/electron.u_x=U; Time/Final Time=crossings/U
    Output/Maxima/speed=abs(ion.u_x/U - 1); Output/Maxima/heat=abs(electron.p/(n*Te) - 1);)";
const std::string past_electron_sound =
    "Definitions/Te=e; Definitions/Ti=e; Definitions/U=1.5e6; Definitions/crossings=2;";

void expect_only_carried(const std::string& deck) {
  const Table history = run(deck).history();
  EXPECT_LT(history.at("speed").back(), 1e-7) << deck;
  EXPECT_LT(history.at("heat").back(), 1e-6) << deck;
  EXPECT_LT(history.at("gauss").back(), 1e-10) << deck;
  EXPECT_NEAR(history.at("electron.mass").back() / history.at("electron.mass").front(), 1, 1e-12) << deck;
}

TEST(DriftingPlasma, ColdIonsBetweenTheirOwnSoundAndThatOfThePlasmaStayQuiet) {
  for (const char* more : {"", "Physics/Order=1; Definitions/crossings=1", "Terms/*=auto"})
    expect_only_carried(drift + periodic_box(1, 8) + more);
}

TEST(DriftingPlasma, OneThatOutrunsItsElectronsIsNotHeated) {
  const std::string fast = drift + past_electron_sound;
  for (const int degree : {1, 2, 3}) expect_only_carried(fast + periodic_box(1, 8) + order(degree));
  const std::string oblique =
      fast + periodic_box(2, 6) + "Initial Conditions/ion.u_y=U/2; Initial Conditions/electron.u_y=U/2;";
  for (const std::string& mesh : {std::string(), simplices, bent(2)}) expect_only_carried(oblique + mesh);
}

TEST(DriftingPlasma, AutoTakesBackTheElectronsFluxOnceItIsSupersonic) {
  const Outcome result =
      run(drift + periodic_box(1, 8) + R"(Terms/*=auto; Initial Conditions/ion.u_x=0; Initial Conditions/electron.u_x=0
      Physics/ion/Sources/push/Acceleration_x=U/5e-5; Physics/electron/Sources/push/Acceleration_x=U/5e-5; Time/Final Time=5e-5
      Time/Longest Step=2e-7)");
  const std::vector<double> steps = result.history().at("dt");
  EXPECT_GT(*std::max_element(steps.begin(), steps.end()), 5 * steps.back());
  EXPECT_LT(result.history().at("speed").back(), 1e-5);
}

TEST(DriftingPlasma, ATraceOfLightChargesIsOnlyCarriedToo) {
  const std::string deck =
      drift + past_electron_sound + periodic_box(1, 16) + R"(Definitions/a=1e-2; Definitions/crossings=1
      Physics/other/Type=Fluid; Physics/other/Charge=-e; Initial Conditions/other.u_x=U; Initial Conditions/other.p=n*Te
      Initial Conditions/other.n=(1 - share)*ion.n; Initial Conditions/electron.n=share*ion.n; Initial Conditions/electron.p=share*n*Te
      Output/Maxima/error=abs(electron.n/(share*ion.n) - 1)/a;)";
  EXPECT_LT(final_value("Definitions/share=1e-3;" + deck + "Physics/other/Mass=9.109e-31", "error"), 0.01);
  EXPECT_LT(final_value("Definitions/share=1e-6;" + deck + "Physics/other/Mass=1.6726e-27; Definitions/U=2e5", "error"),
            0.01);
}

TEST(DriftingPlasma, ABeamLeavesThroughAnOutflow) {
  const std::string deck = drift + past_electron_sound + box(1, 16) + R"(Definitions/crossings=15
      Initial Conditions/ion.n=n*(1 + a*exp(-100*(x - 0.5)^2))
      Boundary Conditions/in/Sides={xmin}; Boundary Conditions/in/em=absorbing
      Boundary Conditions/in/ion=prescribed; Boundary Conditions/in/ion.n=n; Boundary Conditions/in/ion.p=n*Ti; Boundary Conditions/in/ion.u_x=U
      Boundary Conditions/in/electron=prescribed; Boundary Conditions/in/electron.n=n; Boundary Conditions/in/electron.p=n*Te
      Boundary Conditions/in/electron.u_x=U; Boundary Conditions/out/Sides={xmax}; Boundary Conditions/out/em=absorbing
      Boundary Conditions/out/ion=outflow; Boundary Conditions/out/electron=outflow)";
  EXPECT_LT(final_value(deck, "heat"), 1e-6);
}

TEST(DriftingPlasma, OneThatOutrunsItsAlfvenWavesStaysQuietOnCellsOfManySkinDepths) {
  const std::string deck = drift + periodic_box(1, 12) + R"(Physics/electron/Mass=1.6726e-27/25; Definitions/U=8e4
      Definitions/crossings=8; Definitions/B=U/2*sqrt(1.2566e-6*n*1.6726e-27); Initial Conditions/ion.n=n
      Initial Conditions/ion.u_y=a*U*exp(-64*(x - 0.5)^2); Initial Conditions/electron.u_y=ion.u_y
      Output/Maxima/across=sqrt(ion.u_y^2 + ion.u_z^2)/(a*U);)";
  const std::string along = "Initial Conditions/em.B_x=B;";
  for (const std::string& more :
       {along + "Definitions/n=1e20", along + "Definitions/n=1e23; Physics/Order=1",
        std::string("Definitions/n=1e22; Initial Conditions/em.B_z=B; Initial Conditions/em.E_y=U*B")})
    EXPECT_LT(final_value(deck + more, "across"), 1) << more;
}

TEST(DriftingPlasma, ItsSensitivitiesAreThoseOfItsResults) {
  const std::string deck =
      drift + past_electron_sound + periodic_box(1, 8) + tight + R"(Definitions/a=1e-2; Definitions/crossings=0.3
      Time/CFL=; Time/Time Step=1e-8; Time/Final Time=2e-7; Initial Conditions/ion.p=ion.n*Ti
      Output/Integrals/phase=cos(2*pi*x)*electron.n/n;)";
  const double found = final_value(deck + "Output/Sensitivities={U}", "d(phase)/d(U)");
  const double difference =
      final_value(deck + "Definitions/U=1.5001e6", "phase") - final_value(deck + "Definitions/U=1.4999e6", "phase");
  EXPECT_NEAR(found / (difference / 200), 1, 1e-4);
}

TEST(DriftingPlasma, LongAtomsThatItUsesUpStayPositiveUnderReducedCoupling) {
  std::string deck = periodic_box(1, 19) + order(4) + R"(Definitions/dense=(x - 0.576)^2 < 0.09
      Definitions/n=dense ? 1 : 0.0035; Definitions/p=dense ? 1 : 0.00885; Physics/em/Type=Maxwell; Physics/em/Permittivity=1e-6
      Physics/em/Coupling=reduced; Initial Conditions/em.B_x=1.18; Initial Conditions/em.B_y=-2.15; Time/CFL=0.8; Time/Final Time=0.004
      Physics/ionisation/Type=Reaction; Physics/ionisation/Reactants={electron, atom}; Physics/ionisation/Rate=12817
      Physics/ionisation/Products={electron, electron, ion})";
  for (const auto& [name, mass, charge, n, p] : {std::tuple{"electron", "1/1836", -45.3, 1.0, 1.0},
                                                 {"ion", "1", 45.3, 1.0, 0.055},
                                                 {"atom", "1 + 1/1836", 0.0, 0.2, 0.011}}) {
    const std::string block = text("; Physics/", name, "/"), initial = text("; Initial Conditions/", name, ".");
    deck += text(block, "Type=Fluid", block, "Mass=", mass, block, "Charge=", charge, initial, "n=n*", n, initial,
                 "p=p*", p, initial, "u_x=-0.4*dense", initial, "u_y=0.49*dense");
  }
  const Table history = run(deck).history();
  EXPECT_LT(history.at("atom.mass").back(), 0.01 * history.at("atom.mass").front());
  EXPECT_LT(std::abs(history.at("atom.mass.remainder").back()), 1e-6 * history.at("atom.mass").front());
}

TEST(SolvedElectronFlux, StepsFollowTheWavesThatColdIonsCarry) {
  const std::string wave = hydrogen_in_si + periodic_box(1, 32) + R"(Definitions/Ti=1e-3*e; Definitions/B=0
      Definitions/s=1 + 1e-3*sin(2*pi*x); Initial Conditions/ion.n=n*s; Initial Conditions/em.B_z=B*s
      Initial Conditions/ion.p=n*Ti*s^(5/3); Initial Conditions/electron.p=n*Te*s^(5/3)
      Time/Final Time=sqrt(1.6735e-27/(5/3*Te + B^2/(1.2566e-6*n))); Output/Integrals/height=2e3*(ion.n/n - 1)*sin(2*pi*x);)";
  for (const char* more : {"Terms/*=auto", "Terms/electron.flux=implicit", "Terms/*=auto; Definitions/B=0.02"}) {
    const Outcome result = run(wave + more);
    EXPECT_NEAR(result.history().at("height").back(), 1, 3e-3) << more;
    EXPECT_LT(result.count("steps"), 60) << more;
  }
}

}  // namespace
}  // namespace larmor::test
