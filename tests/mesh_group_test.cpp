// The groups of mesh files, as other tools write them and as people draw them.

#include <exodusII.h>
#include <sys/resource.h>

#include <clocale>
#include <cmath>

#include "support/decks.hpp"
#include "support/meshes.hpp"

extern "C" int omp_get_max_threads() __attribute__((weak));
extern "C" void omp_set_num_threads(int) __attribute__((weak));

namespace larmor::test {
namespace {

using testing::HasSubstr;

std::string held_at(const std::string& side, const std::string& value) {
  const std::string list = "Boundary Conditions/" + side + "/";
  return text(list, "Sides=", side, ";", list, "c=prescribed;", list, "c.u=", value, ";");
}

std::string insulating(const std::string& sides) {
  return "Boundary Conditions/rest/Sides=" + sides + "; Boundary Conditions/rest/c=insulated;";
}

/// Steady conduction from 1 on the side `left` to 0 on `right`.
std::string conduction_in(const std::string& path) {
  return scalar + diffusing("c", "1") + tight + "Mesh/File=" + path + ";" + held_at("left", "1") +
         held_at("right", "0");
}

const std::string converted = R"($MeshFormat
2.2 0 8
$EndMeshFormat
$PhysicalNames
3
1 1 "left"
1 2 "right"
2 3 "glass"
$EndPhysicalNames
$Nodes
6
1 0 0 0
2 1 0 0
3 2 0 0
4 0 1 0
5 1 1 0
6 2 1 0
$EndNodes
$Elements
5
1 1 2 1 0 1 4
2 1 2 2 0 3 6
3 1 2 0 0 1 2
4 3 2 3 0 1 2 5 4
5 3 2 4 0 2 3 6 5
$EndElements
)";

TEST(GmshGroups, ComeFromTheElementsOwnTagsAmongAnySections) {
  const Folder folder;
  for (const std::string& file : {converted, "\uFEFF$Notes\n$Nodes\n$EndNotes\n" + converted + "$Tool\n1\n$EndTool"}) {
    const std::string deck = conduction_in(folder.write("mesh.msh", file)) + insulating("unnamed") +
                             "Output/Integrals/part/glass=c.u; Output/Integrals/part/4=0";
    EXPECT_NEAR(final_value(deck, "part"), 0.75, 1e-10);
  }
}

TEST(GmshGroups, ReadingLeavesTheProcessAsItWas) {
  const Folder folder;
  const std::string deck = conduction_in(folder.write("mesh.msh", converted)) + insulating("unnamed");
  const auto settings = [] {
    rlimit stack{};
    getrlimit(RLIMIT_STACK, &stack);
    Names all{std::setlocale(LC_ALL, nullptr), text(stack.rlim_cur),
              text(omp_get_max_threads != nullptr ? omp_get_max_threads() : 0)};
    for (char** entry = environ; *entry != nullptr; ++entry) all.emplace_back(*entry);
    return all;
  };
  rlimit stack{};
  getrlimit(RLIMIT_STACK, &stack);
  stack.rlim_cur = std::min<rlim_t>(stack.rlim_cur, 8 << 20);
  setrlimit(RLIMIT_STACK, &stack);
  std::setlocale(LC_ALL, "C");
  if (omp_set_num_threads != nullptr) omp_set_num_threads(3);
  const Names before = settings();
  EXPECT_EQ(attempt("graph", deck).errors, "");
  EXPECT_EQ(settings(), before);
}

/// Two unit squares or cubes along x, whose sides at x = 0, 1 and 2 are left, middle and right.
std::string two_blocks(int dimension, const std::string& joint = "Coherence;") {
  const std::string face = dimension == 2 ? "Curve" : "Surface";
  std::string script = dimension == 2 ? "Rectangle(1) = {0, 0, 0, 1, 1}; Rectangle(2) = {1, 0, 0, 1, 1};"
                                      : "Box(1) = {0, 0, 0, 1, 1, 1}; Box(2) = {1, 0, 0, 1, 1, 1};";
  script += text(joint, "Physical ", dimension == 2 ? "Surface" : "Volume", "(9) = {1, 2}; Mesh.MeshSizeMax = 0.4;");
  for (const auto& [name, x] : {std::pair{"left", 0}, {"middle", 1}, {"right", 2}}) {
    if (x == 1 && joint.empty()) continue;
    script += text("Physical ", face, "(\"", name, "\") = ", face, " In BoundingBox{", x - 0.01, ", -1, -1, ", x + 0.01,
                   ", 2, 2};");
  }
  return script;
}

TEST(Plates, AreSidesOnlyIfTheDeckGivesThemACondition) {
  const Folder folder;
  for (const auto& [dimension, options] :
       {std::pair{2, ""}, {2, "Mesh.RecombineAll = 1; Mesh.ElementOrder = 2;"}, {3, "Mesh.MshFileVersion = 2.2;"}}) {
    const std::string deck =
        conduction_in(gmsh_mesh(folder, two_blocks(dimension) + options)) + "Output/Integrals/near=x < 1 ? c.u : 0;";
    const Outcome passed_over = run(deck + insulating("unnamed"));
    EXPECT_THAT(passed_over.out, HasSubstr("if the deck names them: middle"));
    EXPECT_NEAR(passed_over.history().at("near").back(), 0.75, 1e-9);
    const Outcome grounded = run(deck + insulating("unnamed") + held_at("middle", "0") + R"(
        Output/Boundary Fluxes/in/Sides=middle; Output/Boundary Fluxes/in/Flux_x=-dx(c.u))");
    EXPECT_THAT(grounded.out, HasSubstr("inside the mesh: middle"));
    EXPECT_NEAR(grounded.history().at("near").back(), 0.5, 1e-9);
    EXPECT_NEAR(grounded.history().at("in").back(), 1, 1e-8);
    const Table insulated = run(deck + insulating("{unnamed, MIDDLE}")).history();
    EXPECT_NEAR(insulated.at("near").back(), 1, 1e-9);
    EXPECT_NEAR(insulated.at("total").back(), 1, 1e-9);
    expect_refusal(attempt("check", deck + insulating("{unnamed, midle}")), "Did you mean 'middle'");
    expect_refusal(attempt("check", deck + insulating("unnamed") +
                                        "Output/Boundary Fluxes/in/Sides=middle; Output/Boundary Fluxes/in/Flux_x=1"),
                   "has faces inside the mesh");
  }
}

/// A strip of half the height stands across a channel with a unit drop of potential. Between walls a apart, a gap g
/// adds (2 a / pi) ln csc(pi g / 2 a) to the length.
TEST(Plates, AFreeEdgeLetsCurrentRound) {
  const Folder folder;
  const std::string channel =
      R"(Rectangle(1) = {-2, 0, 0, 4, 1}; Point(11) = {0, 0, 0}; Point(12) = {0, 0.5, 0}; Line(11) = {11, 12};
      BooleanFragments{Surface{1}; Delete;}{Curve{11}; Delete;} Physical Surface(9) = Surface{:};
      Physical Curve("left") = Curve In BoundingBox{-3, -1, -1, -1.9, 2, 1}; Physical Curve("right") = Curve In BoundingBox{1.9, -1, -1, 3, 2, 1};
      Physical Curve("strip") = Curve In BoundingBox{-0.1, -1, -1, 0.1, 2, 1}; Mesh.MeshSizeMax = 0.25;)";
  const std::string conditions = insulating("{unnamed, strip}") + "Output/Integrals/power=dx(c.u)^2 + dy(c.u)^2";
  const std::string fine = gmsh_mesh(
      folder,
      channel +
          R"geo(Field[1] = MathEval; Field[1].F = "2e-4 + 0.4*Sqrt(x^2 + (y - 0.5)^2)"; Background Field = 1;)geo");
  EXPECT_NEAR(1 / final_value(conduction_in(fine) + conditions, "power"), 4 - 4 / M_PI * std::log(std::sin(M_PI / 4)),
              1e-3);
}

