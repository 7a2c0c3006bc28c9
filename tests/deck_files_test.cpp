// YAML, includes, and the deck as run.

#include <regex>

#include "io/input_files.hpp"
#include "support/decks.hpp"

namespace larmor::test {
namespace {

using testing::HasSubstr;

const std::string yaml = R"(Definitions:
  size: 0.5
  wave: size*sin(2*pi*x)
Mesh:
  Cells: [4]
  Periodic: [x]
Physics:
  em: {Type: Maxwell, Conductivity: 1}
Terms:
  "*": implicit
  em.conduction: explicit
Initial Conditions:
  em.E_y: wave
Time:
  Final Time: 1.0
  Time Step: 0.5
)";

const std::string same = vacuum + steps(2, 1) + R"(Mesh/Cells=4; Mesh/Periodic=x; Physics/em/Conductivity=1
    Terms/em.conduction=explicit; Initial Conditions/em.E_y=0.5*sin(2*pi*x);)";

Outcome run_yaml(const std::string& pattern, const std::string& replacement) {
  const Folder folder;
  return attempt("run", "", folder.write("deck.yaml", std::regex_replace(yaml, std::regex(pattern), replacement)));
}

TEST(Yaml, IsReadAsPeopleSaveAndTypeIt) {
  const Table clean = run(same).history();
  const std::vector<std::pair<std::string, std::string>> habits{
      {"\n", "\r\n"},
      {"\n", "\r"},
      {"^Def", "\xEF\xBB\xBF%YAML 1.1\n--- # Alfvén\nDef"},
      {"^[^]*$", "ANONYMOUS:\n  " + std::regex_replace(yaml, std::regex("\n"), "\n  ")},
      {"\\[4\\]", "{4}"},
      {"\\[4\\]", "4"},
      {"\\[x\\]", "\n    - X"},
      {"Step: 0.5", "Step: '+.5E0'\nSolver:\n..."},
      {"size: 0.5([^]*)Step: 0.5", "size: &half 0.5$1Step: *half"},
      {"\\{Type: Maxwell,", "{<<: {Type: MAXWELL, Conductivity: 3},"}};
  for (const auto& [pattern, replacement] : habits) {
    const Outcome result = run_yaml(pattern, replacement);
    ASSERT_EQ(result.errors, "") << replacement;
    EXPECT_EQ(difference(result.history(), clean), 0) << replacement;
  }
}

TEST(Yaml, MistakesAreExplainedWithTheirLine) {
  expect_refusal(run_yaml("Time Step", "Time Stop"),
                 "deck.yaml:16: Time/Time Stop: unknown key. Did you mean 'Time Step'");
  expect_refusal(run_yaml("Time Step", "Interval"), "it belongs in Output");
  expect_refusal(run_yaml("Time Step", "Final Time"), "given twice");
  expect_refusal(run_yaml("\"\\*\"", "*.curl"), "put quotes");
  expect_refusal(run_yaml("y: wave", "y: x < 1 ? 1 : 0"), "deck.yaml:13");
  expect_refusal(run_yaml("\nTime:", "\n---\nTime:"), "a second");
  expect_refusal(run_yaml("Final Time: ", "Final Time:\u00A0"), "no-break spaces");
  expect_refusal(run_yaml("\\[4\\]", "[4"), "not valid at line");
  expect_refusal(run_yaml("^[^]*$", ""), "key: value");
}

TEST(Yaml, CommasThatCutAValueAreNamed) {
  expect_refusal(run_yaml("Conductivity: 1", "Conductivity: max(1, x)"), "after 'max(1'. Put quotes");
  expect_refusal(run_yaml("Conductivity: 1", "Conductivity: 1,5"), "decimal points");
  expect_refusal(run_yaml("\\[4\\]", "[4]\n  Upper: [2,5]"), "Mesh/Upper: this has 2 coordinates for a mesh in 1D");
  expect_refusal(run_yaml("\\[4\\]", "[4, 4]\n  Upper: [2,5, 1]"), "write a point");
  EXPECT_EQ(run_yaml("\\[4\\]", "[4]\n  Upper: [1, 2, 3]").errors, "");
}

