#pragma once

// Steps that do linear algebra within scratch.

#include "larmor/detail/assembly/plan/batch.hpp"

namespace larmor::step {

struct Fill {
  int row, rows;
  double value;

  KOKKOS_FUNCTION void operator()(const Batch& batch) const {
    Pack* to = batch.scratch + row;
    const Pack all = Pack{} + value;
    for_each(batch.crew, rows, [&](int i) { to[i] = all; });
  }
};

/// One factor of a sum factorisation: a small matrix times each of many lines of rows.
struct Contract {
  static constexpr int largest_unrolled = 5;
  static constexpr int widest_tall = 16;

  /// The first rows of a line and of its product, and the distance between the entries of either.
  struct alignas(16) Line {
    int from, to, stride;
  };

  const double* matrix;
  const Line* lines;
  int rows, columns, count;
  bool adds;

  KOKKOS_FUNCTION void operator()(const Batch& batch) const {
    if (rows <= largest_unrolled && columns <= largest_unrolled) return unrolled<1, 1>(batch);
    if (columns <= widest_tall && count >= 4) return tall<1>(batch);
    if (count < 3) return tiled < on_gpu ? 1 : 4, 1 > (batch);
    rows % 4 == 0 ? tiled<4, 3>(batch) : tiled<3, 3>(batch);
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
    adds ? multiply<Rows, Columns, true>(batch) : multiply<Rows, Columns, false>(batch);
  }

  template <int Rows, int Columns, bool Adds>
  KOKKOS_FORCEINLINE_FUNCTION void multiply(const Batch& batch) const {
    double entries[Rows * Columns];
    for (int e = 0; e < Rows * Columns; ++e) entries[e] = matrix[e];
    for_each(batch.crew, count, [&](int i) {
      const Line line = lines[i];
      const Pack* in = batch.scratch + line.from;
      Pack* out = batch.scratch + line.to;
      const Offset stride = line.stride;
      Pack x[Columns];
      for (int k = 0; k < Columns; ++k) x[k] = in[k * stride];
      for (int j = 0; j < Rows; ++j) {
        Pack sum = entries[j * Columns] * x[0];
        if constexpr (Adds) sum += out[j * stride];
        for (int k = 1; k < Columns; ++k) sum += entries[j * Columns + k] * x[k];
        out[j * stride] = sum;
      }
    });
  }

  /// A line stays in registers while all rows of the matrix pass.
  template <int Columns>
  KOKKOS_FORCEINLINE_FUNCTION void tall(const Batch& batch) const {
    if constexpr (Columns < widest_tall) {
      if (columns > Columns) return tall<Columns + 1>(batch);
    }
    for_each(batch.crew, count, [&](int i) {
      const Line line = lines[i];
      Pack x[Columns];
      for (int k = 0; k < Columns; ++k) x[k] = batch.scratch[line.from + Offset{k} * line.stride];
      Pack* out = batch.scratch + line.to;
      for_each(Crew{}, rows, [&](int j) {
        const double* entries = matrix + Offset{j} * Columns;
        Pack sum = adds ? out[Offset{j} * line.stride] : Pack{};
        for (int k = 0; k < Columns; ++k) sum += entries[k] * x[k];
        out[Offset{j} * line.stride] = sum;
      });
    });
  }

  /// Some rows of the matrix and some lines share their loads. A tile that juts out repeats its first row or line.
  template <int Rows, int Lines>
  KOKKOS_FORCEINLINE_FUNCTION void tiled(const Batch& batch) const {
    const int groups = (count + Lines - 1) / Lines;
    for_each(batch.crew, (rows + Rows - 1) / Rows, groups, [&](int block, int group) {
      const int first = block * Rows;
      const double* entries[Rows];
      for (int j = 0; j < Rows; ++j) entries[j] = matrix + Offset{first + j < rows ? first + j : first} * columns;
      Line line[Lines];
      for (int l = 0; l < Lines; ++l) line[l] = lines[group + l * groups < count ? group + l * groups : group];
      Pack sums[Lines][Rows] = {};
      for (int k = 0; k < columns; ++k) {
        for (int l = 0; l < Lines; ++l) {
          const Pack x = batch.scratch[line[l].from + Offset{k} * line[l].stride];
          for (int j = 0; j < Rows; ++j) sums[l][j] += entries[j][k] * x;
        }
      }
      for (int l = 0; l < Lines; ++l) {
        for (int j = 0; j < Rows; ++j) {
          if (group + l * groups >= count || first + j >= rows) continue;
          Pack& out = batch.scratch[line[l].to + Offset{first + j} * line[l].stride];
          out = adds ? out + sums[l][j] : sums[l][j];
        }
      }
    });
  }
};

/// A number for each point of a quadrature, or with `stride` 0 one for them all.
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
    for_each(batch.crew, points, [&](int q) {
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
    Pack m[3][3];
    const auto load = [&](int q) {
      for (int e = 0; e < 9; ++e) m[e / 3][e % 3] = (&matrix(batch, q))[e / 3 * row_stride + e % 3 * column_stride];
    };
    load(0);
    for_each(batch.crew, points, [&](int q) {
      if (matrix.stride != 0) load(q);
      const Pack by = scales ? factor(batch, q) : Pack{} + 1.0;
      for (int v = 0; v < vectors; ++v) {
        const auto at = [&](int axis) -> Pack& { return values[(3 * v + axis) * points + q]; };
        const Pack x = by * at(0);
        const Pack y = by * at(1);
        const Pack z = by * at(2);
        for (int i = 0; i < 3; ++i) at(i) = m[i][0] * x + m[i][1] * y + m[i][2] * z;
      }
    });
  }
};

}  // namespace larmor::step
