#include <cmath>

#include "support/decks.hpp"

namespace larmor::test {
namespace {

TEST(Solver, RoundOffInDivBDoesNotAddUpWithOneSign) {
  const std::string deck = periodic_box(2, 3) + vacuum + order(3) + steps(400, 4e-4) + R"(
      Initial Conditions/em.B_x=1.5; Initial Conditions/em.B_y=0.3; Initial Conditions/em.E_z=0.1*sin(2*pi*(x + y)))";
  EXPECT_LT(largest(run(deck).history().at("div_b")), 3e-13);
}

/// After a quarter of a period, relative to the amplitude.
double alfven_error(const Outcome& result, double length = 1, double speed = 1) {
  const auto exact = [&](const Place& p) { return 1e-4 * speed * std::cos(2 * M_PI * p.x / length); };
  return error_of(result.last(), "ion.u_y", exact) / (1e-4 * speed);
}

const std::string alfven_wave = stiff_plasma + periodic_box(1, 16) + "Time/Final Time=T/4; Time/Time Step=T/800;";

TEST(Solver, StepsOverEveryFastScaleOfAnAlfvenWave) {
  const Outcome result = run(alfven_wave);
  EXPECT_LT(alfven_error(result), 0.01);
  EXPECT_LT(result.count("nonlinear_iterations") / result.count("steps"), 9);
}

TEST(Solver, TheCoarsestSolveIsExactOnAnyRanks) {
  const std::string deck = periodic_box(3, 8) + order(1) + rough_light(8) + "Solver/MueLu/max levels=1";
  EXPECT_NEAR(run(deck).count("linear_iterations"), run(deck, Communicator(MPI_COMM_SELF)).count("linear_iterations"),
              1);
}

TEST(Solver, ImplicitFluxesAllowStepsPastTheSoundSpeed) {
  EXPECT_LT(alfven_error(run(alfven_wave + "Terms/*=implicit; Time/Time Step=T/40")), 0.01);
}

TEST(Solver, LongImplicitFluxesSolveInTwoDimensions) {
  EXPECT_LT(alfven_error(run(alfven_wave + periodic_box(2, 12) + "Terms/electron.flux=implicit; Time/Time Step=T/100")),
            0.02);
}

TEST(Solver, LongUnitsChangeNeitherAnswerNorWork) {
  const Outcome plain = run(alfven_wave);
  const Outcome si = run(alfven_wave + R"(
      Definitions/L=0.1; Definitions/T=3.3e-6; Definitions/M=1.67e-27; Definitions/Q=1.6e-22; Definitions/N=5e24
      Mesh/Upper={L}; Output/Samples/line/From={0.0131*L}; Output/Samples/line/To={0.9877*L})");
  EXPECT_NEAR(alfven_error(si, 0.1, 0.1 / 3.3e-6), alfven_error(plain), 1e-5);
  EXPECT_NEAR(si.count("linear_iterations") / plain.count("linear_iterations"), 1, 0.1);
}

TEST(Solver, AnAssembledJacobianGivesTheSameAnswer) {
  const std::string deck = stirred_plasma + periodic_box(2, 3) + tight + steps(2, 0.1) + "Terms/*=implicit;";
  EXPECT_LT(difference(run(deck).last(), run(deck + "Solver/Jacobian=assembled").last()), 1e-10);
}

TEST(Solver, LongEverySplitGivesTheSameAnswer) {
  const Names terms{"em.curl",    "ab.exchange", "a.flux",     "a.electric",
                    "a.magnetic", "b.flux",      "b.electric", "b.magnetic"};
  const std::string deck = stirred_plasma + periodic_box(1, 4) + steps(4, 0.01);
  const Table reference = run(deck + "Terms/*=explicit").last();
  for (unsigned split = 1; split < 1U << terms.size(); ++split) {
    std::string rules;
    for (std::size_t i = 0; i < terms.size(); ++i) {
      rules += "Terms/" + terms[i] + ((split >> i & 1U) != 0 ? "=implicit;" : "=explicit;");
    }
    EXPECT_LT(difference(run(deck + rules).last(), reference), 1e-5) << rules;
  }
}

TEST(Solver, AConstraintAloneFollowsItsSourceInTime) {
  const Outcome result = run(box(1, 4) + ends("p=prescribed; p.phi=0") + steps(2, 1) +
                             "Physics/p/Type=Mixed Poisson; Physics/p/Source=1 + t; Output/Integrals/phi=p.phi");
  EXPECT_NEAR(result.history().at("phi").back(), 2.0 / 12, 1e-10);
  EXPECT_EQ(result.summary("/preconditioners"), R"(["LU"])");
}

TEST(Solver, PassesParametersToBelosAndMueLu) {
  const std::string deck = periodic_box(2, 24) + rough_light(24);
  const double by_default = iterations_per_solve(deck);
  EXPECT_NE(iterations_per_solve(deck + "Solver/MueLu/max levels=1"), by_default);
  EXPECT_GT(iterations_per_solve(deck + "Solver/Belos/Num Blocks=1"), by_default);
}

}  // namespace
}  // namespace larmor::test
