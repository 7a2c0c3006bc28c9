// Ten-moment fluids in smooth flow: waves, sources and sides.

#include <cmath>
#include <complex>

#include "support/decks.hpp"

namespace larmor::test {
namespace {

using Complex = std::complex<double>;

const std::string tensor_gas =
    R"(Physics/g/Type=Fluid; Physics/g/Mass=1; Physics/g/Moments=10; Initial Conditions/g.n=1;)";
const std::string isotropic = tensor_gas + "Initial Conditions/g.p=1;";
const std::string prolate =
    tensor_gas + "Initial Conditions/g.p_xx=2; Initial Conditions/g.p_yy=0.5; Initial Conditions/g.p_zz=0.5;";
const std::string uniform = prolate + periodic_box(1, 4) + steps(200, 1) + "Output/Maxima/xx=g.p_xx;";

/// A wave along x that moves at 0.3 + c, and is measured after a time of 0.2.
double error_of_wave(const std::string& field, const std::string& more, double speed, int cells) {
  const Table line = run(prolate + periodic_box(1, cells) + steps(10 * cells, 0.2) + more).last();
  const double offset = field == "g.u_x" ? 0.3 : 0;
  return error_of(line, field,
                  [&](const Place& at) { return offset + 1e-7 * std::sin(2 * M_PI * (at.x - 0.2 * (0.3 + speed))); }) /
         1e-7;
}

TEST(TenMoments, SoundAndShearMoveAtTheirSpeedsAndConvergeAtThirdOrder) {
  const std::string wave = "Definitions/w=1e-7*sin(2*pi*x); Initial Conditions/g.u_x=0.3;";
  const std::string sound = wave + R"(Initial Conditions/g.u_x=0.3 + w; Initial Conditions/g.n=1 + w/sqrt(6)
      Initial Conditions/g.p_xx=2 + sqrt(6)*w; Initial Conditions/g.p_yy=0.5*g.n; Initial Conditions/g.p_zz=0.5*g.n)";
  const std::string shear = wave + "Initial Conditions/g.u_y=w; Initial Conditions/g.p_xy=sqrt(2)*w";
  for (const auto& [field, deck, speed] : {std::tuple("g.u_x", sound, std::sqrt(6)), {"g.u_y", shear, std::sqrt(2)}}) {
    const double coarse = error_of_wave(field, deck, speed, 12), fine = error_of_wave(field, deck, speed, 24);
    EXPECT_LT(fine, 3e-4) << field;
    EXPECT_GT(std::log2(coarse / fine), 2.7) << field;
  }
}

TEST(TenMoments, AnObliqueShearWaveKeepsItsSpeedOnEachKindOfCell) {
  const std::string deck = isotropic + periodic_box(2, 8) + order(3) + R"(Definitions/w=1e-6*sin(2*pi*(x + y))
      Initial Conditions/g.u_z=w; Initial Conditions/g.p_xz=w/sqrt(2); Initial Conditions/g.p_yz=w/sqrt(2)
      Time/Final Time=0.2; Time/CFL=0.5;)";
  for (const std::string& more : {std::string(), simplices, bent(2), "Terms/*=implicit; Time/CFL=;" + steps(20, 0.2)}) {
    const auto exact = [](const Place& at) { return 1e-6 * std::sin(2 * M_PI * (at.x + at.y - 0.2 * std::sqrt(2))); };
    EXPECT_LT(error_of(run(deck + more).last(), "g.u_z", exact), 1e-8) << more;
  }
}

TEST(TenMoments, TheTensorTurnsAtTwiceTheGyrofrequency) {
  const std::string deck = uniform + vacuum + R"(Physics/g/Charge=2; Physics/em/Background Charge=-2
      Initial Conditions/em.B_z=0.5; Output/Maxima/xy=g.p_xy;)";
  for (const char* side : {"Terms/g.rotation=implicit", "Terms/g.rotation=explicit"}) {
    const Table history = run(deck + side).history();
    EXPECT_NEAR(history.at("xx").back(), 1.25 + 0.75 * std::cos(2), 1e-6);
    EXPECT_NEAR(history.at("xy").back(), -0.75 * std::sin(2), 1e-6);
  }
  EXPECT_NEAR(final_value(deck + "Initial Conditions/em.B_z=1e6", "xx"), 1.25, 1e-6);
}

