#pragma once

// Steps that work out the map from the reference cell. Main memory holds only the nodes of the geometry, and
// the metric of an affine cell.

#include "larmor/detail/assembly/plan/steps_basis.hpp"
#include "larmor/detail/core/transpose.hpp"
#include "larmor/detail/core/vec.hpp"

namespace larmor::step {

/// Rows [axis][node], of the cell or of its neighbour across a face once that is turned to match.
struct GatherCoordinates {
  const double* coordinates;
  int dimension, nodes, row;
  int face, faces;
  const FaceLink* links;
  const int* node_orders;
  bool is_relative;  ///< To the cell's first node, so that slopes lose no digits far from the origin.

  KOKKOS_FUNCTION void operator()(const Batch& batch) const {
    for_each(batch.crew, nodes, lanes, [&](int node, int lane) {
      const FaceLink link = face == Quadrature::no_face ? FaceLink{batch.cell(lane), 0, true}
                                                        : links[std::size_t(batch.cell(lane)) * faces + face];
      const double* first = coordinates + std::size_t(link.cell) * nodes * dimension;
      const double* own =
          first + std::ptrdiff_t{link.node_order == 0 ? node : node_orders[link.node_order * nodes + node]} * dimension;
      for (int axis = 0; axis < dimension; ++axis) {
        numbers(batch.scratch + (row + axis * nodes + node))[lane] = own[axis] - (is_relative ? first[axis] : 0);
      }
    });
  }
};

/// The part of the regions that holds the cell or its neighbour across a face, at every point.
struct GatherRegion {
  const int* regions;
  int points, row;
  int face, faces;
  const FaceLink* links;

  KOKKOS_FUNCTION void operator()(const Batch& batch) const {
    const Pack region = make_pack([&](int lane) {
      const int cell = batch.cell(lane);
      return double(regions[face == Quadrature::no_face ? cell : links[std::size_t(cell) * faces + face].cell]);
    });
    for_each(batch.crew, points, [&](int q) { batch.scratch[row + q] = region; });
  }
};

/// The rows of J^-T and J / det J, both [column][row][point], and of det J. An affine cell needs only one point.
struct Metric {
  static constexpr int rows_per_point = 19;
  int row, points;
  int mean_row = -1;  ///< Of the cell's mean of det J, if densities are mapped by that.

  KOKKOS_INLINE_FUNCTION PointFactor entry(int number) const { return {row + number * points, points > 1 ? 1 : 0}; }
  KOKKOS_INLINE_FUNCTION PointFactor covariant() const { return entry(0); }
  KOKKOS_INLINE_FUNCTION PointFactor contravariant() const { return entry(9); }
  KOKKOS_INLINE_FUNCTION PointFactor determinant() const { return entry(18); }
  /// What a density is divided by.
  KOKKOS_INLINE_FUNCTION PointFactor density_divisor() const {
    return mean_row < 0 ? determinant() : PointFactor{mean_row, 0};
  }

  /// A cell may be a mirror image of the reference cell.
  KOKKOS_INLINE_FUNCTION Pack volume(const Batch& batch, int q) const {
    const Pack signed_volume = determinant()(batch, q);
    return signed_volume < 0.0 ? -signed_volume : signed_volume;
  }

  /// J^-T v
  KOKKOS_INLINE_FUNCTION Vec<Pack> covector(const Batch& batch, const Vec<double>& v, int q) const {
    const auto component = [&](int i) {
      return v.x * entry(i)(batch, q) + v.y * entry(3 + i)(batch, q) + v.z * entry(6 + i)(batch, q);
    };
    return {component(0), component(1), component(2)};
  }
};

KOKKOS_FORCEINLINE_FUNCTION void put(const Vec<Pack>& vector, Pack* first, Offset stride) {
  first[0] = vector.x;
  first[stride] = vector.y;
  first[2 * stride] = vector.z;
}

struct GatherMetric {
  const double* metrics;
  int row;
  bool is_shared;  ///< By all cells.

