#include "physics/fluid/trace_limiter.hpp"

namespace larmor {
namespace {

KOKKOS_INLINE_FUNCTION Moments cell_mean(const SubcellGraph& graph, const Moments* state, int cell) {
  const int first = cell * graph.nodes_per_cell;
  double volume = 0;
  for (int k = 0; k < graph.nodes_per_cell; ++k) volume += graph.volumes[first + k];
  Moments mean{};
  for (int k = 0; k < graph.nodes_per_cell; ++k) mean.add(graph.volumes[first + k] / volume, state[first + k]);
  return mean;
}

/// How much of a value's distance from the mean can stay, if it is to be at least a share of that mean.
KOKKOS_INLINE_FUNCTION double factor_for(double share, double mean, double value) {
  return value >= share * mean ? 1 : (1 - share) * mean / (mean - value);
}

/// The same for the density and the pressure at a point. Thermal energy is concave, so it lies above its chord.
KOKKOS_INLINE_FUNCTION double safe_factor(double share, const Moments& point, const Moments& mean) {
  const double factor = factor_for(share, mean.density, point.density);
  Moments between{};
  between.add(factor, point);
  between.add(1 - factor, mean);
  return factor * factor_for(share, mean.thermal(), between.thermal());
}

/// [point][node]. Under reduced coupling the preconditioner reads all local terms at the reduced points.
std::vector<double> checked_points(const Domain& domain, bool is_reduced) {
  std::vector<double> rows = trace_table(domain).values;
  if (!is_reduced) return rows;
  const Table inner =
      make_element(Family::l2, domain.order, domain.mesh.shape)->dense(Derivative::value, domain.reduced_quadrature());
  rows.insert(rows.end(), inner.values.begin(), inner.values.end());
  return rows;
}

}  // namespace

TraceLimiter::TraceLimiter(const SubcellMesh& mesh, LayoutPtr layout, std::vector<FieldPtr> fields,
                           const std::vector<FluidBlock>& fluids, bool is_reduced)
    : mesh_(mesh),
      layout_(std::move(layout)),
      fields_(std::move(fields)),
      traces_(to_device("traces", checked_points(*mesh.domain(), is_reduced))),
      factors_("scaling factors", mesh.domain()->mesh.owned_cells) {
  for (std::size_t s = 0; s < fluids.size(); ++s) {
    if (is_reduced || fluids[s].diffuses()) polynomials_.push_back({fields_[s], fluids[s].diffuses() ? 0.6 : 0.1});
    if (fluids[s].charge != 0) charged_.push_back(fields_[s]);
  }
}

void TraceLimiter::limit(const CellSet& cells, Array& u) const {
  if (polynomials_.empty() && charged_.empty()) return;
  const SubcellGraph graph = mesh_.graph();
  const int nodes = graph.nodes_per_cell;
  const int points = static_cast<int>(traces_.size()) / nodes;
  const double* traces = traces_.data();
  double* factors = factors_.data();
  Kokkos::deep_copy(factors_, 1.0);
  for (const Polynomial& fluid : polynomials_) {
    const double share = fluid.least_share;
    const Moments* state = nodes_of<Moments>(*layout_, *fluid.field, u);
    cells.for_cells(
        "larmor::find scaling of traces", KOKKOS_LAMBDA(int cell) {
          const Moments mean = cell_mean(graph, state, cell);
          if (!mean.is_admissible()) return;  // Only a shorter step can help.
          for (int point = 0; point < points; ++point) {
            Moments trace{};
            for (int k = 0; k < nodes; ++k) trace.add(traces[point * nodes + k], state[cell * nodes + k]);
            factors[cell] = smaller(factors[cell], safe_factor(share, trace, mean));
          }
          for (int k = 0; k < nodes; ++k)
            factors[cell] = smaller(factors[cell], safe_factor(share, state[cell * nodes + k], mean));
        });
  }
  for (const FieldPtr& field : charged_) {
    const Moments* state = nodes_of<Moments>(*layout_, *field, u);
    cells.for_cells(
        "larmor::find scaling of charged fluids", KOKKOS_LAMBDA(int cell) {
          constexpr double share = 1e-3;
          const Moments mean = cell_mean(graph, state, cell);
          for (int node = cell * nodes; node < (cell + 1) * nodes && mean.is_admissible(); ++node)
            factors[cell] = smaller(factors[cell], factor_for(share, mean.density, state[node].density));
        });
  }
  for (const FieldPtr& field : fields_) {
    auto* state = nodes_of<Moments>(*layout_, *field, u);
    cells.for_cells(
        "larmor::scale towards means", KOKKOS_LAMBDA(int cell) {
          if (factors[cell] == 1) return;
          const Moments mean = cell_mean(graph, state, cell);
          for (int node = cell * nodes; node < (cell + 1) * nodes; ++node) {
            Moments scaled{};
            scaled.add(factors[cell], state[node]);
            scaled.add(1 - factors[cell], mean);
            state[node] = scaled;
          }
        });
  }
}

}  // namespace larmor
