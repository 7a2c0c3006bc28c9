#include "limiters/limiter.hpp"

#include <algorithm>

#include "assembly/monitor.hpp"
#include "mesh/cell_map.hpp"

namespace larmor {

namespace {

bool is_limited(const FluidBlock& fluid) { return fluid.captures_shocks || fluid.has_floors(); }

/// The volume that each node stands for, exactly as the mass matrix has it.
std::vector<double> node_volumes(const Domain& domain) {
  const Site& site = domain.quadrature;
  std::vector<double> volumes(std::size_t(domain.mesh.owned_cells) * site.size());
  for (int q = 0; q < site.size(); ++q) {
    const NodeWeights at_node = domain.mesh.weights_at(site.points[q]);
    for (int cell = 0; cell < domain.mesh.owned_cells; ++cell)
      volumes[std::size_t(cell) * site.size() + q] =
          site.weights[q] * std::abs(map_point(domain.mesh, cell, at_node).determinant());
  }
  return volumes;
}

std::vector<double> squared_width_over_permittivity(Model model, const FieldPtr& electric_field) {
  const Mesh& mesh = model.domain->mesh;
  const std::string name =
      model.define("h^2 / permittivity",
                   Expression::over("(axes/a)^2/b", {quantity::inverse_width, model.inertia.at(electric_field->name)},
                                    {{"axes", mesh.dimension()}}));
  const LayoutPtr layout = make_layout(electric_field);
  Monitor monitor(model, layout, {{name, Summary::largest}});
  monitor.measure(0, *layout->make_array());
  return monitor.by_cell(0);
}

/// Mass is added at rest.
struct Floors {
  using value_type = double[];
  unsigned value_count = 2;
  Moments* values = nullptr;
  const double* volumes = nullptr;
  double least_density = 0, least_thermal = 0;

  KOKKOS_FUNCTION void operator()(std::ptrdiff_t node, double* added) const {
    const Moments before = values[node];
    Moments& value = values[node];
    if (least_density > 0) value.density = larger(value.density, least_density);
    if (least_thermal > 0) value.energy = larger(value.energy, value.kinetic() + least_thermal);
    added[0] += volumes[node] * (value.density - before.density);
    added[1] += volumes[node] * (value.energy - before.energy);
  }
};

}  // namespace

Limiter::Limiter(const Model& model, const LayoutPtr& layout, const Physics& physics)
    : layout_(layout), fluids_(physics.fluids), scalars_(model, layout, physics.scalars) {
  const bool limits_charged =
      std::any_of(fluids_.begin(), fluids_.end(), [](const FluidBlock& f) { return f.charge != 0 && is_limited(f); });
  std::vector<BlendedFluid> charged;
  for (const FluidBlock& fluid : fluids_) {
    const Field& field = *model.field(quantity::of(fluid.name, "state"));
    BlendedFluid blended{first_unknowns_.emplace_back(layout->indices(field).first_owned), fluid.charge / fluid.mass,
                         fluid.gamma, nullptr};
    if (fluid.captures_shocks) blended.roughness = read(sensors_.emplace_back(model, layout, roughness(fluid)).sums());
    if (fluid.charge != 0 && limits_charged) charged.push_back(blended);
    if (fluid.charge == 0 && is_limited(fluid)) groups_.push_back({to_device("fluid", std::vector{blended}), false});
  }
  if (limits_charged) {
    const FieldPtr& electric_field = model.field(quantity::of(physics.maxwell.value().name, "E"));
    groups_.push_back({to_device("charged fluids", charged), true});
    carrier_.emplace(layout, electric_field);
    screening_ = to_device("screening", squared_width_over_permittivity(model, electric_field));
  }
  if (!is_active()) return;
  const Domain& domain = *model.domain;
  nodes_ = domain.quadrature.size();
  volumes_ = to_device("node volumes", node_volumes(domain));
  bernstein_ = to_device("Bernstein coefficients",
                         make_element(Family::l2, domain.order, domain.mesh.shape)->to_bernstein().values);
  means_ = DeviceArray<Moments>("cell means", domain.mesh.owned_cells * fluids_.size());
  copy_ = layout->make_array();
  targets_ = layout->make_array();
}

Blend Limiter::blend(const Group& group, Array& u) const {
  return {group.fluids.data(),
          static_cast<int>(group.fluids.size()),
          nodes_,
          volumes_.data(),
          bernstein_.data(),
          nullptr,
          false,
          0,
          write(u),
          write(*targets_),
          means_.data(),
          nullptr};
}

const Array& Limiter::admissible(const Array& u) {
  if (groups_.empty()) return u;
  copy(u, *copy_);
  for (const Group& group : groups_) {
    Blend kernel = blend(group, *copy_);
    // Gauss's law needs the mass flux to be the very current that Ampere's law sees.
    kernel.keeps_current = group.charged;
    Kokkos::parallel_for("larmor::keep positive", Range(0, layout_->domain()->mesh.owned_cells), kernel);
  }
  return *copy_;
}

void Limiter::limit(double time, double dt, Array& u, MassSolver& mass) {
  scalars_.limit(time, dt, volumes_, u);
  for (const CellSums& sensor : sensors_) sensor.measure(time, u);
  for (const Group& group : groups_) {
    Blend kernel = blend(group, u);
    kernel.dt = dt;
    if (group.charged) {
      fill(carrier_.value().moved_charge(), 0);
      kernel.screening = screening_.data();
      kernel.moved_charge = write(carrier_.value().moved_charge());
    }
    Kokkos::parallel_for("larmor::capture shocks", Range(0, layout_->domain()->mesh.owned_cells), kernel);
  }
  if (!carrier_) return;
  fill(*copy_, 0);
  carrier_->add_displacement(*copy_);
  mass.solve(*copy_, 1e-10);
  combine({{1.0, &u}, {1.0, copy_.get()}}, u);
}

void Limiter::apply_floors(Array& u, std::vector<Addition>& additions) const {
  for (std::size_t s = 0; s < fluids_.size(); ++s) {
    const FluidBlock& fluid = fluids_[s];
    if (!fluid.has_floors()) continue;
    const Floors floors{2, reinterpret_cast<Moments*>(write(u) + first_unknowns_[s]), volumes_.data(),
                        fluid.mass * fluid.least_number, fluid.least_pressure / (fluid.gamma - 1)};
    double added[2] = {};
    Kokkos::parallel_reduce("larmor::floors", range_over(volumes_), floors,
                            Kokkos::View<double*, Kokkos::HostSpace>(added, 2));
    Kokkos::fence();
    layout_->domain()->mesh.comm.sum(added, 2);
    additions[s].mass += added[0];
    additions[s].energy += added[1];
  }
}

}  // namespace larmor
