// Flows of a magnetised plasma on cells of many ion skin depths, where it should behave as ideal MHD.

#include <cmath>

#include "support/decks.hpp"

namespace larmor::test {
namespace {

/// In the unit box with rho = mu = 1. The ion skin depth is 1 / q.
const std::string ideal_plasma = R"(Definitions/q=5000; Definitions/p=0.1; Time/CFL=0.8
    Physics/em/Type=Maxwell; Physics/em/Permittivity=1e-6
    Physics/e/Type=Fluid; Physics/e/Mass=0.04; Physics/e/Charge=-q; Physics/i/Type=Fluid; Physics/i/Mass=0.96; Physics/i/Charge=q
    Initial Conditions/i.n=1; Initial Conditions/e.n=i.n; Initial Conditions/i.p=p/2; Initial Conditions/e.p=i.p
    Initial Conditions/i.u_x=0; Initial Conditions/i.u_y=0; Initial Conditions/i.u_z=0
    Initial Conditions/e.u_x=i.u_x; Initial Conditions/e.u_y=i.u_y; Initial Conditions/e.u_z=i.u_z
    Initial Conditions/em.B_x=0; Initial Conditions/em.B_y=0; Initial Conditions/em.B_z=1
    Initial Conditions/em.E_x=i.u_z*em.B_y - i.u_y*em.B_z; Initial Conditions/em.E_y=i.u_x*em.B_z - i.u_z*em.B_x
    Initial Conditions/em.E_z=i.u_y*em.B_x - i.u_x*em.B_y;)";

std::string inlet(double speed) {
  std::string deck = text(R"(Boundary Conditions/in/Sides={xmin}; Boundary Conditions/in/em=absorbing
      Boundary Conditions/wall/Sides={xmax}; Boundary Conditions/wall/em=conductor; Boundary Conditions/in/em.B_z=1
      Boundary Conditions/in/em.E_y=)",
                          speed, ";");
  for (const char* fluid : {"e", "i"}) {
    const std::string in = text("Boundary Conditions/in/", fluid);
    deck += text(in, "=prescribed;", in, ".n=1;", in, ".p=p/2;", in, ".u_x=", speed, "; Boundary Conditions/wall/",
                 fluid, "=slip;");
  }
  return deck;
}

/// The compression r of a perpendicular shock that stops a flow of this speed, for gamma = 5/3 and B = 1 ahead.
double compression(double speed, double pressure) {
  double low = 1, high = 4;
  while (high - low > 1e-9) {
    const double r = (low + high) / 2, inflow = speed * r / (r - 1);
    const double behind = pressure + inflow * speed + (1 - r * r) / 2;
    const double gain = 2.5 * (behind / r - pressure) + (r - 1) - inflow * inflow * (1 - 1 / (r * r)) / 2;
    (gain > 0 ? low : high) = r;
  }
  return low;
}

TEST(MagnetisedFlow, StreamsThatCollideAreUndisturbedAheadOfTheirShocks) {
  const std::string deck = ideal_plasma + periodic_box(1, 48) + R"(Initial Conditions/i.u_x=x < 0.5 ? 10 : -10
      Time/Final Time=0.01; Output/Maxima/ahead=(abs(abs(x - 0.5) - 0.2) < 0.05)*abs((e.p + i.p)/p - 1);)";
  for (const char* more : {"Physics/Order=1", "Physics/Order=3", "Definitions/q=100", "Initial Conditions/em.B_x=1"})
    EXPECT_LT(largest(run(deck + more).history().at("ahead")), 2e-3) << more;
}

TEST(MagnetisedFlow, OneThatAWallStopsHasTheJumpsOfRankineAndHugoniot) {
  const Table history = run(ideal_plasma + box(1, 32) + inlet(3) + R"(Initial Conditions/i.u_x=3; Time/Final Time=0.3
      Output/Maxima/ahead=(x < 0.3)*abs(i.u_x/3 - 1); Output/Integrals/n=8*(abs(x - 0.8125) < 0.0625)*i.n
      Output/Integrals/B=8*(abs(x - 0.8125) < 0.0625)*em.B_z)")
                            .history();
  EXPECT_LT(largest(history.at("ahead")), 1e-6);
  for (const char* column : {"n", "B"}) EXPECT_NEAR(history.at(column).back() / compression(3, 0.1), 1, 0.01) << column;
}