TEST(TenMoments, TheTensorRelaxesOnlyIfAskedTo) {
  EXPECT_NEAR(final_value(uniform, "xx"), 2, 1e-12);
  EXPECT_NEAR(final_value(uniform + "Physics/g/Isotropisation Rate=2*t", "xx"), 1 + std::exp(-1), 1e-6);
  EXPECT_NEAR(final_value(uniform + "Physics/g/Closure Wavenumber=3; Physics/g/Mass=4", "xx"), 1 + std::exp(-1.5),
              1e-6);
}

TEST(TenMoments, HeatIsGainedAlikeInAllDirections) {
  const Table history = run(uniform + "Physics/g/Sources/heat/Energy=3; Output/Maxima/yy=g.p_yy").history();
  EXPECT_NEAR(history.at("xx").back(), 4, 1e-6);
  EXPECT_NEAR(history.at("yy").back(), 2.5, 1e-6);
}

TEST(TenMoments, CollisionsWithAFiveMomentFluidEndAtOneIsotropicTemperature) {
  const Table history = run(uniform + gas + R"(Physics/gas/Gamma=5/3; Physics/gas/Mass=3; Initial Conditions/gas.n=1
      Initial Conditions/gas.p=2; Initial Conditions/gas.u_y=2; Physics/c/Type=Collisions; Physics/c/Species={g, gas}
      Physics/c/Frequency=100; Output/Maxima/other=gas.p)")
                            .history();
  // The drift gives up 3/8 of the square of its speed.
  for (const char* column : {"xx", "other"}) EXPECT_NEAR(history.at(column).back(), 2, 1e-6) << column;
}

/// For waves exp(i k x + s t) along B = 1, in y + i z. The ions have a mass of 1, p_xx = 4 and p_yy = p_zz = 1.
Complex firehose_dispersion(Complex s, double k, double q) {
  const Complex i(0, 1), b = k / s;  // For E = 1.
  const Complex turning = s + i * q;
  const Complex ions = (q + 3 * q * k * b / turning) / (turning + 4 * k * k / turning);
  const Complex electrons = -q / (0.01 * s - i * q);
  return 1e-4 * s + k * b + q * (ions - electrons);
}

TEST(TenMoments, TheFirehoseGrowsAtItsRate) {
  constexpr double k = 2 * M_PI, q = 20;
  Complex s(k, -k);
  for (int n = 0; n < 50; ++n)
    s -= 1e-6 * firehose_dispersion(s, k, q) / (firehose_dispersion(s + 1e-6, k, q) - firehose_dispersion(s, k, q));
  ASSERT_LT(std::abs(firehose_dispersion(s, k, q)), 1e-9);
  const double rate = std::abs(s.real());
  ASSERT_GT(rate, 3);

  const std::string deck = tensor_gas + vacuum + periodic_box(1, 16) + text("Definitions/q=", q, ";") + R"(
      Physics/g/Charge=q; Physics/e/Type=Fluid; Physics/e/Mass=0.01; Physics/e/Charge=-q; Physics/em/Permittivity=1e-4
      Initial Conditions/g.p_xx=4; Initial Conditions/g.p_yy=1; Initial Conditions/g.p_zz=1; Initial Conditions/e.n=1
      Initial Conditions/e.p=0.01; Initial Conditions/em.B_x=1; Initial Conditions/g.u_y=1e-8*cos(2*pi*x)
      Initial Conditions/g.u_z=1e-8*sin(2*pi*x); Initial Conditions/e.u_y=g.u_y; Initial Conditions/e.u_z=g.u_z
      Output/Integrals/bent=em.B_y^2 + em.B_z^2; Time/CFL=0.5;)";
  const double early = final_value(deck + "Time/Final Time=1.5", "bent");
  const double late = final_value(deck + "Time/Final Time=2", "bent");
  EXPECT_NEAR(std::log(late / early) / rate, 1, 2e-3);
  EXPECT_LT(final_value(deck + "Time/Final Time=2; Initial Conditions/g.p_xx=1.8", "bent"), 1e-14);
}