TEST(Plates, KeepAPlasmasLawsAcrossASeamAndWithSliversOnTheirRim) {
  const Folder folder;
  const std::string across_seam = R"(Rectangle(1) = {0, 0, 0, 0.5, 1}; Rectangle(2) = {0.5, 0, 0, 0.5, 1}; Coherence;
      Transfinite Curve{:} = 4; Transfinite Surface{:}; Physical Surface(9) = {1, 2};
      Physical Curve("plate") = Curve In BoundingBox{0.4, -1, -1, 0.6, 2, 1};)";
  const std::string floating = R"(Box(1) = {0, 0, 0, 1, 1, 1}; Rectangle(11) = {0.3, 0.3, 0.5, 0.4, 0.4};
      Transfinite Curve{13:16} = 3; Transfinite Surface{11}; Surface{11} In Volume{1};
      Physical Volume(9) = {1}; Physical Surface("plate") = {11}; Mesh.MeshSizeMin = 1;)";
  for (const auto& [script, sides] :
       {std::pair{across_seam, "plate; Mesh/Periodic={x, y}"}, {floating, "{plate, unnamed}"}}) {
    const Table history = run(stirred_plasma + order(1) + steps(2, 0.004) + tight + plasma_walls +
                              "Mesh/File=" + gmsh_mesh(folder, script) + "; Boundary Conditions/all/Sides=" + sides)
                              .history();
    EXPECT_LT(drift(history.at("a.mass")), 1e-12) << sides;
    EXPECT_LT(largest(history.at("gauss")), 1e-9) << sides;
    EXPECT_LT(largest(history.at("div_b")), 1e-11) << sides;
  }
}

