#include "assembly/graph/dag.hpp"

#include <gmock/gmock.h>

#include <Teuchos_TimeMonitor.hpp>

#include "assembly/graph/dag_order.hpp"
#include "larmor/detail/assembly/graph/basic_nodes.hpp"
#include "larmor/detail/core/error.hpp"
#include "mesh/box.hpp"

namespace larmor {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::ThrowsMessage;

/// The nodes that run when `rate` is the source of a scalar u.
Names order_of(const std::vector<std::pair<std::string, std::string>>& formulas) {
  const auto domain = std::make_shared<Domain>(make_box_mesh(Communicator(), Box{{3}}), 1);
  const LayoutPtr layout = make_layout(make_field("u", std::make_shared<Space>(domain, Family::hgrad, 1)));
  std::vector<Node> closures;
  closures.reserve(formulas.size());
  for (const auto& [name, source] : formulas) closures.push_back(formula_node(name, Expression::parse(source)));
  const Dag dag(*layout, *layout, Place::cell, closures, {{supply_node("term", "rate", "u", 1)}});
  Names names;
  for (const Dag::Vertex& vertex : dag.vertices()) names.push_back(vertex.node.name);
  return names;
}

auto refusal(const std::vector<std::pair<std::string, std::string>>& formulas) {
  return [formulas] { order_of(formulas); };
}

TEST(Dag, OrdersAndPrunes) {
  EXPECT_EQ(order_of({{"rate", "b + a"}, {"unused", "u"}, {"b", "2*a"}, {"a", "u*x"}}),
            (Names{"a", "b", "rate", "term"}));
}

TEST(Dag, KnowsWhichComponentsMeetAndWhatAFieldNeeds) {
  const auto domain = std::make_shared<Domain>(make_box_mesh(Communicator(), Box{{3}}), 1);
  const auto space = std::make_shared<Space>(domain, Family::hgrad, 1);
  const Layout layout(domain, {make_field("u", space), make_field("v", space)});
  const auto formula = [](const char* name, const char* source) {
    return formula_node(name, Expression::parse(source));
  };
  const Dag dag(layout, layout, Place::cell,
                {formula("f_x", "dx(u)"), formula("f_y", "u"), formula("f_z", "x"), components_node("f")},
                {{flux_node("flux", "f", "u")}, {supply_node("growth", "v", "v", 1)}});
  const Dag part = dag.part_for({layout.fields().front()});
  EXPECT_EQ(part.vertices().size(), dag.vertices().size() - 1);
  std::vector<std::pair<int, Derivative>> entries;
  for (const auto& [to, from] : part.couplings()) entries.emplace_back(to.entry, from.operand.derivative);
  EXPECT_THAT(entries, testing::ElementsAre(std::pair{0, Derivative::gradient}, std::pair{1, Derivative::value}));
}

TEST(Dag, NamesWhatIsMissing) {
  EXPECT_THAT(refusal({{"rate", "presure"}, {"pressure", "u"}}),
              ThrowsMessage<InputError>(AllOf(HasSubstr("'presure'"), HasSubstr("'pressure'"))));
}

TEST(Dag, NamesWhatIsDefinedTwice) {
  EXPECT_THAT(refusal({{"rate", "u"}, {"rate", "2*u"}}), ThrowsMessage<InputError>(HasSubstr("already defined: rate")));
}

TEST(Dag, NamesACycleWithoutWhatLeadsToIt) {
  const std::vector<Task> tasks{
      {"cook", {"omelette"}, {}, {"egg"}}, {"lay", {"egg"}, {}, {"hen"}}, {"hatch", {"hen"}, {}, {"egg"}}};
  EXPECT_THAT([&] { order_tasks(tasks, {"omelette"}); },
              ThrowsMessage<InputError>(AllOf(HasSubstr("lay"), HasSubstr("hatch"), testing::Not(HasSubstr("cook")))));
}

TEST(Dag, LeavesNoTimersInAHostsSummary) {
  order_tasks({{"lay", {"egg"}, {}, {}}}, {"egg"});
  std::ostringstream summary;
  Teuchos::TimeMonitor::summarize(summary);
  EXPECT_THAT(summary.str(), testing::Not(HasSubstr("[larmor]")));
}

TEST(Dag, NamesACycle) {
  EXPECT_THAT(refusal({{"rate", "hen"}, {"hen", "egg"}, {"egg", "hen"}}),
              ThrowsMessage<InputError>(AllOf(HasSubstr("circular"), HasSubstr("hen"), HasSubstr("egg"))));
}

}  // namespace
}  // namespace larmor