/// An exact wave of any amplitude, in which B turns. The electrons have their real mass, and steps pass far over their
/// gyration.
TEST(TenMoments, ElectronsKeepTheirAnisotropyAboutAFieldThatTurns) {
  const std::string deck =
      tensor_gas + vacuum + periodic_box(1, 16) + order(3) + R"(Definitions/q=2780; Definitions/k=2*pi
      Definitions/v=sqrt(0.75); Physics/em/Permittivity=1e-7; Physics/g/Mass=1/1837; Physics/g/Charge=-q
      Physics/i/Type=Fluid; Physics/i/Mass=1836/1837; Physics/i/Charge=q; Initial Conditions/i.n=1; Initial Conditions/i.p=1
      Initial Conditions/em.B_x=1; Initial Conditions/em.B_y=cos(k*x); Initial Conditions/em.B_z=sin(k*x)
      Initial Conditions/em.E_y=v*em.B_z; Initial Conditions/em.E_z=-v*em.B_y
      Initial Conditions/i.u_y=-v*em.B_y; Initial Conditions/i.u_z=-v*em.B_z
      Initial Conditions/g.u_y=(k/q - v)*em.B_y; Initial Conditions/g.u_z=(k/q - v)*em.B_z
      Initial Conditions/g.p_xx=1.25; Initial Conditions/g.p_yy=1 + em.B_y^2/4; Initial Conditions/g.p_zz=1 + em.B_z^2/4
      Initial Conditions/g.p_xy=em.B_y/4; Initial Conditions/g.p_xz=em.B_z/4; Initial Conditions/g.p_yz=em.B_y*em.B_z/4
      Terms/g.flux=implicit; Time/CFL=0.8; Time/Final Time=0.1; Output/Integrals/excess=12*(g.p_xx - g.p))";
  const Column excess = run(deck).history().at("excess");
  EXPECT_NEAR(excess.front(), 1, 1e-6);
  EXPECT_LT(drift(excess), 0.01);
  EXPECT_LT(excess.size(), 100U);
}

TEST(TenMoments, RelaxationGivesCouettesFlowTheViscosityPOverNu) {
  const Table history = run(isotropic + box(1, 6) + ends("g=no-slip") + R"(Boundary Conditions/all/g.u_y=1e-3*x
      Physics/g/Isotropisation Rate=4; Time/Final Time=12; Time/CFL=0.8; Output/Integrals/stress=g.p_xy)")
                            .history();
  EXPECT_NEAR(history.at("stress").back(), -1e-3 / 4, 1e-8);
}

TEST(TenMoments, LongNoiseDoesNotGrowAtAnyKindOfSide) {
  const std::string deck = isotropic + box(2, 4) +
                           "Mesh/Periodic={y}; Definitions/U=0.3; Initial Conditions/g.p=1 + 1e-6*" + rough +
                           R"(; Initial Conditions/g.u_x=U; Initial Conditions/g.p_xy=1e-6*sin(31*x*(y + 1))
      Time/Final Time=40; Time/CFL=0.9; Output/Maxima/noise=abs(g.u_y) + abs(g.p_xy) + abs(g.p_xx - 1)
      Boundary Conditions/a/Sides={xmin}; Boundary Conditions/b/Sides={xmax}; Boundary Conditions/b/g=outflow;)";
  for (const Names& inlet : {Names{"g.u_x=U"}, {"g.u_x=U", "g.n=1"}, {"g.p=1"}, {"g.u_x=U", "g.n=1", "g.p=1"}}) {
    std::string more = "Boundary Conditions/a/g=prescribed;";
    for (const std::string& value : inlet) more += "Boundary Conditions/a/" + value + ";";
    EXPECT_LT(final_value(deck + more, "noise"), 1e-5) << more;
  }
  for (const char* wall : {"slip", "no-slip"}) {
    const std::string more =
        text("Definitions/U=0; Boundary Conditions/a/g=", wall, "; Boundary Conditions/b/g=", wall);
    EXPECT_LT(final_value(deck + more, "noise"), 1e-5) << wall;
  }
}

const std::string inlet_and_outflow = R"(Boundary Conditions/a/Sides={xmin}; Boundary Conditions/a/g=prescribed
    Boundary Conditions/b/Sides={xmax}; Boundary Conditions/b/g=outflow; Time/CFL=0.8;)";

