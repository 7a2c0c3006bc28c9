#include <cmath>

#include "solvers/linear/preconditioner_ladder.hpp"
#include "support/decks.hpp"

namespace larmor::test {
namespace {

TEST(Preconditioner, LongMultigridStaysLevelUnderRefinement) {
  for (int p = 1; p <= 3; ++p) {
    const auto work = [&](int n) { return iterations_per_solve(periodic_box(2, n) + rough_light(n) + order(p)); };
    const double fine = work(48);
    EXPECT_LT(fine, 40) << p;
    EXPECT_LT(fine, 1.5 * work(16)) << p;
  }
}

TEST(Preconditioner, MultigridStaysLevelForEForAFluxAndOnThinCells) {
  const std::string source = "Source=1 + " + rough + "; Boundary Conditions/all/";
  const std::string flux =
      "Physics/v/Type=Mixed Poisson; Physics/v/" + source + "v=prescribed; Boundary Conditions/all/v.phi=0;";
  const std::string thin =
      diffusing("c", "1") + "Physics/c/s/" + source + R"(c=prescribed; Boundary Conditions/all/c.u=0
      Mesh/Upper={1, 1e-3}; Output/Samples=;)";
  for (const int cells : {8, 16, 32}) {
    EXPECT_LT(iterations_per_solve(periodic_box(2, cells) + rough_light(cells) + order(1)), 25) << cells;
    EXPECT_LT(iterations_per_solve(box(2, cells) + all_sides(2) + flux + order(1)), 30) << cells;
    EXPECT_LE(iterations_per_solve(box(2, cells) + all_sides(2) + thin + order(2)), 8) << cells;
  }
}

TEST(Preconditioner, TheIncompleteFactorOfTransportStaysLevelAtOneCourantNumber) {
  for (const int cells : {8, 16, 32}) {
    const std::string deck = gas + periodic_box(2, cells) + order(1) + steps(1, 1.0 / cells) + R"(
        Terms/*=implicit; Time/Method=IMEX Euler; Initial Conditions/gas.n=1; Initial Conditions/gas.u_x=0.5
        Physics/gas/Shock Capturing=false; Initial Conditions/gas.p=1 + 1e-3*)" +
                             rough;
    // The factor leaves out what couples ranks.
    EXPECT_LE(iterations_per_solve(deck), Communicator(MPI_COMM_WORLD).size() == 1 ? 20 : 25) << cells;
  }
}

TEST(Preconditioner, EachStepsOverLightOnBentCellsBetweenConductors) {
  for (int dimension = 1; dimension <= 3; ++dimension) {
    const int cells = std::array{64, 16, 5}.at(dimension - 1);
    const std::string deck = box(dimension, cells) + bent(dimension) + all_sides(dimension) + rough_light(cells) +
                             "Boundary Conditions/all/em=conductor;";
    EXPECT_LT(iterations_per_solve(deck), 40) << dimension;
    EXPECT_LE(iterations_per_solve(deck + preconditioned_by("condensed GMRES")), 5) << dimension;
    EXPECT_LE(iterations_per_solve(deck + preconditioned_by("condensed LU")), 2) << dimension;
    EXPECT_LE(iterations_per_solve(deck + preconditioned_by("LU")), 2) << dimension;
  }
}

TEST(Preconditioner, ThoseThatSolveForEStayLevelUnderRefinement) {
  for (const auto& [name, most] : {std::pair{"condensed GMRES", 5}, {"condensed LU", 2}, {"LU", 2}}) {
    for (const int cells : {8, 16, 32})
      EXPECT_LE(iterations_per_solve(periodic_box(2, cells) + rough_light(cells) + preconditioned_by(name)), most)
          << name << cells;
  }
}

TEST(Preconditioner, AStrongHallTermTakesTheSameWorkOnAnyRanks) {
  const std::string deck = stiff_plasma + periodic_box(3, 6) + steps(1, 0.001) + by_multigrid + R"(Definitions/q=100
      Physics/em/Coupling=full; Initial Conditions/ion.u_x=1e-5*sin(k*y + cos(k*z)))";
  const double alone = run(deck, Communicator(MPI_COMM_SELF)).count("linear_iterations");
  EXPECT_NEAR(run(deck).count("linear_iterations"), alone, 0.1 * alone);
}

TEST(Preconditioner, AllGiveTheSameAnswerAndAreNamedInTheSummary) {
  const std::string deck = stirred_plasma + periodic_box(2, 3) + tight + steps(2, 0.1) + "Terms/*=implicit;";
  const Table reference = run(deck + by_multigrid).last();
  for (const std::string name : {"condensed GMRES", "condensed LU", "LU", "Schwarz"}) {
    const Outcome result = run(deck + preconditioned_by(name));
    EXPECT_LT(difference(result.last(), reference), 1e-10) << name;
    EXPECT_EQ(result.summary("/preconditioners"), "[\"" + name + "\"]");
  }
}

TEST(Preconditioner, ImplicitFluxesTakeFewIterationsOnAnyMesh) {
  for (const int cells : {4, 8, 16}) {
    const std::string deck = stiff_plasma + periodic_box(2, cells) + steps(2, 0.1) + order(1) + "Terms/*=implicit;";
    EXPECT_LE(iterations_per_solve(deck + preconditioned_by("auto")), 4) << cells;
  }
}

TEST(Preconditioner, SchwarzStaysLevelWithImplicitFluxesAtOneCourantNumber) {
  for (const std::string& kind : {std::string(), simplices}) {
    for (const int cells : {6, 12, 24}) {
      const std::string deck = stiff_plasma + kind + periodic_box(2, cells) + steps(1, 1.0 / cells) + order(1) +
                               "Terms/*=implicit; Time/Method=IMEX Euler; Physics/em/Coupling=full; Definitions/q=100;";
      EXPECT_LE(iterations_per_solve(deck + preconditioned_by("Schwarz")), 20) << kind << cells;
    }
  }
}

TEST(Preconditioner, LongSchwarzStaysLevelUnderReducedCouplingAndInThreeDimensions) {
  const auto work = [](int dimension, int cells, const char* coupling) {
    return iterations_per_solve(
        stiff_plasma + periodic_box(dimension, cells) + steps(1, 1.0 / cells) + order(1) +
        preconditioned_by("Schwarz") +
        "Terms/*=implicit; Time/Method=IMEX Euler; Definitions/q=100; Physics/em/Coupling=" + coupling);
  };
  for (const int cells : {8, 16}) EXPECT_LE(work(2, cells, "reduced"), 20) << cells;
  for (const int cells : {3, 6}) EXPECT_LE(work(3, cells, "full"), 20) << cells;
  EXPECT_LE(work(3, 4, "upwind"), 20);
}

TEST(Preconditioner, SchwarzsCoarseSpaceKeepsSteadyConductionLevel) {
  for (const int cells : {16, 64}) {
    const std::string deck =
        diffusing("c", "1") + box(2, cells) + all_sides(2) + order(1) +
        "Physics/c/s/Source=1 + x; Boundary Conditions/all/c=prescribed; Boundary Conditions/all/c.u=0;";
    EXPECT_LE(iterations_per_solve(deck + preconditioned_by("Schwarz")), 20) << cells;
  }
}

TEST(Preconditioner, SchwarzsSubdomainsCoverEveryUnknownInThreeDimensions) {
  for (const std::string& kind : {order(1), order(2), order(2) + simplices}) {
    const std::string deck =
        diffusing("c", "1") + box(3, 5) + all_sides(3) + kind +
        "Physics/c/s/Source=1 + x; Boundary Conditions/all/c=prescribed; Boundary Conditions/all/c.u=0;";
    EXPECT_LE(iterations_per_solve(deck + preconditioned_by("Schwarz")), 10) << kind;
  }
}

TEST(Preconditioner, ThinCellsAndStrongAnisotropyTakeFewIterations) {
  const std::string conduction = box(2, 16) + all_sides(2) + R"(
      Physics/c/Type=Scalar; Physics/c/heat/Flux_x=-dx(c.u); Physics/c/heat/Flux_y=-ratio*dy(c.u)
      Physics/c/heat/Source=pi^2*(1 + ratio/height^2)*exact; Definitions/exact=sin(pi*x)*sin(pi*y/height)
      Mesh/Upper={1, height}; Boundary Conditions/all/c=prescribed; Boundary Conditions/all/c.u=0
      Output/Maxima/error=abs(c.u - exact); Output/Samples/line/From={0.1, 0}; Output/Samples/line/To={0.9, 0};)";
  for (const char* kind :
       {"Definitions/ratio=1; Definitions/height=1e-3;", "Definitions/ratio=1e-6; Definitions/height=1;"}) {
    const Outcome result = run(kind + conduction);
    EXPECT_LT(result.history().at("error").back(), 1e-3) << kind;
    EXPECT_LE(result.count("linear_iterations"), 10) << kind;
  }
}

TEST(Preconditioner, StrongConductionAlongClosedLinesHidesNoErrorAcrossThem) {
  const std::string deck = "Definitions/ratio=1; Definitions/height=1; Definitions/slope=0;" + order(2) + R"(
      Mesh/Cells={16, 16}; Mesh/Upper={1, height}; Mesh/Periodic={y}; Physics/c/Type=Scalar; Physics/c/heat/Source=8
      Physics/c/heat/Flux_x=-dx(c.u); Physics/c/heat/Flux_y=-ratio*dy(c.u); Initial Conditions/c.u=slope*x + sin(2*pi*y/height)
      Boundary Conditions/all/Sides={xmin, xmax}; Boundary Conditions/all/c=prescribed; Boundary Conditions/all/c.u=0
      Output/Maxima/error=abs(c.u - 4*x*(1 - x));)";
  for (const std::string& kind : {"Definitions/ratio=1e7;" + preconditioned_by("Schwarz"),
                                  "Definitions/height=3e-4;" + preconditioned_by("Schwarz"),
                                  std::string("Definitions/ratio=1e11; Definitions/slope=1000;")}) {
    for (const std::string& time : {std::string(), steps(3, 3e4) + "Time/Method=IMEX Euler"})
      EXPECT_LT(final_value(deck + kind + time, "error"), 1e-4) << kind << time;
  }
}

TEST(Preconditioner, LongMultigridStaysLevelOnThinCellsAndAlongStrongAxes) {
  const auto work = [](int dimension, int cells, const std::string& more) {
    return iterations_per_solve(box(dimension, cells) + all_sides(dimension) + by_multigrid + R"(
        Physics/c/Type=Scalar; Physics/c/heat/Flux_x=-dx(c.u); Physics/c/heat/Flux_y=-dy(c.u); Physics/c/heat/Source=1 + sin(37*x)
        Boundary Conditions/all/c=insulated; Boundary Conditions/all/Sides=)" +
                                (dimension == 2 ? "{ymin, ymax}" : "{ymin, ymax, zmin, zmax}") + R"(
        Boundary Conditions/ends/Sides={xmin, xmax}; Boundary Conditions/ends/c=prescribed; Boundary Conditions/ends/c.u=0
        Solver/Linear Tolerance=1e-6;)" +
                                more);
  };
  const std::string thin = "Mesh/Upper={1, 1e-3}; Output/Samples/line/From={0.1, 0}; Output/Samples/line/To={0.9, 0};";
  for (const int cells : {24, 48}) {
    for (const std::string& kind :
         {thin + order(1), thin + order(2), thin + simplices, order(3) + "Physics/c/heat/Flux_y=-1e4*dy(c.u)"})
      EXPECT_LE(work(2, cells, kind), 8) << cells << kind;
  }
  for (const int cells : {4, 8})
    EXPECT_LE(work(3, cells, "Physics/c/heat/Flux_y=-1e5*dy(c.u); Physics/c/heat/Flux_z=-1e5*dz(c.u)"), 8) << cells;
}

TEST(Preconditioner, PatchesPivotWhereNoFieldActsOnItself) {
  const Outcome result = run(box(2, 8) + order(3) + all_sides(2) + by_multigrid + R"(
      Definitions/mode=sin(pi*x)*sin(pi*y); Physics/a/Type=Scalar; Physics/b/Type=Scalar
      Physics/a/cross/Flux_x=-dx(b.u); Physics/a/cross/Flux_y=-dy(b.u); Physics/a/cross/Source=4*pi^2*mode
      Physics/b/cross/Flux_x=dx(a.u); Physics/b/cross/Flux_y=dy(a.u); Physics/b/cross/Source=-2*pi^2*mode
      Boundary Conditions/all/a=prescribed; Boundary Conditions/all/a.u=0; Boundary Conditions/all/b=prescribed
      Boundary Conditions/all/b.u=0; Output/Maxima/error=abs(a.u - mode) + abs(b.u - 2*mode))");
  EXPECT_LT(result.history().at("error").back(), 1e-3);
  EXPECT_LT(result.count("linear_iterations"), 30);
  EXPECT_EQ(result.out.find("pseudo-time"), std::string::npos);
}

TEST(Preconditioner, FactorsThatDoNotFitGiveWayToWhatNeedsLess) {
  using Kind = PreconditionerKind;
  std::vector<Rung> ladder{{Kind::lu, 0, Kind::schwarz}};
  EXPECT_EQ(strike_out(0, ladder), 0U);
  ASSERT_EQ(ladder.size(), 2U);
  EXPECT_EQ(ladder[0].kind, Kind::condensed_multigrid);
  EXPECT_EQ(ladder[1].kind, Kind::schwarz);
  EXPECT_EQ(strike_out(1, ladder), 0U);
  EXPECT_EQ(ladder.size(), 1U);
}

TEST(Preconditioner, OneThatStallsGivesWayToTheNext) {
  const Outcome result = run(stiff_plasma + periodic_box(2, 4) + steps(4, 0.01) + R"(
      Physics/electron/Viscosity=10; Terms/electron.viscous=implicit)");
  EXPECT_EQ(result.summary("/preconditioners"), R"(["condensed LU","LU"])");
  EXPECT_LT(result.history().at("linear_iterations").back(), 30);
}

// The field v is zero and then round-off, so its rows outweigh those of c by far. Its derivative is no larger than c's.
TEST(Preconditioner, NeitherPivotsNorSensitivitiesGoByAFieldThatIsRoundOff) {
  const std::string deck = scalar + periodic_box(2, 10) + steps(5, 1) + diffusing("c", "0.1") + R"(
      Definitions/a=0; Physics/c/spring/Source=2*v.u; Physics/v/Type=Scalar
      Physics/v/spring/Source=2*(rest + a*cos(2*pi*x) - c.u); Initial Conditions/c.u=rest
      Output/Sensitivities={a}; Output/Integrals/mode=c.u*cos(2*pi*x);)";
  const auto derivative = [&](const std::string& rest, const std::string& solver) {
    return final_value("Definitions/rest=" + rest + ";" + deck + solver, "d(mode)/d(a)");
  };
  const double exact = derivative("0", "");  // The equations are linear.
  EXPECT_GT(exact, 0.1);
  for (const char* solver : {"", "Solver/Preconditioner=condensed LU", "Solver/MueLu/coarse: type=RELAXATION"})
    EXPECT_NEAR(derivative("1", solver), exact, 1e-5) << solver;  // The first steps differ, which makes up to 1e-6.
}

TEST(Preconditioner, NestedIterationsNeedFlexibleGmres) {
  expect_refusal(attempt("run", periodic_box(1, 4) + rough_light(4) + preconditioned_by("condensed GMRES") +
                                    "Solver/Belos/Flexible Gmres=false"),
                 "flexible GMRES");
}

TEST(Preconditioner, FlexibleGmresRefusesAnExplicitTest) {
  expect_refusal(attempt("run", periodic_box(1, 4) + rough_light(4) +
                                    "Solver/Belos/Flexible Gmres=true; Solver/Belos/Explicit Residual Test=true"),
                 "the wrong solution");
}

TEST(MassMatrix, IsFactoredInOneAndTwoDimensions) {
  for (int dimension = 1; dimension <= 2; ++dimension) {
    const std::string deck = stirred_plasma + periodic_box(dimension, 4) + bent(dimension) + steps(4, 0.01);
    const Outcome result = run(deck + "Terms/*=explicit");
    EXPECT_GT(result.count("mass_solves"), 0);
    EXPECT_EQ(result.count("mass_iterations"), 0);
    EXPECT_LT(largest(result.history().at("gauss")), 1e-13);
  }
}

TEST(MassMatrix, AFieldInLargeUnitsDoesNotEndTheIterationsForAnother) {
  const Outcome result =
      run(periodic_box(3, 9) + steps(1, 1) + R"(Time/Method=SSPRK22; Definitions/mode=cos(8*pi*x)*cos(8*pi*y)
      Physics/n/Type=Scalar; Physics/n/feed/Source=1e19; Physics/T/Type=Scalar; Physics/T/heat/Source=mode
      Output/Integrals/amplitude=4*T.u*mode)");
  EXPECT_GT(result.count("mass_iterations"), 0);
  EXPECT_NEAR(result.history().at("amplitude").back(), 1, 5e-3);
}

/// In the first matrix, or in a later one. Shorter steps must then go as far as the equations do.
TEST(Preconditioner, AMatrixThatIsNotFiniteFailsTheStepAndNotMueLu) {
  for (const int count : {1, 3}) {
    expect_failure(periodic_box(2, 24) + order(1) + diffusing("c", "1") + by_multigrid + steps(count, 0.3) +
                       "Physics/c/loss/Source=1 - c.u*sqrt(0.15 - t)",
                   "not_finite", "from t = 0.15");
  }
}

TEST(Preconditioner, ALongStripIsAsCheapToFactorAsItIsNarrow) {
  const Outcome result =
      run(periodic_box(2, 2) + rough_light(2) + order(3) + "Mesh/Cells={1500, 2}; Mesh/Upper={750, 1}");
  EXPECT_EQ(result.summary("/preconditioners"), R"(["condensed LU"])");
}

}  // namespace
}  // namespace larmor::test
