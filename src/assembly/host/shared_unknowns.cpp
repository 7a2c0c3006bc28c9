#include "assembly/host/shared_unknowns.hpp"

namespace larmor {
namespace {

/// The unknowns of a batch's cells, or of their neighbours.
struct BatchDofs {
  const Dof* of_lane[lanes];
  int flags = 0;  ///< That any of them has.
  bool are_owned;

  BatchDofs(const step::Locator& locator, const Batch& batch) {
    for (int lane = 0; lane < lanes; ++lane)
      of_lane[lane] = locator.table + std::size_t(locator.link(batch.cell(lane)).cell) * locator.per_cell;
    bool are_consecutive = true;
    for (int lane = 1; lane < lanes; ++lane) are_consecutive &= of_lane[lane] == of_lane[lane - 1] + locator.per_cell;
    int any = 0, largest = 0;
    const auto scan = [&](const Dof* first, int count) {
      for (int k = 0; k < count; ++k) any |= first[k].code, largest = std::max(largest, first[k].code);
    };
    for (int lane = 0; lane < (are_consecutive ? 1 : lanes); ++lane)
      scan(of_lane[lane], (are_consecutive ? lanes : 1) * locator.per_cell);
    flags = any;
    are_owned = Dof{largest}.index() < locator.indices.owned;
  }

  bool are_plain() const { return are_owned && (flags & (Dof::negated | Dof::dirichlet)) == 0; }
};

struct HostGather {
  step::Gather step;

  void operator()(const Batch& batch) const {
    const step::Locator locator = step.locator;
    const BatchDofs dofs(locator, batch);
    const Ghosted from = batch.arguments->inputs[step.input];
    const double* owned = from.owned + locator.indices.first_owned;
    Pack* to = batch.scratch + step.row;
    if (locator.is_own() && dofs.are_plain()) {
      for (int number = 0; number < locator.per_cell; ++number)
        to[number] = make_pack([&](int lane) { return owned[dofs.of_lane[lane][number].index()]; });
      return;
    }
    const double* ghosts = from.at(locator.indices.first_ghost) - locator.indices.owned;
    const double held = step.input == state || batch.arguments->instant.parameter != Instant::no_parameter ? 1 : 0;
    const double factors[] = {1, -1, held, -held};
    for (int lane = 0; lane < lanes; ++lane) {
      const int* order =
          locator.node_orders + std::ptrdiff_t{locator.link(batch.cell(lane)).node_order} * locator.per_cell;
      for (int number = 0; number < locator.per_cell; ++number) {
        const Dof dof = dofs.of_lane[lane][locator.is_own() ? number : order[number]];
        numbers(to + number)[lane] = factors[dof.code & (Dof::negated | Dof::dirichlet)] *
                                     (dof.index() < locator.indices.owned ? owned : ghosts)[dof.index()];
      }
    }
  }
};

struct HostScatter {
  step::Scatter step;

  void operator()(const Batch& batch) const {
    const BatchDofs dofs(step.locator, batch);
    if (step.strong || batch.count < lanes || !dofs.are_plain()) return step(batch);
    double* output = batch.arguments->output + step.locator.indices.first_owned;
    const Pack* from = batch.scratch + step.row;
    for (int number = 0, count = step.locator.per_cell; number < count; ++number) {
      for (int lane = 0; lane < lanes; ++lane)
        add_shared(output[dofs.of_lane[lane][number].index()], numbers(from + number)[lane]);
    }
  }
};

}  // namespace

OwnedStep step_of(const step::Gather& gather) { return OwnedStep::of(HostGather{gather}); }
OwnedStep step_of(const step::Scatter& scatter) { return OwnedStep::of(HostScatter{scatter}); }

}  // namespace larmor
