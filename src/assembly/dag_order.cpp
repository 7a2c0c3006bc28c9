#include "assembly/dag_order.hpp"

#include <Phalanx_DAG_Manager.hpp>
#include <Phalanx_DataLayout_MDALayout.hpp>
#include <Phalanx_Evaluator_WithBaseImpl.hpp>
#include <Phalanx_FieldManager.hpp>
#include <Phalanx_Traits.hpp>
#include <Sacado_mpl_vector.hpp>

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

}  // namespace

std::vector<int> order_tasks(const std::vector<Task>& tasks, const Names& wanted) {
  PHX::DagManager<OrderingTraits> dag("larmor");
  dag.setWriteGraphvizFileOnError(false);
  for (const Task& task : tasks) {
    try {
      dag.registerEvaluator(Teuchos::rcp(new TaskEvaluator(task)));
    } catch (const PHX::multiple_evaluator_for_field_exception&) {
      throw InputError(text("'", task.name, "' defines what is already defined: ", joined(task.defines, " or ")));
    }
  }
  for (const auto& name : wanted) dag.requireField(tag(name));
  try {
    dag.sortAndOrderEvaluators();
  } catch (const PHX::circular_dag_exception&) {
    Names unfinished;
    for (const auto& node : dag.getDagNodes()) {
      if (node.color() == PHX::Color::GREY) unfinished.push_back(node.get()->getName());
    }
    throw InputError("there is a circular dependency among " + joined(unfinished));
  }
  return dag.getEvaluatorInternalOrdering();
}

}  // namespace larmor
