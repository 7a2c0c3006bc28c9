#include <cmath>

#include "support/decks.hpp"
#include "support/meshes.hpp"

namespace larmor::test {
namespace {

using testing::HasSubstr;

std::string on_file(int dimension, const std::string& path) {
  return box(dimension, 1) + "Mesh/Cells=; Mesh/File=" + path + ";";
}

/// Every space, face fluxes with gradients, regions and walls.
Table plasma_on(const Listing& listing, const std::string& path, int degree, const std::string& more = "") {
  const int dimension = listing.shape.dimension;
  return run(on_file(dimension, path) + stirred_plasma + order(degree) + steps(1, 0.002) + tight + R"(
      Physics/a/Viscosity/left half=0.01; Physics/a/Viscosity/elsewhere=0.02*a.n; Terms/*.viscous=explicit
      Initial Conditions/em.E_x=0.1*y*z; Initial Conditions/em.E_y=0.2*x; Initial Conditions/em.E_z=0.1*x*y
      Initial Conditions/em.A_z=0.02*x*y;)" +
             all_sides(dimension) + plasma_walls + more)
      .last();
}

TEST(MeshFiles, AnyNumberingGivesTheSameSolution) {
  const Folder folder;
  for (const auto& [dimension, simplex, degree] :
       {std::tuple{3, true, 3}, {3, false, 3}, {2, true, 4}, {2, false, 4}, {1, false, 2}}) {
    Listing listing(dimension, dimension == 3 ? 3 - int{simplex} : 4, simplex);
    SCOPED_TRACE(listing.shape.name());
    const Table plain = plasma_on(listing, folder.write("plain.msh", listing.as_gmsh()), degree);
    listing.shuffle(dimension, true);
    EXPECT_LT(difference(plasma_on(listing, folder.write("shuffled.msh", listing.as_gmsh()), degree), plain), 1e-10);
  }
}

TEST(MeshFiles, ExodusGivesWhatGmshDoes) {
  const Folder folder;
  for (const auto& [dimension, simplex] : {std::pair{3, true}, {3, false}, {2, true}, {2, false}}) {
    Listing listing(dimension, 2, simplex);
    listing.shuffle(7, false);
    const std::string sides =
        "Boundary Conditions/all/Sides=" + first(dimension, {"xmin", "ymin, ymax", "zmin, zmax"}) + R"(
        Boundary Conditions/end/Sides=xmax; Boundary Conditions/end/em=symmetry
        Boundary Conditions/end/a=outflow; Boundary Conditions/end/b=absorbing)";
    EXPECT_LT(difference(plasma_on(listing, listing.as_exodus(folder), 1, sides),
                         plasma_on(listing, folder.write("mesh.msh", listing.as_gmsh()), 1, sides)),
              1e-11)
        << listing.shape.name();
  }
}

TEST(MeshFiles, PeriodicSidesActAsThoseOfABox) {
  const Folder folder;
  for (const auto& [dimension, simplex] : {std::pair{3, true}, {3, false}, {2, true}}) {
    Listing listing(dimension, 2, simplex);  // Two cells leave no vertex to move.
    listing.shuffle(3, false);
    const std::string deck = stirred_plasma + steps(1, 0.01) + tight + order(2);
    const std::string seams = "Mesh/Periodic=" + first(dimension, {"xmax:xmin", "Y", "zmin : zmax"});
    EXPECT_LT(difference(run(deck + on_file(dimension, folder.write("m.msh", listing.as_gmsh())) + seams).last(),
                         run(deck + periodic_box(dimension, 2) + (simplex ? simplices : "")).last()),
              1e-10)
        << listing.shape.name();
  }
}

/// A pulse meets a dielectric of index 2: a third is reflected, and two thirds go on at half the speed.
TEST(MeshFiles, ARegionCanBeADielectricWindow) {
  const Folder folder;
  const Table sample = run(on_file(1, folder.write("m.msh", Listing(1, 80, false).as_gmsh())) + vacuum + order(4) + R"(
      Definitions/index/Right Half=2; Definitions/index/left half=1; Physics/em/Permittivity=index^2
      Initial Conditions/em.E_y=exp(-((x - 0.25)/0.05)^2); Initial Conditions/em.B_z=em.E_y
      Boundary Conditions/all/em=absorbing; Time/Method=ARK4;)" +
                           all_sides(1) + steps(200, 0.5))
                           .last();
  const auto exact = [](const Place& p) {
    return p.x < 0.5 ? -std::exp(-std::pow((p.x - 0.25) / 0.05, 2)) / 3
                     : 2 * std::exp(-std::pow((p.x - 0.625) / 0.025, 2)) / 3;
  };
  EXPECT_LT(error_of(sample, "em.E_y", exact), 1e-4);
}

const std::string still_gas = gas + steps(1, 1e-3) + "Initial Conditions/gas.n=1; Initial Conditions/gas.p=1;";

double volume_of(const std::string& script) {
  const Folder folder;
  const Outcome result = run(still_gas + "Mesh/File=" + gmsh_mesh(folder, script) + R"(
      Boundary Conditions/all/Sides=unnamed; Boundary Conditions/all/gas=slip; Output/Maxima/speed=abs(gas.u_x))");
  EXPECT_LT(largest(result.history().at("speed")), 1e-12) << script;
  return result.history().at("gas.mass")[0];
}

TEST(MeshFiles, CurvedCellsFollowTheBoundaryAndKeepGasAtRest) {
  const std::string disk = "Disk(1) = {0, 0, 0, 1}; Mesh.MeshSizeMax = 0.4;";
  const std::string curved = "Mesh.ElementOrder = 2;";
  const std::string quadrilaterals = "Mesh.SubdivisionAlgorithm = 1; Mesh.RecombineAll = 1;";
  EXPECT_LT(volume_of(disk), M_PI - 0.03);
  for (const std::string& options : {std::string("Mesh.MshFileVersion = 2.2; Mesh.Binary = 1;"), quadrilaterals,
                                     quadrilaterals + "Mesh.SecondOrderIncomplete = 1;"})
    EXPECT_NEAR(volume_of(text(disk, curved, options)), M_PI, 2e-4) << options;
  EXPECT_NEAR(volume_of("Sphere(1) = {0, 0, 0, 1}; Mesh.MeshSizeMax = 0.5; Mesh.Binary = 1;" + curved), 4 * M_PI / 3,
              4e-3);
  const std::string cylinder = disk + curved + quadrilaterals + R"(Mesh.SubdivisionAlgorithm = 0;
      Mesh.RecombinationAlgorithm = 2; Extrude {0, 0, 1} { Surface{1}; Layers{2}; Recombine; })";
  EXPECT_NEAR(volume_of(cylinder), M_PI, 1e-3);
  EXPECT_NEAR(volume_of(cylinder + "Mesh.SecondOrderIncomplete = 1;"), M_PI, 1e-3);
}

TEST(MeshFiles, GroupsMayOverlapAndRanksMayHaveNoCells) {
  const Folder folder;
  for (const char* version : {"2.2", "4.1"}) {
    const std::string path = gmsh_mesh(folder, text("Mesh.MshFileVersion = ", version, R"(;
        Rectangle(1) = {0, 0, 0, 1, 1}; Transfinite Curve{:} = 2; Transfinite Surface{1};
        Physical Curve("all, round") = {1:4}; Physical Curve(7) = {2};
        Physical Surface("one") = {1}; Physical Surface("other") = {1};)"));
    const Outcome result = run(still_gas + on_file(2, path) + R"(
        Boundary Conditions/all/Sides={"all, round"}; Boundary Conditions/all/gas=slip; Initial Conditions/gas.n=
        Initial Conditions/gas.n/one=2; Initial Conditions/gas.n/other=3
        Output/Boundary Fluxes/out/Sides=7; Output/Boundary Fluxes/out/Flux_x=5)");
    EXPECT_EQ(result.count("cells"), 2);
    EXPECT_NEAR(result.history().at("gas.mass")[1], 3, 1e-13);
    EXPECT_NEAR(result.history().at("out")[1], 5, 1e-13);
  }
}

const std::string walled_gas = still_gas + all_sides(2) + "Boundary Conditions/all/gas=slip;";

void expect_refused(const std::string& path, const std::string& words, const std::string& more = "") {
  expect_refusal(attempt("check", walled_gas + on_file(2, path) + more), words);
}

TEST(MeshFiles, FlawedCellsAreNamed) {
  const Folder folder;
  Listing listing(2, 2, false);
  std::swap(listing.cells[2].nodes[0], listing.cells[2].nodes[1]);
  expect_refused(folder.write("twisted.msh", listing.as_gmsh()), "cell 3 at");

  listing = Listing(2, 2, true);
  listing.points[4] = {0.5, 1.2, 0};
  expect_refused(folder.write("folded.msh", listing.as_gmsh()), "one of them is inverted");
  listing.points[4] = {0.5, 0.5, 0.1};
  expect_refused(folder.write("bent.msh", listing.as_gmsh()), "(0.5, 0.5, 0.1)");
  listing.points[4] = {0.5, 0.5, 0};
  std::swap(listing.cells[4].nodes[0], listing.cells[4].nodes[1]);
  const Outcome mirrored = run(walled_gas + on_file(2, folder.write("mirrored.msh", listing.as_gmsh())));
  EXPECT_THAT(Communicator().first_of(mirrored.errors), HasSubstr("cell 5 at"));
  EXPECT_NEAR(mirrored.history().at("gas.mass")[1], 1, 1e-13);
}

TEST(MeshFiles, WhatIsNotSupportedIsNamed) {
  const Folder folder;
  const std::string square = "Rectangle(1) = {0, 0, 0, 1, 1};";
  expect_refused(gmsh_mesh(folder, square + "Extrude {0, 0, 1} { Surface{1}; Layers{1}; Recombine; }"), "Prism 6");
  expect_refused(gmsh_mesh(folder, square + "Mesh.ElementOrder = 3;"), "Triangle 10");
  expect_refused(gmsh_mesh(folder, square + "Rectangle(2) = {2, 0, 0, 1, 1}; Recombine Surface{2};"), "of one kind");
  expect_refused(gmsh_mesh(folder, square + "Transfinite Curve{2} = 17;"), "meshed alike", "Mesh/Periodic=x");
  expect_refused(folder / "mesh.geo", ".msh");
  expect_refused(folder.write("script.msh", square), "$MeshFormat");
  expect_refused(folder / "none.msh", "cannot be read");
  const std::string good = folder.write("good.msh", Listing(2, 2, true).as_gmsh());
  expect_refused(good, "'left half'", "Physics/gas/Viscosity/lft=1");
  expect_refused(good, "no value for right half", "Physics/gas/Viscosity/left half=1");
  expect_refused(good, "for a box", "Mesh/Upper={1, 1}");
  expect_refused(good, "'xmin'", "Mesh/Periodic=xmn:xmax");
}

TEST(MeshFiles, ADamagedSectionIsRefused) {
  const Folder folder;
  std::string mesh = Listing(2, 2, true).as_gmsh();
  mesh.insert(mesh.find("$Nodes\n") + 7, "x");
  expect_refused(folder.write("damaged.msh", mesh), "damaged.msh: Gmsh cannot read it: a section of it is damaged");
}

TEST(MeshFiles, LongCutOffFilesAreRefused) {
  const Folder folder;
  const std::string disk = "Disk(1) = {0, 0, 0, 1}; Mesh.MeshSizeMax = 1;";
  Listing(2, 2, true).as_exodus(folder);
  gmsh_mesh(folder, disk, "text.msh");
  gmsh_mesh(folder, disk + "Mesh.Binary = 1;", "binary.msh");
  gmsh_mesh(folder, disk + "Mesh.MshFileVersion = 2.2;", "old.msh");
  for (const std::string name : {"text.msh", "binary.msh", "old.msh", "mesh.exo"}) {
    const std::string whole = folder.read(name);
    for (std::size_t size = 11; size + 1 < whole.size(); size += 1 + (whole.size() - size) / 12) {
      SCOPED_TRACE(text(name, " of ", size, " bytes"));
      expect_refused(folder.write("cut " + name, whole.substr(0, size)), "cut off");
    }
  }
}

TEST(MeshFiles, LongMultigridWorkStaysLevelOnUnstructuredTetrahedra) {
  const Folder folder;
  for (int p = 1; p <= 2; ++p) {
    const auto work = [&](int n) {
      const std::string path = gmsh_mesh(folder, text("Sphere(1) = {0, 0, 0, 0.5}; Mesh.MeshSizeMax = ", 1.0 / n, ";"));
      return iterations_per_solve(rough_light(n) + order(p) + "Mesh/File=" + path +
                                  "; Boundary Conditions/all/Sides=unnamed; Boundary Conditions/all/em=conductor");
    };
    const double fine = work(24 / p);
    EXPECT_LT(fine, 40) << p;
    EXPECT_LT(fine, 1.5 * work(12 / p)) << p;
  }
}

}  // namespace
}  // namespace larmor::test
