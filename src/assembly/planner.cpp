#include "assembly/planner.hpp"

#include <algorithm>

#include "mesh/cell_map.hpp"

namespace larmor {
namespace {

bool is_identity(const TensorTerm& term) {
  return std::all_of(term.factors.begin(), term.factors.end(), [](const Table& t) { return t.is_identity(); });
}

}  // namespace

Planner::Planner(const std::string& label, KernelPtr kernel, LayoutPtr inputs, LayoutPtr outputs)
    : ProgramBuilder(label, std::move(kernel)),
      domain_(*inputs->domain()),
      inputs_(std::move(inputs)),
      outputs_(std::move(outputs)) {}

int Planner::coordinates(int face) {
  if (face == Site::no_face && coordinates_) return *coordinates_;
  const Mesh& mesh = domain_.mesh;
  const int nodes = domain_.geometry->size();
  const int rows = mesh.dimension() * nodes;
  const int row = face == Site::no_face ? coordinates_.emplace(lasting(rows)) : passing(rows);
  add(step::GatherCoordinates{domain_.device_coordinates.data(), mesh.dimension(), nodes, row, face, mesh.shape.faces(),
                              domain_.device_links.data(), domain_.device_geometry_orders.data()});
  return row;
}

/// Of the cell, or of its neighbour across a face.
step::Metric Planner::metric(const Site& site, int face) {
  const bool lasts = domain_.affine && face == Site::no_face;
  if (lasts && affine_metric_) return *affine_metric_;
  const int points = domain_.affine ? 1 : site.size();
  const int rows = step::Metric::rows_per_point * points;
  const step::Metric result{lasts ? lasting(rows) : passing(rows), points};
  const Mesh& mesh = domain_.mesh;
  std::vector<double> slopes;
  for (int q = 0; q < points; ++q) {
    for (const auto& weight : mesh.weights_at(domain_.affine ? mesh.shape.centre() : site.points[q]))
      slopes.insert(slopes.end(), weight.begin() + 1, weight.end());
  }
  add(step::ComputeMetric{table(slopes), mesh.dimension(), domain_.geometry->size(), coordinates(face), result});
  if (lasts) affine_metric_ = result;
  return result;
}

Frame Planner::outside(Frame frame) {
  frame.metric = metric(domain_.from_outside(frame.site), frame.site.face);
  return frame;
}

Frame Planner::frame(const Site& site, Place place) {
  const int points = site.size();
  expect_points(points);
  Frame frame{site, metric(site), passing(points), 0};
  if (place == Place::cell) {
    add(step::CellMeasure{table(site.weights), frame.metric, points, frame.measure});
  } else {
    frame.normal = passing(3 * points);
    add(step::FaceMeasure{table(site.weights), place == Place::interior_face ? domain_.device_links.data() : nullptr,
                          frame.metric, as_vec(domain_.mesh.shape.outward(site.face)), site.face,
                          domain_.mesh.shape.faces(), points, frame.measure, frame.normal});
  }
  return frame;
}

int Planner::position(const Frame& frame) {
  const int row = zeros(3 * frame.points());
  const TensorTerm term = domain_.geometry->tabulate(Derivative::value, frame.site).front();
  contract(term.factors, domain_.mesh.dimension(), {coordinates() + term.first_dof, domain_.geometry->size()},
           {row, frame.points()}, false);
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
  add(step::GatherRegion{domain_.device_regions.data(), frame.points(), row, outside ? frame.site.face : Site::no_face,
                         domain_.mesh.shape.faces(), domain_.device_links.data()});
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

void Planner::seed(const Field& field, int face) {
  const int row = coefficients_[{&field, state, face}] = lasting(field.per_cell());
  add(step::Seed{row, field.per_cell()});
}

int Planner::coefficients(const Field& field, Input input, int face) {
  if (const auto known = coefficients_.find({&field, input, face}); known != coefficients_.end()) return known->second;
  const int row = face == Site::no_face ? coefficients_[{&field, input, face}] = lasting(field.per_cell())
                                        : passing(field.per_cell());
  if (field.is_l2()) {
    add(step::GatherL2{locator(*inputs_, field, face), input, row});
  } else {
    add(step::Gather{locator(*inputs_, field, face), input, row});
  }
  return row;
}

/// Takes the factors that shrink the data first, and skips identities.
void Planner::contract(const std::array<Table, 3>& factors, int copies, Rows from, Rows to, bool adds) {
  std::vector<int> axes;
  TensorIndex shape{};
  for (int d = 0; d < 3; ++d) {
    shape[d] = factors[d].columns;
    if (!factors[d].is_identity()) axes.push_back(d);
  }
  const auto growth = [&](int d) { return factors[d].rows - factors[d].columns; };
  std::stable_sort(axes.begin(), axes.end(), [&](int a, int b) { return growth(a) < growth(b); });
  if (axes.empty()) {
    add(step::Contract{table(Table{}.values), 1, 1, copies, 1, shape[0] * shape[1] * shape[2], from.first, from.stride,
                       to.first, to.stride, adds});
  }
  const Scope scope(*this);
  for (const int d : axes) {
    const Table& factor = factors[d];
    const int inner = (d > 0 ? shape[0] : 1) * (d > 1 ? shape[1] : 1);
    const int outer = (d < 1 ? shape[1] : 1) * (d < 2 ? shape[2] : 1);
    shape[d] = factor.rows;
    const int size = outer * factor.rows * inner;
    const bool last = d == axes.back();
    const Rows next = last ? to : Rows{passing(copies * size), size};
    add(step::Contract{table(factor.values), factor.rows, factor.columns, copies, outer, inner, from.first, from.stride,
                       next.first, next.stride, last && adds});
    from = next;
  }
}

void Planner::transform(int row, int vectors, const Frame& frame, Mapping by, bool transposed,
                        std::optional<step::PointFactor> factor) {
  const step::Metric& metric = frame.metric;
  add(step::Transform{row, vectors, frame.points(),
                      by == Mapping::covariant ? metric.covariant() : metric.contravariant(),
                      (transposed ? 3 : 1) * metric.points, (transposed ? 1 : 3) * metric.points, factor.has_value(),
                      factor.value_or(step::PointFactor{})});
}

int Planner::evaluate(const Element& element, int copies, const std::function<int()>& coefficients,
                      const Operand& operand, const Frame& frame) {
  const auto terms =
      element.tabulate(operand.derivative, operand.outside ? domain_.from_outside(frame.site) : frame.site);
  const Mapping mapping = element.mapping(operand.derivative);
  if (mapping == Mapping::identity && is_identity(terms.front())) return coefficients();

  const int points = frame.points();
  const int width = element.width(operand.derivative);
  std::vector<bool> written(width);
  for (const TensorTerm& term : terms) written[term.component] = true;
  const bool complete = std::count(written.begin(), written.end(), true) == width;
  const int row = complete ? passing(operand.width() * points) : zeros(operand.width() * points);
  const Scope scope(*this);
  const int first = coefficients();
  written.assign(width, false);
  for (const TensorTerm& term : terms) {
    contract(term.factors, copies, {first + term.first_dof, element.size()},
             {row + term.component * points, width * points}, written[term.component]);
    written[term.component] = true;
  }
  if (mapping == Mapping::density) add(step::Scale{row, operand.width(), points, frame.metric.determinant(), true});
  if (width == 3) transform(row, copies, operand.outside ? outside(frame) : frame, mapping, false);
  return row;
}

int Planner::interpolate(const Operand& operand, Input input, const Frame& frame) {
  const Field& field = *operand.field;
  if (operand.is_gradient_of_vector()) {
    const auto at_nodes = [&] {
      return interpolate({operand.field}, input, this->frame(domain_.quadrature, Place::cell));
    };
    return evaluate(*make_element(Family::l2, domain_.order, domain_.mesh.shape), 3, at_nodes, operand, frame);
  }
  const int face = operand.outside ? frame.site.face : Site::no_face;
  return evaluate(
      field.element(), field.copies(), [&] { return coefficients(field, input, face); }, operand, frame);
}

void Planner::integrate(const Operand& operand, int row, const Frame& frame) {
  const Field& field = *operand.field;
  const Element& element = field.element();
  const int points = frame.points();
  const int width = element.width(operand.derivative);
  const Mapping mapping = element.mapping(operand.derivative);
  const bool projects = frame.site.interpolates || (field.strong && !field.is_l2());
  if (projects && width == 3) {
    // The inverse of either Piola map is det J times the transpose of the other.
    const Mapping other = mapping == Mapping::covariant ? Mapping::contravariant : Mapping::covariant;
    transform(row, field.copies(), frame, other, true, frame.metric.determinant());
  } else if (width == 3) {
    transform(row, field.copies(), frame, mapping, true, step::PointFactor{frame.measure, 1});
  } else if (!projects) {
    add(step::Scale{row, operand.width(), points, {frame.measure, 1}, false});
    if (mapping == Mapping::density) add(step::Scale{row, operand.width(), points, frame.metric.determinant(), true});
  }

  auto result = std::find_if(results_.begin(), results_.end(), [&](const auto& r) { return r.first == &field; });
  if (result == results_.end()) {
    result = results_.emplace(result, &field, lasting(field.per_cell()));
    add(step::Fill{result->second, field.per_cell(), 0.0});
  }
  for (const TensorTerm& term :
       projects ? element.projection(frame.site) : element.tabulate(operand.derivative, frame.site)) {
    contract({term.factors[0].transposed(), term.factors[1].transposed(), term.factors[2].transposed()}, field.copies(),
             {row + term.component * points, width * points}, {result->second + term.first_dof, element.size()}, true);
  }
}

std::map<const Field*, int> Planner::results() {
  std::optional<Frame> nodes;
  for (const auto& [field, row] : results_) {
    if (!field->is_l2() || !field->strong) continue;
    if (!nodes) nodes = frame(domain_.quadrature, Place::cell);
    add(step::Scale{row, field->copies(), nodes->points(), {nodes->measure, 1}, true});
  }
  return {results_.begin(), results_.end()};
}

Program Planner::scatter() {
  for (const auto& [field, row] : results()) {
    if (field->is_l2()) {
      add(step::ScatterL2{locator(*outputs_, *field), row});
    } else {
      add(step::Scatter{locator(*outputs_, *field), field->strong, row});
    }
  }
  return finish();
}

}  // namespace larmor
