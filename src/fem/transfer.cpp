#include "fem/transfer.hpp"

#include <algorithm>
#include <numeric>

#include "mesh/cell_map.hpp"

namespace larmor {
namespace {

using SparseRow = std::vector<std::pair<int, double>>;

/// The transfer within the reference cell, a row for each coefficient of `to`.
std::vector<SparseRow> reference_rows(const Element& from, Derivative derivative, const Element& to) {
  Table table = from.dense(derivative, to.node_quadrature());
  if (from.width(derivative) > 1) table = to.at_nodes(table).without_round_off();
  std::vector<SparseRow> rows(to.size());
  for (int i = 0; i < table.rows; ++i) {
    for (int j = 0; j < table.columns; ++j) {
      if (table(i, j) != 0) rows[i].emplace_back(j, table(i, j));
    }
  }
  return rows;
}

SparseRows transfer_rows(const Layout& from, Derivative derivative, const Layout& to) {
  const Space& source = *from.fields().front()->space;
  const FieldIndices columns = from.indices(*from.fields().front());
  SparseRows rows;
  SparseRow row;
  for (int component = 0; component < columns.components; ++component) {
    const Space& target = *to.fields().at(component)->space;
    const bool is_signed = source.element().width(derivative) == target.element().width(Derivative::value);
    const std::vector<SparseRow> reference = reference_rows(source.element(), derivative, target.element());
    for (const auto [cell, number] : target.homes()) {
      const double factor = target.dof(cell, number).factor();
      row.clear();
      for (const auto& [source_number, weight] : reference[number]) {
        const Dof dof = source.dof(cell, source_number);
        if (factor != 0 && !dof.is_dirichlet())
          row.emplace_back(columns(dof.index(), component), (is_signed ? factor : 1) * weight * dof.factor());
      }
      std::sort(row.begin(), row.end());
      for (const auto& [column, value] : row) {
        // A periodic cell may meet an unknown twice.
        if (rows.columns.size() == rows.offsets.back() || rows.columns.back() != column) {
          rows.columns.push_back(column);
          rows.values.push_back(0);
        }
        rows.values.back() += value;
      }
      rows.offsets.push_back(rows.columns.size());
    }
  }
  return rows;
}

MapPtr map_of_all_ghosts(const Layout& layout) {
  std::vector<int> columns(layout.ghost_count());
  std::iota(columns.begin(), columns.end(), layout.owned_size());
  return layout.map_of_ghosts(columns);
}

/// The columns of a coarse vector with its ghosts, and their factors on the fine side.
template <class Number>
struct CoarseColumns {
  Number *owned[3], *ghosts[3];
  const double* units[3];
  int count, owned_size;

  KOKKOS_INLINE_FUNCTION Number& operator()(int k, int i) const {
    return i < owned_size ? owned[k][i] : ghosts[k][i - owned_size];
  }
  KOKKOS_INLINE_FUNCTION double unit(int k, int row) const { return count == 1 ? 1 : units[k][row]; }
};

}  // namespace

MatrixPtr transfer_matrix(const Layout& from, Derivative derivative, const Layout& to) {
  return make_matrix(to.map(), from.map(), from.column_map(), transfer_rows(from, derivative, to));
}

Transfer::Transfer(const Layout& coarse, Derivative derivative, const Layout& fine, ArrayPtr units)
    : rows_(DeviceRows::of(transfer_rows(coarse, derivative, fine))),
      units_(std::move(units)),
      ghost_map_(map_of_all_ghosts(coarse)),
      halo_(coarse.map(), ghost_map_),
      ghosts_(make_array(ghost_map_, units_.is_null() ? 1 : 3)) {}

void Transfer::add_prolonged(const Array& coarse, Array& fine) const {
  halo_.fetch(coarse, *ghosts_);
  CoarseColumns<const double> from{{}, {}, {}, column_count(coarse), static_cast<int>(local_size(coarse))};
  for (int k = 0; k < from.count; ++k) {
    from.owned[k] = read(coarse, k);
    from.ghosts[k] = read(*ghosts_, k);
    if (!units_.is_null()) from.units[k] = read(*units_, k);
  }
  const MatrixEntries matrix = rows_.entries();
  double* to = write(fine);
  Kokkos::parallel_for(
      "larmor::prolong", Range(0, local_size(fine)), KOKKOS_LAMBDA(int row) {
        double sum = 0;
        for (int k = 0; k < 3; ++k) {
          const double unit = k < from.count ? from.unit(k, row) : 0;
          if (unit == 0) continue;
          for (std::size_t e = matrix.offsets[row]; e < matrix.offsets[row + 1]; ++e)
            sum += unit * matrix.values[e] * from(k, matrix.columns[e]);
        }
        to[row] += sum;
      });
}

void Transfer::restrict(const Array& fine, Array& coarse) const {
  fill(coarse, 0);
  fill(*ghosts_, 0);
  CoarseColumns<double> to{{}, {}, {}, column_count(coarse), static_cast<int>(local_size(coarse))};
  for (int k = 0; k < to.count; ++k) {
    to.owned[k] = write(coarse, k);
    to.ghosts[k] = write(*ghosts_, k);
    if (!units_.is_null()) to.units[k] = read(*units_, k);
  }
  const MatrixEntries matrix = rows_.entries();
  const double* from = read(fine);
  Kokkos::parallel_for(
      "larmor::restrict", Range(0, local_size(fine)), KOKKOS_LAMBDA(int row) {
        for (int k = 0; k < 3; ++k) {
          const double unit = k < to.count ? to.unit(k, row) : 0;
          if (unit == 0) continue;
          for (std::size_t e = matrix.offsets[row]; e < matrix.offsets[row + 1]; ++e)
            add_shared(to(k, matrix.columns[e]), unit * matrix.values[e] * from[row]);
        }
      });
  halo_.add_to_owners(*ghosts_, coarse);
}

ArrayPtr unit_vectors(const Layout& vectors) {
  const Space& space = *vectors.fields().front()->space;
  const Mesh& mesh = space.domain()->mesh;
  const auto& nodes = space.element().nodes();
  std::vector<NodeWeights> at_nodes(nodes.size());
  for (std::size_t n = 0; n < nodes.size(); ++n) at_nodes[n] = mesh.weights_at(nodes[n].position);
  const std::size_t size = space.owned();
  std::vector<double> columns(3 * size);
  std::size_t row = 0;
  for (const auto [cell, number] : space.homes()) {
    const MappedPoint point = map_point(mesh, cell, at_nodes[number]);
    const Position& direction = nodes[number].direction;
    const Vec<double> tangent =
        space.dof(cell, number).factor() *
        (space.family() == Family::hcurl ? point.vector(direction) : point.determinant() * point.covector(direction));
    columns[row] = tangent.x;
    columns[size + row] = tangent.y;
    columns[2 * size + row++] = tangent.z;
  }
  return make_array(vectors.map(), columns, 3);
}

}  // namespace larmor
