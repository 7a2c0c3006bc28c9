#include "solvers/preconditioners/chebyshev_cycle.hpp"

#include <cmath>

#include "core/trilinos.hpp"

namespace larmor {
namespace {

template <class Real>
double largest_eigenvalue_of(const SlicedMatrix<Real>& matrix, const MapPtr& map) {
  constexpr int iterations = 15;
  const ArrayPtr x = make_array(map), product = make_array(map);
  fill_random(*x, 1);
  double growth = norm(*x);
  for (int i = 0; i < iterations && growth > 0; ++i) {
    matrix.multiply(*x, *product);
    matrix.scale(1 / growth, *product, *x);
    growth = norm(*x);
  }
  return std::max(growth, 1.0);  // The mean of the eigenvalues.
}

}  // namespace

ChebyshevCycle::ChebyshevCycle(const std::vector<Level>& levels, LinearOperator coarsest)
    : finest_(*levels.front().matrix, true), coarsest_(std::move(coarsest)) {
  for (const Level& level : levels) {
    Stage& stage = stages_.emplace_back(
        Stage{level.matrix->getDomainMap(),
              level.prolongation->getDomainMap(),
              level.next_map,
              stages_.empty() ? nullptr : std::make_unique<SlicedMatrix<double>>(*level.matrix, true),
              {*level.restriction, false},
              {*level.prolongation, false}});
    stage.largest_eigenvalue =
        stage.matrix ? largest_eigenvalue_of(*stage.matrix, stage.map) : largest_eigenvalue_of(finest_, stage.map);
  }
}

void ChebyshevCycle::Stage::make_room(int columns) const {
  if (!scratch.is_null() && column_count(*scratch) == columns) return;
  scratch = make_array(map, columns);
  next_b = coarse_b = make_array(coarse_map, columns);
  next_x = coarse_x = make_array(coarse_map, columns);
  if (next_map.is_null() || next_map->getComm()->getSize() == coarse_map->getComm()->getSize()) return;
  next_b = make_array(next_map, columns);
  next_x = make_array(next_map, columns);
}

void ChebyshevCycle::apply(const Array& b, Array& x) const { descend(0, finest_, b, x); }

void ChebyshevCycle::solve_next(std::size_t level) const {
  const Stage& stage = stages_[level];
  if (stage.next_map.is_null()) return;
  const bool moves = stage.next_b != stage.coarse_b;
  if (moves) copy(*stage.coarse_b, *stage.next_b);
  if (level + 1 < stages_.size()) {
    descend(level + 1, *stages_[level + 1].matrix, *stage.next_b, *stage.next_x);
  } else {
    coarsest_(*stage.next_b, *stage.next_x);
  }
  if (moves) copy(*stage.next_x, *stage.coarse_x);
}

template <class Real>
void ChebyshevCycle::descend(std::size_t level, const SlicedMatrix<Real>& matrix, const Array& b, Array& x) const {
  constexpr double margin = 1.1;  // Power iteration finds too small an eigenvalue.
  constexpr double range = 7;     // Smaller eigenvalues are left to the next level.
  const Stage& stage = stages_[level];
  stage.make_room(column_count(b));
  // The weights are the inverses of the roots of T_2 over that range.
  const double top = margin * stage.largest_eigenvalue, bottom = stage.largest_eigenvalue / range;
  const double middle = (top + bottom) / 2, spread = (top - bottom) / 2 * M_SQRT1_2;
  const double first = 1 / (middle + spread), second = 1 / (middle - spread);
  Array& scratch = *stage.scratch;
  matrix.scale(first, b, scratch);
  matrix.relax(second, b, scratch, x);
  matrix.find_residual(b, x, scratch);
  stage.restriction.multiply(scratch, *stage.coarse_b);
  solve_next(level);
  stage.prolongation.add_product(*stage.coarse_x, x);
  matrix.relax(first, b, x, scratch);
  matrix.relax(second, b, scratch, x);
}

}  // namespace larmor
