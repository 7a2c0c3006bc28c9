#pragma once

// Steps that move a field's coefficients between scratch, where they lie [copy][coefficient], and Tpetra's objects.

#include "assembly/batch.hpp"
#include "fem/site.hpp"

namespace larmor::step {

/// Finds the unknowns of a cell, or those of its neighbour across a face once that is turned to match.
struct Locator {
  const Dof* table;  ///< Null for L2.
  int per_cell;
  FieldIndices indices;
  int face, faces;
  const FaceLink* links;
  const int* node_orders;

  KOKKOS_INLINE_FUNCTION FaceLink link(int cell) const { return links[std::size_t(cell) * faces + face]; }

  KOKKOS_INLINE_FUNCTION Dof dof(int cell, int number) const {
    if (face != Site::no_face) {
      number = node_orders[link(cell).node_order * per_cell + number];
      cell = link(cell).cell;
    }
    if (table != nullptr) return table[std::size_t(cell) * per_cell + number];
    return {(cell * per_cell + number) << Dof::flag_bits | Dof::home};
  }

  /// Whether this cell adds to the unknown's equation. A strong one is given whole by its home cell.
  KOKKOS_INLINE_FUNCTION bool writes(Dof dof, bool strong) const {
    return dof.index() < indices.owned && !dof.is_fixed() && (!strong || dof.is_home());
  }
};

struct Gather {
  Locator locator;
  Input input;
  int row;

  KOKKOS_FUNCTION void operator()(const Batch& batch) const {
    const Ghosted from = batch.arguments.inputs[input];
    const bool takes_fixed = input == state || batch.arguments.instant.parameter != Instant::no_parameter;
    for_each(batch.team, locator.per_cell, lanes, [&](int number, int lane) {
      const Dof dof = locator.dof(batch.cells[lane], number);
      numbers(batch.scratch + (row + number))[lane] =
          (takes_fixed ? dof.sign() : dof.factor()) * *from.at(locator.indices(dof.index()));
    });
  }
};

/// An L2 field's unknowns lie together in each cell, [coefficient][copy].
struct GatherL2 {
  Locator locator;
  Input input;
  int row;

  KOKKOS_FUNCTION void operator()(const Batch& batch) const {
    const int nodes = locator.per_cell;
    const int copies = locator.indices.copies;
    const bool own = locator.face == Site::no_face;
    const double* first[lanes];
    const int* order[lanes];
    for (int lane = 0; lane < lanes; ++lane) {
      const FaceLink link = own ? FaceLink{batch.cells[lane], 0, true} : locator.link(batch.cells[lane]);
      first[lane] = batch.arguments.inputs[input].at(locator.indices(link.cell * nodes));
      order[lane] = locator.node_orders + std::ptrdiff_t{link.node_order} * nodes;
    }
    Pack* to = batch.scratch + row;
    for_each(batch.team, nodes, [&](int node) {
      const double* from[lanes];
      for (int lane = 0; lane < lanes; ++lane) {
        from[lane] = first[lane] + std::ptrdiff_t{own ? node : order[lane][node]} * copies;
      }
      for (int copy = 0; copy < copies; ++copy) {
        to[copy * nodes + node] = make_pack([&](int lane) { return from[lane][copy]; });
      }
    });
  }
};

/// Adds to the output vector.
struct Scatter {
  Locator locator;
  bool strong;
  int row;

  KOKKOS_FUNCTION void operator()(const Batch& batch) const {
    for_each(batch.team, batch.count, locator.per_cell, [&](int lane, int number) {
      const Dof dof = locator.table[std::size_t(batch.cells[lane]) * locator.per_cell + number];
      if (!locator.writes(dof, strong)) return;
      add_shared(batch.arguments.output[locator.indices(dof.index())],
                 dof.factor() * numbers(batch.scratch + (row + number))[lane]);
    });
  }
};

struct ScatterL2 {
  Locator locator;
  int row;

  KOKKOS_FUNCTION void operator()(const Batch& batch) const {
    const int nodes = locator.per_cell;
    const int copies = locator.indices.copies;
    for (int lane = 0; lane < batch.count; ++lane) {
      if (batch.cells[lane] * nodes >= locator.indices.owned) continue;
      double* to = batch.arguments.output + locator.indices(batch.cells[lane] * nodes);
      const Pack* from = batch.scratch + row;
      for_each(batch.team, copies, nodes,
               [&](int copy, int node) { to[node * copies + copy] += numbers(from + (copy * nodes + node))[lane]; });
    }
  }
};

/// Stands in for a gather: on repetition j it gives the j-th unit vector, so the program makes a matrix's column j.
struct Seed {
  int row, rows;

  KOKKOS_FUNCTION void operator()(const Batch& batch) const {
    for_each(batch.team, rows, [&](int i) { batch.scratch[row + i] = Pack{} + (i == batch.repetition ? 1.0 : 0.0); });
  }
};

/// Stands in for a scatter: adds that column to the matrix.
struct Insert {
  Locator rows, columns;
  const int* offsets;  ///< For each column, where its list of rows starts in `pattern`.
  const int* pattern;
  bool strong;
  int row;

  KOKKOS_FUNCTION void operator()(const Batch& batch) const {
    const int j = batch.repetition;
    for (int lane = 0; lane < batch.count; ++lane) {
      const Dof trial = columns.dof(batch.cells[lane], j % columns.per_cell);
      if (trial.is_fixed()) continue;
      const int column = columns.indices(trial.index(), j / columns.per_cell);
      for_each(batch.team, 1, offsets[j + 1] - offsets[j], [&](int, int k) {
        const int i = pattern[offsets[j] + k];
        const Dof test = rows.dof(batch.cells[lane], i % rows.per_cell);
        if (!rows.writes(test, strong)) return;
        add_shared(*batch.arguments.matrix.find(rows.indices(test.index(), i / rows.per_cell), column),
                   test.factor() * trial.factor() * numbers(batch.scratch + (row + i))[lane]);
      });
    }
  }
};

}  // namespace larmor::step