TEST(Yaml, AMergeTakesEntriesWholeAndTheFirstOfSeveral) {
  Entry deck = parse_yaml_deck(R"(
a: &a {kind: 1, term: {source: 1, flux: 1}}
b: &b {kind: 2, more: 2}
own: {<<: *a, term: {source: 3}}
both: {<<: [*a, *b]})",
                               "deck");
  const auto shown = [&](const char* name) {
    return std::regex_replace(to_xml(*deck.child(name)), std::regex(R"(<P\w+ name=|type="int" value=|[\s"/>]|</P\w+)"),
                              "");
  };
  EXPECT_EQ(shown("own"), "ownkind1termsource3");
  EXPECT_EQ(shown("both"), "bothkind1termsource1flux1more2");
  EXPECT_THROW(parse_yaml_deck("a: {<<: [1]}\nb: 1", "deck"), InputError);
}

TEST(Include, AHeadingOverCommentsRemovesNothing) {
  const Folder folder;
  folder.write("base.yaml", yaml);
  const auto with = [&](const std::string& heading) {
    return attempt("run", "", folder.write("deck.yaml", "Include: base.yaml\nInitial Conditions:" + heading));
  };
  expect_refusal(with("\n#  em.E_y: 3\n"), "deck.yaml:2: 'Initial Conditions' has only comments");
  expect_refusal(with("  # em.E_y: 3\n"), "has only comments");
  EXPECT_GT(with(" {}\n#  em.E_y: 3\n").history().at("energy")[0], 0.01);
  for (const char* removal : {" null\n#  em.E_y: 3\n", "\n# from rest\n"})
    EXPECT_EQ(with(removal).history().at("energy")[0], 0);
}

TEST(Yaml, TextIsUtf8ButForComments) {
  EXPECT_EQ(run_yaml("^Def", "# Alfv\xE9n\nDef").errors, "");
  expect_refusal(run_yaml("Time:\n", "Output: {Integrals: {\xE9nergie: 1}}\nTime:\n"),
                 "deck.yaml:14: the name '\xE9nergie' is not UTF-8");
  expect_refusal(run_yaml("Time:\n", "Output: {Integrals: {\"a\\x01\": 1}}\nTime:\n"), "control character 1");
  expect_refusal(call({"run", "caf\xE9.xml"}), "is not UTF-8");
}

