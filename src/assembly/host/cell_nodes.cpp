#include "assembly/host/cell_nodes.hpp"

namespace larmor {
namespace {

struct TransposedCoordinates {
  step::GatherCoordinates step;
  std::vector<int> rows;  ///< Of the numbers as they lie.

  void operator()(const Batch& batch) const {
    const double* runs[lanes];
    for (int lane = 0; lane < lanes; ++lane) runs[lane] = step.coordinates + batch.cell(lane) * rows.size();
    Pack* const scratch = batch.scratch;
    const int* row = rows.data();
    read_runs(runs, static_cast<int>(rows.size()), [&](const Pack& x) { scratch[*row++] = x; });
    for (int axis = 0; axis < step.dimension && step.is_relative; ++axis) {
      Pack* along = scratch + (step.row + axis * step.nodes);
      const Pack first = *along;
      for_each(Crew{}, step.nodes, [&](int node) { along[node] -= first; });
    }
  }
};

}  // namespace

std::optional<OwnedStep> transposed_coordinates(const step::GatherCoordinates& gather) {
  if (gather.face != Quadrature::no_face || gather.nodes * gather.dimension < lanes) return std::nullopt;
  TransposedCoordinates transposed{gather, {}};
  for (int node = 0; node < gather.nodes; ++node) {
    for (int axis = 0; axis < gather.dimension; ++axis)
      transposed.rows.push_back(gather.row + axis * gather.nodes + node);
  }
  return OwnedStep::of(std::move(transposed));
}

}  // namespace larmor
