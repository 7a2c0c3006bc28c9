#include "assembly/plan/planner.hpp"

#include <algorithm>
#include <cmath>

#include "mesh/cell_map.hpp"

namespace larmor {
namespace {

bool is_identity(const TensorTerm& term) {
  return std::all_of(term.factors.begin(), term.factors.end(), [](const Table& t) { return t.is_identity(); });
}

bool is_projected(const Field& field, const Quadrature& quadrature) {
  return quadrature.interpolates || (field.strong && !field.is_l2());
}

/// Takes the values at a quadrature to a derivative there, if they determine it. That is cheaper than to start from the
/// coefficients again.
std::vector<TensorTerm> collocated(const Operand& operand, const Quadrature& quadrature) {
  if (operand.derivative == Derivative::value || operand.field->is_l2()) return {};
  return operand.field->element().collocated(operand.derivative, quadrature);
}

/// The rows of an operand's components.
ComponentRows components_of(const Operand& operand, int row, int points) {
  return {row, operand.field->element().width(operand.derivative) * points};
}

void add_terms(TensorProducts& products, const std::vector<TensorTerm>& terms, int components, ComponentRows from,
               ComponentRows to, int points) {
  for (const TensorTerm& term : terms) {
    products.add(term.factors, components, {from.first + term.first_dof, from.stride},
                 {to.first + term.component * points, to.stride});
  }
}

void add_transposed(TensorProducts& products, const std::vector<TensorTerm>& terms, int components, ComponentRows from,
                    ComponentRows to, int points) {
  for (const TensorTerm& term : terms) {
    products.add({term.factors[0].transposed(), term.factors[1].transposed(), term.factors[2].transposed()}, components,
                 {from.first + term.component * points, from.stride}, {to.first + term.first_dof, to.stride});
  }
}

}  // namespace

Planner::Planner(const std::string& label, LayoutPtr inputs, LayoutPtr outputs)
    : PlanBuilder(label), domain_(*inputs->domain()), inputs_(std::move(inputs)), outputs_(std::move(outputs)) {
  plan_.cell_points = domain_.quadrature.size();
  if (!domain_.mesh.shape.simplex) plan_.layer_points = domain_.faces.front().size();
  plan_.has_turned_faces = domain_.corner_orders.size() > 1;
}

int Planner::coordinates(int face, bool is_relative) {
  std::optional<int>& own = is_relative ? relative_coordinates_ : coordinates_;
  if (face == Quadrature::no_face && own) return *own;
  const Mesh& mesh = domain_.mesh;
  const int nodes = domain_.geometry->size();
  const int rows = mesh.dimension() * nodes;
  const int row = face == Quadrature::no_face ? own.emplace(lasting(rows)) : passing(rows);
  add(step::GatherCoordinates{domain_.device_coordinates.data(), mesh.dimension(), nodes, row, face, mesh.shape.faces(),
                              domain_.device_links.data(), domain_.device_geometry_orders.data(), is_relative});
  return row;
}

/// Of the cell, or of its neighbour across a face.
step::Metric Planner::metric(const Quadrature& quadrature, int face) {
  if (domain_.affine && face == Quadrature::no_face) {
    if (!affine_metric_) {
      affine_metric_ = {lasting(step::Metric::rows_per_point), 1};
      add(step::GatherMetric{domain_.device_metrics.data(), affine_metric_->row,
                             domain_.device_metrics.size() == step::Metric::rows_per_point});
    }
    return *affine_metric_;
  }
  const int points = domain_.affine ? 1 : quadrature.size();
  step::Metric result{passing(step::Metric::rows_per_point * points), points};
  if (domain_.device_mean_determinants.size() > 0 && face == Quadrature::no_face) result.mean_row = passing(1);
  const int dimension = domain_.mesh.dimension();
  const Scope scope(*this);
  const int nodes = coordinates(face, true), jacobian = passing(3 * dimension * points);
  TensorProducts products;
  add_terms(
      products,
      domain_.geometry->tabulate(Derivative::gradient,
                                 domain_.affine ? Quadrature::scattered({domain_.mesh.shape.centre()}) : quadrature),
      dimension, {nodes, domain_.geometry->size()}, {jacobian, 3 * points}, points);
  products.start_from_zero(*this, jacobian, 3 * dimension * points);
  products.plan(*this);
  add(step::ComputeMetric{domain_.device_mean_determinants.data(), dimension, jacobian, result});
  return result;
}

Frame Planner::outside(Frame frame) {
  frame.metric = metric(domain_.from_outside(frame.quadrature), frame.quadrature.face);
  return frame;
}

Frame Planner::frame(const Quadrature& quadrature, Place place) {
  const int points = quadrature.size();
  Frame frame{quadrature, metric(quadrature), 0, 0, place == Place::interior_face};
  if (is_folded_) return frame;
  frame.measure = passing(points);
  if (place == Place::cell) {
    add(step::CellMeasure{table(quadrature.weights), frame.metric, points, frame.measure});
  } else {
    frame.normal = passing(3 * points);
    add(step::FaceMeasure{table(quadrature.weights),
                          place == Place::interior_face ? domain_.device_links.data() : nullptr, frame.metric,
                          as_vec(domain_.mesh.shape.outward(quadrature.face)), quadrature.face,
                          domain_.mesh.shape.faces(), points, frame.measure, frame.normal});
  }
  return frame;
}

int Planner::position(const Frame& frame, bool outside) {
  const int points = frame.points();
  const int row = passing(3 * points);
  const Quadrature& quadrature = outside ? domain_.from_outside(frame.quadrature) : frame.quadrature;
  const int nodes = coordinates(outside ? frame.quadrature.face : Quadrature::no_face, false);
  TensorProducts products;
  add_terms(
      products,
      domain_.geometry->tabulate(Derivative::value, frame.has_own_side ? domain_.just_inside(quadrature) : quadrature),
      domain_.mesh.dimension(), {nodes, domain_.geometry->size()}, {row, points}, points);
  products.start_from_zero(*this, row, 3 * points);
  products.plan(*this);
  return row;
}

int Planner::inward_position(Frame frame) {
  frame.quadrature = frame.quadrature.halfway_in(domain_.mesh.shape);
  return position(frame, false);
}

int Planner::normal(const Frame& frame) {
  if (!is_folded_) return frame.normal;
  const int points = frame.points(), axis = frame.quadrature.face / 2;
  const int row = zeros(3 * points);
  const double outward = domain_.mesh.shape.outward(frame.quadrature.face)[axis] * domain_.brick_slopes.value()[axis];
  add(step::Fill{row + axis * points, points, std::copysign(1.0, outward)});
  return row;
}

int Planner::inverse_width(const Frame& frame) {
  std::vector<Vec<double>> covectors;
  for (const Position& covector : domain_.mesh.shape.width_covectors()) covectors.push_back(as_vec(covector));
  const int row = passing(frame.points());
  add(step::InverseWidth{frame.metric, table(covectors), static_cast<int>(covectors.size()), frame.points(), row});
  return row;
}

int Planner::region(const Frame& frame, bool outside) {
  const int row = passing(frame.points());
  add(step::GatherRegion{domain_.device_regions.data(), frame.points(), row,
                         outside ? frame.quadrature.face : Quadrature::no_face, domain_.mesh.shape.faces(),
                         domain_.device_links.data()});
  return row;
}

step::Locator Planner::locator(const Layout& layout, const Field& field, int face) const {
  return {field.space->device_dofs(),
          field.element().size(),
          layout.indices(field),
          face,
          domain_.mesh.shape.faces(),
          domain_.device_links.data(),
          field.space->device_node_orders()};
}

const int* Planner::places_of(const Field& field) {
  const int*& known = places_[&field];
  if (known != nullptr) return known;
  const std::size_t nodes = field.element().size(), components = field.components();
  std::vector<int> places(domain_.corner_orders.size() * nodes * components);
  for (std::size_t n = 0; n < domain_.corner_orders.size() * nodes; ++n) {
    const std::size_t node = n % nodes, there = n - node + field.space->host_node_orders()[n];
    for (std::size_t component = 0; component < components; ++component)
      places[there * components + component] = static_cast<int>(component * nodes + node);
  }
  return known = table(places);
}

void Planner::seed(const Field& field, int face) {
  const int row = coefficients_[{&field, state, face}] = lasting(field.per_cell());
  add(step::Seed{row, field.per_cell()});
}

std::optional<int> Planner::known(const Known::key_type& key) const {
  for (const Known* rows : {&coefficients_, &passing_coefficients_}) {
    if (const auto found = rows->find(key); found != rows->end()) return found->second;
  }
  return std::nullopt;
}

int Planner::rows_for(const Known::key_type& key, int count) {
  return std::get<2>(key) == Quadrature::no_face ? coefficients_[key] = lasting(count)
                                                 : passing_coefficients_[key] = passing(count);
}

int Planner::coefficients(const Operand& operand, Input input, const Frame& frame) {
  return operand.nodal_map() != nullptr ? at_nodes(*operand.nodal_map(), operand, input, frame)
                                        : coefficients(*operand.field, input, frame.face_of(operand));
}

int Planner::coefficients(const Field& field, Input input, int face) {
  if (const auto row = known({&field, input, face})) return *row;
  const int row = rows_for({&field, input, face}, field.per_cell());
  if (field.is_l2()) {
    add(step::GatherL2{locator(*inputs_, field, face), input, row, places_of(field)});
  } else {
    add(step::Gather{locator(*inputs_, field, face), input, row});
  }
  return row;
}

void Planner::transform(int row, int vectors, const Frame& frame, Mapping by, bool transposed,
                        std::optional<step::PointFactor> factor) {
  const step::Metric& metric = frame.metric;
  add(step::Transform{row, vectors, frame.points(),
                      by == Mapping::covariant ? metric.covariant() : metric.contravariant(),
                      (transposed ? 3 : 1) * metric.points, (transposed ? 1 : 3) * metric.points, factor.has_value(),
                      factor.value_or(step::PointFactor{})});
}

std::vector<TensorTerm> Planner::tabulate(const Operand& operand, const Frame& frame, bool as_test) const {
  const std::optional<Table>& stand_in = as_test ? frame.l2_tests : frame.l2_values;
  if (stand_in && operand.field->is_l2() && pointwise(operand.derivative) != Derivative::gradient) {
    std::vector<TensorTerm> terms(1);
    terms.front().factors[0] = *stand_in;
    return terms;
  }
  return operand.field->element().tabulate(operand.derivative,
                                           operand.outside ? domain_.from_outside(frame.quadrature) : frame.quadrature);
}

bool Planner::is_coefficients(const Operand& operand, const Frame& frame, bool as_test) const {
  return operand.derivative == Derivative::value && operand.field->element().width(operand.derivative) == 1 &&
         is_identity(tabulate(operand, frame, as_test).front());
}

void Planner::push_forward(const Operand& operand, int row, const Frame& frame) {
  const Mapping mapping = operand.field->element().mapping(operand.derivative);
  if (mapping == Mapping::identity) return;
  if (mapping == Mapping::density)
    return add(step::Scale{row, operand.width(), frame.points(), frame.metric.density_divisor(), true});
  const Scope scope(*this);
  transform(row, operand.components(), operand.outside ? outside(frame) : frame, mapping, false);
}

int Planner::gradient_of_vector(const Operand& operand, Input input, const Frame& frame) {
  const int points = frame.points();
  const int row = passing(operand.width() * points);
  const Scope scope(*this);
  const Frame nodes = this->frame(domain_.quadrature, Place::cell);
  const int values = interpolate({Operand{operand.field}}, input, nodes).begin()->second;
  TensorProducts products;
  add_terms(products,
            make_element(Family::l2, domain_.order, domain_.mesh.shape)->tabulate(operand.derivative, frame.quadrature),
            3, {values, nodes.points()}, {row, 3 * points}, points);
  products.start_from_zero(*this, row, operand.width() * points);
  products.plan(*this);
  transform(row, 3, frame, Mapping::covariant, false);
  return row;
}

OperandRows Planner::interpolate(const std::set<Operand>& operands, Input input, const Frame& frame) {
  const int points = frame.points();
  OperandRows result;
  OperandRows evaluated;
  for (const Operand& operand : operands) {
    result[operand] = operand.is_gradient_of_vector()   ? gradient_of_vector(operand, input, frame)
                      : is_coefficients(operand, frame) ? coefficients(operand, input, frame)
                                                        : evaluated[operand] = passing(operand.width() * points);
  }

  const Scope scope(*this);
  TensorProducts from_coefficients;
  TensorProducts from_values;
  const auto evaluate = [&](const Operand& operand, int row) {
    add_terms(from_coefficients, tabulate(operand, frame), operand.components(),
              {coefficients(operand, input, frame), operand.field->element().size()},
              components_of(operand, row, points), points);
    from_coefficients.start_from_zero(*this, row, operand.width() * points);
    return row;
  };
  OperandRows values;  // A field's value comes before its derivatives.
  for (const auto& [operand, row] : evaluated) {
    const std::vector<TensorTerm> terms = collocated(operand, frame.quadrature);
    const Operand value{operand.field};
    if (terms.empty()) {
      values[operand] = evaluate(operand, row);
      continue;
    }
    if (values.count(value) == 0) values[value] = evaluate(value, passing(value.width() * points));
    add_terms(from_values, terms, operand.field->components(), components_of(value, values[value], points),
              components_of(operand, row, points), points);
    from_values.start_from_zero(*this, row, operand.width() * points);
  }
  from_coefficients.plan(*this);
  from_values.plan(*this);
  for (const auto& [operand, row] : evaluated) push_forward(operand, row, frame);
  passing_coefficients_.clear();
  return result;
}

std::optional<int> Planner::result_of(const Field& field) const {
  const auto found = std::find_if(results_.begin(), results_.end(), [&](const auto& r) { return r.first == &field; });
  return found == results_.end() ? std::nullopt : std::optional(found->second);
}

/// Values at the nodes of L2 can be the start of the cell vector themselves.
int Planner::accumulator(const Operand& operand, const Frame& frame) {
  const Field& field = *operand.field;
  if (result_of(field) || frame.quadrature.interpolates || !is_coefficients(operand, frame, true))
    return passing(operand.width() * frame.points());
  return results_.emplace_back(&field, lasting(field.per_cell())).second;
}

/// A point's measure over that of a node is a product over the axes, so each factor takes its own part.
std::vector<TensorTerm> Planner::folded_tests(const Operand& operand, const Frame& frame) const {
  std::vector<TensorTerm> terms = tabulate(operand, frame, true);
  for (TensorTerm& term : terms) {
    for (int axis = 0; axis < domain_.mesh.dimension(); ++axis) {
      const double slope = domain_.brick_slopes.value()[axis];
      const bool is_along = operand.derivative == Derivative::gradient && term.component == axis;
      const bool is_across = frame.quadrature.face != Quadrature::no_face && frame.quadrature.face / 2 == axis;
      const double scale = (is_along ? slope : 1) * (is_across ? std::abs(slope) : 1);
      const Rule &points = frame.quadrature.axes.value()[axis], &nodes = domain_.quadrature.axes.value()[axis];
      for (int q = 0; q < points.size(); ++q) {
        for (int k = 0; k < nodes.size(); ++k)
          term.factors[axis](q, k) *= scale * (points.weights[q] / nodes.weights[k]);
      }
    }
  }
  return terms;
}

void Planner::pull_back(const Operand& operand, int row, const Frame& frame) {
  if (is_folded_) {
    if (!frame.has_own_side) return;
    return add(step::ClearAtBoundary{domain_.device_links.data(), frame.quadrature.face, domain_.mesh.shape.faces(),
                                     row, operand.width() * frame.points()});
  }
  const Field& field = *operand.field;
  const Mapping mapping = field.element().mapping(operand.derivative);
  const bool is_vector = field.element().width(operand.derivative) == 3;
  if (is_projected(field, frame.quadrature)) {
    // The inverse of either Piola map is det J times the transpose of the other.
    const Mapping other = mapping == Mapping::covariant ? Mapping::contravariant : Mapping::covariant;
    if (is_vector) transform(row, field.components(), frame, other, true, frame.metric.determinant());
  } else if (is_vector) {
    transform(row, field.components(), frame, mapping, true, step::PointFactor{frame.measure, 1});
  } else {
    add(step::Scale{row, operand.width(), frame.points(), {frame.measure, 1}, false});
    push_forward(operand, row, frame);
  }
}

void Planner::integrate(const OperandRows& values, const Frame& frame) {
  const int points = frame.points();
  const Scope scope(*this);
  TensorProducts to_values;
  OperandRows tested;
  for (const auto& [operand, row] : values) {
    pull_back(operand, row, frame);
    const auto terms = is_projected(*operand.field, frame.quadrature) ? std::vector<TensorTerm>()
                                                                      : collocated(operand, frame.quadrature);
    if (terms.empty()) {
      tested[operand] = row;
      continue;
    }
    const Operand value{operand.field};
    const bool is_new = tested.count(value) == 0;
    if (is_new) tested[value] = passing(value.width() * points);
    add_transposed(to_values, terms, operand.field->components(), components_of(operand, row, points),
                   components_of(value, tested[value], points), points);
    if (is_new) to_values.start_from_zero(*this, tested[value], value.width() * points);
  }
  to_values.plan(*this);

  TensorProducts to_coefficients;
  const std::size_t started = results_.size();
  for (const auto& [operand, row] : tested) {
    const Field& field = *operand.field;
    if (!result_of(field)) results_.emplace_back(&field, lasting(field.per_cell()));
    const int result = result_of(field).value();
    if (result == row) continue;
    add_transposed(to_coefficients,
                   is_folded_                              ? folded_tests(operand, frame)
                   : is_projected(field, frame.quadrature) ? field.element().projection(frame.quadrature)
                                                           : tabulate(operand, frame, true),
                   field.components(), components_of(operand, row, points), {result, field.element().size()}, points);
  }
  for (std::size_t r = started; r < results_.size(); ++r)
    to_coefficients.start_from_zero(*this, results_[r].second, results_[r].first->per_cell());
  to_coefficients.plan(*this);
}

std::map<const Field*, int> Planner::results() {
  std::optional<Frame> nodes;
  for (const auto& [field, row] : results_) {
    if (is_folded_ || !field->is_l2() || !field->strong) continue;
    if (!nodes) nodes = frame(domain_.quadrature, Place::cell);
    add(step::Scale{row, field->components(), nodes->points(), {nodes->measure, 1}, true});
  }
  return {results_.begin(), results_.end()};
}

Plan Planner::scatter() {
  for (const auto& [field, row] : results()) {
    if (field->is_l2()) {
      add(step::ScatterL2{locator(*outputs_, *field), row, places_of(*field)});
    } else {
      add(step::Scatter{locator(*outputs_, *field), field->strong, row, outputs_->first_sum_for_others(*field)});
    }
  }
  return finish();
}

}  // namespace larmor
