#include "solvers/linear/cell_constraints.hpp"

#include <algorithm>

#include "solvers/algebra/block_inverse.hpp"

namespace larmor {
namespace {

std::vector<Term> constraints_of(const Model& model, const Layout& layout) {
  std::vector<Term> terms;
  std::copy_if(model.constraints.begin(), model.constraints.end(), std::back_inserter(terms), [&](const Term& term) {
    return std::any_of(layout.fields().begin(), layout.fields().end(),
                       [&](const FieldPtr& field) { return term.adds_to(field->name); });
  });
  return terms;
}

}  // namespace

std::unique_ptr<CellConstraints> CellConstraints::of(const Model& model, const LayoutPtr& layout) {
  std::vector<FieldPtr> fields;
  std::copy_if(layout->fields().begin(), layout->fields().end(), std::back_inserter(fields),
               [](const FieldPtr& field) { return field->is_cellwise(); });
  if (fields.empty()) return nullptr;
  return std::make_unique<CellConstraints>(model, layout, std::make_shared<Layout>(model.domain, fields));
}

CellConstraints::CellConstraints(const Model& model, LayoutPtr layout, LayoutPtr cellwise)
    : layout_(std::move(layout)),
      cellwise_(std::move(cellwise)),
      form_("cellwise constraints", model, constraints_of(model, *cellwise_), layout_, cellwise_),
      linearisation_(form_),
      matrix_(model.kernel, linearisation_.matrices(), cellwise_, cellwise_),
      residual_(cellwise_->make_array()),
      solution_(cellwise_->make_array()) {}

void CellConstraints::solve(double time, Array& u) const {
  const ArrayPtr fields = column_of(u, 0);
  linearisation_.update({time}, *fields);
  matrix_.update();
  invert_blocks(*matrix_.matrix());
  for (int k = 0; k < column_count(u); ++k) {
    const ArrayPtr column = column_of(u, k);
    fill(*residual_, 0);
    layout_->copy_fields(*cellwise_, *residual_, *column);
    form_.add_or_vary(Instant{time}.varying(k - 1), *fields, *column, *residual_);
    multiply(*matrix_.matrix(), *residual_, *solution_, -1);
    layout_->copy_fields(*cellwise_, *solution_, *column);
  }
}

}  // namespace larmor
