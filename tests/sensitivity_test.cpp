#include <cmath>

#include "support/decks.hpp"

namespace larmor::test {
namespace {

/// The deck has the definitions a and b, both 1, and an integral I.
void expect_like_differences(const std::string& deck) {
  constexpr double h = 1e-4;
  const std::string whole = "Definitions/a=1; Definitions/b=1; Solver/Nonlinear Tolerance=1e-11;" + deck + ";";
  const Table history = run(whole + "Output/Sensitivities={a, b}").history();
  for (const char* name : {"a", "b"}) {
    const auto at = [&](double value) {
      return run(whole + text("Definitions/", name, "=", value)).history().at("I").back();
    };
    const double slope = (at(1 + h) - at(1 - h)) / (2 * h);
    EXPECT_GT(std::abs(slope), 1e-4) << name;
    EXPECT_NEAR(history.at(text("d(I)/d(", name, ")")).back() / slope, 1, 1e-5) << name;
  }
}

const std::string heated = box(2, 4) + all_sides(2) + diffusing("c", "0.1*(1 + a*c.u^2)") + R"(
    Physics/c/heat/Source=exp(-a*x); Initial Conditions/c.u=b*x*y; Boundary Conditions/all/c=prescribed
    Boundary Conditions/all/c.u=b*x*y*(1 + t); Output/Integrals/I=c.u^2 + a*dx(c.u);)";

TEST(Sensitivities, PassThroughASteadySolve) {
  expect_like_differences(heated);
  expect_like_differences(heated + "Boundary Conditions/all/c=flux; Boundary Conditions/all/c.u=b*c.u");
}

TEST(Sensitivities, PassThroughStepsOfEitherSide) {
  expect_like_differences(heated + steps(4, 0.1) + "Terms/c.heat=explicit");
  for (const char* method : {"SSPRK33", "LSRK54"})
    expect_like_differences(heated + steps(8, 0.01) + "Terms/*=explicit; Time/Method=" + method);
}

TEST(Sensitivities, PassThroughConstraints) {
  expect_like_differences(heated + steps(2, 0.1) + R"(Physics/v/Type=Mixed Poisson; Physics/v/Source=a*c.u
      Boundary Conditions/all/v=prescribed; Boundary Conditions/all/v.phi=b*x; Physics/c/heat/Source=v.q_x
      Output/Integrals/I=v.phi*c.u)");
}

TEST(Sensitivities, PassThroughAPlasmaWithItsMassMatrixAndGaussLaw) {
  expect_like_differences(stirred_plasma + periodic_box(2, 3) + steps(2, 0.02) + R"(
      Physics/em/Permittivity=2*a + 0.3*wave; Initial Conditions/a.n=1 + 0.3*b*wave; Initial Conditions/em.A_z=0.02*b*wave
      Output/Integrals/I=1e3*em.E_x^2 + em.B_y^2 + a.p*wave)");
}

TEST(Sensitivities, GoOnAfterARestart) {
  const std::string deck = "Definitions/a=1; Definitions/b=1; Output/Sensitivities=b;" + heated + tight + steps(2, 0.1);
  const Outcome pieces = run(deck + "Time/Wall Time=1e-9");
  EXPECT_EQ(call({"run", *pieces.folder / "out/deck.xml", "--restart"}).status, 0);
  EXPECT_NEAR(pieces.history().at("d(I)/d(b)").at(2), run(deck).history().at("d(I)/d(b)").at(2), 1e-9);
}

}  // namespace
}  // namespace larmor::test