TEST(Plates, OneFaceWideAreRefused) {
  const Folder folder;
  const std::string path =
      gmsh_mesh(folder, R"(Rectangle(1) = {0, 0, 0, 1, 1}; Point(11) = {0.5, 0.4, 0}; Point(12) = {0.5, 0.6, 0};
      Line(11) = {11, 12}; Transfinite Curve{11} = 2; Curve{11} In Surface{1}; Physical Surface(9) = {1}; Physical Curve("strip") = {11};)");
  expect_refusal(attempt("check", scalar + "Mesh/File=" + path + ";" + insulating("{unnamed, strip}")),
                 "only one face wide");
}

TEST(Plates, ThatAreNotEmbeddedAreRefused) {
  const Folder folder;
  const auto with_strip_at = [&](double x) {
    return scalar + insulating("{unnamed, strip}") + "Mesh/File=" +
           gmsh_mesh(
               folder,
               text(
                   "Rectangle(1) = {0, 0, 0, 1, 1}; Point(11) = {", x, ", 0.2, 0}; Point(12) = {", x,
                   R"(, 0.8, 0}; Line(11) = {11, 12}; Physical Surface(9) = {1}; Physical Curve("strip") = {1, 11};)"));
  };
  expect_refusal(attempt("graph", with_strip_at(0.5)), "the group 'strip' passes through cells");
  EXPECT_EQ(attempt("graph", with_strip_at(1.5)).status, 0);
}

TEST(Parts, ThatTouchWithoutBeingFusedAreRefusedUnlessAWallIsNamed) {
  const Folder folder;
  for (const std::string& script :
       {two_blocks(2, ""), two_blocks(3, ""), two_blocks(2, "") + "Transfinite Curve{2} = 8;"})
    expect_refusal(attempt("check", conduction_in(gmsh_mesh(folder, script)) + insulating("unnamed")),
                   "without being joined");
  const Outcome walled = run(conduction_in(gmsh_mesh(folder, two_blocks(2, " "))) + insulating("{unnamed, middle}"));
  EXPECT_THAT(Communicator().first_of(walled.errors), HasSubstr("middle is a wall between them"));
}

