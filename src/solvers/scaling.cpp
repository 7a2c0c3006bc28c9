#include "solvers/scaling.hpp"

#include <numeric>

#include "assembly/monitor.hpp"

namespace larmor {

std::vector<double> lumped_inertia(const Model& model, const FieldPtr& field) {
  std::vector<double> mass = field->space->lumped_mass();
  const auto inertia = model.inertia.find(field->name);
  if (inertia == model.inertia.end()) return mass;
  const LayoutPtr layout = make_layout(field);
  Monitor monitor(model, layout, {{inertia->second, Summary::largest}});
  monitor.measure(0, *layout->make_array());
  const auto homes = field->space->homes();
  const std::vector<double> inertias = monitor.by_cell(0);
  for (std::size_t i = 0; i < mass.size(); ++i) mass[i] *= inertias.at(homes[i].cell);
  return mass;
}

Scaling::Scaling(const Model& model, LayoutPtr layout) : layout_(std::move(layout)) {
  for (const FieldPtr& field : layout_->fields()) {
    std::vector<int> cells;
    if (!field->strong) {
      for (const Space::Home& home : field->space->homes()) cells.push_back(home.cell);
    }
    const DeviceArray<double> mass = to_device("lumped mass", field->space->lumped_mass());
    const bool has_inertia = model.inertia.count(field->name) != 0;
    parts_.push_back({mass, has_inertia ? to_device("lumped inertia", lumped_inertia(model, field)) : mass,
                      to_device("home cells", cells), DeviceArray<double>("sizes", field->copies())});
    if (contains(model.may_vanish, field->name)) may_vanish_.push_back(field);
  }
  if (may_vanish_.empty()) return;
  const std::vector<double> cells = Space(model.domain, Family::l2, 0).lumped_mass();
  volume_ = model.domain->mesh.comm.sum(std::accumulate(cells.begin(), cells.end(), 0.0));
}

void Scaling::widen(Sizes& sizes, const std::map<std::string, CellMasses>& cell_masses, const Array& residual,
                    double factor, Array& weights) const {
  Sizes ones = sizes;
  for (auto& entry : ones) entry.second = 1;
  compute(ones, cell_masses, weights);
  multiply_entries(weights, residual, weights);
  for (const FieldPtr& field : may_vanish_) {
    const FieldIndices indices = layout_->indices(*field);
    const double* changes = read(weights) + indices.first_owned;
    double square = 0;
    Kokkos::parallel_reduce(
        "larmor::size of change", Range(0, indices.owned),
        KOKKOS_LAMBDA(std::ptrdiff_t i, double& sum) { sum += changes[i] * changes[i]; }, square);
    sizes.at(field->name) += factor * factor * layout_->domain()->mesh.comm.sum(square) / volume_;
  }
}

void Scaling::compute(const Sizes& sizes, const std::map<std::string, CellMasses>& cell_masses, Array& weights) const {
  for (std::size_t f = 0; f < parts_.size(); ++f) {
    const Field& field = *layout_->fields()[f];
    std::vector<double> by_copy;
    for (const auto& [name, width] : field.variables) {
      by_copy.insert(by_copy.end(), width / field.element().width(Derivative::value),
                     sizes.at(name) == 0 ? 1 : sizes.at(name));
    }
    const Part& part = parts_[f];
    Kokkos::deep_copy(part.sizes, Kokkos::View<const double*, Kokkos::HostSpace>(by_copy.data(), by_copy.size()));
    const FieldIndices indices = layout_->indices(field);
    const bool is_tested = cell_masses.count(field.name) != 0;
    const double* of_cells = is_tested ? cell_masses.at(field.name).values().data() : nullptr;
    // The size of a field with inertia includes it.
    const int power = field.space->family() == Family::hcurl ? 1 : 2;
    const double* masses = (is_tested ? part.lumped_mass : part.lumped_inertia).data();
    const int* home_cells = part.home_cells.data();
    const double* size_of_copy = part.sizes.data();
    double* result = write(weights);
    Kokkos::parallel_for(
        "larmor::weights", Range(0, indices.owned), KOKKOS_LAMBDA(int i) {
          const double own = is_tested ? of_cells[home_cells[i]] : 1;
          const double volume = is_tested ? 1 / (masses[i] * (power == 1 ? own : own * own)) : masses[i];
          for (int copy = 0; copy < indices.copies; ++copy)
            result[indices(i, copy)] = std::sqrt(volume / size_of_copy[copy]);
        });
  }
}

}  // namespace larmor
