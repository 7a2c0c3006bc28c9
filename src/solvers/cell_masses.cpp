#include "solvers/cell_masses.hpp"

#include "mesh/cell_map.hpp"

namespace larmor {

CellMasses::CellMasses(const PointMatrices& cell_matrices, const FieldPtr& field)
    : cells_(cell_matrices.cells), values_("cell masses", cells_.count) {
  // In HCurl every gradient is as smooth as can be.
  const double wavenumber = field->space->family() == Family::hcurl ? 0 : 1 / extent(field->space->domain()->mesh);
  const auto factor = [&](const Channel& channel) {
    return channel.operand.derivative == Derivative::value ? 1 : wavenumber;
  };
  std::vector<Entry> entries;
  for (const PointMatrices::Stage& stage : cell_matrices.stages) {
    for (const auto& [coupling, row] : stage.rows) {
      const auto& [to, from] = coupling;
      if (to.operand.field == field && from.operand.field == field && factor(to) * factor(from) > 0)
        entries.push_back({row, stage.site.size(), to.component, factor(to) * factor(from)});
    }
  }
  entries_ = to_device("entries of a field", entries);
}

void CellMasses::update() const {
  const auto entries = entries_;
  const auto values = values_;
  const double* stored = cells_.stored.data();
  const int rows = cells_.stored_rows;
  Kokkos::parallel_for(
      "larmor::cell masses", range_over(values), KOKKOS_LAMBDA(std::ptrdiff_t cell) {
        double sums[3] = {};
        for (std::size_t e = 0; e < entries.size(); ++e) {
          const Entry entry = entries(e);
          const double* first = stored + (cell / lanes * rows + entry.stored_row) * lanes + cell % lanes;
          for (std::ptrdiff_t q = 0; q < entry.points; ++q)
            sums[entry.component] += entry.factor * std::fabs(first[q * lanes]) / entry.points;
        }
        const double largest = larger(sums[0], larger(sums[1], sums[2]));
        values(cell) = largest == 0 ? 1 : largest;
      });
}

double CellMasses::contrast(const Communicator& comm) const {
  const auto values = values_;
  Kokkos::MinMaxScalar<double> range{};
  Kokkos::parallel_reduce(
      "larmor::range of cell masses", range_over(values),
      KOKKOS_LAMBDA(std::ptrdiff_t cell, Kokkos::MinMaxScalar<double> & found) {
        found.min_val = std::fmin(found.min_val, values(cell));
        found.max_val = larger(found.max_val, values(cell));
      },
      Kokkos::MinMax<double>(range));
  return comm.max(range.max_val) / comm.min(range.min_val);
}

}  // namespace larmor
