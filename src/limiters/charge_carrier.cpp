#include "limiters/charge_carrier.hpp"

namespace larmor {

namespace {

/// The current is the gradient of a potential on the reference cell. As a flux it is tested with E there, without a
/// metric.
Table displacement_of_charge(const Element& nodal, const Element& edges, const Site& site) {
  const Table gradient = nodal.dense(Derivative::gradient, site);
  Table weighted = gradient;
  for (int row = 0; row < weighted.rows; ++row) {
    for (int node = 0; node < weighted.columns; ++node) weighted(row, node) *= site.weights[row % site.size()];
  }
  Table laplacian = gradient.transposed() * weighted;
  for (double& entry : laplacian.values) entry += 1;  // Fixes the potential's constant.
  return edges.dense(Derivative::value, site).transposed() * weighted * laplacian.inverse();
}

}  // namespace

ChargeCarrier::ChargeCarrier(const LayoutPtr& layout, const FieldPtr& electric_field)
    : field_(electric_field),
      indices_(layout->indices(*electric_field)),
      nodes_(make_layout(
          make_field("moved charge", std::make_shared<Space>(layout->domain(), Family::l2, layout->domain()->order)))),
      moved_(nodes_->make_array()),
      response_(to_device(
          "displacement of charge",
          displacement_of_charge(nodes_->fields().front()->element(), field_->element(), layout->domain()->quadrature)
              .values)) {}

void ChargeCarrier::add_displacement(Array& result) const {
  const Ghosted moved = nodes_->with_ghosts(*moved_, 0);
  const int nodes = nodes_->fields().front()->element().size();
  const int size = field_->element().size();
  const Dof* dofs = field_->space->device_dofs();
  const double* response = response_.data();
  const FieldIndices indices = indices_;
  double* to = write(result);
  Kokkos::parallel_for(
      "larmor::carry charge", Range(0, std::ptrdiff_t{nodes_->domain()->mesh.contributing_cells()} * size),
      KOKKOS_LAMBDA(std::ptrdiff_t use) {
        const Dof dof = dofs[use];
        if (dof.index() >= indices.owned) return;
        const double* charge = moved.at(static_cast<int>(use / size) * nodes);
        double sum = 0;
        for (int q = 0; q < nodes; ++q) sum += response[use % size * nodes + q] * charge[q];
        add_shared(to[indices(dof.index())], -dof.factor() * sum);
      });
}

}  // namespace larmor
