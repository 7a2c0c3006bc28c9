#include <cmath>

#include "support/decks.hpp"
#include "timeint/tableau.hpp"

namespace larmor::test {
namespace {

/// The order that shows between n and 2 n.
double observed_order(int n, const std::function<double(int)>& error) { return std::log2(error(n) / error(2 * n)); }

/// Density rides on a uniform flow.
double entropy_wave_error(int dimension, int cells, int degree, const std::string& more = "", double end = 0.2) {
  const Table sample =
      run(periodic_box(dimension, cells) + gas + order(degree) + more + text("Time/Final Time=", end) + R"(
      Initial Conditions/gas.n=1 + 0.2*sin(2*pi*(x + y + z)); Initial Conditions/gas.p=0.1
      Initial Conditions/gas.u_x=1; Initial Conditions/gas.u_y=-0.7; Initial Conditions/gas.u_z=0.6
      Time/Method=ARK5; Time/CFL=0.8)")
          .last();
  const double speed = std::array{1.0, 0.3, 0.9}.at(dimension - 1);
  return error_of(sample, "gas.n",
                  [&](const Place& p) { return 1 + 0.2 * std::sin(2 * M_PI * (p.x + p.y + p.z - speed * end)); });
}

TEST(Convergence, FluidsReachOrderPPlusOne) {
  for (int p = 1; p <= 4; ++p) {
    EXPECT_GT(observed_order(8, [&](int n) { return entropy_wave_error(1, n, p); }), p + 0.7) << p;
  }
}

TEST(Convergence, FluidsKeepTheirOrderOnBentCells) {
  EXPECT_GT(observed_order(12, [](int n) { return entropy_wave_error(2, n, 2, bent(2)); }), 2.7);
  EXPECT_GT(observed_order(6, [](int n) { return entropy_wave_error(3, n, 1, bent(3)); }), 1.7);
}

TEST(Convergence, LongFluidsKeepTheirOrderOnSimplices) {
  // A line meets too few tetrahedra to tell their error.
  const std::string plane = simplices + R"(Output/Samples/line/From={0.013, 0.02, 0.11}; Output/Samples/line/Count=61
      Output/Samples/line/To={0.97, 0.05, 0.53}; Output/Samples/line/Across={0.01, 0.93, 0.37}; Output/Samples/line/Rows=67;)";
  for (int p = 1; p <= 4; ++p) {
    EXPECT_GT(observed_order(12, [&](int n) { return entropy_wave_error(2, n, p, simplices + bent(2)); }), p + 0.5)
        << p;
    EXPECT_GT(observed_order(p == 1 ? 8 : 4, [&](int n) { return entropy_wave_error(3, n, p, plane, 0.03); }), p + 0.3)
        << p;
  }
}

/// The mode (1, 1, 0) or (1, 1, 1) of a conducting box, with permittivity 2 and permeability 1.5.
double cavity_error(int dimension, int cells, int degree, const std::string& more) {
  const std::string along_z = dimension == 3 ? "*sin(pi*z)" : "";
  const double end = 0.5;
  const Table sample =
      run(box(dimension, cells) + all_sides(dimension) + vacuum + order(degree) + steps(4 * cells * degree, end) +
          "Solver/Nonlinear Tolerance=1e-9;" + more + R"(Time/Method=ARK4
      Physics/em/Permittivity=2; Physics/em/Permeability=1.5; Boundary Conditions/all/em=conductor
      Initial Conditions/em.E_x=cos(pi*x)*sin(pi*y))" +
          along_z + "; Initial Conditions/em.E_y=-sin(pi*x)*cos(pi*y)" + along_z)
          .last();
  return error_of(sample, "em.E_x", [&](const Place& p) {
    return std::cos(M_PI * std::sqrt(dimension / 3.0) * end) * std::cos(M_PI * p.x) * std::sin(M_PI * p.y) *
           (dimension == 3 ? std::sin(M_PI * p.z) : 1);
  });
}

TEST(Convergence, MaxwellReachesOrderP) {
  for (int p = 1; p <= 4; ++p) {
    EXPECT_GT(observed_order(4, [&](int n) { return cavity_error(2, n, p, ""); }), p - 0.3) << p;
  }
}

TEST(Convergence, LongMaxwellKeepsItsOrderOnBentCells) {
  EXPECT_GT(observed_order(8, [](int n) { return cavity_error(2, n, 2, bent(2)); }), 1.7);
  EXPECT_GT(observed_order(4, [](int n) { return cavity_error(3, n, 2, bent(3) + "Terms/*=explicit;"); }), 1.7);
}

TEST(Convergence, LongMaxwellKeepsItsOrderOnSimplices) {
  for (int p = 1; p <= 4; ++p) {
    EXPECT_GT(observed_order(6, [&](int n) { return cavity_error(2, n, p, simplices + bent(2)); }), p - 0.3) << p;
    EXPECT_GT(observed_order(p < 3 ? 4 : 2,
                             [&](int n) {
                               return cavity_error(3, n, p,
                                                   simplices + steps(2 * p, 0.5) + "Solver/Nonlinear Tolerance=1e-5;");
                             }),
              p - 0.3)
        << p;
  }
}

/// A uniform plasma: nonlinear ordinary equations that depend on time.
Table uniform_plasma(const std::string& more) {
  return run(stirred_plasma + periodic_box(1, 1) + order(1) + tight + R"(
      Definitions/wave=0.5; Definitions/swirl=1; Output/Samples/line/Count=1; Terms/*.flux=off;)" +
             more)
      .last();
}

TEST(Convergence, LongEachMethodReachesItsOrderInTime) {
  const Table exact = uniform_plasma(steps(1000, 1) + "Time/Method=SSPRK54; Terms/*=explicit");
  for (const Tableau& method : builtin_tableaus()) {
    const std::string split = method.implicit_part ? "Terms/*.electric=explicit" : "Terms/*=explicit";
    const auto error = [&](int n) {
      return difference(uniform_plasma(steps(n, 1) + "Time/Method=" + method.name + ";" + split), exact);
    };
    EXPECT_NEAR(observed_order(method.order < 4 ? 80 : 30, error), method.order, 0.35) << method.name;
  }
}

TEST(Convergence, ATableauInTheDeckActsAsTheBuiltInOne) {
  const Table built_in = uniform_plasma(steps(5, 1) + "Terms/*.magnetic=explicit; Time/Method=SSP2_222");
  const Table typed = uniform_plasma(steps(5, 1) + R"(Terms/*.magnetic=explicit; Definitions/g=1 - sqrt(0.5)
      Time/Tableau/Order=2; Time/Tableau/Explicit A={0, 0, 1, 0}; Time/Tableau/Explicit b={0.5, 0.5}
      Time/Tableau/Implicit A={g, 0, 1 - 2*g, g}; Time/Tableau/Implicit b={0.5, 0.5})");
  EXPECT_LT(difference(typed, built_in), 1e-14);
}

}  // namespace
}  // namespace larmor::test
