#include "solvers/preconditioners/multigrid.hpp"

#include <algorithm>

#include "mesh/cell_map.hpp"
#include "solvers/preconditioners/algebraic.hpp"
#include "solvers/preconditioners/strong_directions.hpp"

namespace larmor {
namespace {

/// One field with a component for each. Its Dirichlet sides are those that all of them have.
LayoutPtr vertex_layout(const std::vector<FieldPtr>& fields) {
  std::vector<int> common = fields.front()->space->dirichlet_sides();
  std::vector<Variable> variables;
  for (const FieldPtr& field : fields) {
    const std::vector<int>& own = field->space->dirichlet_sides();
    const auto is_free = [&](int side) { return std::count(own.begin(), own.end(), side) == 0; };
    common.erase(std::remove_if(common.begin(), common.end(), is_free), common.end());
    variables.push_back({field->name, 1});
  }
  const auto space = std::make_shared<Space>(fields.front()->space->domain(), Family::hgrad, 1, common);
  return make_layout(std::make_shared<Field>(Field{"on vertices", space, variables}));
}

ArrayPtr vertex_coordinates(const Space& vertices) {
  const Mesh& mesh = vertices.domain()->mesh;
  std::vector<NodeWeights> at_corners;
  for (const Element::Node& node : vertices.element().nodes()) at_corners.push_back(mesh.weights_at(node.position));
  const std::vector<Space::Home> homes = vertices.homes();
  std::vector<double> columns(3 * homes.size());
  for (std::size_t i = 0; i < homes.size(); ++i) {
    const Vec<double> place = map_point(mesh, homes[i].cell, at_corners[homes[i].dof]).position;
    std::tie(columns[i], columns[homes.size() + i], columns[2 * homes.size() + i]) =
        std::tuple(place.x, place.y, place.z);
  }
  columns.resize(mesh.dimension() * homes.size());
  return make_array(contiguous_map(mesh.comm, homes.size()), columns, mesh.dimension());
}

/// The entries among the fields, as those of the components of another.
std::vector<PointMatrices> as_components(const std::vector<PointMatrices>& matrices,
                                         const std::vector<FieldPtr>& fields, const FieldPtr& target) {
  const auto component_of = [&](const Channel& channel) {
    return static_cast<int>(std::find(fields.begin(), fields.end(), channel.operand.field) - fields.begin());
  };
  const auto moved = [&](const Channel& channel) {
    const Derivative derivative = channel.operand.derivative;
    return Channel{{target, derivative}, component_of(channel) * target->element().width(derivative) + channel.entry};
  };
  std::vector<PointMatrices> result;
  for (const PointMatrices& sweep : matrices) {
    result.push_back(sweep.only(
        [&](const Coupling& c) { return std::max(component_of(c.to), component_of(c.from)) < target->components(); }));
    for (PointMatrices::Stage& stage : result.back().stages) {
      for (const auto& [coupling, row] : std::exchange(stage.rows, {}))
        stage.rows[{moved(coupling.to), moved(coupling.from)}] = row;
    }
  }
  return result;
}

bool is_plain_diffusion(const std::vector<FieldPtr>& fields, const PointMatrices& cells) {
  const auto transports = [&](const Coupling& c) {
    return c.to.operand.field == fields.front() && c.from.operand.field == fields.front() &&
           c.to.operand.derivative != c.from.operand.derivative;
  };
  return fields.size() == 1 && cells.only(transports).stages.empty();
}

ArrayPtr free_vertices(const Layout& vertices, const std::vector<FieldPtr>& fields) {
  std::vector<double> free(vertices.owned_size(), 1);
  for (std::size_t component = 0; component < fields.size(); ++component) {
    const Space space(vertices.domain(), Family::hgrad, 1, fields[component]->space->dirichlet_sides());
    for (const int vertex : space.dirichlet_unknowns()) free[vertex * fields.size() + component] = 0;
  }
  return make_array(vertices.map(), free);
}

/// Cuts Dirichlet unknowns off from the others. The diagonal grows by a share.
void prepare(const MatrixEntries& matrix, int rows, const Ghosted& free, double shift) {
  Kokkos::parallel_for(
      "larmor::hold vertices", Range(0, rows), KOKKOS_LAMBDA(int row) {
        for (std::size_t k = matrix.offsets[row]; k < matrix.offsets[row + 1]; ++k) {
          const int column = matrix.columns[k];
          matrix.values[k] *= column == row ? 1 + shift : free.owned == nullptr ? 1 : *free.at(row) * *free.at(column);
        }
      });
}

}  // namespace

std::vector<PointMatrices> IsotropicCoefficients::matrices_for(const FieldPtr& field) const {
  const Domain& domain = *field->space->domain();
  const bool is_vector = field->space->family() == Family::hcurl;
  PointMatrices::Stage stage{domain.quadrature, Place::cell, {}};
  for (int axis = 0; axis < 3; ++axis) {
    const Channel value{{field}, axis};
    const Channel slope{{field, is_vector ? Derivative::curl : Derivative::gradient}, axis};
    if (is_vector || axis == 0) stage.rows[{value, value}] = reaction_row;
    if (is_vector || axis < domain.mesh.dimension()) stage.rows[{slope, slope}] = diffusion_row;
  }
  return {{cells, {stage}}};
}

VertexMultigrid::VertexMultigrid(const KernelPtr& kernel, const std::vector<FieldPtr>& fields,
                                 const std::vector<PointMatrices>& matrices, PassThrough muelu)
    : layout_(vertex_layout(fields)),
      is_diffusion_(is_plain_diffusion(fields, matrices.front())),
      form_(kernel, as_components(matrices, fields, layout_->fields().front()), layout_, layout_),
      muelu_(std::move(muelu)),
      coordinates_(vertex_coordinates(*layout_->fields().front()->space)),
      cells_(as_components({matrices.front()}, fields, layout_->fields().front()).front()) {
  if (fields.size() == 1) return;
  free_ = free_vertices(*layout_, fields);
  masked_ = layout_->make_array();
}

void VertexMultigrid::update() {
  cycle_ = nullptr;
  form_.update();
  // Without Dirichlet values the coarse matrix may be singular. With them, a shift would only pin the level of a region
  // that conducts far better than what surrounds it.
  const double shift = layout_->fields().front()->space->dirichlet_sides().empty() ? 1e-11 : 0;
  prepare(form_.entries(), layout_->owned_size(), free_.is_null() ? Ghosted{} : layout_->with_ghosts(*free_, 0), shift);
  const StrongDirections directions(*layout_, cells_);
  const ArrayPtr coordinates = zeros_like(*coordinates_);
  const Vec<double> stretches = directions.is_anisotropic() ? directions.stretches() : Vec<double>{1, 1, 1};
  for (int axis = 0; axis < column_count(*coordinates); ++axis) {
    combine({{std::array{stretches.x, stretches.y, stretches.z}.at(axis), column_of(*coordinates_, axis).get()}},
            *column_of(*coordinates, axis));
  }
  cycle_ = algebraic_multigrid(form_.matrix(),
                               {layout_->fields().front()->components(), is_diffusion_, directions.is_anisotropic()},
                               muelu_, coordinates);
}

void VertexMultigrid::apply(const Array& b, Array& x) const {
  if (free_.is_null()) return cycle_(b, x);
  multiply_entries(*free_, b, *masked_);
  cycle_(*masked_, x);
  multiply_entries(*free_, x, x);
}

NodalMultigrid::NodalMultigrid(const KernelPtr& kernel, LayoutPtr layout, const std::vector<PointMatrices>& matrices,
                               PassThrough muelu)
    : layout_(std::move(layout)),
      form_(kernel, matrices, layout_, layout_),
      vertices_(kernel, layout_->fields(), matrices, std::move(muelu)) {
  if (layout_->domain()->order == 1 && layout_->fields().size() == 1) return;
  cycle_.emplace(kernel, layout_, matrices, form_, 1);
  transfer_.emplace(*vertices_.layout(), Derivative::value, *layout_);
  coarse_b_ = vertices_.layout()->make_array();
  coarse_x_ = vertices_.layout()->make_array();
}

void NodalMultigrid::update() {
  form_.update();
  if (cycle_) cycle_->update();
  vertices_.update();
}

void NodalMultigrid::apply(const Array& b, Array& x) const {
  if (!cycle_) return vertices_.apply(b, x);
  cycle_->apply(b, x, {[this](const Array& residual, Array& sum) {
                  transfer_.value().restrict(residual, *coarse_b_);
                  vertices_.apply(*coarse_b_, *coarse_x_);
                  transfer_.value().add_prolonged(*coarse_x_, sum);
                }});
}

double regularisation(const Mesh& mesh) { return 1e-3 / std::pow(extent(mesh), 2); }

}  // namespace larmor
