// An oscillation that steps pass over must leave the heat of a collisionless plasma as it is.

#include "support/decks.hpp"
#include "timeint/tableau.hpp"

namespace larmor::test {
namespace {

/// Hydrogen whose Debye length is 1 / q, and whose plasma frequency is 43 q.
const std::string hydrogen = vacuum + R"(Physics/em/Permeability=1e-8; Definitions/q=800; Time/CFL=0.8
    Physics/e/Type=Fluid; Physics/e/Mass=1/1836; Physics/e/Charge=-q; Physics/i/Type=Fluid; Physics/i/Mass=1; Physics/i/Charge=q
    Initial Conditions/e.n=1; Initial Conditions/i.n=1; Initial Conditions/e.p=1; Initial Conditions/i.p=1
    Output/Integrals/heat=e.p; Output/Integrals/ions=i.p;)";

TEST(Ringing, AnOscillationThatIsSteppedOverNeitherHeatsNorCools) {
  for (const char* method : {"ARK2", "ARK3", "ARK4", "ARS443", "SSP3_433"}) {
    const Table history = run(hydrogen + periodic_box(1, 8) +
                              "Initial Conditions/em.E_y=0.3; Time/Final Time=0.01; Time/Method=" + method)
                              .history();
    EXPECT_NEAR(history.at("heat").back(), 1, 1e-4) << method;
    EXPECT_NEAR(history.at("ions").back(), 1, 1e-4) << method;
  }
}

TEST(Ringing, SensitivitiesFollowItsCorrection) {
  for (const char* method : {"ARK3", "ARK4"}) {
    const std::string deck = hydrogen + periodic_box(1, 8) + tight + steps(12, 0.003) + R"(Time/CFL=; Definitions/a=0.3
        Initial Conditions/em.E_y=a*(1 + 0.1*sin(2*pi*x)); Physics/drag/Type=Collisions; Physics/drag/Species={e, i}
        Physics/drag/Frequency=1e4*a; Time/Method=)" +
                             method + ";";
    const std::string varied = deck + "Output/Sensitivities={a};";
    const Table history = run(varied).history();
    EXPECT_NEAR(history.at("heat").back(), final_value(deck, "heat"), 1e-4) << method;
    const double difference =
        final_value(varied + "Definitions/a=0.3001", "heat") - final_value(varied + "Definitions/a=0.2999", "heat");
    EXPECT_NEAR(history.at("d(heat)/d(a)").back() / (difference / 2e-4), 1, 1e-3) << method;
  }
}

TEST(Ringing, ACurrentThatSwitchesHeatsNothing) {
  const std::string deck =
      hydrogen + periodic_box(1, 4) + "Physics/em/Current_y=4*q*(sin(1000*t) > 0 ? 1 : -1); Time/Final Time=0.06";
  EXPECT_NEAR(final_value(deck, "heat"), 1, 0.01);
}

TEST(Ringing, NoPairDrainsAPressureThatEHolds) {
  for (const Tableau& tableau : builtin_tableaus()) {
    if (!tableau.implicit_part) continue;
    const std::string deck = hydrogen + periodic_box(1, 8) + R"(Initial Conditions/e.p=1 + 0.5*cos(2*pi*x)
        Initial Conditions/i.p=2 - e.p; Time/Final Time=0.1; Time/Method=)";
    EXPECT_NEAR(final_value(deck + tableau.name, "heat"), 1, 3e-4) << tableau.name;
  }
}

TEST(Ringing, ItsCorrectionKeepsTheOrderBesideCollisions) {
  const auto sample = [](int count) {
    return run(stirred_plasma + periodic_box(1, 4) + tight + steps(count, 0.2) + "Time/Method=ARK4").last();
  };
  const Table fine = sample(64);
  EXPECT_GT(difference(sample(8), fine) / difference(sample(16), fine), 13);
}

/// Two streams that stiff friction brings to their mean speed keep the energy of their slip as heat.
TEST(Ringing, FrictionKeepsItsHeat) {
  const Table history = run(hydrogen + periodic_box(1, 4) + R"(Physics/g/Type=Fluid; Physics/g/Mass=1
      Initial Conditions/g.n=1; Initial Conditions/g.p=1; Initial Conditions/i.u_y=1; Initial Conditions/e.u_y=1
      Physics/drag/Type=Collisions; Physics/drag/Species={i, g}; Physics/drag/Frequency=3e3; Time/Final Time=0.01
      Output/Integrals/all=1.5*(e.p + i.p + g.p))")
                            .history();
  EXPECT_NEAR(history.at("all").back() - history.at("all").front(), 0.25, 2e-3);
}

}  // namespace
}  // namespace larmor::test