  KOKKOS_FUNCTION void operator()(const Batch& batch) const {
    if (is_shared)
      return for_each(batch.crew, Metric::rows_per_point, [&](int i) { batch.scratch[row + i] = Pack{} + metrics[i]; });
    if constexpr (!on_gpu) {
      const double* runs[lanes];
      for (int lane = 0; lane < lanes; ++lane)
        runs[lane] = metrics + std::size_t(batch.cell(lane)) * Metric::rows_per_point;
      Pack* to = batch.scratch + row;
      return read_runs(runs, Metric::rows_per_point, [&](const Pack& x) { *to++ = x; });
    }
    for_each(batch.crew, Metric::rows_per_point, [&](int i) {
      batch.scratch[row + i] =
          make_pack([&](int lane) { return metrics[std::size_t(batch.cell(lane)) * Metric::rows_per_point + i]; });
    });
  }
};

struct ComputeMetric {
  const double* mean_determinants;  ///< By cell, if the metric has a row for them.
  int dimension;
  int jacobian_row;  ///< [coordinate][one of three reference axes][point]
  Metric metric;

  KOKKOS_FUNCTION void operator()(const Batch& batch) const {
    const Pack zero{};
    for_each(batch.crew, metric.points, [&](int q) {
      const auto jacobian = [&](int i, int j) {
        if (i >= dimension || j >= dimension) return i == j ? zero + 1.0 : zero;
        return batch.scratch[jacobian_row + (3 * i + j) * metric.points + q];
      };
      Vec<Pack> tangents[3];
      for (int j = 0; j < 3; ++j) tangents[j] = {jacobian(0, j), jacobian(1, j), jacobian(2, j)};
      const Pack determinant = dot(tangents[0], cross(tangents[1], tangents[2]));
      const Pack inverse = 1.0 / determinant;
      const auto at = [&](int number) { return batch.scratch + (metric.entry(number).row + q); };
      for (int j = 0; j < 3; ++j) {
        put(inverse * cross(tangents[(j + 1) % 3], tangents[(j + 2) % 3]), at(3 * j), metric.points);
        put(inverse * tangents[j], at(9 + 3 * j), metric.points);
      }
      *at(18) = determinant;
      if (metric.mean_row < 0) return;
      const Pack mean = make_pack([&](int lane) { return mean_determinants[batch.cell(lane)]; });
      if (q == 0) batch.scratch[metric.mean_row] = mean;
      if (dimension == 2) *at(17) = 1.0 / mean;  // The z component of HDiv is a density.
    });
  }
};

/// The volume that each point stands for.
struct CellMeasure {
  const double* weights;
  Metric metric;
  int points, measure;

  KOKKOS_FUNCTION void operator()(const Batch& batch) const {
    for_each(batch.crew, points, [&](int q) { batch.scratch[measure + q] = weights[q] * metric.volume(batch, q); });
  }
};

/// The area that each point stands for, and the outward normal.
struct FaceMeasure {
  const double* weights;
  const FaceLink* links;  ///< If given, faces on the boundary get no area.
  Metric metric;
  Vec<double> outward;
  int face, faces;
  int points, measure, normal;

  KOKKOS_FUNCTION void operator()(const Batch& batch) const {
    const Pack counts = links == nullptr ? Pack{} + 1.0 : make_pack([&](int lane) {
      return double(links[std::size_t(batch.cell(lane)) * faces + face].interior);
    });
    Vec<Pack> unit{};
    Pack area{};
    bool known = false;
    for (int q = batch.crew.rank; q < points; q += batch.crew.size) {
      if (!known) {
        const Vec<Pack> gradient = metric.covector(batch, outward, q);
        const Pack length = square_root(dot(gradient, gradient));
        unit = (1.0 / length) * gradient;
        area = counts * length * metric.volume(batch, q);
        known = metric.points == 1;
      }
      batch.scratch[measure + q] = weights[q] * area;
      put(unit, batch.scratch + (normal + q), points);
    }
  }
};

/// Clears the rows of those cells whose face is on the boundary.
struct ClearAtBoundary {
  const FaceLink* links;
  int face, faces, row, rows;

  KOKKOS_FUNCTION void operator()(const Batch& batch) const {
    for (int lane = 0; lane < lanes; ++lane) {
      if (links[std::size_t(batch.cell(lane)) * faces + face].interior) continue;
      for_each(batch.crew, rows, [&](int i) { numbers(batch.scratch + (row + i))[lane] = 0; });
    }
  }
};

struct InverseWidth {
  Metric metric;
  const Vec<double>* covectors;
  int count, points, row;

  KOKKOS_FUNCTION void operator()(const Batch& batch) const {
    for_each(batch.crew, points, [&](int q) {
      Pack sum{};
      for (int i = 0; i < count; ++i) {
        const Vec<Pack> gradient = metric.covector(batch, covectors[i], q);
        sum += square_root(dot(gradient, gradient));
      }
      batch.scratch[row + q] = sum;
    });
  }
};

}  // namespace larmor::step
