#include "mesh/partition.hpp"

#include <Zoltan2_BasicVectorAdapter.hpp>
#include <Zoltan2_PartitioningProblem.hpp>
#include <numeric>

namespace larmor {

std::vector<int> partition(const std::vector<Position>& points, int dimension, int parts) {
  using Adapter = Zoltan2::BasicVectorAdapter<Zoltan2::BasicUserTypes<double>>;
  std::vector<Adapter::gno_t> ids(points.size());
  std::iota(ids.begin(), ids.end(), 0);
  const double* x = points.front().data();
  Adapter adapter(static_cast<int>(ids.size()), ids.data(), x, dimension > 1 ? x + 1 : nullptr,
                  dimension > 2 ? x + 2 : nullptr, 3, 3, 3);
  Teuchos::ParameterList parameters;
  parameters.set("algorithm", "rcb").set("num_global_parts", parts);
  parameters.sublist("zoltan_parameters").set("DEBUG_LEVEL", "0").set("CHECK_GEOM", "0");  // Both print.
  Zoltan2::PartitioningProblem<Adapter> problem(&adapter, &parameters, MPI_COMM_SELF);
  problem.solve();
  const auto* result = problem.getSolution().getPartListView();
  return {result, result + points.size()};
}

}  // namespace larmor
