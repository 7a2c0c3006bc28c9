// The steps that read or write main memory.

#include <numeric>

#include "assembly/generator/lowering.hpp"
#include "larmor/detail/core/error.hpp"

namespace larmor {
namespace {

std::vector<int> row_numbers(int first, int count) {
  std::vector<int> rows(count);
  std::iota(rows.begin(), rows.end(), first);
  return rows;
}

}  // namespace

/// All links are loaded at the start, so that what they lead to need not wait for them.
Traced Lowering::link(const FaceLink* links, int face, int faces, const std::string& member) {
  const CrewProgram::Phase now = std::exchange(program_.phase, {-1, 0});
  const Traced result =
      tape_.code(text("$0[Size(cell) * ", faces, " + ", face, "].", member), {tape_.address("const FaceLink", links)});
  program_.phase = now;
  return result;
}

Lowering::Neighbour Lowering::neighbour(const FaceLink* links, int face, int faces, const int* node_orders, int nodes) {
  if (face == Quadrature::no_face) return {tape_.code("cell")};
  Neighbour result{link(links, face, faces, "cell")};
  if (plan_.has_turned_faces && node_orders != nullptr)
    result.order = tape_.code(text("$0 + $1 * ", nodes),
                              {tape_.address("const int", node_orders), link(links, face, faces, "node_order")});
  return result;
}

/// `pointer[node * stride + offset]`, by the cell's own numbers for the nodes.
Traced Lowering::load_nodal(const Traced& pointer, const Neighbour& cell, const PerThread& nodes, int stride,
                            int offset) {
  if (!cell.order) return program_.load(pointer, nodes * stride + offset);
  return tape_.code(text("load($0 + $1 * ", stride, " + ", offset, ")"), {pointer, program_.load(*cell.order, nodes)});
}

/// The address of a coefficient's first component.
Traced Lowering::unknowns(Input input, const FieldIndices& indices, const Traced& coefficient) {
  const std::string name = input == state ? "state" : "direction";
  return tape_.code(
      text("($0 < $1 ? ", name, " + $2 : ", name, "_ghosts + ($3 - ", name, "_size)) + $0 * ", indices.components),
      {coefficient, tape_.integer(indices.owned), tape_.integer(indices.first_owned),
       tape_.integer(indices.first_ghost - indices.owned * indices.components)});
}

Traced Lowering::stored(const PerThread& rows) { return program_.load(tape_.code("stored"), rows * lanes); }

void Lowering::store(const PerThread& rows, const Traced& value) {
  program_.add_effect(rows, "*(stored + " + program_.tables.integer(rows * lanes) + ") = $0", value);
}

void Lowering::lower(const step::Gather& s) {
  const step::Locator& locator = s.locator;
  const Neighbour cell = neighbour(locator.links, locator.face, locator.faces, locator.node_orders, locator.per_cell);
  const Traced dofs =
      tape_.code(text("$0 + Size($1) * ", locator.per_cell), {tape_.address("const int", locator.table), cell.cell});
  const std::string left_out =
      s.input == state ? "0" : text("varied_parameter == ", Instant::no_parameter, " ? dirichlet : 0");
  program_.supply(s.row, locator.per_cell, [this, s, cell, dofs, left_out](const PerThread& numbers) {
    const Traced dof = load_nodal(dofs, cell, numbers, 1, 0);
    const Traced unknown = unknowns(s.input, s.locator.indices, tape_.code("$0 >> flag_bits", {dof}));
    return tape_.code("coefficient(load($0), $1, " + left_out + ")", {unknown, dof});
  });
}

void Lowering::lower(const step::GatherL2& s) {
  const step::Locator& locator = s.locator;
  const int nodes = locator.per_cell, components = locator.indices.components;
  const Neighbour cell = neighbour(locator.links, locator.face, locator.faces, locator.node_orders, nodes);
  const Traced first = unknowns(s.input, locator.indices, tape_.code(text("$0 * ", nodes), {cell.cell}));
  for (int component = 0; component < components; ++component) {
    program_.supply(s.row + component * nodes, nodes,
                    [this, first, cell, components, component](const PerThread& numbers) {
                      return load_nodal(first, cell, numbers, components, component);
                    });
  }
}

void Lowering::lower(const step::GatherCoordinates& s) {
  const Neighbour cell = neighbour(s.links, s.face, s.faces, s.node_orders, s.nodes);
  const Traced first = tape_.code(text("$0 + Size($1) * ", s.nodes * s.dimension),
                                  {tape_.address("const double", s.coordinates), cell.cell});
  for (int axis = 0; axis < s.dimension; ++axis) {
    program_.supply(s.row + axis * s.nodes, s.nodes, [this, first, cell, axis, s](const PerThread& numbers) {
      return load_nodal(first, cell, numbers, s.dimension, axis) -
             (s.is_relative ? program_.load(first, numbers * 0 + axis) : 0.0);
    });
  }
}

void Lowering::lower(const step::GatherRegion& s) {
  const Traced cell = neighbour(s.links, s.face, s.faces, nullptr, 0).cell;
  program_.fill(s.row, s.points, tape_.code("double(load($0 + $1))", {tape_.address("const int", s.regions), cell}));
}

/// A metric that all cells share is a constant, whose zeros drop out.
void Lowering::lower(const step::GatherMetric& s) {
  constexpr int rows = step::Metric::rows_per_point;
  const std::vector<double> shared = to_host(s.metrics, s.is_shared ? rows : 0);
  const Traced own = tape_.code(text("$0 + Size(cell) * ", rows), {tape_.address("const double", s.metrics)});
  for (int i = 0; i < rows; ++i) {
    program_.supply(s.row + i, 1,
                    [this, own, i, value = s.is_shared ? std::optional(shared[i]) : std::nullopt](
                        const PerThread& zeros) { return value ? Traced(*value) : program_.load(own, zeros + i); });
  }
}

void Lowering::lower(const step::ClearAtBoundary& s) {
  const Traced is_interior = link(s.links, s.face, s.faces, "interior");
  for (const PerThread& wave : program_.as_they_lie(row_numbers(s.row, s.rows)))
    program_.write(wave + s.row, choose(is_interior, program_.read(wave + s.row), 0));
}

void Lowering::lower(const step::Seed& s) {
  program_.supply(s.row, s.rows, [this](const PerThread& numbers) {
    return choose(tape_.code(program_.tables.integer(numbers) + " == repetition", {}, !numbers.is_uniform()), 1, 0);
  });
}

void Lowering::lower(const step::Scatter& s) {
  start_phase();
  const step::Locator& locator = s.locator;
  const Traced dofs =
      tape_.code(text("$0 + Size(cell) * ", locator.per_cell), {tape_.address("const int", locator.table)});
  for (const PerThread& wave : program_.as_they_lie(row_numbers(s.row, locator.per_cell))) {
    const Traced value = program_.read(wave + s.row);
    if (is_number(value, 0)) continue;
    program_.add_effect(
        wave,
        s.strong ? "scatter_strong($0, $1, output + $2, $3)" : "scatter($0, $1, output + $2, $3, sums_for_others, $4)",
        value,
        {program_.load(dofs, wave), tape_.integer(locator.indices.first_owned), tape_.integer(locator.indices.owned),
         tape_.integer(s.first_sum_for_others)});
  }
}

/// It pays to exchange the values first, so that neighbouring threads add to neighbouring unknowns.
void Lowering::lower(const step::ScatterL2& s) {
  start_phase();
  const int nodes = s.locator.per_cell, components = s.locator.indices.components;
  const Traced is_owned = tape_.code(text("cell * ", nodes, " < $0"), {tape_.integer(s.locator.indices.owned)});
  const Traced first = tape_.code(text("output + $0 + Size(cell) * ", nodes * components),
                                  {tape_.integer(s.locator.indices.first_owned)});
  for (int wave = 0; wave < PerThread::waves(program_.crew, nodes * components); ++wave) {
    const PerThread places = PerThread::wave(program_.crew, nodes * components, wave);
    const Traced value =
        program_.read(places.map([&](int place) { return s.row + place % components * nodes + place / components; }));
    if (is_number(value, 0)) continue;
    program_.add_effect(places, "if ($1) add($2 + " + program_.tables.integer(places) + ", $0)", value,
                        {is_owned, first});
  }
}

void Lowering::lower(const step::Insert& s) {
  start_phase();
  const int repetitions = plan_.repetitions;
  std::map<int, std::vector<int>> entries;  // By row, for each repetition.
  for (int r = 0; r < repetitions; ++r) {
    for (int k = s.offsets[r]; k < s.offsets[r + 1]; ++k)
      entries.try_emplace(s.rows[k], repetitions, -1).first->second[r] = k * lanes;
  }
  std::vector<int> rows;
  rows.reserve(entries.size());
  for (const auto& entry : entries) rows.push_back(entry.first);
  const Traced places = tape_.code(text("$0 + (Size(slot / lanes) * ", s.entries * lanes, " + slot % lanes)"),
                                   {tape_.address("const unsigned", s.places)});
  for (const PerThread& wave : program_.as_they_lie(rows)) {
    const Traced value = program_.read(wave.map([&](int k) { return rows[k]; }));
    if (is_number(value, 0)) continue;
    std::vector<PerThread> numbers;
    numbers.reserve(repetitions);
    for (int r = 0; r < repetitions; ++r) numbers.push_back(wave.map([&](int k) { return entries.at(rows[k])[r]; }));
    const Traced place =
        repetitions == 1
            ? program_.load(places, numbers.front())
            : tape_.code("place_of_entry($0, " + program_.tables.integer_by_repetition(numbers) + ")", {places}, true);
    // Idle threads take part, with no place, so that the only branch is that in `insert`.
    program_.add_effect(PerThread::wave(program_.crew, program_.crew, 0),
                        "insert($0, output, " + ThreadTables::is_active(wave) + " ? $1 : nowhere)", value, {place});
  }
}

}  // namespace larmor
