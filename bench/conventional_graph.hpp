#pragma once

// Assembly as Phalanx is usually used: a kernel for each evaluator, its fields in main memory for a workset of cells,
// and a Fad with a derivative for each unknown of a cell.

#include <Phalanx_DataLayout_DynamicLayout.hpp>
#include <Phalanx_Evaluator_WithBaseImpl.hpp>
#include <Phalanx_FieldManager.hpp>
#include <Phalanx_MDField.hpp>
#include <Phalanx_Traits.hpp>
#include <Sacado.hpp>

#include "larmor/detail/core/device.hpp"

PHX_EXTENT(Cell)
PHX_EXTENT(Item)
PHX_EXTENT(Component)

namespace larmor::benchmarks {

struct CellRange {
  int first, count;
};

template <class Fad>
struct JacobianOf {
  using ScalarT = Fad;
};

template <class Fad>
struct Traits {
  using EvalTypes = Sacado::mpl::vector<JacobianOf<Fad>>;
  using SetupData = int;
  using EvalData = CellRange;
  using PreEvalData = int;
  using PostEvalData = int;
};

}  // namespace larmor::benchmarks

template <class Fad>
struct PHX::eval_scalar_types<larmor::benchmarks::JacobianOf<Fad>> {
  using type = Sacado::mpl::vector<Fad>;
};

namespace larmor::benchmarks {

/// An entry of a field. An item is a coefficient or a point.
struct FieldEntry {
  int cell, in_workset, item, component;
};

/// Sets each entry of a field to what `formula(result, entry, inputs)` leaves in `result`.
template <class Fad, class Formula>
struct Sweep {
  using View = typename PHX::MDField<Fad, Cell, Item, Component>::array_type;
  Formula formula;
  CellRange cells;
  View result;
  Kokkos::Array<View, 3> inputs;

  KOKKOS_FUNCTION void operator()(int n) const {
    // Neighbouring threads of a GPU take neighbouring cells, as Phalanx lays them out.
    const int components = result.extent_int(2);
    const int per_cell = result.extent_int(1) * components;
    const int cell = on_gpu ? n % cells.count : n / per_cell;
    const int within = on_gpu ? n / cells.count : n % per_cell;
    const FieldEntry entry{cells.first + cell, cell, within / components, within % components};
    // A local DFad would go on the heap.
    if constexpr (Sacado::IsStaticallySized<Fad>::value) {
      Fad local;
      formula(local, entry, inputs);
      result(cell, entry.item, entry.component) = local;
    } else {
      auto stored = result(cell, entry.item, entry.component);
      formula(stored, entry, inputs);
    }
  }
};

template <class Fad>
class Graph {
 public:
  using Values = PHX::MDField<Fad, Cell, Item, Component>;

  explicit Graph(int workset) : workset_(workset) {}

  template <class Formula>
  Values define(int items, int components, const Formula& formula, const std::vector<Values>& inputs = {}) {
    const Values result(std::to_string(++fields_), Teuchos::rcp(new PHX::Layout("", workset_, items, components)));
    manager_.template registerEvaluator<JacobianOf<Fad>>(Teuchos::rcp(new Evaluator<Formula>(formula, result, inputs)));
    return result;
  }

  void finish(const std::vector<Values>& required, int derivatives) {
    for (const Values& field : required) manager_.template requireField<JacobianOf<Fad>>(field.fieldTag());
    manager_.template setKokkosExtendedDataTypeDimensions<JacobianOf<Fad>>({PHX::index_size_type(derivatives)});
    manager_.postRegistrationSetup(0);
  }

  void evaluate(int cells) {
    for (int first = 0; first < cells; first += workset_)
      manager_.template evaluateFields<JacobianOf<Fad>>(CellRange{first, std::min(workset_, cells - first)});
  }

 private:
  template <class Formula>
  class Evaluator : public PHX::EvaluatorWithBaseImpl<Traits<Fad>> {
   public:
    Evaluator(const Formula& formula, const Values& result, const std::vector<Values>& inputs)
        : formula_(formula), result_(result), inputs_(inputs) {
      this->addEvaluatedField(result_);
      for (const Values& input : inputs_) this->addDependentField(input.fieldTag());
    }

    void postRegistrationSetup(int /*nothing*/, PHX::FieldManager<Traits<Fad>>& manager) override {
      for (Values& input : inputs_) manager.template getFieldData<JacobianOf<Fad>>(input);
    }

    void evaluateFields(CellRange cells) override {
      Sweep<Fad, Formula> sweep{formula_, cells, result_.get_static_view(), {}};
      for (std::size_t i = 0; i < inputs_.size(); ++i) sweep.inputs[i] = inputs_[i].get_static_view();
      const int entries = cells.count * sweep.result.extent_int(1) * sweep.result.extent_int(2);
      Kokkos::parallel_for("conventional evaluator", Kokkos::RangePolicy<ExecutionSpace, int>(0, entries), sweep);
    }

   private:
    Formula formula_;
    Values result_;
    std::vector<Values> inputs_;
  };

  int workset_;
  int fields_ = 0;
  PHX::FieldManager<Traits<Fad>> manager_;
};

}  // namespace larmor::benchmarks