TEST(MagnetisedFlow, AFieldThatFlowsInLeavesWhatIsAheadAtRest) {
  const std::string deck = ideal_plasma + box(1, 24) + inlet(5) + R"(Initial Conditions/em.B_z=0; Time/Final Time=0.05
      Output/Maxima/ahead=(x > 0.6)*(abs(i.u_x) + abs(em.B_z)))";
  EXPECT_LT(final_value(deck, "ahead"), 1e-6);
}

TEST(MagnetisedFlow, LongARippleInADriftDoesNotGrow) {
  const std::string deck = ideal_plasma + periodic_box(2, 4) + "Initial Conditions/i.p=p/2*(1 + 1e-6*" + rough + R"()
      Definitions/U=2; Initial Conditions/i.u_x=U; Initial Conditions/i.u_y=U/2; Time/Final Time=3/U
      Output/Maxima/ripple=abs((e.p + i.p)/p - 1);)";
  for (const std::string& more : {std::string(), order(1), order(3), simplices + "Initial Conditions/em.B_x=0.7",
                                  std::string("Definitions/q=1e5; Definitions/U=0.2; Definitions/p=0.5")})
    EXPECT_LT(final_value(deck + more, "ripple"), 1e-6) << more;
}

/// With the real ratio of masses, on cells of 10,000 skin depths.
const std::string widest_cells =
    ideal_plasma + "Physics/e/Mass=1/1837; Physics/i/Mass=1836/1837; Physics/em/Permittivity=5e-7;";
const std::string along_x = "Initial Conditions/em.B_x=1; Initial Conditions/em.B_z=0;";

TEST(MagnetisedFlow, AContactIsOnlyCarriedAlongOrAcrossB) {
  const std::string deck =
      widest_cells + periodic_box(1, 24) + R"(Definitions/q=2.4e5; Definitions/p=0.05; Time/Final Time=0.1
      Initial Conditions/i.n=1 + 0.1*(abs(x - 0.5) < 0.1); Initial Conditions/i.u_x=0.5
      Output/Integrals/momentum=i.n*i.u_x; Output/Maxima/along=abs(i.u_x/0.5 - 1); Output/Maxima/across=abs(i.u_y);)";
  for (const std::string& field : {std::string(), along_x, order(1), order(3)}) {
    const Table history = run(deck + field).history();
    for (const char* error : {"along", "across"}) EXPECT_LT(history.at(error).back(), 1e-8) << error << field;
    EXPECT_LT(drift(history.at("momentum")), 1e-9) << field;
  }
}

TEST(MagnetisedFlow, AJumpOfDensityAtAnInletLeavesNoCharge) {
  const std::string deck = widest_cells + box(1, 24) + inlet(3) + R"(Definitions/q=2400; Initial Conditions/i.u_x=3
      Boundary Conditions/in/e.n=1 + 0.2*(t > 0.01); Boundary Conditions/in/i.n=1 + 0.2*(t > 0.01); Time/Final Time=0.04
      Output/Maxima/heat=(x < 0.3)*abs((e.p + i.p)/p - 1))";
  EXPECT_LT(final_value(deck, "heat"), 1e-4);
}

TEST(MagnetisedFlow, AForceFreeFieldStays) {
  const std::string deck =
      widest_cells + periodic_box(1, 16) + R"(Definitions/q=1.6e5; Definitions/p=0.5; Time/Final Time=0.1
      Initial Conditions/em.B_y=sin(2*pi*x); Initial Conditions/em.B_z=cos(2*pi*x); Output/Integrals/B=em.B_y^2 + em.B_z^2)";
  EXPECT_LT(drift(run(deck).history().at("B")), 2e-4);
}

TEST(MagnetisedFlow, ACircularAlfvenWaveKeepsItsFlowInOneDimension) {
  const std::string deck = widest_cells + along_x + periodic_box(1, 16) + R"(Definitions/q=1.6e5; Time/Final Time=0.5
      Initial Conditions/em.B_y=0.1*sin(2*pi*x); Initial Conditions/em.B_z=0.1*cos(2*pi*x)
      Initial Conditions/i.u_y=-em.B_y; Initial Conditions/i.u_z=-em.B_z; Output/Integrals/flow=i.u_y^2 + i.u_z^2;)";
  EXPECT_LT(drift(run(deck).history().at("flow")), 5e-3);
  EXPECT_LT(drift(run(deck + order(1)).history().at("flow")), 0.1);
}