TEST(Yaml, SizeAndNestingHaveLimits) {
  expect_refusal(run_yaml("\\[4\\]", std::string(10'000, '[')), "nested");
  std::string laughs = "a0: &a0 {x: 1, y: 1}\n";
  for (int i = 1; i < 30; ++i) laughs += text("a", i, ": &a", i, " {x: *a", i - 1, ", y: *a", i - 1, "}\n");
  expect_refusal(run_yaml("^Def", laughs + "Def"), "entries");
}

TEST(DeckAsRun, IsReadAtTheGreatestNesting) {
  Entry deck{"", "", true};
  apply_setting(deck, joined(Names(max_deck_nesting, "a"), "/") + "=1");
  EXPECT_EQ(to_xml(parse_xml_deck(to_xml(deck), "deck")), to_xml(deck));
}

TEST(Include, LaysADeckOverOthers) {
  const Folder folder;
  folder.write("base/light.yaml", yaml);
  folder.write("base/steps.xml", R"(<ParameterList><Parameter name="Include" value="light.yaml"/>
      <ParameterList name="Time"><Parameter name="Time Step" value="0.1"/></ParameterList></ParameterList>)");
  const std::string scan = folder.write("scan.yml", R"(
Definitions: {half: 0.125, size: 2*half}
Include: base/steps.xml
Terms: {"*": explicit}
Time: {Time Step: , CFL: 0.5}
)");
  EXPECT_EQ(difference(attempt("run", "", scan).history(),
                       run(same + R"(Initial Conditions/em.E_y=0.25*sin(2*pi*x); Terms/*=explicit
                                     Time/Time Step=; Time/CFL=0.5)")
                           .history()),
            0);
  expect_refusal(attempt("run", "Physics/em/Type=", scan), "light.yaml:8");
  folder.write("base/light.yaml", "Include: [../scan.yml]");
  expect_refusal(attempt("run", "", scan), "includes itself");
}

TEST(Include, ASharedBaseIsLaidOnce) {
  const Folder folder;
  folder.write("base.yaml", "Definitions: {a: 1, b: 1}\nOutput: {Fields: false, Interval: 1}");
  folder.write("first.yaml", "Include: base.yaml\nDefinitions: {a: 2}");
  folder.write("second.yaml", "\uFEFFInclude: ./base.yaml\nDefinitions: {b: 3}\nOutput: {Fields: }");
  Entry deck = read_deck(Communicator(),
                         folder.write("both.yaml", "Include: [first.yaml, second.yaml]\nOutput: {Interval: null}"));
  EXPECT_EQ(deck.child("Definitions")->child("a")->value, "2");
  EXPECT_EQ(deck.child("Definitions")->child("b")->value, "3");
  EXPECT_TRUE(deck.child("Output")->is_list);
  EXPECT_TRUE(deck.child("Output")->children.empty());
}

TEST(Include, WhatWouldChangeNothingIsRefused) {
  const Folder folder;
  const std::string base = folder.write("light.yaml", yaml);
  const auto with_definition = [&](const std::string& name) {
    return attempt("graph", "", folder.write("scan.yaml", "Include: light.yaml\nDefinitions: {" + name + ": 1}"));
  };
  expect_refusal(with_definition("sise"), "scan.yaml:2: nothing uses the definition 'sise'. Did you mean 'size'");
  EXPECT_EQ(with_definition("spare").status, 0);
  expect_refusal(attempt("graph", "Include=scan.yaml", base), "--set cannot give an Include");
}

TEST(DeckAsRun, CanBeBuiltOnWithoutLosingItsResultsOrACopy) {
  const Outcome first = run(same);
  Entry scan = read_deck(Communicator(), first.folder->write("scan.yaml", "Include: out/deck.xml"));
  EXPECT_EQ(scan.child("Output")->child("Directory"), nullptr);
  const std::string copy = first.folder->read("out/deck.xml") + "<!-- mine -->";
  const std::string path = first.folder->write("mine/deck.xml", copy);
  for (int i = 0; i < 2; ++i) EXPECT_EQ(call({"run", path}).status, 0);
  EXPECT_EQ(first.folder->read("mine/deck.xml"), copy);
}

TEST(DeckAsRun, HasTheDefaultsAndReproducesTheRun) {
  const Folder folder;
  folder.write("rates", "0.1 1\n2 4");
  const std::string deck = folder.write("deck.yaml", R"(
Physics:
  r: {Type: Reaction, Reactants: [a], Products: [a], Rate Table: rates, Table Argument: a.T, Energy Cost: 0.1}
Output:
  Integrals: {"<a & \"b\">\tc": x < 0.5 && y > 0.5}
Solver:
  Belos: {Num Blocks: 20, Convergence Tolerance: 1e-3}
)");
  const Outcome first =
      attempt("run", stirred_plasma + periodic_box(2, 2) + steps(2, 0.01) + "Terms/*.electric=auto", deck);
  ASSERT_EQ(first.status, 0) << first.errors;
  const std::string as_run = first.folder->read("out/deck.xml");
  for (const char* entry : {R"("Method" type="string" value="ARK3")", R"("Order" type="int" value="2")",
                            R"("Gamma" type="string" value="5/3")", R"("a.flux" type="string" value="explicit")",
                            R"("Nonlinear Tolerance" type="double" value="1e-06")"})
    EXPECT_THAT(as_run, HasSubstr(entry));
  const Outcome second = attempt("run", "", *first.folder / "out/deck.xml");
  EXPECT_EQ(second.folder->read("out/history.csv"), first.folder->read("out/history.csv"));
  EXPECT_EQ(second.folder->read("out/deck.xml"), as_run);
}

TEST(DeckAsRun, LeavesAUsersOwnDeckWhereItIs) {
  const Folder folder;
  folder.write("light.yaml", yaml);
  const std::string own = R"(<ParameterList><Parameter name="Include" value="light.yaml"/></ParameterList>)";
  EXPECT_EQ(call({"run", folder.write("deck.xml", own), "--output", folder / "."}).status, 0);
  EXPECT_EQ(folder.read("deck.xml"), own);
  EXPECT_THAT(folder.read("deck-as-run.xml"), HasSubstr("Maxwell"));
}

}  // namespace
}  // namespace larmor::test
