#pragma once

// Steps that do linear algebra within scratch.

#include "assembly/batch.hpp"

namespace larmor::step {

struct Fill {
  int row, rows;
  double value;

  KOKKOS_FUNCTION void operator()(const Batch& batch) const {
    Pack* to = batch.scratch + row;
    const Pack all = Pack{} + value;
    for_each(batch.team, rows, [&](int i) { to[i] = all; });
  }
};

/// One factor of a sum factorisation: to[c][o][j][i] = sum over k of matrix[j][k] from[c][o][k][i].
struct Contract {
  static constexpr int largest_unrolled = 5;

  const double* matrix;
  int rows, columns;
  int copies, outer, inner;
  int from, from_stride;  ///< The first row, and the distance between copies.
  int to, to_stride;
  bool adds;

  KOKKOS_FUNCTION void operator()(const Batch& batch) const {
    if (rows > largest_unrolled || columns > largest_unrolled) return any_size(batch);
    unrolled<1, 1>(batch);
  }

  template <class Body>
  KOKKOS_FORCEINLINE_FUNCTION void for_each_line(const Batch& batch, const Body& body) const {
    const Pack* in = batch.scratch + from;
    Pack* out = batch.scratch + to;
    for_each(batch.team, copies, outer, inner, [&](int c, int o, int i) {
      body(in + (c * from_stride + o * columns * inner + i), out + (c * to_stride + o * rows * inner + i));
    });
  }

  template <int Rows, int Columns>
  KOKKOS_FORCEINLINE_FUNCTION void unrolled(const Batch& batch) const {
    if constexpr (Rows < largest_unrolled) {
      if (rows > Rows) return unrolled<Rows + 1, Columns>(batch);
    }
    unrolled_columns<Rows, Columns>(batch);
  }

  template <int Rows, int Columns>
  KOKKOS_FORCEINLINE_FUNCTION void unrolled_columns(const Batch& batch) const {
    if constexpr (Columns < largest_unrolled) {
      if (columns > Columns) return unrolled_columns<Rows, Columns + 1>(batch);
    }
    double entries[Rows * Columns];
    for (int e = 0; e < Rows * Columns; ++e) entries[e] = matrix[e];
    const std::ptrdiff_t stride = inner;
    for_each_line(batch, [&](const Pack* in, Pack* out) {
      Pack line[Columns];
      for (int k = 0; k < Columns; ++k) line[k] = in[k * stride];
      for (int j = 0; j < Rows; ++j) {
        Pack sum = entries[j * Columns] * line[0];
        for (int k = 1; k < Columns; ++k) sum += entries[j * Columns + k] * line[k];
        out[j * stride] = adds ? out[j * stride] + sum : sum;
      }
    });
  }

  /// A CPU takes several rows at once, which share their loads. A GPU gives each row a thread.
  KOKKOS_FUNCTION void any_size(const Batch& batch) const {
    constexpr int together = on_gpu ? 1 : 4;
    const std::ptrdiff_t stride = inner;
    for_each(batch.team, copies * outer, (rows + together - 1) / together, inner, [&](int line, int block, int i) {
      const Pack* in = batch.scratch + (from + line / outer * from_stride + line % outer * columns * inner + i);
      Pack* out = batch.scratch + (to + line / outer * to_stride + line % outer * rows * inner + i);
      const int first = block * together;
      Pack sums[together] = {};
      for (int k = 0; k < columns; ++k) {
        for (int j = 0; j < together; ++j)
          sums[j] += matrix[(first + j < rows ? first + j : first) * columns + k] * in[k * stride];
      }
      for (int j = 0; j < together && first + j < rows; ++j)
        out[(first + j) * stride] = adds ? out[(first + j) * stride] + sums[j] : sums[j];
    });
  }
};

/// A number for each point of a site, or with `stride` 0 one for them all.
struct PointFactor {
  int row, stride;

  KOKKOS_FORCEINLINE_FUNCTION const Pack& operator()(const Batch& batch, int point) const {
    return batch.scratch[row + point * stride];
  }
};

/// Multiplies or divides [component][point] by a factor.
struct Scale {
  int row, components, points;
  PointFactor factor;
  bool divides;

  KOKKOS_FUNCTION void operator()(const Batch& batch) const {
    Pack* values = batch.scratch + row;
    for_each(batch.team, points, [&](int q) {
      const Pack by = divides ? 1.0 / factor(batch, q) : factor(batch, q);
      for (int c = 0; c < components; ++c) values[c * points + q] *= by;
    });
  }
};

/// Multiplies each vector of [vector][axis][point] by a 3 x 3 matrix, and perhaps by a factor.
struct Transform {
  int row, vectors, points;
  PointFactor matrix;  ///< Its first entry.
  int row_stride, column_stride;
  bool scales;
  PointFactor factor;

  KOKKOS_FUNCTION void operator()(const Batch& batch) const {
    Pack* values = batch.scratch + row;
    for_each(batch.team, points, [&](int q) {
      Pack m[3][3];
      for (int e = 0; e < 9; ++e) m[e / 3][e % 3] = (&matrix(batch, q))[e / 3 * row_stride + e % 3 * column_stride];
      if (scales) {
        for (int e = 0; e < 9; ++e) m[e / 3][e % 3] *= factor(batch, q);
      }
      for (int v = 0; v < vectors; ++v) {
        const auto at = [&](int axis) -> Pack& { return values[(3 * v + axis) * points + q]; };
        const Pack x = at(0);
        const Pack y = at(1);
        const Pack z = at(2);
        for (int i = 0; i < 3; ++i) at(i) = m[i][0] * x + m[i][1] * y + m[i][2] * z;
      }
    });
  }
};

}  // namespace larmor::step