TEST(MagnetisedFlow, ASheetOfCurrentPushesAColdPlasmaAtOnce) {
  const std::string deck = ideal_plasma + box(1, 24) + ends("e=slip; i=slip; em=prescribed; em.B_z=x < 0.5") + R"(
      Definitions/p=1e-3; Initial Conditions/em.B_z=0; Time/Final Time=0.2; Output/Integrals/momentum=i.n*i.u_x;)";
  for (const int degree : {1, 2}) EXPECT_NEAR(final_value(deck + order(degree), "momentum"), 0.5 * 0.2, 0.02) << degree;
}

/// The cells are 8 Debye lengths wide. Sub-cells would leave about a third of the variation of the waves behind the
/// front.
TEST(MagnetisedFlow, LongAWeakFrontKeepsTheWavesThatItDispersesInto) {
  const auto variation = [](int cells) {
    const std::string deck =
        ideal_plasma + periodic_box(1, cells) + R"(Definitions/q=20; Physics/em/Permittivity=(20/768)^2
        Initial Conditions/em.B_z=0; Initial Conditions/i.n=abs(x - 0.5) < 0.25 ? 1 : 0.5; Initial Conditions/i.p=0.5*i.n
        Initial Conditions/e.p=i.n; Time/Final Time=0.075; Output/Samples/line/Count=2000)";
    const std::vector<double> density = run(deck).last().at("i.n");
    double sum = 0;
    for (std::size_t i = 1; i < density.size(); ++i) sum += std::abs(density[i] - density[i - 1]);
    return sum;
  };
  const double share = variation(96) / variation(384);
  EXPECT_GT(share, 0.45);
  EXPECT_LT(share, 1.1);
}

const std::string piston = ideal_plasma + R"(Definitions/q=1e5; Definitions/p=1e-3; Physics/em/Permittivity=5e-7
    Initial Conditions/em.B_z=0; Time/Final Time=1; Output/Minima/n=i.n; Output/Maxima/sound=sqrt(e.p/e.n/0.04)
    Boundary Conditions/wall/Sides={xmax}; Boundary Conditions/wall/em=conductor; Boundary Conditions/wall/e=slip
    Boundary Conditions/wall/i=slip; Boundary Conditions/in/Sides={xmin}; Boundary Conditions/in/em=prescribed
    Boundary Conditions/in/em.B_z=min(1, 50*t); Boundary Conditions/in/e=slip; Boundary Conditions/in/i=slip;)";

/// The field's pressure of 1/2 drives a strong shock, behind which u^2 = 3/8. It leaves a vacuum, in which E = u B.
TEST(MagnetisedFlow, LongAPistonLeavesAQuietVacuum) {
  const std::string deck = piston + "Output/Integrals/E=10*(x < 0.1)*em.E_y; Output/Maxima/stray=abs(em.E_x);";
  for (const std::string& more : {box(1, 60), box(1, 60) + order(1), box(1, 20) + order(3)}) {
    const Table history = run(deck + more).history();
    EXPECT_LT(history.at("n").back(), 1e-20) << more;
    EXPECT_GT(history.at("n").back(), 1e-51) << more;
    EXPECT_NEAR(history.at("E").back(), std::sqrt(3.0 / 8), 0.06) << more;
    EXPECT_LT(largest(history.at("stray")), 0.02) << more;
    EXPECT_LT(largest(history.at("sound")), 20) << more;  // It sets the step, and is 1.3 behind the shock.
  }
}

TEST(MagnetisedFlow, LongTheVacuumBehindAPistonStaysCoolWhereIonsGyrateOverACell) {
  const std::string deck =
      piston + box(1, 20) + order(3) + "Definitions/q=45; Definitions/p=0.05; Time/Final Time=1.2;";
  EXPECT_LT(largest(run(deck + "Output/Maxima/T=i.T").history().at("T")), 10);  // The shock heats them to about 0.1.
}

/// The plasma follows the field back to the side. A wall there would hold its edge in the tangential E.
TEST(MagnetisedFlow, LongAPlasmaStaysCoolAtAnAbsorbingSideWhoseFieldFalls) {
  const std::string deck = piston + box(1, 30) + R"(Definitions/q=45; Definitions/p=0.05; Time/Final Time=1.5
      Boundary Conditions/in/em.B_z=t < 0.6 ? sin(pi*t/0.6) : 0; Output/Maxima/T=e.T + i.T
      Boundary Conditions/in/e=absorbing; Boundary Conditions/in/i=absorbing)";
  EXPECT_LT(largest(run(deck).history().at("T")), 10);
}

