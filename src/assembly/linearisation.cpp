#include "assembly/linearisation.hpp"

namespace larmor {
namespace {

/// Seeds each input in turn with a derivative of 1, and stores what that gives in the outputs.
void plan_passes(Planner& planner, const Dag& dag, const PointMatrices::Stage& stage) {
  const Planner::Scope scope(planner);
  const Frame frame = planner.frame(stage.site, stage.place);
  const int points = frame.points();
  std::vector<Slot> slots = dag.plan_inputs(planner, frame, true);
  std::map<Operand, int> inputs;
  std::map<Operand, int> outputs;
  for (std::size_t b = 0; b < slots.size(); ++b) {
    const Dag::Block& block = dag.blocks()[b];
    if (block.kind == Dag::Block::input) inputs[block.operand] = slots[b].tangent = planner.zeros(block.width * points);
    if (block.kind == Dag::Block::output) outputs[block.operand] = slots[b].tangent;
  }
  std::map<Channel, std::vector<step::Store>> passes;
  for (const auto& [coupling, stored_row] : stage.rows) {
    const int row = outputs.at(coupling.to.operand) + coupling.to.component * points;
    passes[coupling.from].push_back({row, points, stored_row});
  }
  for (const auto& [from, stores] : passes) {
    const int seed = inputs.at(from.operand) + from.component * points;
    planner.add(step::Fill{seed, points, 1.0});
    dag.plan_nodes(planner, frame, slots, true);
    for (const step::Store& store : stores) planner.add(store);
    planner.add(step::Fill{seed, points, 0.0});
  }
}

}  // namespace

PointMatrices PointMatrices::only(const std::function<bool(const Coupling&)>& passes) const {
  PointMatrices result{cells, {}};
  for (const Stage& stage : stages) {
    Stage kept{stage.site, stage.place, {}};
    for (const auto& entry : stage.rows) {
      if (passes(entry.first)) kept.rows.insert(entry);
    }
    if (!kept.rows.empty()) result.stages.push_back(kept);
  }
  return result;
}

Linearisation::Linearisation(const Form& form, const Widening& widen) : inputs_(form.inputs()) {
  for (const Form::Sweep& sweep : form.sweeps()) {
    PointMatrices matrices{sweep.cells, {}};
    Planner planner("linearise", form.kernel(), inputs_, form.outputs());
    int rows = 0;
    for (const auto& [site, dag] : sweep.stages) {
      std::set<Coupling> pattern = dag->couplings();
      if (widen) widen(pattern);
      PointMatrices::Stage stage{site, dag->place(), {}};
      for (const Coupling& coupling : pattern) stage.rows[coupling] = std::exchange(rows, rows + site.size());
      plan_passes(planner, *dag, stage);
      matrices.stages.push_back(stage);
    }
    matrices.cells.allocate(rows);
    matrices_.push_back(matrices);
    programs_.push_back(planner.finish());
  }
}

void Linearisation::update(const Instant& instant, const Array& u) const {
  const Arguments arguments{{inputs_->with_ghosts(u, state)}, nullptr, {}, instant};
  for (std::size_t s = 0; s < programs_.size(); ++s) programs_[s].run(matrices_[s].cells, arguments);
}

void plan_products(Planner& planner, const PointMatrices& matrices) {
  for (const PointMatrices::Stage& stage : matrices.stages) {
    const Planner::Scope scope(planner);
    const Frame frame = planner.frame(stage.site, stage.place);
    const int points = frame.points();
    std::map<Operand, int> inputs;
    std::map<Operand, int> outputs;
    std::vector<step::Multiply::Entry> entries;
    for (const auto& [coupling, stored_row] : stage.rows) {
      const auto& [to, from] = coupling;
      if (inputs.count(from.operand) == 0) inputs[from.operand] = planner.interpolate(from.operand, state, frame);
      if (outputs.count(to.operand) == 0) outputs[to.operand] = planner.zeros(to.operand.width() * points);
      entries.push_back(
          {outputs[to.operand] + to.component * points, inputs[from.operand] + from.component * points, stored_row});
    }
    planner.add(step::Multiply{planner.table(entries), static_cast<int>(entries.size()), points});
    for (const auto& [operand, row] : outputs) planner.integrate(operand, row, frame);
  }
}

LinearForm::LinearForm(const std::string& name, const KernelPtr& kernel, const PointMatrices& matrices,
                       LayoutPtr inputs, const LayoutPtr& outputs)
    : inputs_(std::move(inputs)), cells_(matrices.cells) {
  Planner planner(name, kernel, inputs_, outputs);
  plan_products(planner, matrices);
  program_ = planner.scatter();
}

void LinearForm::add(const Array& x, Array& y) const {
  program_.run(cells_, {{inputs_->with_ghosts(x, state)}, write(y)});
}

}  // namespace larmor
