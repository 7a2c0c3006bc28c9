#include "timeint/tableau.hpp"

#include <gtest/gtest.h>

#include "timeint/schedule.hpp"

namespace larmor {
namespace {

TEST(Tableau, EachMeetsTheConditionsOfItsOrderAndNoMore) {
  for (const Tableau& method : builtin_tableaus()) {
    for (int order = 1; order <= method.order; ++order) {
      EXPECT_LT(method.order_defect(order), 1e-13) << method.name << ", order " << order;
    }
    EXPECT_GT(method.order_defect(method.order + 1), 1e-5) << method.name;
  }
}

TEST(Tableau, EmbeddedWeightsAreOneOrderLower) {
  for (const std::string name : {"ARK2", "ARK3", "ARK4", "ARK5"}) {
    const Tableau& method = find_tableau(name);
    for (int order = 1; order < method.order; ++order) EXPECT_LT(method.embedded().order_defect(order), 1e-13) << name;
    EXPECT_GT(method.embedded().order_defect(method.order), 1e-5) << name;
  }
}

TEST(Tableau, CouplingConditionsCount) {
  // Heun's method and the implicit midpoint rule are each of order 2, but their stages lie at different times.
  const Tableau mixed{"", 2, {{{}, {1}}, {0.5, 0.5}}, Butcher{{{}, {0, 0.5}}, {0, 1}}};
  EXPECT_DOUBLE_EQ(mixed.order_defect(2), 0.5);
}

TEST(Tableau, StabilityLimitOfEulerIsItsChord) {
  // |1 + r e^(i a)| = 1 at r = -2 cos a.
  EXPECT_NEAR(find_tableau("IMEX Euler").stability_limit(), -2 * std::cos(110 * M_PI / 180), 0.01);
}

TEST(Tableau, KnowsTheNamesOfTempus) { EXPECT_EQ(find_tableau("IMEX RK ARS 233").name, "ARS233"); }

TEST(Schedule, LeavesNoSliver) {
  EXPECT_EQ(steps_to_cover(0.1 + 0.2, 0.1), 3);
  EXPECT_EQ(steps_to_cover(0.31, 0.1), 4);
  EXPECT_EQ(next_multiple(0.6, 0.3, 0.9), 0.9);
  EXPECT_EQ(next_multiple(0.3, 0.1, 0.9), 4 * 0.1);
}

TEST(Tableau, ImplicitTermsLowerTheLimitOfSomePairsOnly) {
  EXPECT_EQ(find_tableau("IMEX Euler").joint_stability_limit(), find_tableau("IMEX Euler").stability_limit());
  EXPECT_EQ(find_tableau("ARK3").joint_stability_limit(), find_tableau("ARK3").stability_limit());
  EXPECT_LT(find_tableau("ARK5").joint_stability_limit(), 0.5 * find_tableau("ARK5").stability_limit());
}

TEST(Tableau, PairsThatHardlyDampPumpOscillationsAtAFront) {
  Names pumping;
  for (const Tableau& tableau : builtin_tableaus()) {
    if (tableau.pumps_oscillations()) pumping.push_back(tableau.name);
  }
  EXPECT_EQ(pumping, (Names{"ARK4", "ARK5", "SSP2_222", "SSP3_332", "SSP3_433"}));
}

}  // namespace
}  // namespace larmor
