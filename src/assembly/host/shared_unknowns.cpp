#include "assembly/host/shared_unknowns.hpp"

namespace larmor {
namespace {

/// The unknowns of a batch's cells, if those follow each other and none of them is negated, fixed or a ghost.
const Dof* plain_dofs(const step::Locator& locator, const Batch& batch) {
  int flaws = locator.is_own() ? 0 : 1;
  for (int lane = 1; lane < lanes; ++lane) flaws |= batch.cells[lane] - lane - batch.cells[0];
  if (flaws != 0) return nullptr;
  const Dof* dofs = locator.table + std::size_t(batch.cells[0]) * locator.per_cell;
  const int last_owned = locator.indices.owned - 1;
  int of_lanes[lanes] = {};
  for (const Dof* next = dofs; next != dofs + Offset{lanes} * locator.per_cell; next += lanes)
    for_each(Crew{}, lanes, [&](int k) {
      of_lanes[k] |= (next[k].code & (Dof::negated | Dof::dirichlet)) | (next[k].index() > last_owned ? 1 : 0);
    });
  for (const int flaw : of_lanes) flaws |= flaw;
  return flaws == 0 ? dofs : nullptr;
}

/// It has no branch on an unknown's flags.
__attribute__((noinline, flatten)) void gather_any(const step::Gather& step, const Batch& batch) {
  const step::Locator locator = step.locator;
  const Ghosted from = batch.arguments->inputs[step.input];
  const double* owned = from.owned + locator.indices.first_owned;
  const double* ghosts = from.at(locator.indices.first_ghost) - locator.indices.owned;
  const double held = step.input == state || batch.arguments->instant.parameter != Instant::no_parameter ? 1 : 0;
  const double factors[] = {1, -1, held, -held};
  const Dof* dofs[lanes];
  const int* order[lanes];
  for (int lane = 0; lane < lanes; ++lane) {
    const FaceLink link = locator.link(batch.cell(lane));
    dofs[lane] = locator.table + std::size_t(link.cell) * locator.per_cell;
    order[lane] = locator.node_orders + std::ptrdiff_t{link.node_order} * locator.per_cell;
  }
  double* to = numbers(batch.scratch + step.row);
  const auto fetch_all = [&](const auto& number_for) {
    for (int number = 0; number < locator.per_cell; ++number) {
      for (int lane = 0; lane < lanes; ++lane) {
        const Dof dof = dofs[lane][number_for(lane, number)];
        *to++ = factors[dof.code & (Dof::negated | Dof::dirichlet)] *
                (dof.index() < locator.indices.owned ? owned : ghosts)[dof.index()];
      }
    }
  };
  if (locator.is_own()) return fetch_all([](int, int number) { return number; });
  fetch_all([&](int lane, int number) { return order[lane][number]; });
}

/// `PerCell` is 0 for any number.
template <int PerCell>
struct HostGather {
  step::Gather step;

  void operator()(const Batch& batch) const {
    step::Locator locator = step.locator;
    if constexpr (PerCell > 0) locator.per_cell = PerCell;
    const Dof* dofs = plain_dofs(locator, batch);
    if (dofs == nullptr) return gather_any(step, batch);
    const double* owned = batch.arguments->inputs[step.input].owned + locator.indices.first_owned;
    Pack* to = batch.scratch + step.row;
    for (int number = 0; number < locator.per_cell; ++number)
      to[number] = make_pack([&](int lane) { return owned[dofs[lane * locator.per_cell + number].index()]; });
  }
};

template <int PerCell>
struct HostScatter {
  step::Scatter step;

  void operator()(const Batch& batch) const {
    step::Locator locator = step.locator;
    if constexpr (PerCell > 0) locator.per_cell = PerCell;
    const Dof* dofs = step.strong ? nullptr : plain_dofs(locator, batch);
    if (dofs == nullptr) return step(batch);
    double* output = batch.arguments->output + locator.indices.first_owned;
    const Pack* from = batch.scratch + step.row;
    for (int number = 0; number < locator.per_cell; ++number) {
      for (int lane = 0; lane < lanes; ++lane)
        add_shared(output[dofs[lane * locator.per_cell + number].index()], numbers(from + number)[lane]);
    }
  }
};

/// A constant size pays where there are few unknowns: for tetrahedra, quadrilaterals and hexahedra of order 1.
template <template <int> class Sized, class Step>
OwnedStep sized(const Step& step) {
  const int size = step.locator.per_cell;
  return size == 4   ? OwnedStep::of(Sized<4>{step})
         : size == 8 ? OwnedStep::of(Sized<8>{step})
                     : OwnedStep::of(Sized<0>{step});
}

}  // namespace

OwnedStep step_of(const step::Gather& gather) { return sized<HostGather>(gather); }
OwnedStep step_of(const step::Scatter& scatter) { return sized<HostScatter>(scatter); }

}  // namespace larmor
