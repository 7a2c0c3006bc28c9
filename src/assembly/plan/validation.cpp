#include "assembly/plan/validation.hpp"

#include <stdexcept>

#include "larmor/detail/core/error.hpp"

namespace larmor {
namespace {

/// What the steps so far have left in scratch. There is a function for what each type of step reads and writes.
class Footprint {
 public:
  explicit Footprint(const Plan& plan) : plan_(plan), is_set_(plan.lasting_rows + plan.passing_rows) {}

  void take(std::size_t number) {
    const Plan::Step& step = plan_.steps[number_ = number];
    if (step.kept_rows < live_rows_) std::fill(place_of(step.kept_rows), place_of(live_rows_), false);
    live_rows_ = step.live_rows;
    std::visit([this](const auto& action) { follow(action); }, step.action);
  }
  int stored_rows() const { return stored_rows_; }

 private:
  [[noreturn]] void refuse(const std::string& why) const {
    const Plan::Action& action = plan_.steps[number_].action;
    const auto* call = std::get_if<NodeStep>(&action);
    throw std::logic_error(text("step ", number_, " of the plan '", plan_.label, "' (",
                                call != nullptr ? call->node.name : text("type ", action.index()), ") ", why));
  }
  std::vector<char>::iterator place_of(int row) { return is_set_.begin() + plan_.lasting_rows + row; }
  std::vector<char>::iterator checked(int row, int count) {
    if (count > 0 && (row < -plan_.lasting_rows || row + count > live_rows_))
      refuse(text("touches rows ", row, " to ", row + count - 1, ", which are not all in use"));
    return count > 0 ? place_of(row) : is_set_.begin();
  }
  void write(int row, int count) { std::fill_n(checked(row, count), count, true); }
  void read(int row, int count) {
    const auto first = checked(row, count);
    if (const auto unset = std::find(first, first + count, false); unset != first + count)
      refuse(text("reads row ", row + (unset - first), ", which holds nothing"));
  }
  void read(const step::PointFactor& factor, int points) { read(factor.row, factor.stride * (points - 1) + 1); }
  void read(const step::Metric& metric) {
    read(metric.row, step::Metric::rows_per_point * metric.points);
    if (metric.mean_row >= 0) read(metric.mean_row, 1);
  }
  void use_stored(int row, int count) {
    if (row < 0) refuse(text("uses stored row ", row));
    stored_rows_ = std::max(stored_rows_, row + count);
  }
  static int rows_of(const step::Locator& locator) { return locator.per_cell * locator.indices.components; }

  /// A node may define a quantity in the place of one that it reads.
  void follow(const NodeStep& s) {
    if (s.slots.size() != s.node.ports.size()) refuse("has not one slot for each port");
    for (const bool defines : {false, true}) {
      for (std::size_t p = 0; p < s.slots.size(); ++p) {
        const Port& port = s.node.ports[p];
        if ((port.role == Role::define) != defines) continue;
        const auto use = [&](int row) {
          defines ? write(row, port.width * s.call.points) : read(row, port.width * s.call.points);
        };
        if (!s.differentiated || port.role < Role::source) use(s.slots[p].value);
        if (s.differentiated) use(s.slots[p].tangent);
      }
    }
  }

  void follow(const step::Contract& s) {
    for (const step::Contract::Line* line = s.lines; line != s.lines + s.count; ++line) {
      const bool is_dense = line->stride == 1;
      for (int k = 0; k < (is_dense ? 1 : s.columns); ++k)
        read(line->from + k * line->stride, line->run * (is_dense ? s.columns : 1));
      for (int j = 0; j < (is_dense ? 1 : s.rows); ++j) {
        const int row = line->to + j * line->stride, count = line->run * (is_dense ? s.rows : 1);
        s.adds ? read(row, count) : write(row, count);
      }
    }
  }
  void follow(const step::Fill& s) { write(s.row, s.rows); }
  void follow(const step::Scale& s) {
    read(s.row, s.components * s.points);
    read(s.factor, s.points);
  }
  void follow(const step::Transform& s) {
    read(s.row, 3 * s.vectors * s.points);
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
    for (int k = s.offsets[0]; k < s.offsets[plan_.repetitions]; ++k) read(s.rows[k], 1);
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
  void follow(const step::ClearAtBoundary& s) { read(s.row, s.rows); }

  void follow(const step::SkipCovered& s) {
    if (number_ + s.distance >= plan_.steps.size()) refuse("skips past the end");
  }
  void follow(const step::KeepFlux& s) { read(s.row, s.rows); }
  void follow(const step::RecallFlux& s) { read(s.store.row, s.store.rows); }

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
    read(s.row, s.components * s.points);
    use_stored(s.weights, s.points);
  }

  const Plan& plan_;
  std::vector<char> is_set_;
  std::size_t number_ = 0;
  int live_rows_ = 0, stored_rows_ = 0;
};

}  // namespace

int validate(const Plan& plan) {
  Footprint footprint(plan);
  for (std::size_t number = 0; number < plan.steps.size(); ++number) footprint.take(number);
  return footprint.stored_rows();
}

}  // namespace larmor
