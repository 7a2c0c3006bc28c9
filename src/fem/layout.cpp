#include "larmor/detail/fem/layout.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "mesh/cell_map.hpp"

namespace larmor {

int Field::components() const {
  int width = 0;
  for (const Variable& variable : variables) width += variable.width;
  return width / element().width(Derivative::value);
}

FieldPtr make_field(const std::string& name, SpacePtr space, bool strong) {
  const int width = space->element().width(Derivative::value);
  return std::make_shared<Field>(Field{name, std::move(space), {{name, width}}, strong});
}

std::string Layout::place_of_largest(const Array& x) const {
  std::vector<double> sizes = to_host(x);
  for (double& size : sizes) size = std::isnan(size) ? HUGE_VAL : std::abs(size);
  const Mesh& mesh = domain_->mesh;
  const double largest = mesh.comm.max(sizes.empty() ? 0 : *std::max_element(sizes.begin(), sizes.end()));
  const auto entry = std::find(sizes.begin(), sizes.end(), largest) - sizes.begin();
  std::string place;
  for (std::size_t f = 0; f < fields_.size(); ++f) {
    const auto [components, owned, first, first_ghost] = indices_[f];
    if (entry < first || entry >= first + owned * components) continue;
    auto variable = fields_[f]->variables.begin();
    for (auto component = (entry - first) % components; component >= variable->width; ++variable)
      component -= variable->width;
    const int cell = fields_[f]->space->homes().at((entry - first) / components).cell;
    place = variable->name + " in the cell at " + cell_place(mesh, cell);
  }
  return mesh.comm.first_of(place);
}

LayoutPtr make_layout(const FieldPtr& field) {
  return std::make_shared<Layout>(field->space->domain(), std::vector{field});
}

Layout::Layout(DomainPtr domain, std::vector<FieldPtr> fields)
    : domain_(std::move(domain)), fields_(std::move(fields)) {
  const Communicator& comm = domain_->mesh.comm;
  for (const FieldPtr& field : fields_) {
    indices_.push_back({field->components(), field->space->owned(), owned_size_, 0});
    owned_size_ += field->components() * field->space->owned();
  }
  const auto sizes = comm.gather(owned_size_);
  first_global_ = std::accumulate(sizes.begin(), sizes.begin() + comm.rank(), std::int64_t{0});

  std::vector<int> fixed;
  for (std::size_t f = 0; f < fields_.size(); ++f) {
    FieldIndices& indices = indices_[f];
    indices.first_ghost = owned_size_ + static_cast<int>(ghost_globals_.size());
    const auto first_on_rank = comm.gather(first_global_ + indices.first_owned);
    for (const Remote& ghost : fields_[f]->space->ghosts()) {
      const std::int64_t first = first_on_rank[ghost.rank] + std::int64_t{ghost.index} * indices.components;
      for (int component = 0; component < indices.components; ++component) ghost_globals_.push_back(first + component);
    }
    for (const int coefficient : fields_[f]->space->dirichlet_unknowns()) {
      for (int component = 0; component < indices.components; ++component)
        fixed.push_back(indices(coefficient, component));
    }
  }
  dirichlet_ = to_device("Dirichlet unknowns", fixed);

  map_ = contiguous_map(comm, owned_size_);
  const MapPtr ghost_map = listed_map(comm, ghost_globals_);
  halo_ = std::make_unique<Halo>(map_, ghost_map);
  for (ArrayPtr& buffer : ghosts_) buffer = larmor::make_array(ghost_map);
}

bool Layout::has(const Field& field) const {
  return std::any_of(fields_.begin(), fields_.end(), [&](const FieldPtr& f) { return f.get() == &field; });
}

FieldIndices Layout::indices(const Field& field) const {
  const auto found = std::find_if(fields_.begin(), fields_.end(), [&](const FieldPtr& f) { return f.get() == &field; });
  return indices_.at(found - fields_.begin());
}

std::vector<std::int64_t> Layout::global_columns() const {
  std::vector<std::int64_t> globals(owned_size_);
  std::iota(globals.begin(), globals.end(), first_global_);
  globals.insert(globals.end(), ghost_globals_.begin(), ghost_globals_.end());
  return globals;
}

MapPtr Layout::map_of_ghosts(const std::vector<int>& columns) const {
  std::vector<std::int64_t> globals(columns.size());
  std::transform(columns.begin(), columns.end(), globals.begin(),
                 [&](int column) { return ghost_globals_[column - owned_size_]; });
  return listed_map(domain_->mesh.comm, globals);
}

Ghosted Layout::with_ghosts(const Array& x, int buffer, const std::function<void(const Ghosted&)>& meanwhile) const {
  Array& ghosts = *ghosts_.at(buffer);
  const auto both = [&] { return Ghosted{read(x), read(ghosts), owned_size_}; };
  halo_->fetch(x, ghosts, meanwhile ? [&] { meanwhile(both()); } : std::function<void()>());
  return both();
}

double* Layout::start_sums_for_others() const {
  if (!halo_of_sums_) {
    std::vector<int> columns;
    for (const FieldPtr& field : fields_) {
      for (std::size_t k = 0; field->is_summed() && k < field->space->ghosts().size() * field->components(); ++k)
        columns.push_back(indices(*field).first_ghost + static_cast<int>(k));
    }
    const MapPtr ghost_map = map_of_ghosts(columns);
    halo_of_sums_ = std::make_unique<Halo>(map_, ghost_map);
    sums_for_others_ = larmor::make_array(ghost_map);
  }
  fill(*sums_for_others_, 0);
  return write(*sums_for_others_);
}

void Layout::finish_sums_for_others(Array& result) const { halo_of_sums_->add_to_owners(*sums_for_others_, result); }

int Layout::first_sum_for_others(const Field& field) const {
  std::size_t first = 0;
  for (auto other = fields_.begin(); other->get() != &field; ++other)
    first += (*other)->is_summed() ? (*other)->space->ghosts().size() * (*other)->components() : 0;
  return static_cast<int>(first);
}

std::vector<double> Layout::by_cell(const Field& field, const Array& x) const {
  const std::vector<double> owned = to_host(x);
  const std::vector<double> ghosts = to_host(with_ghosts(x, 0).ghosts, ghost_globals_.size());
  const Ghosted all{owned.data(), ghosts.data(), owned_size_};
  const FieldIndices places = indices(field);
  std::vector<double> values;
  values.reserve(std::size_t(domain_->mesh.owned_cells) * field.per_cell());
  for (int cell = 0; cell < domain_->mesh.owned_cells; ++cell) {
    for (int number = 0; number < field.element().size(); ++number) {
      const Dof dof = field.space->dof(cell, number);
      for (int component = 0; component < places.components; ++component)
        values.push_back(dof.sign() * *all.at(places(dof.index(), component)));
    }
  }
  return values;
}

void Layout::set_by_cell(const Field& field, const std::vector<double>& values, Array& x) const {
  const FieldIndices places = indices(field);
  std::vector<double> unknowns;
  for (const auto [cell, number] : field.space->homes()) {
    const double* first = &values[(std::size_t(cell) * field.element().size() + number) * places.components];
    for (int component = 0; component < places.components; ++component)
      unknowns.push_back(field.space->dof(cell, number).sign() * first[component]);
  }
  Kokkos::deep_copy(DeviceArray<double>(write(x) + places.first_owned, unknowns.size()),
                    Kokkos::View<const double*, Kokkos::HostSpace>(unknowns.data(), unknowns.size()));
}

void Layout::copy_fields(const Layout& source, const Array& from, Array& to) const {
  for (const FieldPtr& field : fields_) {
    if (!source.has(*field)) continue;
    const FieldIndices here = indices(*field);
    const std::size_t size = std::size_t(here.owned) * here.components;
    Kokkos::deep_copy(ExecutionSpace(), DeviceArray<double>(write(to) + here.first_owned, size),
                      DeviceArray<const double>(read(from) + source.indices(*field).first_owned, size));
  }
}

}  // namespace larmor
