#include "solvers/block_preconditioner.hpp"

#include <algorithm>

#include "solvers/algebraic.hpp"
#include "solvers/vector_multigrid.hpp"

namespace larmor {
namespace {

std::vector<Term> transport_or_not(const std::vector<Term>& terms, bool transport) {
  std::vector<Term> chosen;
  std::copy_if(terms.begin(), terms.end(), std::back_inserter(chosen),
               [&](const Term& term) { return term.is_transport() == transport; });
  return chosen;
}

/// The L2 fields that the transport terms add to.
std::vector<FieldPtr> transported_fields(const Model& model, const Layout& layout, const std::vector<Term>& terms) {
  std::vector<FieldPtr> fields;
  if (const auto dag = make_dag(model, terms, layout, layout, Place::interior_face)) {
    for (const Dag::Block& block : dag->blocks()) {
      if (block.kind == Dag::Block::output) fields.push_back(block.operand.field);
    }
  }
  return fields;
}

bool adds_to_weak_field(const Node& node, const Layout& layout) {
  return std::any_of(layout.fields().begin(), layout.fields().end(),
                     [&](const FieldPtr& field) { return !field->strong && node.adds_to(field->name); });
}

/// The mass and the terms that transport nothing. Where there are reduced points, all that acts on strong fields is
/// repeated there.
std::vector<Term> local_terms(const Model& model, const Layout& layout, const std::vector<Term>& all) {
  std::vector<Term> terms = model.whole_stage(layout, transport_or_not(all, false));
  if (std::all_of(terms.begin(), terms.end(), [](const Term& term) { return term.reduced.empty(); })) return terms;
  for (Term& term : terms) {
    std::copy_if(term.cell.begin(), term.cell.end(), std::back_inserter(term.reduced),
                 [&](const Node& node) { return !adds_to_weak_field(node, layout); });
  }
  return terms;
}

PointMatrices one_stage(const PointElimination& elimination, int stage) {
  const PointMatrices& all = elimination.matrices().front();
  return {all.cells, {all.stages.at(stage)}};
}

/// The projection of the L2 fields onto one degree lower.
Term lower_degree(const Model& model, const Layout& layout) {
  std::vector<FieldPtr> fields;
  std::copy_if(layout.fields().begin(), layout.fields().end(), std::back_inserter(fields),
               [](const FieldPtr& field) { return field->is_l2(); });
  return {"lower degree", {}, model.with_mass(Layout(model.domain, fields)).front().cell};
}

/// The weak fields, in the groups that are solved for together: those in HGrad that act on each other.
std::vector<std::vector<FieldPtr>> weak_groups(const Layout& layout, const PointMatrices& cells) {
  std::vector<std::vector<FieldPtr>> groups;
  for (const FieldPtr& field : layout.fields()) {
    if (field->strong) continue;
    std::vector<FieldPtr> joined{field};
    const auto is_coupled = [&](const FieldPtr& other) {
      const auto links = [&](const Coupling& c) {
        return std::minmax(c.to.operand.field, c.from.operand.field) == std::minmax(field, other);
      };
      return field->space->family() == Family::hgrad && other->space->family() == Family::hgrad &&
             !cells.only(links).stages.empty();
    };
    for (auto group = groups.begin(); group != groups.end();) {
      const bool joins = std::any_of(group->begin(), group->end(), is_coupled);
      if (joins) joined.insert(joined.end() - 1, group->begin(), group->end());
      group = joins ? groups.erase(group) : group + 1;
    }
    groups.push_back(joined);
  }
  return groups;
}

std::unique_ptr<Multigrid> multigrid_for(const KernelPtr& kernel, const std::vector<FieldPtr>& fields,
                                         const std::vector<PointMatrices>& matrices, const PassThrough& muelu) {
  const Space& space = *fields.front()->space;
  if (space.family() != Family::hgrad)
    return std::make_unique<VectorMultigrid>(kernel, fields.front(), matrices, muelu);
  return std::make_unique<NodalMultigrid>(kernel, std::make_shared<Layout>(space.domain(), fields), matrices, muelu);
}

}  // namespace

/// Terms at the reduced points see and change only the part of an L2 field that is a degree lower, which is solved for
/// there.
struct BlockPreconditioner::Reduced {
  Reduced(const Model& model, const LayoutPtr& layout, const PointElimination& elimination)
      : back_substitution(
            "substitute back at reduced points", model.kernel,
            one_stage(elimination, 1).only([](const Coupling& entry) { return entry.to.operand.field->is_l2(); }),
            layout, layout),
        projection("lower degree", model, {lower_degree(model, *layout)}, layout, layout) {}

