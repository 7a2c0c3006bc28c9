// Input that would do nothing, or that has no meaning, is named.
#include "support/decks.hpp"

namespace larmor::test {
namespace {

using testing::HasSubstr;

const std::string still_gas =
    gas + periodic_box(1, 16) + steps(20, 1) + "Initial Conditions/gas.n=1; Initial Conditions/gas.p=0.1;";
const std::string ring = scalar + periodic_box(1, 8) + steps(20, 1) + "Initial Conditions/c.u=sin(2*pi*x);";

TEST(IdleInput, ASolidMustFillItsCells) {
  const std::string deck = still_gas + "Physics/s/Type=Solid; Physics/s/Rate=1e6; Physics/s/Level Set=";
  expect_refusal(attempt("run", deck + "abs(x - 0.25) - 0.002"), "Level Set: it is negative at no node");
  expect_refusal(attempt("run", deck + "abs(x - 0.25) - 0.04"), "is nowhere two");
  for (const std::string baffle : {"0.001", "0.04"})
    expect_refusal(attempt("run", deck + "min(abs(x - 0.75) - 0.13, abs(x - 0.25) - " + baffle + ")"), "separate part");
  // A fin on a long thick body, which spans the ranks.
  const std::string finned = deck + "min(max(abs(y - 0.5) - 0.01, abs(x - 0.5) - 0.4), abs(x - 0.2) - 0.1);";
  EXPECT_EQ(attempt("run", finned + periodic_box(2, 16) + steps(1, 1e-3)).status, 0);
  EXPECT_EQ(attempt("run", deck + "abs(x - 0.25) - 0.07").status, 0);
  EXPECT_EQ(attempt("run", deck + "x + 0.1 - 0.5*t").status, 0);
}

TEST(IdleInput, ASteadyStateUnderAFloorIsNoResult) {
  const std::string deck = gas + periodic_box(1, 2) + R"(
      Initial Conditions/gas.n=1; Initial Conditions/gas.p=1; Physics/gas/Sources/bath/Energy=0.1 - gas.p;)";
  expect_failure(deck + "Physics/gas/Pressure Floor=0.2", "under_floor", "Pressure Floor");
  EXPECT_EQ(attempt("run", deck + "Physics/gas/Pressure Floor=0.05").status, 0);
}

TEST(IdleInput, ADerivativeThatTheOrderLacksIsRefused) {
  const std::string deck = vacuum + periodic_box(1, 4) + steps(1, 1) + order(1);
  expect_refusal(attempt("check", deck + "Output/Maxima/j=dx(em.B_y)"), "dx(em.B_y)");
  expect_refusal(attempt("check", deck + "Definitions/rho=dx(em.E_x)"), "dx(em.E_x)");
  EXPECT_EQ(attempt("check", deck + "Output/Maxima/curl=dx(em.E_y)").status, 0);
}

TEST(IdleInput, AJumpThatAParameterMovesHasNoSensitivity) {
  const std::string deck = ring + "Definitions/a=0.3; Output/Sensitivities={a}; Physics/c/s/Source=";
  expect_refusal(attempt("run", deck + "x > a"), "Sensitivities");
  EXPECT_NEAR(final_value(deck + "x > 0.5 ? a : 0", "d(total)/d(a)"), 0.5, 1e-6);
}

TEST(IdleInput, ACoefficientThatTurnsNegativeEndsTheRun) {
  expect_failure(still_gas + "Physics/gas/Viscosity=0.4 - t", "coefficient_out_of_range", "Viscosity");
  expect_failure(ring + "Physics/c/d/Flux_x=-1e-3*(0.6 - t)*dx(c.u)", "coefficient_out_of_range", "c.d");
  expect_refusal(attempt("run", ring + "Physics/c/d/Flux_x=dx(c.u)"), "c.d is negative");
  expect_refusal(attempt("run", ring + "Physics/c/d/Flux_x=0.01*c.u - (x < 0.5 ? 1 : -0.2)*dx(c.u)"), "down to -0.2");
}

TEST(IdleInput, ADiffusionTensorMustBePositiveInEveryDirection) {
  const auto with_skew = [](const std::string& part) {
    return text(ring, periodic_box(2, 4), "Physics/c/d/Flux_x=-dx(c.u) - ", part,
                "*dy(c.u); Physics/c/d/Flux_y=-dy(c.u) - ", part, "*dx(c.u)");
  };
  expect_refusal(attempt("run", with_skew("2")), "down to -1 in an oblique direction");
  EXPECT_EQ(attempt("run", with_skew("1")).status, 0);
}

TEST(IdleInput, AClosedPotentialTakesNoNetSource) {
  const std::string deck = periodic_box(1, 8) + "Physics/v/Type=Mixed Poisson;";
  expect_failure(deck + "Physics/v/Source=1 + sin(2*pi*x)", "net_source", "Source of v");
  expect_failure(ring + deck + "Physics/v/Source=c.u; Physics/c/s/Source=1", "net_source", "Source of v");
  EXPECT_EQ(attempt("run", ring + deck + "Physics/v/Source=c.u - 1; Initial Conditions/c.u=1 + 1e-12").status, 0);
}

/// The mean of the source is 0 only if that of the potential is 1.
TEST(IdleInput, ScreeningSetsTheLevelOfAPotentialOrSaysThatItCannot) {
  const auto screened_by = [](const std::string& k) {
    return periodic_box(1, 64) + "Physics/v/Type=Mixed Poisson; Output/Integrals/mean=v.phi;" +
           "Physics/v/Source=cos(2*pi*x) + (1 - v.phi)*" + k;
  };
  for (const char* k : {"1e-4", "1e-9"}) EXPECT_NEAR(final_value(screened_by(k), "mean"), 1, 1e-4) << k;
  expect_failure(screened_by("1e-13"), "net_source", "too weakly on v.phi");
}

TEST(IdleInput, ASourceOfChargeNeedsAPartner) {
  const std::string deck = vacuum + still_gas + R"(
      Physics/gas/Charge=1; Physics/em/Background Charge=-1; Physics/gas/Sources/feed/Mass=0.1*sin(2*pi*x)^2)";
  expect_failure(deck, "net_charge", "gas.feed");
  expect_failure(deck + "; Physics/em/Current_z=1e-9", "net_charge", "gas.feed");
}

