#include "physics/plasma/closed_current.hpp"

#include <algorithm>
#include <iomanip>

#include "fem/transfer.hpp"
#include "larmor/detail/core/error.hpp"
#include "physics/plasma/harmonic_fields.hpp"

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

std::optional<ClosedCurrent::Given> ClosedCurrent::given_in(const Model& model, const LayoutPtr& layout,
                                                            const MaxwellBlock& maxwell, bool has_drive) {
  const auto reads_fields = [&](const Term& term) {
    return !Form(term.name, model, {term}, layout, layout).couplings().empty();
  };
  Given given;
  if (has_drive) {
    given.terms.push_back(model.term(quantity::of(maxwell.name, "drive")));
    if (reads_fields(given.terms.front())) return std::nullopt;
  }
  const Term& curl = model.term(quantity::of(maxwell.name, "curl"));
  for (const BoundaryNode& on_side : curl.boundary) {
    Term sheet{curl.name};
    sheet.boundary = {on_side};
    if (reads_fields(sheet)) continue;
    given.terms.push_back(sheet);
    given.sheets.insert(given.sheets.end(), on_side.sides.begin(), on_side.sides.end());
  }
  return given.terms.empty() ? std::nullopt : std::optional(given);
}

ClosedCurrent::ClosedCurrent(const Model& model, LayoutPtr layout, const Plasma& plasma, const Given& given)
    : model_(model),
      block_(plasma.maxwell.value().name),
      driving_term_(given.terms.front().name),
      sheets_(given.sheets),
      layout_(std::move(layout)),
      edges_(make_layout(model.field(term("E")))),
      drive_("drive", model, given.terms, edges_, edges_),
      other_drive_("drive by another rule", model, given.terms, edges_, edges_, other_quadrature(*model.domain)),
      mass_("mass of E", model, model.with_mass(*edges_), edges_, edges_) {
  std::vector<int> sides = grounded_sides(plasma);
  const auto is_sheet = [&](int side) { return std::count(sheets_.begin(), sheets_.end(), side) > 0; };
  sides.erase(std::remove_if(sides.begin(), sides.end(), is_sheet), sides.end());
  ground(sides);
}

void ClosedCurrent::ground(const std::vector<int>& sides) {
  grounded_.insert(grounded_.end(), sides.begin(), sides.end());
  potentials_ = potentials_for(model_.domain, grounded_);
  gradient_ = transfer_matrix(*potentials_, Derivative::gradient, *edges_);
  solver_.reset();
  harmonics_.reset();
}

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

const std::vector<ArrayPtr>& ClosedCurrent::harmonics() {
  if (harmonics_) return *harmonics_;
  const auto without_divergence = [&](const Array& field) {
    ArrayPtr sum = edges_->make_array();
    cancel_divergence(*times_mass(field), passes_to_round_off, *sum);
    combine({{1.0, sum.get()}, {1.0, &field}}, *sum);
    return sum;
  };
  return harmonics_.emplace(harmonic_fields(
      model_.domain, grounded_, [&](const Array& field) { return times_mass(field); }, without_divergence));
}

double ClosedCurrent::cancel_net_flows(const Array& other, Known& known, Array& field) {
  constexpr double deviations = 4;  // The errors of the unknowns add up as random ones do.
  const Array& current = *known.current;
  const ArrayPtr parts = edges_->make_array();
  double share = 0;
  for (const ArrayPtr& harmonic : harmonics()) {
    const double net = inner_product(*harmonic, current);
    multiply_entries(*harmonic, current, *parts);
    keep_excess(0, *parts);
    const double gross = 2 * total(*parts) - net;
    combine({{1.0, &current}, {-1.0, &other}}, *parts);
    multiply_entries(*harmonic, *parts, *parts);
    const double error = std::max(deviations * norm(*parts), 2 * std::abs(total(*parts)));
    if (std::abs(net) <= noise * std::max(gross, norm(*harmonic) * norm(current))) continue;
    if (std::abs(net) > std::min(most_share * gross, error)) {
      known.shape = Shape::flowing;
      continue;
    }
    combine({{1.0, &field}, {-net, harmonic.get()}}, field);
    share = std::max(share, std::abs(net) / gross);
  }
  return share;
}

void ClosedCurrent::judge(const Instant& instant, Known& known) {
  const Array& current = *known.current;
  known.correction.reset();
  known.shape = Shape::closed;
  // What is left of a current that passes through 0 has any shape.
  known.largest = std::max(known.largest, norm(current));
  if (norm(current) <= noise * known.largest) return;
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
    if (known.shape == Shape::open && !sheets_.empty()) {
      ground(std::exchange(sheets_, {}));
      return judge(instant, known);
    }
    if (known.shape != Shape::closed) return;
    cancel_divergence(current, passes_to_round_off - 1, *field);
  }
  const double net_share = cancel_net_flows(*other, known, *field);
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
  known.largest = std::max(known.largest, norm(*known.current));
  if (!known.correction.is_null()) combine({{*factor, known.correction.get()}}, *known.correction);
  if (known.shape != Shape::unresolved) return;
  throw InputError(text("Physics/", block_,
                        "/Current: the mesh is too coarse to tell whether it is closed or leaves charge, as "
                        "two quadratures disagree on a third of it. Use a finer mesh, or a smoother Current"));
}

const ArrayPtr& ClosedCurrent::correction_at(const Instant& instant) {
  Known& known = known_[instant.parameter];
  if (std::exchange(known.time, instant.time) != instant.time) update(instant, known);
  Shape& worst = worst_shapes_[instant.parameter];
  worst = std::max(worst, known.shape);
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
