// The steps that sum over points or coefficients.

#include "assembly/generator/lowering.hpp"

namespace larmor {

/// A thread that takes a whole line has the matrix as constants. Where lines are too few for the crew, as on simplices,
/// each thread takes one entry of the product, and must load its own row of the matrix.
void Lowering::lower(const Contraction& c) {
  constexpr int cost_with_loads = 2;
  start_phase();
  const int lines = c.outer * c.inner;
  const int by_lines = PerThread::waves(program_.crew, lines) * c.matrix.rows;
  const int by_entries = PerThread::waves(program_.crew, lines * c.matrix.rows) * cost_with_loads;
  by_lines <= 2 * by_entries ? contract_by_lines(c) : contract_by_entries(c);
}

void Lowering::contract_by_lines(const Contraction& c) {
  const Table& matrix = c.matrix;
  const int lines = c.outer * c.inner;
  for (int component = 0; component < c.components; ++component) {
    for (int wave = 0; wave < PerThread::waves(program_.crew, lines); ++wave) {
      const auto starts = [&](const ComponentRows& rows, int length) {
        return PerThread::wave(program_.crew, lines, wave).map([&](int line) {
          return rows.first + component * rows.stride + line / c.inner * length * c.inner + line % c.inner;
        });
      };
      const PerThread from = starts(c.from, matrix.columns), to = starts(c.to, matrix.rows);
      std::vector<Traced> line(matrix.columns);
      for (int k = 0; k < matrix.columns; ++k) line[k] = program_.read(from + k * c.inner);
      for (int j = 0; j < matrix.rows; ++j) {
        Traced sum = c.adds ? program_.read(to + j * c.inner) : 0.0;
        for (int k = 0; k < matrix.columns; ++k) sum += matrix(j, k) * line[k];
        program_.write(to + j * c.inner, sum);
      }
    }
  }
}

/// All components and waves go through the columns together, and so share their loads.
void Lowering::contract_by_entries(const Contraction& c) {
  const Table& matrix = c.matrix;
  const int entries = c.outer * matrix.rows * c.inner;
  struct Sum {
    PerThread from, to, matrix_row;
    Traced value;
  };
  std::vector<Sum> sums;
  for (int component = 0; component < c.components; ++component) {
    const int first = c.from.first + component * c.from.stride;
    program_.settle(first, c.outer * matrix.columns * c.inner);
    for (int wave = 0; wave < PerThread::waves(program_.crew, entries); ++wave) {
      const PerThread numbers = PerThread::wave(program_.crew, entries, wave);
      const PerThread to = numbers + (c.to.first + component * c.to.stride);
      sums.push_back({numbers.map([&](int e) {
                        return first + e / c.inner / matrix.rows * matrix.columns * c.inner + e % c.inner;
                      }),
                      to, numbers.map([&](int e) { return e / c.inner % matrix.rows * matrix.columns; }),
                      c.adds ? program_.read(to) : 0.0});
    }
  }
  for (int k = 0; k < matrix.columns; ++k) {
    for (Sum& sum : sums)
      sum.value +=
          program_.coefficients(matrix.values.data(), sum.matrix_row + k) * program_.read(sum.from + k * c.inner);
  }
  for (const Sum& sum : sums) program_.write(sum.to, sum.value);
}

/// Each thread sums up its own points, and then the first takes the results of all.
void Lowering::lower(const step::Summarise& s) {
  const auto with = [&](const Traced& a, const Traced& b) {
    if (s.summary == Summary::integral) return a + b;
    // Adding 0 times the value carries a NaN through.
    return tape_.code(
        s.summary == Summary::largest ? "($1 > $0 ? $1 : $0) + 0.0 * $1" : "($1 < $0 ? $1 : $0) + 0.0 * $1", {a, b});
  };
  std::optional<Traced> own;
  for_points(s.points, [&](Points& at) {
    const Traced value = s.summary == Summary::integral ? at.read(s.measure) * at.read(s.row) : at.read(s.row);
    own = own ? choose(tape_.code(ThreadTables::is_active(at.numbers), {}, true), with(*own, value), *own) : value;
  });
  const int threads = std::min(s.points, program_.crew);
  Traced result = program_.from_thread(own.value(), 0);
  if (s.summary != Summary::integral) result = with(result, result);
  for (int t = 1; t < threads; ++t) result = with(result, program_.from_thread(own.value(), t));
  store(PerThread::wave(program_.crew, 1, 0) + s.stored_row, result);
}

void Lowering::lower(const step::Resample& s) {
  start_phase();
  const PerThread first = PerThread::wave(program_.crew, 1, 0);
  for (int row = s.row; row < s.row + s.components * s.points; row += s.points) {
    Traced sum;
    for (int q = 0; q < s.points; ++q) sum += stored(first + (s.weights + q)) * program_.read(first + (row + q));
    program_.write(first + row, sum);
  }
}

}  // namespace larmor
