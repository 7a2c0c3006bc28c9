#include <random>

#include "io/hdf5_file.hpp"
#include "io/input_files.hpp"
#include "support/decks.hpp"

namespace larmor::test {
namespace {

using testing::HasSubstr;

Table without_work(Table history) {
  for (const char* column : {"nonlinear_iterations", "linear_iterations"}) history.erase(column);
  return history;
}

/// It has charge left by conduction, floors that act, and automatic terms.
const std::string plasma = stirred_plasma + tight + R"(
    Physics/em/Conductivity=1 + wave; Physics/a/Pressure Floor=0.47; Terms/*=auto; Output/Interval=0.05;)";

TEST(Restart, GoesOnToTheSameAnswerWithEachRowOnce) {
  const std::string walls = box(2, 3) + bent(2) + all_sides(2) + plasma_walls;
  for (const std::string& mesh : {walls + "Time/Time Step=0.01;", walls + simplices + "Time/CFL=0.5;",
                                  periodic_box(3, 2) + order(1) + "Time/Tolerance=1e-4;"}) {
    const std::string deck = plasma + mesh + "Time/Final Time=0.1;";
    const Outcome whole = run(deck);
    // No step fits in this time, so that each run takes one.
    Outcome pieces = run(deck + "Time/Wall Time=1e-9");
    EXPECT_EQ(pieces.summary("/status"), "\"interrupted\"");
    for (int i = 0; i < 2; ++i) pieces = again(pieces, deck + "Time/Wall Time=1e-9");
    EXPECT_EQ(pieces.count("steps"), 3);
    ASSERT_EQ(again(pieces, deck + "Initial Conditions/a.p=7").status, 0);
    ASSERT_EQ(again(pieces, deck).status, 0);
    ASSERT_EQ(pieces.history().at("step"), whole.history().at("step"));
    EXPECT_LT(difference(without_work(pieces.history()), whole.history()), 1e-9);
    ASSERT_EQ(pieces.table("line").at("t"), whole.table("line").at("t"));
    EXPECT_LT(difference(pieces.table("line"), whole.table("line")), 1e-9);
  }
}

const std::string short_run = plasma + periodic_box(2, 3) + steps(2, 0.02) + "Output/Checkpoint Interval=0.01;";

TEST(Restart, TakesAnyNumberOfRanks) {
  const Outcome first = run(short_run);
  const Communicator world;
  world.on_root([&] { return again(first, short_run + steps(3, 0.03), true, Communicator(MPI_COMM_SELF)).errors; });
  ASSERT_EQ(again(first, short_run + steps(4, 0.04)).status, 0);
  EXPECT_LT(difference(first.last(), run(short_run + steps(4, 0.04)).last()), 1e-10);
}

TEST(Restart, RefusesAnotherMeshOrPhysicsByName) {
  const Outcome first = run(short_run);
  const std::string history = first.folder->read("out/history.csv");
  const std::vector<std::pair<std::string, std::string>> changes{
      {"Mesh/Cells={3, 4}", "another mesh: it has 9 quadrilaterals"},
      {"Mesh/Upper={1, 1.01}", "another mesh"},
      {simplices, "18 triangles"},
      {"Physics/Order=3", "Physics/Order is 2 there, and 3"},
      {"Physics/b/Gamma=1.5", "Physics/b/Gamma"},
      {"Physics/c/Type=Fluid; Physics/c/Mass=1; Initial Conditions/c.n=1; Initial Conditions/c.p=1", "Physics/c/Type"},
      {"Time/Final Time=0.01", "past Time/Final Time"}};
  for (const auto& [change, words] : changes) expect_refusal(again(first, short_run + change), words);
  EXPECT_EQ(first.folder->read("out/history.csv"), history);
  ASSERT_EQ(again(first, short_run + "Output/Checkpoint Interval=", false).status, 0);
  EXPECT_FALSE(first.folder->read("out/earlier-1/checkpoint.h5").empty());
  EXPECT_THAT(again(first, short_run).errors, HasSubstr("checkpoint.h5 does not exist"));
}

TEST(Restart, RefusesOtherPeriodicity) {
  const std::string deck = scalar + steps(2, 0.1) + "Physics/c/d/Flux_x=-dx(c.u); Output/Checkpoint Interval=1;";
  const Outcome first = run(deck + periodic_box(1, 4));
  expect_refusal(again(first, deck + box(1, 4) + ends("c=insulated") + steps(4, 0.2)), "Mesh/Periodic");
}

TEST(Restart, ObeysChangedSidesAndChargesWithBothDivergenceLaws) {
  const std::string deck =
      stirred_plasma + box(2, 3) + all_sides(2) + plasma_walls + tight + "Output/Checkpoint Interval=1;";
  const std::string mirrors = "Boundary Conditions/all/em=symmetry;";
  const std::vector<std::pair<std::string, std::string>> changes{{mirrors, ""},
                                                                 {"", mirrors},
                                                                 {"", "Physics/em/Permittivity=3 + swirl;"},
                                                                 {"", "Physics/em/Background Charge=0.3*wave;"}};
  for (const auto& [before, after] : changes) {
    const Outcome first = run(deck + before + steps(2, 0.02));
    const Outcome second = again(first, deck + after + steps(4, 0.04));
    EXPECT_THAT(second.errors, HasSubstr("changed the saved em.E by")) << after;
    const Table history = second.history();
    ASSERT_EQ(history.at("step").back(), 4) << second.errors;
    EXPECT_LT(history.at("div_b").back(), 1e-12) << after;
    EXPECT_LT(history.at("gauss").back(), 1e-9) << after;
    EXPECT_NEAR(history.at("charge.remainder").back(), 0, 1e-9) << after;
  }
}

TEST(Restart, GivesAConductorNoTangentialField) {
  const std::string deck =
      vacuum + box(1, 8) + "Initial Conditions/em.E_z=1; Output/Checkpoint Interval=1; Output/Samples/line/From={0};";
  const Outcome first = run(deck + ends("em=symmetry") + steps(1, 0.1));
  EXPECT_NEAR(again(first, deck + ends("em=conductor") + steps(2, 0.2)).last().at("em.E_z").front(), 0, 1e-12);
}

TEST(Restart, GoesOnFromASwitchAndFromAFlowThatHasSpedUp) {
  const std::string saved = scalar + "Output/Checkpoint Interval=1; Time/Time Step=0.01;";
  for (const std::string& deck :
       {saved + box(1, 8) + ends("c=prescribed; c.u=t >= 0.5") + "Physics/c/d/Flux_x=-0.01*dx(c.u);",
        saved + periodic_box(1, 16) +
            "Physics/c/w/Flux_x=(1 + 40*t)*c.u; Terms/*=explicit; Initial Conditions/c.u=sin(2*pi*x);"}) {
    const Outcome rest = again(run(deck + "Time/Final Time=0.5"), deck + "Time/Final Time=0.6");
    ASSERT_EQ(rest.status, 0) << rest.errors;
    EXPECT_LT(difference(rest.last(), run(deck + "Time/Final Time=0.6; Output/Interval=0.5").last()), 1e-2);
  }
}

TEST(Restart, GivesATermThatHasChangedItsOwnSide) {
  const std::string deck = scalar + periodic_box(1, 24) +
                           "Initial Conditions/c.u=sin(2*pi*x); Output/Checkpoint Interval=1; Time/Time Step=0.01;";
  const Outcome first = run(deck + "Physics/c/f/Flux_x=0.1*c.u; Time/Final Time=0.1");
  const Outcome rest = again(first, deck + "Physics/c/f/Flux_x=0.1*c.u - 0.1*dx(c.u); Time/Final Time=0.6");
  EXPECT_NEAR(rest.history().at("top").back(), std::exp(-0.2 * M_PI * M_PI), 1e-3);
}

TEST(Restart, KeepsWhatTheStepControlHasLearnt) {
  const std::string deck = scalar + periodic_box(1, 6) + R"(
      Physics/c/wind/Flux_x=0.1*c.u; Physics/c/growth/Source=9*c.u*(1 - c.u) + 1e-3*sin(9*t); Time/Final Time=1
      Initial Conditions/c.u=1e-3*(2 + sin(2*pi*x)); Output/Checkpoint Interval=1;)";
  for (const std::string control : {"Time/CFL=0.8;", "Time/Time Step=0.2;", "Time/Tolerance=1e-4;"}) {
    const Outcome pieces = run(deck + control + "Time/Stop When=step == 5");
    ASSERT_EQ(again(pieces, deck + control).errors.find("error"), std::string::npos);
    EXPECT_LT(difference(without_work(pieces.history()), run(deck + control).history()), 1e-6) << control;
  }
}

TEST(Restart, LongDamageIsRefusedOrHarmless) {
  const Outcome first = run(short_run);
  const std::string whole = first.folder->read("out/checkpoint.h5");
  const std::string longer = short_run + steps(3, 0.03);
  const Table sound = run(longer).last();
  std::mt19937 random(1);
  int refused = 0;
  for (int trial = 0; trial < 60; ++trial) {
    std::string damaged = trial % 4 == 0 ? whole.substr(0, random() % whole.size()) : whole;
    if (trial % 4 != 0) {
      char& byte = damaged[random() % whole.size()];
      byte = static_cast<char>(byte ^ (1 << random() % 8));
    }
    first.folder->write("out/checkpoint.h5", damaged);
    const Outcome result = again(first, longer);
    if (result.status == 0) {
      EXPECT_LT(difference(result.last(), sound), 1e-10);
    } else {
      expect_refusal(result, "checkpoint.h5 is damaged");
      ++refused;
    }
  }
  EXPECT_GT(refused, 45);
}

TEST(Restart, StartsANewTableIfItsColumnsChange) {
  const Outcome first = run(short_run);
  const std::string history = first.folder->read("out/history.csv");
  ASSERT_EQ(again(first, short_run + steps(3, 0.03) + "Output/Integrals/more=1").status, 0);
  EXPECT_EQ(first.folder->read("out/earlier-1/history.csv"), history);
  EXPECT_EQ(first.history().at("step"), Column{3});
}

/// Each fixture is what its deck wrote at half its final time, and is never written again. The tables beside it are
/// what the release that wrote it gave for one more step of next to no length.
TEST(Restart, GoesOnFromTheTimeAtWhichARateIsSwitchedUp) {
  const std::string deck = vacuum + periodic_box(1, 8) + R"(
      Physics/em/Conductivity=t > 0.5 ? 30 : 0.1; Initial Conditions/em.E_x=1; Terms/*=explicit
      Time/Final Time=0.6; Time/CFL=0.3; Output/Checkpoint Interval=1; Output/Integrals/E=em.E_x;)";
  const Outcome rest = again(run(deck + "Time/Stop When=t > 0.49999"), deck);
  ASSERT_EQ(rest.status, 0) << rest.errors;
  EXPECT_NEAR(rest.history().at("E").back(), std::exp(-0.05 - 3), 1e-4);
}

TEST(Restart, OpensACheckpointOfVersion1) {
  for (const std::string cells : {"simplex", "tensor"}) {
    const std::string fixture = LARMOR_SOURCE "/tests/fixtures/version-1";
    const auto folder = std::make_shared<Folder>();
    Outcome rest = call({"run", fixture + ".yaml", "--set", "Mesh/Cell Type=" + cells, "--output", *folder / "out"});
    const auto take = [&](const std::string& name, const std::string& ending) {
      folder->write("out/" + name, read_input_file(Communicator(), text(fixture, "-", cells, ending)));
    };
    take("checkpoint.h5", ".h5");
    rest = call({"run", fixture + ".yaml", "--set", "Mesh/Cell Type=" + cells, "--set", "Initial Conditions/a.p=5",
                 "--set", "Time/Final Time=0.00400000001", "--output", *folder / "out", "--restart"});
    rest.folder = folder;
    ASSERT_EQ(rest.errors, "");
    take("released line.csv", "-line.csv");
    take("released history.csv", "-history.csv");
    // That release drew another polynomial through the nodes' pressures, so the fluid is compared at the nodes.
    Table released = rest.table("released line");
    released.at("a.p") = rest.last().at("a.p");
    EXPECT_LT(difference(released, rest.last()), 1e-9);
    const auto fluid_in = [&](const std::string& path) {
      const auto [rows, width] = cells == "simplex" ? std::pair{12, 100} : std::pair{2, 320};
      return Table{{"a", Hdf5File(path).read_rows("field a.state", 0, rows, width)}};
    };
    EXPECT_LT(difference(fluid_in(text(fixture, "-", cells, ".h5")), fluid_in(*folder / "out/checkpoint.h5")), 1e-9);
    for (const auto& [name, column] : without_work(rest.table("released history")))
      EXPECT_NEAR(rest.history().at(name).back(), column.back(), 1e-9) << name;
  }
}

/// The fixture is what its deck wrote at half its final time. The history beside it is that of the unbroken run.
TEST(Restart, OpensACheckpointOfVersion2) {
  const std::string fixture = LARMOR_SOURCE "/tests/fixtures/version-2";
  const auto folder = std::make_shared<Folder>();
  ASSERT_EQ(call({"run", fixture + ".yaml", "--set", "Time/Stop When=step > 0", "--output", *folder / "out"}).status,
            0);
  folder->write("out/checkpoint.h5", read_input_file(Communicator(), fixture + ".h5"));
  folder->write("out/released.csv", read_input_file(Communicator(), fixture + "-history.csv"));
  Outcome rest =
      call({"run", fixture + ".yaml", "--set", "Initial Conditions/a.p=5", "--output", *folder / "out", "--restart"});
  rest.folder = folder;
  ASSERT_EQ(rest.errors, "");
  for (const auto& [name, column] : without_work(rest.table("released")))
    EXPECT_NEAR(rest.history().at(name).back(), column.back(), 1e-6) << name;
}

}  // namespace
}  // namespace larmor::test
