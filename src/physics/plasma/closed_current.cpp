#include "physics/plasma/closed_current.hpp"

#include "fem/transfer.hpp"

namespace larmor {
namespace {

constexpr int passes_to_round_off = 3;

std::string of_fields(const Plasma& plasma, const std::string& name) {
  return quantity::of(plasma.maxwell.value().name, name);
}

/// One order higher, if there is such a rule.
Site other_quadrature(const Domain& domain) {
  constexpr int highest_order = 4;
  return Site::nodes(domain.mesh.shape, domain.order < highest_order ? domain.order + 1 : domain.order - 1);
}

}  // namespace

ClosedCurrent::ClosedCurrent(const Model& model, LayoutPtr layout, const Plasma& plasma)
    : model_(model),
      layout_(std::move(layout)),
      edges_(make_layout(model.field(of_fields(plasma, "E")))),
      potentials_(potentials_for(model.domain, grounded_sides(plasma))),
      permittivity_(of_fields(plasma, "permittivity")),
      drive_("drive", model, {model.term(of_fields(plasma, "drive"))}, edges_, edges_),
      other_drive_("drive by another rule", model, {model.term(of_fields(plasma, "drive"))}, edges_, edges_,
                   other_quadrature(*model.domain)),
      mass_("mass of E", model, model.with_mass(*edges_), edges_, edges_),
      gradient_(transfer_matrix(*potentials_, Derivative::gradient, *edges_)) {}

ArrayPtr ClosedCurrent::tested(const Form& drive, const Instant& instant) const {
  const ArrayPtr zeros = edges_->make_array();
  ArrayPtr current = edges_->make_array();
  drive.add_or_vary(instant, *zeros, *zeros, *current);
  return current;
}

ArrayPtr ClosedCurrent::correction_of(const Array& current, int passes) {
  constexpr double round_off = 1e-14;
  const ArrayPtr divergence = potentials_->make_array();
  const ArrayPtr field = edges_->make_array();
  const ArrayPtr sum = edges_->make_array();
  ArrayPtr correction;
  copy(current, *sum);
  for (int pass = 0; pass < passes; ++pass) {
    multiply_transposed(*gradient_, *sum, *divergence);
    if (!(norm(*divergence) > round_off * norm(current))) break;
    if (!solver_) solver_.emplace(model_, layout_, potentials_, *edges_, permittivity_);
    solver_->subtract_gradient(*divergence, *field);
    correction = edges_->make_array();
    mass_.add({}, *field, *correction);
    combine({{1.0, &current}, {1.0, correction.get()}}, *sum);
  }
  return correction;
}

bool ClosedCurrent::is_corrected(double time) {
  constexpr double most_share = 0.1;
  if (std::exchange(time_, time) == time) return !correction_.is_null();
  const ArrayPtr current = tested(drive_, {time});
  correction_ = correction_of(*current, passes_to_round_off);
  if (correction_.is_null()) return false;
  const double size = norm(*correction_);
  bool is_closed = size <= most_share * norm(*current);
  if (const ArrayPtr other = is_closed ? correction_of(*tested(other_drive_, {time}), 1) : ArrayPtr();
      !other.is_null()) {
    combine({{1.0, other.get()}, {-1.0, correction_.get()}}, *other);
    is_closed = norm(*other) >= size / 2;
  }
  if (!is_closed) correction_.reset();
  return is_closed;
}

void ClosedCurrent::add(double time, double factor, Array& result) {
  if (!is_corrected(time)) return;
  const ArrayPtr whole = layout_->make_array();
  for (int k = 0; k < column_count(result); ++k) {
    const ArrayPtr part =
        k == 0 ? correction_ : correction_of(*tested(drive_, Instant{time}.varying(k - 1)), passes_to_round_off);
    if (part.is_null()) continue;
    layout_->copy_fields(*edges_, *part, *whole);
    const ArrayPtr column = column_of(result, k);
    combine({{1.0, column.get()}, {factor, whole.get()}}, *column);
  }
}

}  // namespace larmor
