#include "physics/plasma/plasma_frequencies.hpp"

#include "physics/fluid/moments.hpp"

namespace larmor {

PlasmaFrequencies::PlasmaFrequencies(const Model& model, LayoutPtr layout, std::vector<FluidBlock> fluids,
                                     const MaxwellBlock& maxwell)
    : model_(model),
      layout_(std::move(layout)),
      fluids_(std::move(fluids)),
      permittivities_(fixed_at_nodes(model, layout_, quantity::of(maxwell.name, "permittivity"))),
      frequencies_(zeros_like(*permittivities_)) {}

const double* PlasmaFrequencies::measure(const Array& u) {
  const Range nodes(0, local_size(*frequencies_));
  fill(*frequencies_, 0);
  const double* permittivity = read(*permittivities_);
  double* frequency = write(*frequencies_);
  for (const FluidBlock& fluid : fluids_) {
    const Moments* state = nodes_of<Moments>(*layout_, *model_.field(quantity::of(fluid.name, "state")), u);
    const double ratio = fluid.charge / fluid.mass;
    Kokkos::parallel_for(
        "larmor::plasma frequencies", nodes, KOKKOS_LAMBDA(std::ptrdiff_t i) {
          frequency[i] = std::sqrt(frequency[i] * frequency[i] + ratio * ratio * state[i].density / permittivity[i]);
        });
  }
  return frequency;
}

double PlasmaFrequencies::step_outside(double least_angle, double most_angle, const Array& u, double shortest,
                                       double longest) {
  const double* frequency = measure(u);
  for (double step = longest; step > shortest;) {
    double fastest = 0;
    Kokkos::parallel_reduce(
        "larmor::fastest resonance", Range(0, local_size(*frequencies_)),
        KOKKOS_LAMBDA(std::ptrdiff_t i, double& most) {
          if (frequency[i] * step < most_angle) most = larger(most, frequency[i]);
        },
        Kokkos::Max<double>(fastest));
    fastest = model_.domain->mesh.comm.max(std::max(fastest, 0.0));
    if (fastest == 0 || step <= least_angle / fastest) return step;
    step = least_angle / fastest;
  }
  return shortest;
}

}  // namespace larmor
