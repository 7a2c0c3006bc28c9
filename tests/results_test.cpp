#include <cmath>
#include <set>

#include "io/csv.hpp"
#include "support/decks.hpp"

namespace larmor::test {
namespace {

using testing::ContainsRegex;
using testing::HasSubstr;

const std::string sound = gas + periodic_box(1, 8) + R"(
    Initial Conditions/gas.n=2; Initial Conditions/gas.p=1; Initial Conditions/gas.u_x=0.01*sin(2*pi*x);)";

TEST(Results, HitEachOutputTimeOnceWithoutSlivers) {
  const Outcome result = run(sound + "Time/Final Time=1; Time/CFL=0.9; Output/Interval=0.3");
  const Column times = result.table("line").at("t");
  EXPECT_EQ(times.size(), 5 * 211);
  EXPECT_EQ(std::set<double>(times.begin(), times.end()), (std::set<double>{0, 0.3, 2 * 0.3, 3 * 0.3, 1}));
  Column dt = result.history().at("dt");
  EXPECT_EQ(dt.size(), result.count("steps") + 1);
  dt.erase(dt.begin());
  EXPECT_GT(smallest(dt), 0.5 * largest(dt));
}

TEST(Results, HoldIntegralsAndTheSummary) {
  const Outcome result = run(sound + steps(2, 0.01) + "Output/Integrals/moment=gas.n*x^2");
  EXPECT_NEAR(result.history().at("moment")[0], 2.0 / 3, 1e-14);
  EXPECT_NEAR(result.history().at("energy")[0], 2.5 + 0.5e-4, 1e-12);
  EXPECT_EQ(result.summary("/status"), "\"done\"");
  EXPECT_EQ(result.summary("/terms/gas.flux"), "\"explicit\"");
  EXPECT_EQ(result.count("dofs"), 8 * 3 * 5);
  EXPECT_EQ(result.count("ranks"), Communicator().size());
}

TEST(Results, SampleAPlaneRowByRow) {
  const Table sample = run(sound + periodic_box(2, 3) + steps(1, 1e-12) + R"(
      Physics/gas/Shock Capturing=false
      Initial Conditions/gas.n=1 + x*y; Output/Samples/line/From={0, 0.5}; Output/Samples/line/To={1, 0.5}
      Output/Samples/line/Count=3; Output/Samples/line/Across={0, -0.25}; Output/Samples/line/Rows=2)")
                           .last();
  EXPECT_EQ(sample.at("x"), (Column{0, 0.5, 1, 0, 0.5, 1}));
  EXPECT_EQ(sample.at("y"), (Column{0.5, 0.5, 0.5, 0.25, 0.25, 0.25}));
  EXPECT_LT(error_of(sample, "gas.n", [](const Place& p) { return 1 + p.x * p.y; }), 1e-9);
}

TEST(Results, OfAnEarlierRunAreKept) {
  const Outcome first = run(sound + steps(2, 0.01));
  const std::string history = first.folder->read("out/history.csv");
  Names again{"run", *first.folder / "deck.xml", "--output", *first.folder / "out"};
  for (const std::string& setting : settings_of(sound + steps(1, 0.01))) again.insert(again.end(), {"--set", setting});
  EXPECT_EQ(call(again).status, 0);
  EXPECT_EQ(first.folder->read("out/earlier-1/history.csv"), history);
  EXPECT_EQ(first.count("steps"), 1);
}

TEST(Results, HoldExtremaAndDerivedQuantities) {
  const Outcome result = run(stirred_plasma + periodic_box(1, 32) + order(4) + steps(1, 1e-9) + R"(
      Output/Maxima/densest=a.n; Output/Minima/thinnest=a.n; Output/Quantities/T=b.T; Output/Quantities/J=em.J_z
      Output/Quantities/charge=em.charge_density; Initial Conditions/b.n=1)");
  EXPECT_NEAR(result.history().at("densest")[0], 1.1, 1e-5);
  EXPECT_NEAR(result.history().at("thinnest")[0], 0.9, 1e-5);
  const auto wave = [](const Place& p) { return 0.1 * std::sin(2 * M_PI * p.x); };
  const Table sample = result.last();
  EXPECT_LT(error_of(sample, "T", [&](const Place& p) { return 0.7 + wave(p); }), 1e-7);
  EXPECT_LT(error_of(sample, "J", [&](const Place& p) { return 1.2 * (0.7 * wave(p) - 0.2); }), 1e-7);
  EXPECT_LT(error_of(sample, "charge", [&](const Place& p) { return -1.2 * wave(p); }), 1e-7);
}

TEST(Results, ANanInAnImplicitTermFailsTheRun) {
  const Outcome result =
      attempt("run", stirred_plasma + periodic_box(1, 4) + steps(4, 0.02) + "Physics/ab/Frequency=sqrt(0.012 - t*x)");
  EXPECT_EQ(result.status, 3);
  EXPECT_THAT(result.errors, HasSubstr("not finite"));
}

TEST(Results, UsersTextStaysText) {
  EXPECT_EQ(csv_cell("a,\"b\""), "\"a,\"\"b\"\"\"");
  EXPECT_EQ(csv_cell("=1+1"), "'=1+1");
  const std::string name = "g\"s\\";
  const std::string deck = std::string(periodic_box(1, 3) + steps(1, 0.01))
                               .append(text("Physics/", name, "/Type=Fluid; Physics/", name, "/Mass=1;"))
                               .append(text("Initial Conditions/", name, ".n=1; Initial Conditions/", name, ".p=1"));
  EXPECT_EQ(run(deck).summary("/terms/" + name + ".flux"), "\"explicit\"");
  EXPECT_THAT(attempt("graph", deck).out, HasSubstr(R"(g\"s\\.flux)"));
}

TEST(Check, PrintsTheRateOfEachTerm) {
  // The electrons' cyclotron frequency is q B / m = 1e5.
  const Outcome result = attempt("check", stiff_plasma + periodic_box(1, 8) + steps(1000, 1));
  EXPECT_EQ(result.status, 0);
  EXPECT_THAT(result.out, ContainsRegex("electron.magnetic +implicit +1e\\+05 +100"));
}

TEST(Graph, KeepsTheSidesApart) {
  const std::string graph = attempt("graph", stirred_plasma + periodic_box(1, 8) + steps(1, 1)).out;
  EXPECT_LT(graph.rfind("a.flux"), graph.find("implicit"));
  EXPECT_GT(graph.find("a.magnetic"), graph.find("implicit"));
  EXPECT_THAT(graph, HasSubstr("a.magnetic"));
}

TEST(Examples, LongEachTakesItsFirstSteps) {
  int count = 0;
  for (const auto& file : std::filesystem::directory_iterator(LARMOR_SOURCE "/examples")) {
    const bool can_read =
        LARMOR_READS_GMSH != 0 || !exists(file.path().parent_path() / file.path().stem().concat(".msh"));
    if (!can_read || !contains({".xml", ".yaml"}, file.path().extension())) continue;
    const Outcome result = attempt("run", "Time/Final Time=end/500", file.path());
    EXPECT_EQ(result.status, 0) << file.path();
    EXPECT_EQ(result.errors, "") << file.path();
    ++count;
  }
  EXPECT_GE(count, 4);
}

}  // namespace
}  // namespace larmor::test