TEST(MagnetisedFlow, NewtonsMethodFollowsARisingSheetOfCurrent) {
  const std::string deck = widest_cells + box(1, 20) + ends("e=slip; i=slip; em=prescribed; em.B_z=(x < 0.5)*t/0.1") +
                           "Definitions/q=1e5; Definitions/p=0.02; Initial Conditions/em.B_z=0; Time/Final Time=0.1;";
  for (const char* number : {"0.5", "0.6"})
    EXPECT_EQ(run(deck + "Time/CFL=" + number).count("rejected_steps"), 0) << number;
}

TEST(MagnetisedFlow, ToleranceFollowsASupersonicPlasmaOscillation) {
  const std::string deck = widest_cells + along_x + periodic_box(1, 16) + R"(Definitions/q=1600; Definitions/p=0.01
      Initial Conditions/e.u_x=30*sin(2*pi*x); Time/CFL=; Time/Tolerance=1e-5; Time/Final Time=6*pi/(q*sqrt(1838/5e-7))
      Output/Integrals/amplitude=2*sin(2*pi*x)*e.u_x/30)";
  EXPECT_NEAR(final_value(deck, "amplitude"), 1, 0.03);
}

/// An oblique Alfven wave that a flow of (1.5, 0.5) carries: its phase x + y moves at 2 + 1.
const std::string carried_wave = ideal_plasma + R"(Definitions/q=1e5; Definitions/a=1e-4; Time/Final Time=0.1
    Initial Conditions/em.B_x=0.6; Initial Conditions/em.B_y=0.4; Initial Conditions/em.B_z=a*sin(2*pi*(x + y))
    Initial Conditions/i.u_x=1.5; Initial Conditions/i.u_y=0.5; Initial Conditions/i.u_z=-em.B_z
    Output/Integrals/error=(em.B_z/a - sin(2*pi*(x + y - 3*t)))^2 + (i.u_z/a + sin(2*pi*(x + y - 3*t)))^2;)";

TEST(MagnetisedFlow, LongAWaveInAFastFlowConvergesAtItsOrder) {
  for (const auto& [degree, cells, mesh] :
       {std::tuple{1, 16, std::string()}, {2, 6, std::string()}, {3, 7, std::string()}, {2, 5, simplices}}) {
    const auto error = [&, deck = carried_wave + order(degree) + mesh](int count) {
      return std::sqrt(final_value(deck + periodic_box(2, count), "error"));
    };
    EXPECT_GT(std::log2(error(cells) / error(2 * cells)), degree - 0.25) << degree << mesh;
  }
}

TEST(MagnetisedFlow, EveryPreconditionerGivesTheSameWave) {
  const std::string deck = carried_wave + periodic_box(2, 4) + tight + "Definitions/q=100; Time/Final Time=0.02;";
  const Table exact = run(deck + preconditioned_by("LU"), Communicator(MPI_COMM_SELF)).last();
  for (const char* name : {"condensed LU", "condensed multigrid", "condensed GMRES", "Schwarz"})
    EXPECT_LT(difference(run(deck + preconditioned_by(name)).last(), exact), 1e-8) << name;
}

TEST(MagnetisedFlow, TheSmoothDriftIsEliminatedExactly) {
  const std::string deck = carried_wave + periodic_box(2, 4) + preconditioned_by("condensed GMRES") +
                           "Definitions/q=1000; Definitions/a=0.01; Time/Final Time=0.005;";
  for (const int degree : {1, 2, 3}) EXPECT_LT(iterations_per_solve(deck + order(degree)), 4) << degree;
}

TEST(MagnetisedFlow, ItsSensitivitiesAreThoseOfItsResults) {
  const std::string deck = carried_wave + periodic_box(2, 3) + tight + steps(8, 0.02) + R"(Time/CFL=; Definitions/q=300
      Definitions/U=1.5; Initial Conditions/i.u_x=U; Output/Integrals/phase=em.B_z/a*cos(2*pi*(x + y));)";
  const double found = final_value(deck + "Output/Sensitivities={U}", "d(phase)/d(U)");
  const double difference =
      final_value(deck + "Definitions/U=1.501", "phase") - final_value(deck + "Definitions/U=1.499", "phase");
  EXPECT_NEAR(found / (difference / 0.002), 1, 1e-4);
}

