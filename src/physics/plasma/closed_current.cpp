#include "physics/plasma/closed_current.hpp"

#include <iomanip>

#include "fem/transfer.hpp"
#include "larmor/detail/core/error.hpp"
#include "physics/plasma/curl_free_fields.hpp"

namespace larmor {
namespace {

constexpr int passes_to_round_off = 3;
constexpr double noise = 1e-14;         ///< Relative round-off.
constexpr double most_share = 1.0 / 3;  ///< Of the current, that can be an error of the quadrature.

double inner_product(const Array& a, const Array& b) { return dots(a, {&b}).front(); }

/// The factor that turns `from` into `to`, if there is one but 0.
std::optional<double> factor_between(const Array& from, const Array& to) {
  const double factor = inner_product(from, to) / inner_product(from, from);
  const ArrayPtr rest = zeros_like(to);
  combine({{1.0, &to}, {-factor, &from}}, *rest);
  return norm(*rest) < noise * norm(to) ? std::optional(factor) : std::nullopt;
}

/// One order higher, if there is such a rule.
Site other_quadrature(const Domain& domain) {
  constexpr int highest_order = 4;
  return Site::nodes(domain.mesh.shape, domain.order < highest_order ? domain.order + 1 : domain.order - 1);
}

}  // namespace

ClosedCurrent::ClosedCurrent(const Model& model, LayoutPtr layout, const Plasma& plasma)
    : model_(model),
      block_(plasma.maxwell.value().name),
      grounded_(grounded_sides(plasma)),
      layout_(std::move(layout)),
      edges_(make_layout(model.field(term("E")))),
      potentials_(potentials_for(model.domain, grounded_)),
      drive_("drive", model, {model.term(term("drive"))}, edges_, edges_),
      other_drive_("drive by another rule", model, {model.term(term("drive"))}, edges_, edges_,
                   other_quadrature(*model.domain)),
      mass_("mass of E", model, model.with_mass(*edges_), edges_, edges_),
      gradient_(transfer_matrix(*potentials_, Derivative::gradient, *edges_)) {}

ArrayPtr ClosedCurrent::tested(const Form& drive, const Instant& instant) const {
  const ArrayPtr zeros = edges_->make_array();
  ArrayPtr current = edges_->make_array();
  drive.add_or_vary(instant, *zeros, *zeros, *current);
  return current;
}

ArrayPtr ClosedCurrent::times_mass(const Array& field) const {
  ArrayPtr product = edges_->make_array();
  mass_.add({}, field, *product);
  return product;
}

bool ClosedCurrent::cancel_divergence(const Array& current, int passes, Array& field) {
  const ArrayPtr divergence = potentials_->make_array();
  for (int pass = 0; pass < passes; ++pass) {
    const ArrayPtr sum = times_mass(field);
    combine({{1.0, sum.get()}, {1.0, &current}}, *sum);
    multiply_transposed(*gradient_, *sum, *divergence);
    if (!(norm(*divergence) > noise * norm(current))) return pass > 0;
    if (!solver_) solver_.emplace(model_, layout_, potentials_, *edges_, term("permittivity"));
    solver_->subtract_gradient(*divergence, field);
  }
  return true;
}

const std::vector<ArrayPtr>& ClosedCurrent::harmonic_fields() {
  constexpr double least_remainder = 1e-6;
  if (harmonic_fields_) return *harmonic_fields_;
  std::vector<ArrayPtr> basis;
  for (const ArrayPtr& candidate : curl_free_fields(model_.domain, grounded_)) {
    const ArrayPtr field = edges_->make_array();
    const ArrayPtr weighed = times_mass(*candidate);
    cancel_divergence(*weighed, passes_to_round_off, *field);
    combine({{1.0, field.get()}, {1.0, candidate.get()}}, *field);
    for (const ArrayPtr& earlier : basis)
      combine({{1.0, field.get()}, {-inner_product(*earlier, *times_mass(*field)), earlier.get()}}, *field);
    const double square = inner_product(*field, *times_mass(*field));
    if (square < least_remainder * least_remainder * inner_product(*candidate, *weighed)) continue;
    combine({{1 / std::sqrt(square), field.get()}}, *field);
    basis.push_back(field);
  }
  return harmonic_fields_.emplace(std::move(basis));
}

double ClosedCurrent::cancel_net_flows(const Array& current, const Array& other, Array& field) {
  constexpr double deviations = 4;  // The errors of the unknowns add up as random ones do.
  const ArrayPtr parts = edges_->make_array();
  double share = 0;
  for (const ArrayPtr& harmonic : harmonic_fields()) {
    const double net = inner_product(*harmonic, current);
    multiply_entries(*harmonic, current, *parts);
    keep_excess(0, *parts);
    const double gross = 2 * total(*parts) - net;
    combine({{1.0, &current}, {-1.0, &other}}, *parts);
    multiply_entries(*harmonic, *parts, *parts);
    const double error = std::max(deviations * norm(*parts), 2 * std::abs(total(*parts)));
    if (std::abs(net) <= noise * gross || std::abs(net) > std::min(most_share * gross, error)) continue;
    combine({{1.0, &field}, {-net, harmonic.get()}}, field);
    share = std::max(share, std::abs(net) / gross);
  }
  return share;
}

void ClosedCurrent::judge(const Instant& instant, Known& known) {
  const Array& current = *known.current;
  known.correction.reset();
  known.shape = Shape::closed;
  if (norm(current) == 0) return;
  const ArrayPtr field = edges_->make_array();
  const ArrayPtr other = tested(other_drive_, instant);
  const bool has_divergence = cancel_divergence(current, 1, *field);
  if (has_divergence) {
    const double size = norm(*times_mass(*field));
    const ArrayPtr difference = edges_->make_array();
    cancel_divergence(*other, 1, *difference);
    combine({{1.0, difference.get()}, {-1.0, field.get()}}, *difference);
    known.shape = norm(*times_mass(*difference)) < size / 2 ? Shape::open
                  : size > most_share * norm(current)       ? Shape::unresolved
                                                            : Shape::closed;
    if (known.shape != Shape::closed) return;
    cancel_divergence(current, passes_to_round_off - 1, *field);
  }
  const double net_share = cancel_net_flows(current, *other, *field);
  if (net_share == 0 && !has_divergence) return;
  known.correction = times_mass(*field);
  if (instant.parameter == Instant::no_parameter)
    largest_share_ = std::max({largest_share_, net_share, norm(*known.correction) / norm(current)});
}

/// Most drives keep their shape, and then so does the correction. One that does not may be unresolved only for a
/// moment, as where it enters through a side.
void ClosedCurrent::update(const Instant& instant, Known& known) {
  const ArrayPtr before = std::exchange(known.current, tested(drive_, instant));
  const auto factor = before.is_null() ? std::nullopt : factor_between(*before, *known.current);
  if (!factor) return judge(instant, known);
  if (!known.correction.is_null()) combine({{*factor, known.correction.get()}}, *known.correction);
  if (known.shape != Shape::unresolved) return;
  throw InputError(text("Physics/", block_,
                        "/Current: the mesh is too coarse to tell whether it is closed or leaves charge, as "
                        "two quadratures disagree on a third of it. Use a finer mesh, or a smoother Current"));
}

const ArrayPtr& ClosedCurrent::correction_at(const Instant& instant) {
  Known& known = known_[instant.parameter];
  if (std::exchange(known.time, instant.time) != instant.time) update(instant, known);
  if (known.shape != Shape::closed) charging_.insert(instant.parameter);
  return known.correction;
}

void ClosedCurrent::add(double time, double factor, Array& result) {
  for (int k = 0; k < column_count(result); ++k) {
    const ArrayPtr& part = correction_at(k == 0 ? Instant{time} : Instant{time}.varying(k - 1));
    if (part.is_null()) continue;
    const ArrayPtr whole = layout_->make_array();
    layout_->copy_fields(*edges_, *part, *whole);
    const ArrayPtr column = column_of(result, k);
    combine({{1.0, column.get()}, {factor, whole.get()}}, *column);
  }
}

Names ClosedCurrent::remarks() const {
  if (largest_share_ <= 1e-2) return {};
  return {text("on this mesh the current of ", block_,
               " is closed only to the error of the quadrature; closing it changed it by ", std::setprecision(2),
               100 * largest_share_, "%")};
}

}  // namespace larmor