  LinearForm back_substitution;
  Form projection;
};

struct BlockPreconditioner::Transport {
  Transport(const Model& model, const LayoutPtr& whole, const std::vector<Term>& terms, std::vector<FieldPtr> fields)
      : layout(std::make_shared<Layout>(model.domain, std::move(fields))),
        linearisation(Form("transport", model, model.with_mass(*layout, transport_or_not(terms, true)), whole, whole)),
        form(model.kernel, linearisation.matrices(), layout, layout),
        b(layout->make_array()),
        x(layout->make_array()) {}

  LayoutPtr layout;
  Linearisation linearisation;
  AssembledForm form;
  LinearOperator inverse;
  ArrayPtr b, x;
};

struct BlockPreconditioner::Condensed {
  Condensed(const KernelPtr& kernel, const LayoutPtr& whole, const std::vector<FieldPtr>& fields,
            const std::vector<PointMatrices>& matrices, const PassThrough& muelu)
      : multigrid(multigrid_for(kernel, fields, matrices, muelu)),
        layout(multigrid->layout()),
        reduction("reduce", kernel, matrices.front().only([&](const Coupling& entry) {
          return layout->has(*entry.to.operand.field) && PointElimination::is_local(entry.from);
        }),
                  whole, layout),
        b(layout->make_array()),
        x(layout->make_array()) {}

  std::unique_ptr<Multigrid> multigrid;
  LayoutPtr layout;
  LinearForm reduction;
  ArrayPtr b, x;
};

BlockPreconditioner::BlockPreconditioner(const Model& model, const LayoutPtr& layout, const std::vector<Term>& terms,
                                         const PassThrough& muelu)
    : layout_(layout),
      elimination_(Form("local terms", model, local_terms(model, *layout, terms), layout, layout)),
      back_substitution_("substitute back", model.kernel, one_stage(elimination_, 0).only([](const Coupling& entry) {
        return PointElimination::is_local(entry.to);
      }),
                         layout, layout) {
  if (elimination_.matrices().front().stages.size() > 1)
    reduced_ = std::make_unique<Reduced>(model, layout, elimination_);
  if (auto fields = transported_fields(model, *layout, terms); !fields.empty()) {
    transport_ = std::make_unique<Transport>(model, layout, terms, std::move(fields));
  }
  const PointMatrices& cells = elimination_.matrices().front();
  for (const std::vector<FieldPtr>& fields : weak_groups(*layout, cells)) {
    condensed_.push_back(std::make_unique<Condensed>(model.kernel, layout, fields, elimination_.matrices(), muelu));
    for (const FieldPtr& field : fields) cell_masses_.emplace(field->name, CellMasses(cells, field));
  }
}

BlockPreconditioner::~BlockPreconditioner() = default;

void BlockPreconditioner::update(const Instant& instant, const Array& u) {
  elimination_.update(instant, u);
  mass_ = instant.mass;
  for (const auto& group : condensed_) group->multigrid->update();
  for (const auto& entry : cell_masses_) entry.second.update();
  if (!transport_) return;
  transport_->inverse = nullptr;
  transport_->linearisation.update(instant, u);
  transport_->form.update();
  transport_->inverse = incomplete_lu(transport_->form.matrix());
}

bool BlockPreconditioner::is_local() const {
  return !transport_ && std::all_of(condensed_.begin(), condensed_.end(),
                                    [](const auto& group) { return group->multigrid->is_local(); });
}

void BlockPreconditioner::apply(Array& b, Array& x) const {
  if (transport_) {
    transport_->layout->copy_fields(*layout_, b, *transport_->b);
    transport_->inverse(*transport_->b, *transport_->x);
    if (mass_ != 1) combine({{mass_, transport_->x.get()}}, *transport_->x);
    layout_->copy_fields(*transport_->layout, *transport_->x, b);
  }
  fill(x, 0);
  for (const auto& group : condensed_) {
    const Layout& part = *group->layout;
    part.copy_fields(*layout_, b, *group->b);
    fill(*group->x, 0);
    group->reduction.add(b, *group->x);
    combine({{1.0, group->b.get()}, {-1.0, group->x.get()}}, *group->b);
    group->multigrid->apply(*group->b, *group->x);
    copy_entries(part.fixed_unknowns(), *group->b, *group->x);
    layout_->copy_fields(part, *group->x, b);
    layout_->copy_fields(part, *group->x, x);
  }
  if (reduced_) {
    reduced_->back_substitution.add(b, x);
    reduced_->projection.add({0, -1}, b, b);
  }
  back_substitution_.add(b, x);
}

}  // namespace larmor
