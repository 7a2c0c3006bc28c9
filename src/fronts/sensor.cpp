#include "fronts/sensor.hpp"

#include <numeric>

namespace larmor {

FaceTables::FaceTables(const Domain& domain) {
  const Table traces = trace_table(domain);
  const int points = domain.faces.front().size();
  Table shares = Table::zeros(traces.columns, means);
  const std::vector<double>& volumes = domain.quadrature.weights;
  for (int node = 0; node < shares.rows; ++node)
    shares(node, own_mean) = volumes[node] / std::accumulate(volumes.begin(), volumes.end(), 0.0);
  for (int row = 0; row < traces.rows; ++row) {
    const std::vector<double>& weights = domain.faces[row / points].weights;
    const double share = weights[row % points] / std::accumulate(weights.begin(), weights.end(), 0.0);
    for (int node = 0; node < traces.columns; ++node) shares(node, row / points) += share * traces(row, node);
  }
  const std::vector<FacePoint> beyond = facing_points(domain);
  std::vector<int> facing;
  for (std::size_t i = 0; i < beyond.size(); i += points) facing.push_back(beyond[i].face);
  mean_weights_ = to_device("weights of means", shares.values);
  traces_ = to_device("traces", traces.values);
  facing_ = to_device("facing faces", facing);
  // Straight lines leave larger jumps in a smooth flow.
  const double leniency = domain.order == 1 ? 3 : 1;
  view_ = {traces.columns, domain.mesh.shape.faces(),  traces.rows,    mean_weights_.data(),
           traces_.data(), domain.device_links.data(), facing_.data(), 0.005 * leniency,
           0.04 * leniency};
}

}  // namespace larmor
