#include "assembly/operators/form.hpp"

#include <algorithm>

#include "assembly/backend/compile.hpp"
#include "assembly/plan/dag_plans.hpp"
#include "assembly/plan/shared_fluxes.hpp"
#include "larmor/detail/assembly/graph/basic_nodes.hpp"

namespace larmor {
namespace {

/// Only unknowns that cells share get anything from the cells of other ranks. A matrix takes that from its own ghost
/// cells, and a vector from their owners.
bool needs_ghost_cells(const std::vector<Form::Stage>& stages) {
  return std::any_of(stages.begin(), stages.end(), [](const Form::Stage& stage) {
    const auto& blocks = stage.dag->blocks();
    return std::any_of(blocks.begin(), blocks.end(), [](const Dag::Block& block) {
      return block.kind == Dag::Block::output && !block.operand.field->strong;
    });
  });
}

/// The fields, in groups that have nothing to do with each other. Each gets a kernel, which then needs less scratch.
std::vector<std::set<FieldPtr>> independent_fields(const std::vector<Form::Stage>& stages) {
  std::vector<std::set<FieldPtr>> groups;
  for (const Form::Stage& stage : stages) {
    for (const Dag::Block& output : stage.dag->blocks()) {
      if (output.kind != Dag::Block::output) continue;
      std::set<FieldPtr> joined;
      const Dag part = stage.dag->part_for({output.operand.field});
      for (const Dag::Block& block : part.blocks()) {
        if (block.operand.field) joined.insert(block.operand.field);
      }
      const auto is_apart = [&](const std::set<FieldPtr>& group) {
        return std::none_of(group.begin(), group.end(),
                            [&](const FieldPtr& field) { return joined.count(field) != 0; });
      };
      const auto linked = std::stable_partition(groups.begin(), groups.end(), is_apart);
      std::for_each(linked, groups.end(), [&](std::set<FieldPtr>& group) { joined.merge(group); });
      groups.erase(linked, groups.end());
      groups.push_back(joined);
    }
  }
  return groups;
}

bool can_fold_geometry(const std::vector<Form::Stage>& stages, const std::set<FieldPtr>& fields) {
  const auto needs_geometry = [&](const Dag::Block& block) {
    const FieldPtr& field = block.operand.field;
    return block.kind == Dag::Block::output && fields.count(field) > 0 && !(field->is_l2() && field->strong);
  };
  return std::all_of(stages.begin(), stages.end(), [&](const Form::Stage& stage) {
    const auto& blocks = stage.dag->blocks();
    return stage.quadrature.axes && !stage.quadrature.interpolates &&
           std::none_of(blocks.begin(), blocks.end(), needs_geometry);
  });
}

void add_dirichlet(const DeviceArray<int>& fixed, const Array& x, Array& result) {
  if (fixed.size() == 0) return;
  const double* from = read(x);
  double* to = write(result);
  Kokkos::parallel_for(
      "larmor::Dirichlet unknowns", range_over(fixed),
      KOKKOS_LAMBDA(std::ptrdiff_t i) { to[fixed(i)] += from[fixed(i)]; });
}

}  // namespace

std::shared_ptr<const Dag> make_dag(const Model& model, const std::vector<Term>& terms, const Layout& inputs,
                                    const Layout& outputs, Place place, int side) {
  std::vector<Dag::Root> roots;
  const auto add_on_side = [&](const std::vector<BoundaryNode>& nodes) {
    for (const auto& [sides, node, is_wall] : nodes) {
      if (std::count(sides.begin(), sides.end(), side) > 0) roots.push_back({node});
    }
  };
  for (const Term& term : terms) {
    if (place != Place::boundary_face) {
      for (const Node& node : place == Place::cell ? term.cell : term.interior_face)
        roots.push_back({node, term.weighing});
    }
    add_on_side(term.boundary);
  }
  if (roots.empty()) return nullptr;
  if (std::any_of(terms.begin(), terms.end(),
                  [](const Term& term) { return term.is_transport() || term.reads_boundary_states; }))
    add_on_side(model.boundary_states);
  return std::make_shared<Dag>(inputs, outputs, place, model.closures, roots);
}

Form nodal_form(const Model& model, const LayoutPtr& inputs, const Names& quantities, const LayoutPtr& outputs) {
  Term term{"values at nodes"};
  auto quantity = quantities.begin();
  for (const auto& [name, width] : outputs->fields().front()->variables)
    term.cell.push_back(supply_node(name, *quantity++, name, width));
  return {term.name, model, {term}, inputs, outputs};
}

LayoutPtr nodal_layout(const DomainPtr& domain, int width) {
  const auto space = std::make_shared<Space>(domain, Family::l2, domain->order);
  return make_layout(std::make_shared<Field>(Field{"nodal value", space, {{"nodal value", width}}, true}));
}

ArrayPtr fixed_at_nodes(const Model& model, const LayoutPtr& inputs, const std::string& quantity) {
  const LayoutPtr nodes = nodal_layout(model.domain);
  ArrayPtr values = nodes->make_array();
  nodal_form(model, inputs, {quantity}, nodes).add({}, *inputs->make_array(), *values);
  return values;
}

Form::Form(std::string name, const Model& model, const std::vector<Term>& terms, LayoutPtr inputs, LayoutPtr outputs,
           const std::optional<Quadrature>& quadrature, std::optional<int> degree_on_sides)
    : name_(std::move(name)),
      kernel_(model.kernel),
      inputs_(std::move(inputs)),
      outputs_(std::move(outputs)),
      has_mass_(
          std::any_of(terms.begin(), terms.end(), [](const Term& term) { return term.weighing == Weighing::mass; })) {
  const Mesh& mesh = model.domain->mesh;
  std::vector<Stage> stages;
  if (const auto dag = make_dag(model, terms, *inputs_, *outputs_, Place::cell)) {
    stages.push_back({quadrature.value_or(model.domain->quadrature), dag});
  }
  if (const auto dag = make_dag(model, reduced_parts(terms), *inputs_, *outputs_, Place::cell)) {
    stages.push_back({model.domain->reduced_quadrature(), dag});
  }
  if (const auto dag = make_dag(model, terms, *inputs_, *outputs_, Place::interior_face)) {
    // Upper faces come first, for SharedFluxes.
    for (int face = mesh.shape.faces() - 1; face >= 0; --face) stages.push_back({model.domain->faces[face], dag});
  }
  if (!stages.empty()) add_sweep(stages, Mesh::no_side);
  for (int side = 0; side < static_cast<int>(mesh.side_parts.size()); ++side) {
    const auto dag = make_dag(model, terms, *inputs_, *outputs_, Place::boundary_face, side);
    for (int face = 0; dag && face < mesh.shape.faces(); ++face) {
      const Quadrature points =
          degree_on_sides ? Quadrature::on_face(mesh.shape, face, *degree_on_sides) : model.domain->faces[face];
      add_sweep({{points, dag}}, side);
    }
  }
}

void Form::add_sweep(std::vector<Stage> stages, int side) {
  const Mesh& mesh = inputs_->domain()->mesh;
  for (const Stage& stage : stages) dags_.insert(stage.dag);
  has_summed_outputs_ = has_summed_outputs_ || needs_ghost_cells(stages);
  Workset cells{needs_ghost_cells(stages) ? mesh.contributing_cells() : mesh.owned_cells};
  if (side != Mesh::no_side) {
    std::vector<int> list;
    for (int cell = 0; cell < cells.count; ++cell) {
      if (mesh.side(cell, stages.front().quadrature.face) == side) list.push_back(cell);
    }
    if (list.empty()) return;
    cells = {static_cast<int>(list.size()), to_device("boundary cells", list)};
  }
  sweeps_.push_back({cells, std::move(stages)});
}

std::set<Coupling> Form::couplings() const {
  std::set<Coupling> all;
  for (const auto& dag : dags_) all.merge(dag->couplings());
  return all;
}

void Form::restrict_to(const std::vector<int>& cells) {
  sweeps_.at(0).cells = {static_cast<int>(cells.size()), to_device("chosen cells", cells)};
  is_restricted_ = true;
  values_.clear();
  derivatives_.clear();
}

Form::Programs Form::plan(bool differentiated) const {
  Programs programs;
  const Domain& domain = *inputs_->domain();
  for (const Sweep& sweep : sweeps_) {
    Workset early, late = is_restricted_ ? sweep.cells : sweep.cells.owned_part(domain.mesh.owned_cells);
    // A CPU must take the cells in order to find each face's flux once.
    const bool has_faces = sweep.stages.back().dag->place() == Place::interior_face;
    if (domain.inner_cells.size() > 0 && !is_restricted_ && late.list.size() == 0 && (on_gpu || !has_faces)) {
      early = {static_cast<int>(domain.inner_cells.size()), domain.inner_cells};
      late = {static_cast<int>(domain.outer_cells.size()), domain.outer_cells};
    }
    for (const std::set<FieldPtr>& fields : independent_fields(sweep.stages)) {
      Planner planner(differentiated ? name_ + " J v" : name_, inputs_, outputs_);
      if (can_fold_geometry(sweep.stages, fields)) planner.fold_geometry();
      SharedFluxes shared(planner, *inputs_->domain());
      for (const auto& [quadrature, dag] : sweep.stages) {
        const Planner::Scope scope(planner);
        const Dag part = dag->part_for(fields);
        if (part.vertices().empty()) continue;
        const Frame frame = planner.frame(quadrature, dag->place());
        const auto outputs = [&] { return DagPlanner(part, planner, frame).outputs(differentiated); };
        planner.integrate(part.is_conservative() ? shared.plan(frame, outputs) : outputs(), frame);
      }
      programs.push_back({compile(planner.scatter(), kernel_), early, late});
    }
  }
  return programs;
}

void Form::run(bool differentiated, Arguments arguments, const Array& x, Array& result) const {
  Programs& programs = differentiated ? derivatives_ : values_;
  if (programs.empty()) programs = plan(differentiated);
  arguments.output = write(result);
  const bool sums_for_others = has_summed_outputs_ && !is_restricted_ && inputs_->domain()->mesh.comm.size() > 1;
  if (sums_for_others) arguments.sums_for_others = outputs_->start_sums_for_others();
  const Input input = differentiated ? direction : state;
  inputs_->with_ghosts(x, input, [&](const Ghosted& entries) {
    arguments.inputs[input] = entries;
    for (const Pass& pass : programs) pass.program.run(pass.early, arguments);
  });
  for (const Pass& pass : programs) pass.program.run(pass.late, arguments);
  if (sums_for_others) outputs_->finish_sums_for_others(result);
  if (has_mass_) add_dirichlet(outputs_->dirichlet_unknowns(), x, result);
}

void Form::add(const Instant& instant, const Array& u, Array& result) const {
  run(false, {{}, nullptr, instant}, u, result);
}

void Form::add_in(const Workset& cells, const Instant& instant, const Array& u, Array& result) const {
  if (values_.empty()) values_ = plan(false);
  const Arguments arguments{{inputs_->with_ghosts(u, state)}, write(result), instant};
  for (const Pass& pass : values_) pass.program.run(cells, arguments);
}

void Form::add_derivative(const Instant& instant, const Array& u, const Array& v, Array& result) const {
  run(true, {{inputs_->with_ghosts(u, state)}, nullptr, instant}, v, result);
}

}  // namespace larmor
