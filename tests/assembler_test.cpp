#include "larmor/assembler.hpp"

#include <numeric>

#include "core/trilinos.hpp"
#include "support/decks.hpp"
#include "support/parameters.hpp"

namespace larmor::test {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

double distance(const Array& a, const Array& b) {
  const ArrayPtr difference = zeros_like(a);
  combine({{1.0, &a}, {-1.0, &b}}, *difference);
  return norm(*difference) / norm(a);
}

TEST(Assembler, ItsOperatorsAgreeWithEachOther) {
  const Assembler assembler(MPI_COMM_WORLD,
                            parameters_of(stirred_plasma + box(2, 3) + all_sides(2) + plasma_walls + steps(1, 1)));
  const ArrayPtr u = assembler.initial_state();
  const ArrayPtr v = make_array(assembler.map(), 2);
  const ArrayPtr a = zeros_like(*v);
  const ArrayPtr b = zeros_like(*v);
  v->randomize();
  Jacobian jacobian = assembler.jacobian(Part::implicit_terms);
  const auto matrix = jacobian.matrix();
  jacobian.linearise(0.1, *u, {2, -0.01});
  matrix->apply(*v, *a);
  jacobian.product()->apply(*v, *b);
  EXPECT_LT(distance(*column_of(*a, 1), *column_of(*b, 1)), 1e-13);
  jacobian.preconditioner()->apply(*a, *b);
  EXPECT_LT(distance(*column_of(*v, 1), *column_of(*b, 1)), 0.05);

  const ArrayPtr sum = zeros_like(*u);
  const ArrayPtr part = zeros_like(*u);
  const ArrayPtr all = zeros_like(*u);
  jacobian.linearise(0, *u, {1, 0});
  matrix->apply(*u, *sum);
  assembler.mass()->apply(*u, *part);
  EXPECT_LT(distance(*sum, *part), 1e-13);
  assembler.residual(Part::explicit_terms, 0, *u, *sum);
  assembler.residual(Part::implicit_terms, 0, *u, *part);
  assembler.residual(Part::all_terms, 0, *u, *all);
  sum->update(1, *part, 1);
  EXPECT_LT(distance(*all, *sum), 1e-13);
  EXPECT_EQ(assembler.fields().back().name, "em.B");
  EXPECT_THROW(assembler.residual(Part::all_terms, 0, *v, *all), InputError);
}

TEST(Assembler, RefusesVectorsOfOtherMapsAndAllowsOneVectorForBoth) {
  const Assembler assembler(MPI_COMM_WORLD, parameters_of(stirred_plasma + periodic_box(1, 6) + steps(1, 1)));
  const ArrayPtr u = assembler.initial_state();
  const ArrayPtr expected = zeros_like(*u);
  const Jacobian jacobian = assembler.jacobian(Part::all_terms);
  std::vector<std::int64_t> reversed(local_size(*u));
  std::iota(reversed.rbegin(), reversed.rend(), assembler.map()->getMinGlobalIndex());
  for (const MapPtr& map : {contiguous_map(Communicator(), 1), listed_map(Communicator(), reversed)}) {
    const ArrayPtr other = make_array(map);
    EXPECT_THROW(assembler.residual(Part::all_terms, 0, *other, *expected), InputError);
    for (const auto& linear : {assembler.mass(), jacobian.product()}) {
      EXPECT_THROW(linear->apply(*other, *expected), InputError);
      EXPECT_THROW(linear->apply(*u, *other), InputError);
    }
  }
  EXPECT_THROW(assembler.mass()->apply(*make_array(assembler.map(), 2), *expected), InputError);

  assembler.residual(Part::all_terms, 0, *u, *expected);
  assembler.residual(Part::all_terms, 0, *u, *u);
  EXPECT_LT(distance(*expected, *u), 1e-14);
  const ArrayPtr three = make_array(assembler.map(), 3);
  three->randomize();
  jacobian.product()->apply(*column_of(*three, 1), *expected);
  jacobian.product()->apply(*three->subView(Teuchos::Range1D(0, 1)), *three->subViewNonConst(Teuchos::Range1D(1, 2)));
  EXPECT_LT(distance(*expected, *column_of(*three, 2)), 1e-14);
}

TEST(Assembler, LeavesTheHostsMessagesAloneAndItsVectorsOutliveIt) {
  const Communicator world;
  int received = -1;
  MPI_Request open = MPI_REQUEST_NULL;
  MPI_Irecv(&received, 1, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, world.raw(), &open);
  ArrayPtr u;
  {
    const Assembler assembler(world.raw(), parameters_of(stirred_plasma + periodic_box(1, 6) + steps(1, 0.01)));
    assembler.stepper().advance(0.01);
    u = assembler.initial_state();
  }
  const int mine = world.rank();
  MPI_Send(&mine, 1, MPI_INT, mine, 0, world.raw());
  MPI_Wait(&open, MPI_STATUS_IGNORE);
  EXPECT_EQ(received, mine);
  EXPECT_GT(u->getVector(0)->norm2(), 1);
}

TEST(Assembler, ReadsAndWritesNumbersWhateverTheHostsLocale) {
  struct DecimalComma : std::numpunct<char> {
    char do_decimal_point() const override { return ','; }
    char do_thousands_sep() const override { return '.'; }
    std::string do_grouping() const override { return "\1"; }
  };
  const std::string deck = decaying_scalar + steps(12, 0.6) + "Output/Interval=0.05";
  const Outcome usual = run(deck);
  const std::locale before = std::locale::global(std::locale(std::locale(), new DecimalComma));
  const Outcome abroad = attempt("run", deck);
  std::locale::global(before);
  for (const std::string file : {"history.csv", "line.csv", "deck.xml", "fields.pvd", "fields/000011-0.vtu"})
    EXPECT_EQ(abroad.folder->read("out/" + file), usual.folder->read("out/" + file)) << file;
}

TEST(Assembler, TwoLiveSideBySideOnTheirOwnCommunicatorsAndPrintNothing) {
  const Communicator world;
  MPI_Comm half = MPI_COMM_NULL;
  MPI_Comm_split(world.raw(), world.rank() % 2, 0, &half);
  const std::string deck = stirred_plasma + periodic_box(1, 6) + tight + steps(2, 0.02);
  const double energy = run(deck).history().at("energy").back();
  testing::internal::CaptureStdout();
  {
    Teuchos::ParameterList list = parameters_of(deck);
    list.sublist("Mesh").set("Cells", Teuchos::Array<int>(1, 6)).set("Upper", Teuchos::Array<double>(1, 1.0));
    list.sublist("Physics").sublist("a").set("Gamma", 5.0 / 3).set("Shock Capturing", false);
    TimeStepper first = Assembler(half, list).stepper();
    TimeStepper second = Assembler(world.raw(), list).stepper();
    EXPECT_EQ(first.step(1), 0.01);
    second.advance(0.02);
    first.set_state(0.01, first.state());
    first.advance(0.02);
    for (const TimeStepper* stepper : {&first, &second})
      EXPECT_NEAR(stepper->measurements().at("energy"), energy, 1e-12);
  }
  EXPECT_EQ(testing::internal::GetCapturedStdout(), "");
  MPI_Comm_free(&half);
}

/// Each rank gives a strip of two squares.
MeshArrays strips(const Communicator& comm) {
  MeshArrays mesh{2};
  const std::int64_t first = 100 + 10 * comm.rank();
  for (int i = 0; i < 6; ++i) {
    const int column = i / 3;
    mesh.vertex_numbers.push_back(first + 10L * column + i % 3);
    mesh.coordinates.push_back({double(comm.rank() + column) / comm.size(), 0.5 * (i % 3), 0});
  }
  mesh.cells = {first, first + 10, first + 11, first + 1, first + 1, first + 11, first + 12, first + 2};
  mesh.regions = {{"low", {0}}, {"high", {1}}};
  mesh.sides = {{"floor", {first, first + 10}}, {"lid", {first + 2, first + 12}}};
  return mesh;
}

TEST(Assembler, TakesAProgramsOwnMesh) {
  const auto deck =
      parameters_of("Definitions/k/low=1; Definitions/k/high=3;" + diffusing("c", "k") + R"(Mesh/Periodic=x
      Boundary Conditions/ends/Sides={floor, lid}; Boundary Conditions/ends/c=prescribed; Boundary Conditions/ends/c.u=y
      Physics/d/Type=Scalar; Physics/d/Space=L2; Physics/d/copy/Source=c.u - d.u; Boundary Conditions/ends/d=insulated)");
  Options options;
  options.mesh = strips(Communicator());
  testing::internal::CaptureStdout();
  testing::internal::CaptureStderr();
  const Assembler assembler(MPI_COMM_WORLD, deck, options);
  assembler.stepper().find_steady_state();
  EXPECT_EQ(testing::internal::GetCapturedStdout() + testing::internal::GetCapturedStderr(), "");
  EXPECT_EQ(assembler.fields().back().count, 2 * 9);
  EXPECT_NEAR(assembler.sample("d.u", {{0.3, 0.5, 0}}, 0, assembler.stepper().state())[0], 0.75, 1e-6);
  EXPECT_NEAR(assembler.integral("k*dy(c.u)", 0, assembler.stepper().state()), 1.5, 1e-6);
  EXPECT_THAT([&] { assembler.integral("2*c.v", 0, assembler.stepper().state()); },
              ThrowsMessage<InputError>(HasSubstr("'c.v'")));
  EXPECT_THAT(
      [&] {
        assembler.sample("2*c.v", {{0.3, 0.5, 0}}, 0, assembler.stepper().state());
      },
      ThrowsMessage<InputError>(HasSubstr("'c.v'")));

  options.mesh.value().cells[0] = 7;
  EXPECT_THAT([&] { Assembler(MPI_COMM_WORLD, deck, options); }, ThrowsMessage<InputError>(HasSubstr("vertex 7")));
}

}  // namespace
}  // namespace larmor::test
