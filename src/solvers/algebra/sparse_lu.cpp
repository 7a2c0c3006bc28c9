#include "solvers/algebra/sparse_lu.hpp"

#include <cmath>

namespace larmor {
namespace {

constexpr bool has_mumps = LARMOR_MUMPS;

}  // namespace

LuCost::LuCost(const Layout& layout) : unknowns(static_cast<double>(global_size(*layout.map()))) {
  const Mesh& mesh = layout.domain()->mesh;
  dimension = mesh.dimension();
  separator = unknowns / std::pow(mesh.comm.sum(mesh.owned_cells), 1.0 / dimension);
  has_fast_solves = starts_with_multifrontal(mesh.comm, is_narrow());
}

bool LuCost::is_narrow() const { return separator < 400; }
bool LuCost::is_cheap() const {
  return is_affordable() && separator < (!has_mumps ? 600 : dimension < 3 ? 2500 : 1000);
}
bool LuCost::is_affordable() const { return unknowns < 5e6 && separator < (has_mumps ? 10'000 : 2000); }

double LuCost::solves_per_factorisation() const { return 8 + separator / (has_fast_solves ? 25 : 100); }

SparseLu::SparseLu(LayoutPtr layout, double negligible)
    : layout_(std::move(layout)),
      lu_(layout_->domain()->mesh.comm, layout_->owned_size(), layout_->global_columns(), LuCost(*layout_).is_narrow(),
          memory_for_factors(layout_->domain()->mesh.comm), negligible) {}

void SparseLu::factor(Matrix& matrix, const Array& weights) {
  factor(host_rows(matrix, layout_->owned_size()), weights);
}

void SparseLu::factor(const HostRows& rows, const Array& weights) {
  lu_.factor(rows, sizes_of_columns(*layout_, rows, weights));
}

void SparseLu::factor(Matrix& matrix) {
  const ArrayPtr roots = layout_->make_array();
  find_diagonal_roots(matrix, *roots);
  factor(matrix, *roots);
}

void SparseLu::solve(const Array& b, Array& x) const {
  std::vector<double> own = to_host(b);
  lu_.solve(own);
  from_host(own, x);
}

}  // namespace larmor
