#include "limiters/scalar_limiter.hpp"

#include <cmath>

namespace larmor {
namespace {

double spread_of(const double* values, const Range& nodes, const Communicator& comm) {
  using Extremes = Kokkos::MinMax<double>;
  Extremes::value_type extremes;
  Kokkos::parallel_reduce(
      "larmor::spread", nodes,
      KOKKOS_LAMBDA(std::ptrdiff_t i, Extremes::value_type & found) {
        found.min_val = values[i] < found.min_val ? values[i] : found.min_val;
        found.max_val = values[i] > found.max_val ? values[i] : found.max_val;
      },
      Extremes(extremes));
  return comm.max(extremes.max_val) - comm.min(extremes.min_val);
}

/// `damping` is each cell's rate times the step times its volume.
void flatten(const Array& damping, const double* volumes, int nodes, double* values) {
  const double* amounts = read(damping);
  Kokkos::parallel_for(
      "larmor::damp jumps", Range(0, local_size(damping)), KOKKOS_LAMBDA(std::ptrdiff_t cell) {
        double volume = 0;
        double content = 0;
        for (std::ptrdiff_t i = cell * nodes; i < (cell + 1) * nodes; ++i) {
          volume += volumes[i];
          content += volumes[i] * values[i];
        }
        const double share = 1 - std::exp(-amounts[cell] / volume);
        for (std::ptrdiff_t i = cell * nodes; i < (cell + 1) * nodes; ++i)
          values[i] += share * (content / volume - values[i]);
      });
}

}  // namespace

ScalarLimiter::ScalarLimiter(const Model& model, LayoutPtr layout, const std::vector<ScalarBlock>& scalars)
    : layout_(std::move(layout)) {
  for (const ScalarBlock& scalar : scalars) {
    if (!scalar.captures_shocks) continue;
    sensors_.emplace_back(model, layout_, roughness(scalar));
    first_unknowns_.push_back(layout_->indices(*model.field(quantity::of(scalar.name, "u"))).first_owned);
  }
}

void ScalarLimiter::limit(double time, double dt, const DeviceArray<double>& volumes, Array& u) const {
  // A jump of a seventh of the spread is damped as fast as waves cross the cell.
  constexpr double strength = 50;
  if (!is_active()) return;
  const Domain& domain = *layout_->domain();
  Combination parts;
  for (std::size_t s = 0; s < sensors_.size(); ++s) {
    const double square = std::pow(spread_of(read(u) + first_unknowns_[s], range_over(volumes), domain.mesh.comm), 2);
    parts.emplace_back(square > 0 ? strength * dt / square : 0, &sensors_[s].measure(time, u));
  }
  const ArrayPtr damping = zeros_like(sensors_.front().sums());
  combine(parts, *damping);
  for (const int first : first_unknowns_) flatten(*damping, volumes.data(), domain.quadrature.size(), write(u) + first);
}

}  // namespace larmor
