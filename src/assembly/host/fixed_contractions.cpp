#include "assembly/host/fixed_contractions.hpp"

namespace larmor {
namespace {

/// Lines that lie side by side, or end to end if the stride is 1.
struct LineRun {
  Offset from, to, stride, count;
};

template <int Rows, int Columns, bool Adds>
struct FixedContraction {
  std::array<double, std::size_t{Rows} * Columns> matrix;
  std::vector<LineRun> runs;

  void operator()(const Batch& batch) const {
    const auto entries = matrix;
    for (const auto [from, to, stride, count] : runs) {
      const Pack* in = batch.scratch + from;
      Pack* out = batch.scratch + to;
      const Offset next_in = stride == 1 ? Columns : 1,
                   next_out = stride == 1 ? Rows : 1;  // NOLINT(bugprone-branch-clone)
      for (Offset left = count; left > 0; --left, in += next_in, out += next_out) {
        Pack x[Columns];
        for (int k = 0; k < Columns; ++k) x[k] = in[k * stride];
        for (int j = 0; j < Rows; ++j) {
          Pack sum = entries[j * Columns] * x[0];
          if constexpr (Adds) sum += out[j * stride];
          for (int k = 1; k < Columns; ++k) sum += entries[j * Columns + k] * x[k];
          out[j * stride] = sum;
        }
      }
    }
  }
};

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
    std::array<double, std::size_t{Rows} * Columns> matrix{};
    std::copy(any.matrix.values.begin(), any.matrix.values.end(), matrix.begin());
    return any.adds ? OwnedStep::of(FixedContraction<Rows, Columns, true>{matrix, runs_of(contractions)})
                    : OwnedStep::of(FixedContraction<Rows, Columns, false>{matrix, runs_of(contractions)});
  }
}

}  // namespace

std::optional<OwnedStep> fixed_contractions(const std::vector<Contraction>& contractions) {
  return of_size<1, 1>(contractions);
}

}  // namespace larmor
