#include "assembly/form.hpp"

#include <algorithm>

namespace larmor {
namespace {

/// Only unknowns that cells share get anything from ghost cells.
bool needs_ghost_cells(const std::vector<Form::Stage>& stages) {
  return std::any_of(stages.begin(), stages.end(), [](const Form::Stage& stage) {
    const auto& blocks = stage.dag->blocks();
    return std::any_of(blocks.begin(), blocks.end(), [](const Dag::Block& block) {
      return block.kind == Dag::Block::output && !block.operand.field->strong;
    });
  });
}

void add_fixed(const DeviceArray<int>& fixed, const Array& x, Array& result) {
  if (fixed.size() == 0) return;
  const double* from = read(x);
  double* to = write(result);
  Kokkos::parallel_for(
      "larmor::fixed unknowns", range_over(fixed), KOKKOS_LAMBDA(std::ptrdiff_t i) { to[fixed(i)] += from[fixed(i)]; });
}

}  // namespace

std::shared_ptr<const Dag> make_dag(const Model& model, const std::vector<Term>& terms, const Layout& inputs,
                                    const Layout& outputs, Place place, int side) {
  std::vector<Dag::Root> roots;
  const auto add_on_side = [&](const std::vector<BoundaryNode>& nodes) {
    for (const auto& [sides, node] : nodes) {
      if (std::count(sides.begin(), sides.end(), side) > 0) roots.push_back({node});
    }
  };
  for (const Term& term : terms) {
    for (const Node& node : place == Place::cell ? term.cell : term.face) roots.push_back({node, term.weighing});
    if (place == Place::interior_face) {
      for (const Node& node : term.interior_face) roots.push_back({node});
    }
    add_on_side(term.boundary);
  }
  if (roots.empty()) return nullptr;
  if (std::any_of(terms.begin(), terms.end(), [](const Term& term) { return term.is_transport(); }))
    add_on_side(model.boundary_states);
  return std::make_shared<Dag>(inputs, outputs, place, model.closures, roots);
}

Form::Form(std::string name, const Model& model, const std::vector<Term>& terms, LayoutPtr inputs, LayoutPtr outputs,
           const std::optional<Site>& site)
    : name_(std::move(name)),
      kernel_(model.kernel),
      inputs_(std::move(inputs)),
      outputs_(std::move(outputs)),
      has_mass_(
          std::any_of(terms.begin(), terms.end(), [](const Term& term) { return term.weighing == Weighing::mass; })) {
  const Mesh& mesh = model.domain->mesh;
  std::vector<Stage> stages;
  if (const auto dag = make_dag(model, terms, *inputs_, *outputs_, Place::cell)) {
    stages.push_back({site.value_or(model.domain->quadrature), dag});
  }
  if (const auto dag = make_dag(model, reduced_parts(terms), *inputs_, *outputs_, Place::cell)) {
    stages.push_back({model.domain->reduced_quadrature(), dag});
  }
  if (const auto dag = make_dag(model, terms, *inputs_, *outputs_, Place::interior_face)) {
    for (const Site& face : model.domain->faces) stages.push_back({face, dag});
  }
  if (!stages.empty()) add_sweep(stages, Mesh::no_side);
  for (int side = 0; side < static_cast<int>(mesh.side_parts.size()); ++side) {
    const auto dag = make_dag(model, terms, *inputs_, *outputs_, Place::boundary_face, side);
    for (int face = 0; dag && face < mesh.shape.faces(); ++face) add_sweep({{model.domain->faces[face], dag}}, side);
  }
}

void Form::add_sweep(std::vector<Stage> stages, int side) {
  const Mesh& mesh = inputs_->domain()->mesh;
  Workset cells{needs_ghost_cells(stages) ? mesh.contributing_cells() : mesh.owned_cells};
  if (side != Mesh::no_side) {
    std::vector<int> list;
    for (int cell = 0; cell < cells.count; ++cell) {
      if (mesh.side(cell, stages.front().site.face) == side) list.push_back(cell);
    }
    if (list.empty()) return;
    cells = {static_cast<int>(list.size()), to_device("boundary cells", list)};
  }
  sweeps_.push_back({cells, std::move(stages)});
}

void Form::restrict_to(const std::vector<int>& cells) {
  sweeps_.at(0).cells = {static_cast<int>(cells.size()), to_device("chosen cells", cells)};
}

Program Form::plan(const Sweep& sweep, bool differentiated) const {
  Planner planner(differentiated ? name_ + " J v" : name_, kernel_, inputs_, outputs_);
  for (const auto& [site, dag] : sweep.stages) {
    const Planner::Scope scope(planner);
    const Frame frame = planner.frame(site, dag->place());
    const auto& blocks = dag->blocks();
    std::vector<Slot> slots = dag->plan_inputs(planner, frame, differentiated);
    for (std::size_t b = 0; b < blocks.size() && differentiated; ++b) {
      if (blocks[b].kind == Dag::Block::input)
        slots[b].tangent = planner.interpolate(blocks[b].operand, direction, frame);
    }
    dag->plan_nodes(planner, frame, slots, differentiated);
    for (std::size_t b = 0; b < blocks.size(); ++b) {
      if (blocks[b].kind != Dag::Block::output) continue;
      planner.integrate(blocks[b].operand, differentiated ? slots[b].tangent : slots[b].value, frame);
    }
  }
  return planner.scatter();
}

void Form::run(bool differentiated, Arguments arguments, const Array& x, Array& result) const {
  std::vector<Program>& programs = differentiated ? derivatives_ : values_;
  while (programs.size() < sweeps_.size()) programs.push_back(plan(sweeps_[programs.size()], differentiated));
  arguments.output = write(result);
  for (std::size_t s = 0; s < sweeps_.size(); ++s) programs[s].run(sweeps_[s].cells, arguments);
  if (has_mass_) add_fixed(outputs_->fixed_unknowns(), x, result);
}

void Form::add(const Instant& instant, const Array& u, Array& result) const {
  run(false, {{inputs_->with_ghosts(u, state)}, nullptr, {}, instant}, u, result);
}

void Form::add_derivative(const Instant& instant, const Array& u, const Array& v, Array& result) const {
  run(true, {{inputs_->with_ghosts(u, state), inputs_->with_ghosts(v, direction)}, nullptr, {}, instant}, v, result);
}

}  // namespace larmor
