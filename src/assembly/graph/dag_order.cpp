#include "assembly/graph/dag_order.hpp"

#include <Phalanx_DAG_Manager.hpp>
#include <Phalanx_DataLayout_MDALayout.hpp>
#include <Phalanx_Evaluator_WithBaseImpl.hpp>
#include <Phalanx_FieldManager.hpp>
#include <Phalanx_Traits.hpp>
#include <Sacado_mpl_vector.hpp>
#include <Teuchos_TimeMonitor.hpp>
#include <set>
#include <unordered_map>

#include "larmor/detail/core/error.hpp"

namespace larmor {

/// Phalanx only orders here, so its evaluators carry tags and no data.
struct OrderingTraits {
  struct Ordering {
    using ScalarT = double;
  };
  using EvalTypes = Sacado::mpl::vector<Ordering>;
  using SetupData = int;
  using EvalData = int;
  using PreEvalData = int;
  using PostEvalData = int;
};

}  // namespace larmor

template <>
struct PHX::eval_scalar_types<larmor::OrderingTraits::Ordering> {
  using type = Sacado::mpl::vector<double>;
};

PHX_EXTENT(OnePoint)

namespace larmor {
namespace {

PHX::Tag<double> tag(const std::string& name) { return {name, Teuchos::rcp(new PHX::MDALayout<OnePoint>("point", 1))}; }

struct TaskEvaluator : PHX::EvaluatorWithBaseImpl<OrderingTraits> {
  explicit TaskEvaluator(const Task& task) : EvaluatorWithBaseImpl(task.name) {
    for (const auto& name : task.defines) EvaluatorWithBaseImpl::addEvaluatedField(tag(name));
    for (const auto& name : task.adds_to) EvaluatorWithBaseImpl::addContributedField(tag(name));
    for (const auto& name : task.reads) EvaluatorWithBaseImpl::addDependentField(tag(name));
  }
  void evaluateFields(int /*unused*/) override {}
};

/// The numbers of the tasks that the wanted names depend on, rising. Phalanx takes long over each task that it is
/// given, and most closures of a model are of no use to one term.
std::vector<int> needed_tasks(const std::vector<Task>& tasks, Names wanted) {
  std::unordered_multimap<std::string_view, int> makers;
  for (int t = 0; t < static_cast<int>(tasks.size()); ++t) {
    for (const std::string& name : tasks[t].defines) {
      if (makers.count(name) > 0)
        throw InputError(
            text("'", tasks[t].name, "' defines what is already defined: ", joined(tasks[t].defines, " or ")));
      makers.emplace(name, t);
    }
  }
  for (int t = 0; t < static_cast<int>(tasks.size()); ++t) {
    for (const std::string& name : tasks[t].adds_to) makers.emplace(name, t);
  }
  std::set<int> needed;
  while (!wanted.empty()) {
    const auto [first, end] = makers.equal_range(wanted.back());
    wanted.pop_back();
    for (auto maker = first; maker != end; ++maker) {
      if (!needed.insert(maker->second).second) continue;
      for (const Names* names : {&tasks[maker->second].reads, &tasks[maker->second].adds_to})
        wanted.insert(wanted.end(), names->begin(), names->end());
    }
    makers.erase(first, end);
  }
  return {needed.begin(), needed.end()};
}

/// The grey nodes are the path of the depth-first search, whose last has an edge back into it.
Names cycle_in(const std::vector<PHX::DagNode<OrderingTraits>>& nodes) {
  std::map<int, int> path;
  for (int n = 0; n < static_cast<int>(nodes.size()); ++n) {
    if (nodes[n].color() == PHX::Color::GREY) path[nodes[n].discoveryTime()] = n;
  }
  const auto& edges = nodes[path.rbegin()->second].adjacencies();
  Names cycle;
  for (const auto& [time, n] : path) {
    if (edges.count(n) > 0) cycle.clear();
    cycle.push_back(nodes[n].get()->getName());
  }
  return cycle;
}

/// Phalanx may register a timer for each evaluator, which would pile up in a host program's summary.
struct PhalanxTimers : Teuchos::TimeMonitor {
  static void forget() {
    for (auto timer = counters().begin(); timer != counters().end();)
      timer = timer->first.find(": [larmor] ") == std::string::npos ? std::next(timer) : counters().erase(timer);
  }
};

}  // namespace

std::vector<int> order_tasks(const std::vector<Task>& tasks, const Names& wanted) {
  PHX::DagManager<OrderingTraits> dag("larmor");
  dag.setWriteGraphvizFileOnError(false);
  const std::vector<int> needed = needed_tasks(tasks, wanted);
  for (const int task : needed) dag.registerEvaluator(Teuchos::rcp(new TaskEvaluator(tasks[task])));
  PhalanxTimers::forget();
  for (const auto& name : wanted) dag.requireField(tag(name));
  try {
    dag.sortAndOrderEvaluators();
  } catch (const PHX::circular_dag_exception&) {
    throw InputError("there is a circular dependency among " + joined(cycle_in(dag.getDagNodes())));
  }
  std::vector<int> order = dag.getEvaluatorInternalOrdering();
  for (int& task : order) task = needed[task];
  return order;
}

}  // namespace larmor
