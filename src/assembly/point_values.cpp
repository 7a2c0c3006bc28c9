#include "assembly/point_values.hpp"

#include "assembly/dag.hpp"

namespace larmor {

PointValues::PointValues(const Model& model, LayoutPtr layout, const Names& quantities, const Site& site)
    : layout_(std::move(layout)), quantities_(static_cast<int>(quantities.size())), points_(site.size()) {
  const Dag dag(*layout_, *layout_, Place::cell, model.closures, {}, quantities);
  Planner planner("values at points", model.kernel, layout_, layout_);
  const Frame frame = planner.frame(site, Place::cell);
  const std::vector<int> rows = dag.plan_wanted(planner, frame, dag.plan_inputs(planner, frame, false));
  for (int k = 0; k < quantities_; ++k) planner.store({{rows[k], k * points_}}, points_);
  program_ = planner.finish();
}

std::vector<std::vector<double>> PointValues::measure(double time, const Array& u) const {
  Workset cells{layout_->domain()->mesh.owned_cells};
  cells.allocate(quantities_ * points_);
  program_.run(cells, {{layout_->with_ghosts(u, state)}, nullptr, {time}});
  const auto stored = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), cells.stored);
  std::vector<std::vector<double>> values(quantities_);
  for (int k = 0; k < quantities_; ++k) {
    values[k].reserve(std::size_t(cells.count) * points_);
    for (int cell = 0; cell < cells.count; ++cell) {
      for (int q = 0; q < points_; ++q) values[k].push_back(stored(cells.place(cell, k * points_ + q)));
    }
  }
  return values;
}

}  // namespace larmor