TEST(TenMoments, ACollisionalGasGetsWhatItsInletGives) {
  const Table line = run(isotropic + box(1, 12) + inlet_and_outflow + R"(Physics/g/Isotropisation Rate=500
      Boundary Conditions/a/g.n=2; Boundary Conditions/a/g.u_x=0.3; Time/Final Time=6)")
                         .last();
  EXPECT_NEAR(line.at("g.n").front(), 2, 5e-3);
  EXPECT_NEAR(line.at("g.u_x").front(), 0.3, 2e-3);
}

std::string whole_state(const std::string& n, const std::string& p) {
  return isotropic + box(1, 12) + inlet_and_outflow +
         text("Boundary Conditions/a/g.u_x=0; Boundary Conditions/a/g.n=", n, "; Boundary Conditions/a/g.p=", p, ";");
}

TEST(TenMoments, GasThatEntersKeepsItsTemperatureAlongTheSide) {
  for (const char* level : {"3", "0.3"}) {  // The second draws gas in by the outflow.
    const Table line = run(whole_state(level, level) + "Time/Final Time=12").last();
    for (const std::size_t i : {std::size_t{0}, line.at("g.n").size() - 1})
      EXPECT_NEAR(line.at("g.p_yy")[i] / line.at("g.n")[i], 1, 5e-3) << level;
  }
}

TEST(TenMoments, AWholeStateSendsInHalfItsShearAndLetsThatLeave) {
  for (const char* flow : {"0", "-1e-4", "-0.01", "-0.2"}) {  // Gas then enters by the outflow.
    const Table line = run(whole_state("1", "1") +
                           text("Boundary Conditions/a/g.u_y=2e-3; Time/Final Time=6; Initial Conditions/g.u_x=", flow,
                                "; Boundary Conditions/a/g.u_x=", flow))
                           .last();
    for (const char* field : {"g.u_y", "g.p_xy"})
      EXPECT_LT(error_of(line, field, [](const Place&) { return 1e-3; }), 1e-5) << field << flow;
  }
}

TEST(TenMoments, SuctionOfAStressedGasIsAsInALongerTube) {
  const std::string deck =
      whole_state("0.3", "0.3") + R"(Initial Conditions/g.p_xy=x < 0 ? 0 : 0.7; Initial Conditions/g.n=x < 0 ? 0.3 : 1
      Initial Conditions/g.p=g.n; Time/Final Time=2.5; Output/Integrals/slip=x > 0 && x < 1 ? g.u_y : 0;)";
  EXPECT_NEAR(final_value(deck, "slip"),
              final_value(deck + "Mesh/Lower={-6}; Mesh/Upper={6}; Mesh/Cells={144}", "slip"), 5e-3);
}

TEST(TenMoments, ACollisionalGasPassesOpenSidesAsAFiveMomentOne) {
  const std::string deck = whole_state("5", "5") + "Time/Final Time=6;";
  const Table expected = run(deck + "Physics/g/Moments=5").last(),
              found = run(deck + "Physics/g/Isotropisation Rate=1e6").last();
  for (const char* field : {"g.u_x", "g.p"})
    EXPECT_NEAR(found.at(field).back(), expected.at(field).back(), 2e-3) << field;
}

TEST(TenMoments, AUniformGasRelaxesBesideAnOutflowAsAnywhere) {
  const std::string partner =
      R"(Physics/b/Type=Fluid; Physics/b/Mass=1; Initial Conditions/b.n=1; Initial Conditions/b.p=1
      Physics/gb/Type=Collisions; Physics/gb/Species={g, b}; Physics/gb/Frequency=2;)";
  const std::string open = box(1, 8) + inlet_and_outflow + "Boundary Conditions/a/g.u_x=0; Time/CFL=;";
  for (const std::string& cause :
       {std::string("Physics/g/Isotropisation Rate=2;"), std::string("Physics/g/Isotropisation Rate=4*t;"), partner}) {
    const std::string deck = prolate + steps(200, 1) + cause;
    const std::string sides = cause == partner ? "Boundary Conditions/a/b=slip; Boundary Conditions/b/b=outflow" : "";
    EXPECT_LT(difference(run(deck + open + sides).last(), run(deck + periodic_box(1, 8)).last()), 1e-5) << cause;
  }
}

