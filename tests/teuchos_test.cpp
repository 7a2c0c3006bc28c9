// Decks pass between Teuchos and Larmor, and the lists of Belos and MueLu mean what they mean there.

#include <Teuchos_StandardParameterEntryValidators.hpp>
#include <Teuchos_TwoDArray.hpp>
#include <Teuchos_XMLParameterListCoreHelpers.hpp>

#include "support/decks.hpp"
#include "support/parameters.hpp"

namespace larmor::test {
namespace {

TEST(Teuchos, WhatItWritesIsRead) {
  Teuchos::ParameterList list = parameters_of(decaying_scalar + steps(1, 0.5) + "Terms/*=explicit");
  Teuchos::TwoDArray<double> heun(2, 2, 0.0);
  heun(1, 0) = 1;
  list.sublist("Time")
      .sublist("Tableau")
      .set("Order", 2)
      .set("Explicit A", heun)
      .set("Explicit b", Teuchos::Array<double>(2, 0.5));
  list.sublist("Mesh").set(
      "Cell Type", "tensor", "The shape",
      Teuchos::rcp(new Teuchos::StringValidator(Teuchos::tuple<std::string>("tensor", "simplex"))));
  list.sublist("Time").set("Final Time", 0.01).set("Time Step", 0.01);
  std::ostringstream written;
  Teuchos::writeParameterListToXmlOStream(list, written);
  const Folder folder;
  for (const std::string no : {"0", "no", "NO", "off"}) {
    const Outcome result = attempt("run", "Output/Fields=" + no, folder.write("deck.xml", written.str()));
    ASSERT_EQ(result.errors, "");
    EXPECT_NEAR(result.history().at("total").back(), 1 - 0.01 + 0.01 * 0.01 / 2, 1e-14);
    EXPECT_EQ(result.folder->read("out/fields.pvd"), "");
  }
}

TEST(Teuchos, ReadsTheSameValuesFromTheDeckAsRun) {
  const Folder folder;
  const std::string typed = folder.write("deck.xml", R"xml(<ParameterList><ParameterList name="Time">
      <Parameter name="Final Time" type="double" value="1"/><Parameter name="Time Step" type="int" value="1"/>
      </ParameterList><ParameterList name="Mesh"><Parameter name="Upper" type="Array(int)" value="{1}"/></ParameterList>
      <ParameterList name="Definitions"><Parameter name="long" value="1 +&#10;2 > 1"/></ParameterList></ParameterList>)xml");
  const Outcome result = attempt("run", decaying_scalar + R"(Definitions/n0=10000000000; Physics/c/d/Source=-c.u/n0
      Time/Final Time=2*pi; Time/Time Step=2.5; Mesh/Upper={1.5}; Output/Fields=off; Output/Interval=3; Output/Integrals/ω<"=1)",
                                 typed);
  ASSERT_EQ(result.errors, "");
  const auto list = Teuchos::getParametersFromXmlString(result.folder->read("out/deck.xml"));
  EXPECT_EQ(list->sublist("Definitions").get<double>("n0"), 1e10);
  EXPECT_EQ(list->sublist("Definitions").get<std::string>("long"), "1 +\n2 > 1");
  EXPECT_EQ(list->sublist("Time").get<std::string>("Final Time"), "2*pi");
  EXPECT_EQ(list->sublist("Time").get<double>("Time Step"), 2.5);
  EXPECT_EQ(list->sublist("Mesh").get<Teuchos::Array<double>>("Upper").at(0), 1.5);
  EXPECT_EQ(list->sublist("Mesh").get<Teuchos::Array<int>>("Cells").at(0), 4);
  EXPECT_EQ(list->sublist("Output").get<double>("Interval"), 3);
  EXPECT_TRUE(list->sublist("Output").sublist("Integrals").isParameter("ω<\""));
}

/// u = x (1 - x) / 2, which the elements of order 2 hold.
const std::string warm_plate = scalar + diffusing("c", "1") + box(2, 40) + R"(Mesh/Periodic=y; Physics/c/heat/Source=1
    Boundary Conditions/all/Sides={xmin, xmax}; Boundary Conditions/all/c=prescribed; Boundary Conditions/all/c.u=0;)";

double iterations_with(const std::string& library, const std::string& settings) {
  std::string deck = warm_plate + by_multigrid;
  for (const std::string& setting : settings_of(settings)) deck += text("Solver/", library, "/", setting, ";");
  const Outcome result = run(deck);
  EXPECT_NEAR(result.history().at("total").back(), 1.0 / 12, 1e-7) << settings;
  return result.count("linear_iterations") / result.count("linear_solves");
}

TEST(Belos, TakesItsOwnParameters) {
  for (const char* settings :
       {"Orthogonalization Constant=1", "Orthogonalization=ICGS", "Orthogonalization=IMGS", "Flexible Gmres=no",
        "Explicit Residual Test=true; Timer Label=1", "Num Blocks=3; Maximum Restarts=1e3"})
    EXPECT_LT(iterations_with("Belos", settings), 20) << settings;
  EXPECT_GT(iterations_with("Belos", "Convergence Tolerance=1e-12"),
            2 * iterations_with("Belos", "Convergence Tolerance=1e-2"));
}

TEST(MueLu, TakesItsOwnParameters) {
  for (const char* settings :
       {"smoother: type=RELAXATION", "smoother: type=RELAXATION; smoother: params/relaxation: damping factor=1",
        "smoother: pre type=ILUT; smoother: post type=ILUT", "smoother: params/chebyshev: ratio eigenvalue=20",
        "aggregation: drop tol=0", "aggregation: drop scheme=distance laplacian; aggregation: drop tol=0.01",
        "level 1/smoother: type=RELAXATION; coarse: max size=20",
        "repartition: enable=true; repartition: start level=1; repartition: min rows per proc=100"})
    EXPECT_LT(iterations_with("MueLu", settings), 40) << settings;
}

TEST(Check, NamesMistakesInTheListsOfBelosAndMueLu) {
  const std::vector<std::pair<std::string, std::string>> mistakes{
      {"Belos/Num Blockz=5", "Did you mean 'Num Blocks'"},
      {"Belos/Num Blocks=2.5", "whole number"},
      {"Belos/Orthogonalization=Gram", "Solver/Belos"},
      {"Belos/Convergence Tolerance=1e-3; Solver/Linear Tolerance=1e-4", "Give one of them"},
      {"MueLu/smoother: typ=ILUT", "Did you mean 'smoother: type'"},
      {"MueLu/level 1/smoother: typ=ILUT", "Did you mean 'smoother: type'"},
      {"MueLu/smoother: params/chebyshev: degre=3", "Did you mean 'chebyshev: degree'"},
      {"MueLu/smoother: type=SMOOTH", "Solver/MueLu"}};
  for (const auto& [mistake, words] : mistakes)
    expect_refusal(attempt("check", text(decaying_scalar, steps(1, 1), "Terms/*=explicit; Solver/", mistake)), words);
}

}  // namespace
}  // namespace larmor::test