TEST(Seams, RotatedCopiesAreNamed) {
  const Folder folder;
  for (const char* angle : {"Pi/2", "Pi"}) {
    const std::string path = gmsh_mesh(
        folder, text(R"(Point(1) = {1, 0, 0}; Point(2) = {2, 0, 0}; Line(1) = {1, 2}; Transfinite Curve{1} = 3;
        made[] = Extrude {{0, 0, 1}, {0, 0, 0}, )",
                     angle, R"(} { Curve{1}; Layers{6}; Recombine; };
        Physical Surface(9) = {made[1]}; Physical Curve("first") = {1}; Physical Curve("second") = {made[0]};)"));
    expect_refusal(
        attempt("check", scalar + "Mesh/Periodic=first:second; Mesh/File=" + path + ";" + insulating("unnamed")),
        "rotated");
  }
}

struct ExodusPart {
  ex_entity_type kind;
  std::string name;
  std::vector<std::int64_t> entries;  ///< Nodes, or the elements of a side set.
  std::vector<std::int64_t> sides{};
  std::string element{};
  int nodes_per_element = 0;
};

/// Its nodes are 1, 2 and 3 at y = 0, and 4, 5 and 6 at y = 1, and all its ids are over 2^31.
std::string exodus_strip(const Folder& folder, int axes, const std::vector<ExodusPart>& parts) {
  return Communicator().on_root([&] {
    constexpr std::int64_t first_id = 3'000'000'000;
    std::string path = folder / "strip.exo";
    int word = sizeof(double);
    const int file = ex_create(
        path.c_str(), EX_CLOBBER | EX_NETCDF4 | EX_NOCLASSIC | EX_ALL_INT64_DB | EX_ALL_INT64_API, &word, &word);
    std::map<ex_entity_type, int> counts;
    std::vector<std::int64_t> ids;
    for (const ExodusPart& part : parts) {
      ++counts[part.kind];
      for (std::size_t i = 0; part.kind == EX_ELEM_BLOCK && i < part.entries.size(); i += part.nodes_per_element)
        ids.push_back(first_id + std::int64_t(ids.size()));
    }
    ex_put_init(file, "", axes, 6, std::int64_t(ids.size()), counts[EX_ELEM_BLOCK], counts[EX_NODE_SET],
                counts[EX_SIDE_SET]);
    ex_put_coord(file, Column{0, 1, 2, 0, 1, 2}.data(), Column{0, 0, 0, 1, 1, 1}.data(), Column(6).data());
    ex_put_id_map(file, EX_ELEM_MAP, ids.data());
    std::int64_t id = first_id;
    for (const ExodusPart& part : parts) {
      const auto size = static_cast<std::int64_t>(part.entries.size());
      if (part.kind == EX_ELEM_BLOCK) {
        ex_put_block(file, part.kind, ++id, part.element.c_str(), size / part.nodes_per_element, part.nodes_per_element,
                     0, 0, 0);
        ex_put_conn(file, part.kind, id, part.entries.data(), nullptr, nullptr);
      } else {
        ex_put_set_param(file, part.kind, ++id, size, 0);
        ex_put_set(file, part.kind, id, part.entries.data(), part.sides.empty() ? nullptr : part.sides.data());
      }
      ex_put_name(file, part.kind, id, part.name.c_str());
    }
    ex_close(file);
    return path;
  });
}

TEST(ExodusGroups, AreReadAsEachWriterGivesThem) {
  const auto quadrilaterals = [](const char* type) {
    return ExodusPart{EX_ELEM_BLOCK, "plate", {1, 2, 5, 4, 2, 3, 6, 5}, {}, type, 4};
  };
  const ExodusPart triangles{EX_ELEM_BLOCK, "plate", {4, 1, 5, 1, 2, 5, 2, 3, 6, 2, 6, 5}, {}, "TRI3", 3};
  const auto left = [](std::int64_t element, std::int64_t side) {
    return ExodusPart{EX_SIDE_SET, "left", {element}, {side}};
  };
  const auto right = [](std::int64_t element, std::int64_t side) {
    return ExodusPart{EX_SIDE_SET, "right", {element}, {side}};
  };
  const std::map<std::string, std::pair<int, std::vector<ExodusPart>>> files{
      {"triangles of Cubit",
       {3, {triangles, left(1, 3), right(3, 4), {EX_SIDE_SET, "top", {1, 2, 3, 4}, {1, 1, 1, 1}}}}},
      {"triangles of libMesh", {3, {triangles, left(1, 1), right(3, 2)}}},
      {"third sides of libMesh",
       {3, {{EX_ELEM_BLOCK, "plate", {1, 5, 4, 1, 2, 5, 6, 2, 3, 2, 6, 5}, {}, "TRI3", 3}, left(1, 3), right(3, 3)}}},
      {"third sides of Cubit",
       {3, {{EX_ELEM_BLOCK, "plate", {4, 1, 5, 1, 2, 5, 3, 6, 2, 2, 6, 5}, {}, "TRI3", 3}, left(1, 3), right(3, 3)}}},
      {"shells", {3, {quadrilaterals("SHELL4"), left(1, 6), right(2, 4)}}},
      {"quadrilaterals in space", {3, {quadrilaterals("QUAD4"), left(1, 4), right(2, 2)}}},
      {"node sets",
       {2,
        {quadrilaterals("QUAD4"),
         {EX_NODE_SET, "left", {4, 1}},
         {EX_NODE_SET, "right", {3, 6}},
         {EX_NODE_SET, "all", {1, 2, 3, 4, 5, 6}}}}},
      {"boundary blocks",
       {2,
        {{EX_ELEM_BLOCK, "left", {1, 4}, {}, "BAR2", 2},
         quadrilaterals("QUAD4"),
         {EX_ELEM_BLOCK, "pin", {2}, {}, "SPHERE", 1},
         right(3, 2)}}},
      {"bars", {1, {{EX_ELEM_BLOCK, "rod", {1, 2, 2, 3}, {}, "BAR2", 2}, left(1, 1), right(2, 2)}}}};
  const Folder folder;
  for (const auto& [name, file] : files) {
    const std::string deck =
        conduction_in(exodus_strip(folder, file.first, file.second)) + (file.first > 1 ? insulating("unnamed") : "");
    EXPECT_NEAR(final_value(deck + "Output/Integrals/error=(c.u - 1 + x/2)^2", "error"), 0, 1e-18) << name;
  }
  const std::string path =
      exodus_strip(folder, 2, {quadrilaterals("QUAD4"), {EX_NODE_SET, "left", {1, 4, 3}}, right(2, 2)});
  expect_refusal(attempt("check", conduction_in(path) + insulating("unnamed")), "on none of its boundary faces");
}

}  // namespace
}  // namespace larmor::test