TEST(TenMoments, LongNoiseDoesNotGrowWhereARelaxingGasEntersByAnOutflow) {
  const std::string deck = prolate + box(2, 4) + inlet_and_outflow + "Initial Conditions/g.p_xx=2 + 1e-7*" + rough + R"(
      Mesh/Periodic={y}; Physics/g/Isotropisation Rate=0.2 + 1e-9*t; Initial Conditions/g.u_x=-0.3; Time/Final Time=40
      Boundary Conditions/a/g.u_x=-0.3; Output/Fields=false; Output/Maxima/noise=abs(g.u_x + 0.3) + abs(g.u_y))";
  EXPECT_LT(final_value(deck, "noise"), 1e-7);
}

TEST(TenMoments, ASteadyOutflowHoldsThePressureOfTheRelaxedGuess) {
  const std::string guess = R"(Initial Conditions/g.u_x=0.3; Initial Conditions/g.p_xx=1 + x/2
      Initial Conditions/g.p_yy=1 - x/4; Initial Conditions/g.p_zz=1 - x/4;)";
  const std::string inlet = "Boundary Conditions/a/g.n=1; Boundary Conditions/a/g.u_x=0.3;";
  const Table line =
      run(tensor_gas + box(1, 8) + inlet_and_outflow + guess + inlet + "Time/CFL=; Physics/g/Isotropisation Rate=20")
          .last();
  EXPECT_LT(error_of(line, "g.p_xx", [](const Place&) { return 1; }), 1e-6);
}

TEST(TenMoments, ASupersonicInletGivesItsTensorWhileThatIsDefinite) {
  std::string deck = isotropic + box(1, 12) + inlet_and_outflow + "Initial Conditions/g.u_x=4; Time/Final Time=1.5;";
  for (const char* value : {"n=1", "u_x=4", "p_xx=1", "p_yy=2", "p_zz=3"})
    deck += text("Boundary Conditions/a/g.", value, ";");
  const Table line = run(deck + "Boundary Conditions/a/g.p_xy=0.5").last();
  for (const auto& [name, value] : {std::pair("g.p_xy", 0.5), {"g.p_yy", 2}, {"g.p_zz", 3}})
    EXPECT_NEAR(line.at(name).back(), value, 1e-3) << name;
  expect_refusal(attempt("run", deck + "Boundary Conditions/a/g.p_xy=2"), "positive definite");
  const Outcome later = attempt("run", deck + "Boundary Conditions/a/g.p_xy=2*t");
  EXPECT_EQ(later.status, 3);
  if (Communicator().is_root()) {
    EXPECT_THAT(later.errors, testing::HasSubstr("Boundary Conditions/a: the pressure tensor of g"));
  }
}

TEST(TenMoments, WhatContradictsThemIsRefused) {
  for (const auto& [setting, words] : {std::pair("Physics/g/Gamma=1.4", "three degrees of freedom"),
                                       {"Physics/g/Face Flux=HLLC", "Rusanov"},
                                       {"Physics/g/Viscosity=1", "Isotropisation Rate"},
                                       {"Physics/g/Heat Conductivity=1", "no heat flux"},
                                       {"Initial Conditions/g.p=1", "give either p"},
                                       {"Initial Conditions/g.p_xy=1.5", "not positive definite"},
                                       {"Physics/g/Moments=5; Physics/g/Closure Wavenumber=1", "needs Moments 10"}})
    expect_refusal(attempt("run", uniform + setting), words);
}

TEST(TenMoments, AShearThatHeatsForEverHasNoSteadyState) {
  const std::string deck =
      isotropic + box(1, 8) + ends("g=no-slip; g.u_y=0.001*x") + "Physics/g/Isotropisation Rate=20;";
  // Round-off decides whether the search gives up, or ends at a false state that is then refused.
  for (const char* capturing : {"true", "false"})
    expect_failure(deck + "Physics/g/Shock Capturing=" + capturing, "no_steady_state", "steady state");
}

}  // namespace
}  // namespace larmor::test
