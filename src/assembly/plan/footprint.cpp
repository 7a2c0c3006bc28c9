#include "assembly/plan/footprint.hpp"

namespace larmor {
namespace {

/// There is a function for each type of step.
class Footprint {
 public:
  Footprint(const Plan::Step& step, int repetitions) : step_(step), repetitions_(repetitions) {
    std::visit([this](const auto& action) { follow(action); }, step.action);
  }

  std::vector<Access> accesses;

 private:
  void read(int row, int count) { accesses.push_back({Access::reads, row, count}); }
  void write(int row, int count) { accesses.push_back({Access::writes, row, count}); }
  void change(int row, int count) { accesses.push_back({Access::changes, row, count}); }
  void use_stored(int row, int count) { accesses.push_back({Access::stored, row, count}); }
  void read(const step::PointFactor& factor, int points) { read(factor.row, factor.stride * (points - 1) + 1); }
  void read(const step::Metric& metric) {
    read(metric.row, step::Metric::rows_per_point * metric.points);
    if (metric.mean_row >= 0) read(metric.mean_row, 1);
  }
  static int rows_of(const step::Locator& locator) { return locator.per_cell * locator.indices.components; }

  /// A node may define a quantity in the place of one that it reads.
  void follow(const NodeStep& s) {
    for (const bool defines : {false, true}) {
      for (std::size_t p = 0; p < s.slots.size(); ++p) {
        const Port& port = s.node.ports[p];
        if ((port.role == Role::define) != defines) continue;
        const auto use = [&](int row) {
          accesses.push_back({defines                   ? Access::writes
                              : port.role == Role::read ? Access::reads
                                                        : Access::changes,
                              row, port.width * s.call.points});
        };
        if (!s.differentiated || port.role < Role::source) use(s.slots[p].value);
        if (s.differentiated) use(s.slots[p].tangent);
      }
    }
  }

  void follow(const step::Contract& /*lines*/) {
    for (const Contraction& c : step_.contractions) {
      for (int component = 0; component < c.components; ++component) {
        read(c.from.first + component * c.from.stride, c.outer * c.matrix.columns * c.inner);
        accesses.push_back({c.adds ? Access::changes : Access::writes, c.to.first + component * c.to.stride,
                            c.outer * c.matrix.rows * c.inner});
      }
    }
  }
  void follow(const step::Fill& s) { write(s.row, s.rows); }
  void follow(const step::Scale& s) {
    change(s.row, s.components * s.points);
    read(s.factor, s.points);
  }
  void follow(const step::Transform& s) {
    change(s.row, 3 * s.vectors * s.points);
    for (int e = 0; e < 9; ++e)
      read(step::PointFactor{s.matrix.row + e / 3 * s.row_stride + e % 3 * s.column_stride, s.matrix.stride}, s.points);
    if (s.scales) read(s.factor, s.points);
  }

  void follow(const step::Gather& s) { write(s.row, s.locator.per_cell); }
  void follow(const step::GatherL2& s) { write(s.row, rows_of(s.locator)); }
  void follow(const step::Scatter& s) { read(s.row, s.locator.per_cell); }
  void follow(const step::ScatterL2& s) { read(s.row, rows_of(s.locator)); }
  void follow(const step::Seed& s) { write(s.row, s.rows); }
  void follow(const step::Insert& s) {
    for (int k = s.offsets[0]; k < s.offsets[repetitions_]; ++k) read(s.rows[k], 1);
  }

  void follow(const step::GatherCoordinates& s) { write(s.row, s.dimension * s.nodes); }
  void follow(const step::GatherRegion& s) { write(s.row, s.points); }
  void follow(const step::GatherMetric& s) { write(s.row, step::Metric::rows_per_point); }
  void follow(const step::ComputeMetric& s) {
    read(s.jacobian_row, 3 * s.dimension * s.metric.points);
    write(s.metric.row, step::Metric::rows_per_point * s.metric.points);
    if (s.metric.mean_row >= 0) write(s.metric.mean_row, 1);
  }
  void follow(const step::CellMeasure& s) {
    read(s.metric);
    write(s.measure, s.points);
  }
  void follow(const step::FaceMeasure& s) {
    read(s.metric);
    write(s.measure, s.points);
    write(s.normal, 3 * s.points);
  }
  void follow(const step::InverseWidth& s) {
    read(s.metric);
    write(s.row, s.points);
  }
  void follow(const step::ClearAtBoundary& s) { change(s.row, s.rows); }

  void follow(const step::SkipCovered& /*s*/) {}
  void follow(const step::KeepFlux& s) { read(s.row, s.rows); }
  void follow(const step::RecallFlux& s) { change(s.store.row, s.store.rows); }

  void follow(const step::Store& s) {
    for (int m = 0; m < s.count; ++m) {
      read(s.moves[m].row, s.points);
      use_stored(s.moves[m].stored_row, s.points);
    }
  }
  void follow(const step::Multiply& s) {
    for (const step::Multiply::Sum* sum = s.sums; sum != s.sums + s.count; ++sum) {
      for (int e = sum->first; e < sum->end; ++e) {
        read(s.entries[e].from, s.points);
        use_stored(s.entries[e].stored_row, s.points);
      }
      write(sum->to, s.points);
    }
  }
  void follow(const step::PullBack& s) {
    for (int e = 0; e < 9; ++e) {
      if (const int row = s.stored_rows[e / 3][e % 3]; row >= 0) use_stored(row, s.points);
    }
    read(s.metric);
    read(s.measure, s.points);
    write(s.row, s.test.width() * s.trial.width() * s.points);
  }
  void follow(const step::Summarise& s) {
    read(s.row, s.points);
    if (s.summary == Summary::integral) read(s.measure, s.points);
    use_stored(s.stored_row, 1);
  }
  void follow(const step::Resample& s) {
    change(s.row, s.components * s.points);
    use_stored(s.weights, s.points);
  }

  const Plan::Step& step_;
  int repetitions_;
};

}  // namespace

std::vector<Access> footprint_of(const Plan::Step& step, int repetitions) {
  return std::move(Footprint(step, repetitions).accesses);
}

}  // namespace larmor
