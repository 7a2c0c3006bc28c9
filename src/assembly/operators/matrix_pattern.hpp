#pragma once

#include "assembly/plan/planner.hpp"
#include "core/device_rows.hpp"
#include "larmor/detail/assembly/backend/program.hpp"

namespace larmor {

/// Entries of the cells' matrices between the rows of one field and the columns of another, which are the cell's own
/// or those of its neighbour across a face.
struct CellBlock {
  /// Rows and columns are numbered [component][coefficient].
  struct Entry {
    int row, column;
  };

  const Field* rows;
  const Field* columns;
  int face = Quadrature::no_face;
  std::vector<Entry> entries{};
  std::vector<int> scratch_rows{};  ///< Of each entry.
  std::vector<int> offsets{0};      ///< Where the entries that each repetition of the program makes start and end.

  void add(Entry entry, int scratch_row) {
    entries.push_back(entry);
    scratch_rows.push_back(scratch_row);
  }
  void end_repetition() { offsets.push_back(static_cast<int>(entries.size())); }
};

/// Collects the blocks that programs add to a sparse matrix, and then finds the matrix and the place of every entry.
class MatrixPattern {
 public:
  MatrixPattern(LayoutPtr columns, LayoutPtr rows) : columns_(std::move(columns)), rows_(std::move(rows)) {}

  /// Plans that the block is added to the matrix's values, which are the program's output.
  void plan_insertion(Planner& planner, const Workset& cells, const CellBlock& block);
  /// A square matrix also gets its whole diagonal. Collective.
  DeviceRows finish() const;

  struct Insertion {
    Workset cells;
    CellBlock block;
    step::Locator rows, columns;
    DeviceArray<step::MatrixPlace> places;
  };

 private:
  LayoutPtr columns_, rows_;
  std::vector<Insertion> insertions_;
};

}  // namespace larmor
