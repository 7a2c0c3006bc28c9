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

KOKKOS_INLINE_FUNCTION Moments between(double factor, const Moments& point, const Moments& mean) {
  Moments scaled{};
  scaled.add(factor, point);
  scaled.add(1 - factor, mean);
  return scaled;
}

/// The same for the density and the pressure at a point. Thermal energy is concave, so it lies above its chord.
KOKKOS_INLINE_FUNCTION double safe_factor(double share, const Moments& point, const Moments& mean) {
  const double factor = factor_for(share, mean.density, point.density);
  return factor * factor_for(share, mean.thermal(), between(factor, point, mean).thermal());
}

struct TraceWeights {
  const double* weights;  ///< [point][node]
  int points, nodes;
};

/// Shrinks a factor that is safe at the nodes until the traces are safe too. Their thermal energy is interpolated from
/// the nodes with weights of both signs, so it is not concave, and the chord only gives the next guess.
KOKKOS_INLINE_FUNCTION double factor_for_traces(double share, const TraceWeights& traces, const Moments* nodes,
                                                const Moments& mean, double factor) {
  constexpr int most_rounds = 100;
  for (int round = 0; round < most_rounds; ++round) {
    double shrinking = 1;
    for (int point = 0; point < traces.points; ++point) {
      double density = 0, thermal = 0;
      for (int k = 0; k < traces.nodes; ++k) {
        const double weight = traces.weights[point * traces.nodes + k];
        if (weight == 0) continue;
        const Moments scaled = between(factor, nodes[k], mean);
        density += weight * scaled.density;
        thermal += weight * scaled.thermal();
      }
      shrinking = smaller(
          shrinking, smaller(factor_for(share, mean.density, density), factor_for(share, mean.thermal(), thermal)));
    }
    factor *= shrinking;
    if (shrinking > 1 - 1e-3) return factor;
  }
  return 0;
}

/// [point][node]. Under reduced coupling the preconditioner reads all local terms at the reduced points.
std::vector<double> inner_points(const Domain& domain, bool is_reduced) {
  if (!is_reduced) return {};
  return make_element(Family::l2, domain.order, domain.mesh.shape)
      ->dense(Derivative::value, domain.reduced_quadrature())
      .values;
}

}  // namespace

TraceLimiter::TraceLimiter(const SubcellMesh& mesh, LayoutPtr layout, std::vector<FieldPtr> fields,
                           const std::vector<FluidBlock>& fluids, bool is_reduced)
    : mesh_(mesh),
      layout_(std::move(layout)),
      fields_(std::move(fields)),
      traces_(to_device("traces", trace_table(*mesh.domain()).values)),
      inner_(to_device("reduced points", inner_points(*mesh.domain(), is_reduced))),
      factors_("scaling factors", mesh.domain()->mesh.owned_cells) {
  for (std::size_t s = 0; s < fluids.size(); ++s) {
    if (is_reduced || fluids[s].diffuses()) polynomials_.push_back(fields_[s]);
    if (fluids[s].charge != 0) charged_.push_back(fields_[s]);
  }
}

void TraceLimiter::limit(const CellSet& cells, Array& u) const {
  if (polynomials_.empty() && charged_.empty()) return;
  const SubcellGraph graph = mesh_.graph();
  const int nodes = graph.nodes_per_cell;
  const int points = static_cast<int>(traces_.size()) / nodes;
  const int inner_count = static_cast<int>(inner_.size()) / nodes;
  const double* traces = traces_.data();
  const double* inner = inner_.data();
  double* factors = factors_.data();
  Kokkos::deep_copy(factors_, 1.0);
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
  // A factor that a later fluid has shrunk need not suit the traces of an earlier one, which therefore get another
  // turn.
  for (std::size_t turn = 0; turn + 1 < 2 * polynomials_.size(); ++turn) {
    const Moments* state = nodes_of<Moments>(*layout_, *polynomials_[turn % polynomials_.size()], u);
    cells.for_cells(
        "larmor::find scaling of traces", KOKKOS_LAMBDA(int cell) {
          constexpr double share = 0.1;
          const Moments mean = cell_mean(graph, state, cell);
          if (!mean.is_admissible()) return;  // Only a shorter step can help.
          const Moments* own = state + std::ptrdiff_t{cell} * nodes;
          double factor = factors[cell];
          for (int k = 0; k < nodes; ++k) factor = smaller(factor, safe_factor(share, own[k], mean));
          for (int point = 0; point < inner_count; ++point) {
            Moments value{};
            for (int k = 0; k < nodes; ++k) value.add(inner[point * nodes + k], own[k]);
            factor = smaller(factor, safe_factor(share, value, mean));
          }
          factors[cell] = factor_for_traces(share, {traces, points, nodes}, own, mean, factor);
        });
  }
  for (const FieldPtr& field : fields_) {
    auto* state = nodes_of<Moments>(*layout_, *field, u);
    cells.for_cells(
        "larmor::scale towards means", KOKKOS_LAMBDA(int cell) {
          if (factors[cell] == 1) return;
          const Moments mean = cell_mean(graph, state, cell);
          for (int node = cell * nodes; node < (cell + 1) * nodes; ++node)
            state[node] = between(factors[cell], state[node], mean);
        });
  }
}

}  // namespace larmor