TEST(MagnetisedFlow, ARestartGoesOnAsIfUnbrokenAndUnderAnyCoupling) {
  const std::string deck = carried_wave + periodic_box(2, 4) + tight +
                           "Definitions/q=1000; Time/CFL=; Time/Time Step=0.002; Output/Checkpoint Interval=0.01;";
  const std::string half = "Time/Final Time=0.01;", whole = "Time/Final Time=0.02;";
  const Table unbroken = run(deck + whole).last();
  EXPECT_LT(difference(again(run(deck + half), deck + whole).last(), unbroken), 1e-9);
  const Outcome changed = again(run(deck + half + "Physics/em/Coupling=reduced"), deck + whole);
  EXPECT_EQ(changed.summary("/coupling"), "\"upwind\"");
  EXPECT_LT(difference(changed.last(), unbroken), 1e-4);
}

TEST(MagnetisedFlow, TheSlipAcrossAStaticFieldConvergesAndDoesNotGrow) {
  const auto slip = [](int cells, double duration) {
    return final_value(ideal_plasma + box(1, cells) + ends("em=conductor; e=slip; i=slip") +
                           text("Definitions/p=0.01; Definitions/end=", duration, R"(; Time/Final Time=end
        Physics/em/Coupling=upwind; Physics/i/Sources/push/Acceleration_x=0.6*sin(pi*x)*sin(pi*t/end/2)^2
        Output/Integrals/slip=abs(em.B_z/i.n - 1);)"),
                       "slip");
  };
  const double coarse = slip(8, 30);
  EXPECT_GT(std::log2(coarse / slip(16, 30)), 1.8);
  EXPECT_LT(slip(8, 90), 1.3 * coarse);
}

TEST(MagnetisedFlow, AnExplicitResistivityAtMostHalvesTheStep) {
  const std::string deck = carried_wave + periodic_box(2, 4) + order(1) +
                           "Physics/em/Coupling=upwind; Terms/*=explicit; Physics/em/Permittivity=1e-2; "
                           "Definitions/q=1000; Time/Final Time=0.002;";
  EXPECT_LT(run(deck).count("steps"), 2 * run(deck + "Physics/em/Coupling=full").count("steps"));
}

TEST(MagnetisedFlow, TheDefaultCouplingFollowsFromTheFlowsThatMayArise) {
  const auto coupling = [](const std::string& change) {
    return run(ideal_plasma + periodic_box(2, 3) + order(1) + "Time/Final Time=1e-2;" + change).summary("/coupling");
  };
  const std::string potential = "Initial Conditions/em.B_z=0; Initial Conditions/em.A_y=x;";
  const std::string external = "Initial Conditions/em.B_z=0; Physics/em/External B_z=1;";
  for (const std::string& quiet : {std::string(), potential, external}) EXPECT_EQ(coupling(quiet), "\"reduced\"");
  for (const char* flow : {"Initial Conditions/i.u_x=0.5", "Initial Conditions/i.u_x=0.2; Time/Final Time=1",
                           "Physics/i/Sources/push/Acceleration_x=1", "Initial Conditions/em.B_z=sin(2*pi*x)"})
    EXPECT_EQ(coupling(flow), "\"upwind\"") << flow;
  EXPECT_EQ(coupling("Physics/em/Current_x=sin(2*pi*x); Time/Final Time=1e-4"), "\"reduced\"");
  for (const char* narrow : {"Definitions/q=2; Initial Conditions/i.u_x=2", "Definitions/q=15"})
    EXPECT_EQ(coupling(narrow), "\"full\"") << narrow;
}

TEST(MagnetisedFlow, TheDefaultCouplingCountsThePlasmaThatIsStillToCome) {
  const auto coupling = [](const std::string& change) {
    return run(ideal_plasma + box(1, 4) + ends("em=conductor; e=slip; i=slip") +
               "Definitions/q=2; Time/Final Time=1e-3;" + change)
        .summary("/coupling");
  };
  EXPECT_EQ(coupling(""), "\"full\"");
  EXPECT_NE(coupling(ends("e=prescribed; e.n=1 + 1e7*t*(t > 9e-4); e.u_x=0; e.p=1; i=prescribed; i.n=1 + 1e7*t*(t > "
                          "9e-4); i.u_x=0; i.p=1")),
            "\"full\"");
  EXPECT_NE(coupling(R"(Physics/g/Type=Fluid; Physics/g/Mass=1; Initial Conditions/g.n=1e4; Initial Conditions/g.p=1
      Boundary Conditions/all/g=slip; Physics/r/Type=Reaction; Physics/r/Reactants={e, g}; Physics/r/Products={e, e, i}
      Physics/r/Rate=1e-4)"),
            "\"full\"");
}

}  // namespace
}  // namespace larmor::test
