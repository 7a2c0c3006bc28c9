// MUSCL on the graph of sub-cells.
#pragma once

#include "fronts/cell_set.hpp"

namespace larmor {

/// Van Leer's monotonised central limiter, and Roe's superbee, which is steeper and so needs an upwind flux.
enum class Limiter { central, superbee };

/// How much a value changes from a node to its sub-cell's face, which lies `reach` of the way to the next node.
/// `ahead` is the difference to that node, and `central` that which the gradient gives over the same span. The change
/// lies between 0 and `ahead`. It is at most `room`, the largest difference of that sign from any neighbour to the
/// node, so a face never has over twice its sub-cell's density. It also vanishes with the difference behind the node.
/// In 1D `room` sees to that, but in more dimensions the change would jump there, and round-off would choose.
template <class Real>
KOKKOS_FORCEINLINE_FUNCTION Real limited_change(Limiter limiter, const Real& ahead, const Real& central,
                                                const Real& reach, const Real& room) {
  const Real behind = 2.0 * central - ahead;
  const Real slope = limiter == Limiter::central ? absolute(central) : most(absolute(ahead), absolute(behind));
  const Real size = ahead * behind > 0.0 ? least(least<Real>(reach * slope, room), 2.0 * absolute(behind)) : Real{};
  return least(most<Real>(ahead, -size), size);
}

/// Along a shock, a flux that keeps shear layers damps nothing and lets a carbuncle grow. So a face damps shear as far
/// as the pressure changes across the edge's direction, wholly from a quarter of itself over the edge's length. This is
/// the square of that share.
template <class Real>
KOKKOS_FORCEINLINE_FUNCTION Real shock_beside(const Real& pressure, const Vec<Real>& gradient, const Vec<Real>& span) {
  constexpr double strong = 0.25;
  const Vec<Real> across = (1.0 / (strong * pressure)) * cross(gradient, span);
  return dot(across, across);
}

template <int Count>
struct Linear {
  Values<Count> values;
  Vec<double> gradients[Count];
  Values<Count> fall, rise;  ///< To the least and to the largest of the neighbours, or 0.

  /// See limited_change.
  KOKKOS_FORCEINLINE_FUNCTION double room(int k, double ahead) const { return ahead > 0 ? fall[k] : rise[k]; }
};

/// By least squares over the node's edges. Beyond the boundary the values are taken to be the same.
template <int Count, class ValuesAt>
KOKKOS_FORCEINLINE_FUNCTION Linear<Count> fit_linear(const SubcellGraph& graph, int node, const ValuesAt& values_at) {
  Linear<Count> fit{values_at(node), {}, {}, {}};
  prefetch_whole(graph.inverse_moments + (node + graph.nodes_per_cell));
  graph.for_edges_of(node, [&](int e, int end) {
    const Edge& edge = graph.edges[e];
    if (edge.is_boundary()) return;
    const Vec<double> weight = outward_sign(end) / dot(edge.span, edge.span) * edge.span;
    const Values<Count> other = values_at(edge.ends[1 - end]);
    for (int k = 0; k < Count; ++k) {
      const double difference = other[k] - fit.values[k];
      fit.gradients[k] = fit.gradients[k] + difference * weight;
      fit.fall[k] = most(fit.fall[k], -difference);
      fit.rise[k] = most(fit.rise[k], difference);
    }
  });
  for (int k = 0; k < Count; ++k) fit.gradients[k] = apply(graph.inverse_moments[node], fit.gradients[k]);
  return fit;
}

/// The values on the face of an interior edge, from one of its ends. `factor` scales their changes from the node.
template <int Count>
KOKKOS_FORCEINLINE_FUNCTION Values<Count> on_face(Limiter limiter, const Entries<Linear<Count>>& fits, const Edge& edge,
                                                  int end, double factor = 1) {
  const Linear<Count>& own = fits[edge.ends[end]];
  const Values<Count>& other = fits[edge.ends[1 - end]].values;
  const Vec<double> span = outward_sign(end) * edge.span;
  const double reach = end == 0 ? edge.reach : 1 - edge.reach;
  Values<Count> values = own.values;
  for (int k = 0; k < Count; ++k) {
    const double ahead = other[k] - own.values[k];
    values[k] += factor * limited_change(limiter, ahead, dot(own.gradients[k], span), reach, own.room(k, ahead));
  }
  return values;
}

}  // namespace larmor
