#include "physics/fluid/floors.hpp"

#include <algorithm>

#include "fronts/subcell_mesh.hpp"
#include "physics/fluid/moments.hpp"

namespace larmor {
namespace {

struct RaiseToFloors {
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

Floors::Floors(const Model& model, LayoutPtr layout, const std::vector<FluidBlock>& fluids)
    : model_(model), layout_(std::move(layout)) {
  std::copy_if(fluids.begin(), fluids.end(), std::back_inserter(fluids_),
               [](const FluidBlock& fluid) { return fluid.has_floors(); });
  if (!fluids_.empty()) volumes_ = to_device("node volumes", node_volumes(*model.domain));
}

void Floors::apply(State& state) const {
  for (const FluidBlock& fluid : fluids_) {
    const RaiseToFloors raise{
        2, nodes_of<Moments>(*layout_, *model_.field(quantity::of(fluid.name, "state")), *state.fields),
        volumes_.data(), fluid.mass * fluid.least_number, fluid.least_pressure / (fluid.gamma - 1)};
    double added[2] = {};
    Kokkos::parallel_reduce("larmor::floors", range_over(volumes_), raise,
                            Kokkos::View<double*, Kokkos::HostSpace>(added, 2));
    Kokkos::fence();
    model_.domain->mesh.comm.sum(added, 2);
    for (const int k : {0, 1}) state.scalars[floor_columns(fluid).at(k)] += added[k];
  }
}

}  // namespace larmor