TEST(IdleInput, ATableIsNotReadFarBeyondItsEnds) {
  const Folder folder;
  const auto with_table = [&](const std::string& rows) {
    return still_gas + "Physics/r/Type=Reaction; Physics/r/Reactants={gas}; Physics/r/Products={gas};" +
           "Physics/r/Rate Table=" + folder.write("rates", rows) + "; Physics/r/Table Argument=";
  };
  expect_refusal(attempt("run", with_table("1 1\n2 3") + "1e-19"), "Rate Table of r");
  expect_failure(with_table("1 1\n2 3") + "1 + 100*t", "table_out_of_range", "Rate Table of r");
  EXPECT_EQ(attempt("run", with_table("1 0\n2 3\n3 3") + "1e-3 + 100*t").status, 0);
}

TEST(IdleInput, AMisspeltDefinitionAndAMissingValueAreNamed) {
  const Folder folder;
  const std::string file = folder.write("deck.yaml", "Definitions: {height: 1}");
  expect_refusal(attempt("check", ring + "Definitions/hieght=2", file), "height");
  expect_refusal(attempt("check", scalar + box(1, 2) + ends("c=prescribed")), "c.u = 0");
}

TEST(IdleInput, ADefinitionMayHoldADerivative) {
  EXPECT_EQ(final_value(ring + "Definitions/slope=dx(c.u); Physics/c/d/Flux_x=-0.01*slope", "top"),
            final_value(ring + "Physics/c/d/Flux_x=-0.01*dx(c.u)", "top"));
}

TEST(IdleInput, AChangeToTheFirstElectricFieldIsTold) {
  const std::string deck = vacuum + box(1, 8) + steps(1, 0.1);
  EXPECT_THAT(run(deck + ends("em=symmetry") + "Initial Conditions/em.E_x=1").errors,
              HasSubstr("Gauss's law changed E by 100%"));
  EXPECT_THAT(run(deck + ends("em=conductor") + "Initial Conditions/em.E_y=1").errors,
              HasSubstr("what its sides hold"));
  EXPECT_EQ(
      run(deck + ends("em=conductor") + "Initial Conditions/em.E_x=1; Initial Conditions/em.E_y=sin(pi*x)").errors, "");
}

}  // namespace
}  // namespace larmor::test
