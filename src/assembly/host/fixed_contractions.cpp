#include "assembly/host/fixed_contractions.hpp"

namespace larmor {
namespace {

template <int Rows, int Columns>
using Entries = std::array<double, std::size_t{Rows} * Columns>;

template <int Rows, int Columns, bool Adds>
void multiply_line(const Entries<Rows, Columns>& matrix, const Pack* in, Pack* out, Offset stride) {
  Pack x[Columns];
  for (int k = 0; k < Columns; ++k) x[k] = in[k * stride];
  for (int j = 0; j < Rows; ++j) {
    Pack sum = matrix[j * Columns] * x[0];
    if constexpr (Adds) sum += out[j * stride];
    for (int k = 1; k < Columns; ++k) sum += matrix[j * Columns + k] * x[k];
    out[j * stride] = sum;
  }
}

/// Lines that lie side by side, or end to end if the stride is 1.
struct LineRun {
  Offset from, to, stride, count;
};

template <int Rows, int Columns, bool Adds>
struct FixedContraction {
  Entries<Rows, Columns> matrix;
  std::vector<LineRun> runs;

  void operator()(const Batch& batch) const {
    const auto entries = matrix;
    for (const auto [from, to, stride, count] : runs) {
      const Pack* in = batch.scratch + from;
      Pack* out = batch.scratch + to;
      // NOLINTNEXTLINE(bugprone-branch-clone): a size may be 1
      const Offset next_in = stride == 1 ? Columns : 1, next_out = stride == 1 ? Rows : 1;
      for (Offset left = count; left > 0; --left, in += next_in, out += next_out)
        multiply_line<Rows, Columns, Adds>(entries, in, out, stride);
    }
  }
};

/// Of Size^3 rows, along the axis that has this stride.
struct Cube {
  Offset from, to;  ///< In bytes, which leaves the compiler no address to work out.
  int stride;
};

/// The commonest case, in which the number of lines is a constant too.
template <int Size, bool Adds>
struct CubeContraction {
  Entries<Size, Size> matrix;
  std::vector<Cube> cubes;

  void operator()(const Batch& batch) const {
    const auto entries = matrix;
    auto* const scratch = reinterpret_cast<char*>(batch.scratch);
    for (const Cube& cube : cubes) {
      const auto* in = reinterpret_cast<const Pack*>(scratch + cube.from);
      auto* out = reinterpret_cast<Pack*>(scratch + cube.to);
      cube.stride == 1      ? along<1>(entries, in, out)
      : cube.stride == Size ? along<Size>(entries, in, out)
                            : along<Size * Size>(entries, in, out);
    }
  }

  template <int Stride>
  static void along(const Entries<Size, Size>& entries, const Pack* in, Pack* out) {
    for (Offset block = 0; block < Offset{Size} * Size * Size; block += Offset{Stride} * Size) {
      for (Offset i = block; i < block + Stride; ++i) multiply_line<Size, Size, Adds>(entries, in + i, out + i, Stride);
    }
  }
};

/// A pass through memory waits for the stores of the one before, which takes longer than the work on so few rows.
struct SmallestCubeProduct {
  static constexpr int size = 2, rows = size * size * size;
  std::array<Entries<size, size>, 3> matrices;
  Offset from, to;
  bool adds;

  void operator()(const Batch& batch) const {
    using Pass = CubeContraction<size, false>;
    Pack x[rows], y[rows];
    Pass::along<1>(matrices[0], batch.scratch + from, x);
    Pass::along<size>(matrices[1], x, y);
    Pass::along<size * size>(matrices[2], y, x);
    Pack* out = batch.scratch + to;
    for (int k = 0; k < rows; ++k) out[k] = adds ? out[k] + x[k] : x[k];
  }
};

/// Empty unless all are of cubes.
std::vector<Cube> cubes_of(const std::vector<Contraction>& contractions) {
  constexpr Offset bytes = sizeof(Pack);
  std::vector<Cube> cubes;
  for (const Contraction& c : contractions) {
    const int size = c.matrix.rows;
    if (c.outer * c.inner != size * size || (c.inner != 1 && c.outer != 1 && c.inner != size)) return {};
    for (int component = 0; component < c.components; ++component)
      cubes.push_back({bytes * (c.from.first + component * c.from.stride),
                       bytes * (c.to.first + component * c.to.stride), c.inner});
  }
  return cubes;
}

std::vector<LineRun> runs_of(const std::vector<Contraction>& contractions) {
  std::vector<LineRun> runs;
  for (const Contraction& c : contractions) {
    for (int component = 0; component < c.components; ++component) {
      for (int o = 0; o < (c.inner == 1 ? 1 : c.outer); ++o) {
        runs.push_back({c.from.first + component * c.from.stride + o * c.matrix.columns * c.inner,
                        c.to.first + component * c.to.stride + o * c.matrix.rows * c.inner, c.inner,
                        c.inner == 1 ? c.outer : c.inner});
      }
    }
  }
  return runs;
}

template <int Rows, int Columns>
std::optional<OwnedStep> of_size(const std::vector<Contraction>& contractions) {
  constexpr int largest = step::Contract::largest_unrolled;
  const Contraction& any = contractions.front();
  if constexpr (Rows > largest || Columns > largest) {
    return std::nullopt;
  } else {
    if (any.matrix.rows > Rows) return of_size<Rows + 1, Columns>(contractions);
    if (any.matrix.columns > Columns) return of_size<Rows, Columns + 1>(contractions);
    Entries<Rows, Columns> matrix{};
    std::copy(any.matrix.values.begin(), any.matrix.values.end(), matrix.begin());
    if constexpr (Rows == Columns && Rows > 1) {
      if (const std::vector<Cube> cubes = cubes_of(contractions); !cubes.empty())
        return any.adds ? OwnedStep::of(CubeContraction<Rows, true>{matrix, cubes})
                        : OwnedStep::of(CubeContraction<Rows, false>{matrix, cubes});
    }
    return any.adds ? OwnedStep::of(FixedContraction<Rows, Columns, true>{matrix, runs_of(contractions)})
                    : OwnedStep::of(FixedContraction<Rows, Columns, false>{matrix, runs_of(contractions)});
  }
}

}  // namespace

std::optional<OwnedStep> product_in_registers(const std::array<const Contraction*, 3>& passes) {
  constexpr int size = SmallestCubeProduct::size;
  SmallestCubeProduct product{{}, passes[0]->from.first, passes[2]->to.first, passes[2]->adds};
  for (int axis = 0, stride = 1; axis < 3; ++axis, stride *= size) {
    const Contraction& c = *passes.at(axis);
    const bool is_cube =
        c.matrix.rows == size && c.matrix.columns == size && c.inner == stride && c.outer * stride == size * size;
    if (!is_cube || c.components != 1 || (axis < 2 && (c.adds || c.to.first != passes.at(axis + 1)->from.first)))
      return std::nullopt;
    std::copy(c.matrix.values.begin(), c.matrix.values.end(), product.matrices.at(axis).begin());
  }
  return OwnedStep::of(product);
}

std::optional<OwnedStep> fixed_contractions(const std::vector<Contraction>& contractions) {
  return of_size<1, 1>(contractions);
}

}  // namespace larmor
