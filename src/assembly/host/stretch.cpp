#include "assembly/host/stretch.hpp"

#include <set>

#include "larmor/detail/assembly/graph/basic_nodes.hpp"

namespace larmor {
namespace {

using Memory = PointCode::Memory;

template <class Step, class... Types>
constexpr bool is_one_of = (std::is_same_v<Step, Types> || ...);
template <class Step>
constexpr bool is_linear_step =
    is_one_of<Step, step::Scale, step::Transform, step::CellMeasure, step::PullBack, step::Store>;

/// A table's search has no place on the machine.
template <class... Types>
bool is_basic(const Node& node, TypeList<Types...> /*basic*/) {
  return ((node.type == typeid(Types)) || ...) && node.type != typeid(Lookup);
}

void add_fill(const step::Fill& next, std::vector<step::Fill>& fills) {
  if (!fills.empty() && fills.back().row + fills.back().rows == next.row && fills.back().value == next.value) {
    fills.back().rows += next.rows;
  } else {
    fills.push_back(next);
  }
}

}  // namespace

Stretch::Stretch(const ByRow<Foreknown>& before, NodeTraces& traces) : before_(before), traces_(traces) {}

std::optional<int> Stretch::points_of(const Plan::Action& action) {
  const auto points = [](const auto& s) -> std::optional<int> {
    using Step = std::decay_t<decltype(s)>;
    if constexpr (is_linear_step<Step>) return s.points;
    if constexpr (std::is_same_v<Step, step::Fill>) return 0;
    if constexpr (std::is_same_v<Step, step::GatherMetric>) return s.is_shared ? std::optional(0) : std::nullopt;
    if constexpr (std::is_same_v<Step, NodeStep>)
      return is_basic(s.node, BasicNodes{}) ? std::optional(s.call.points) : std::nullopt;
    return std::nullopt;
  };
  return std::visit(points, action);
}

template <class Step>
void Stretch::trace(const Step& s) {
  const auto of_instant = [&](int number) { return input({Memory::constants, true, number}, true); };
  // The compiled loops keep a point's factors in registers. That pays unless they are constants or are used once.
  if constexpr (std::is_same_v<Step, step::Scale>) is_spoilt_ |= s.components > 1;
  if constexpr (std::is_same_v<Step, step::Transform>) is_spoilt_ |= (*this)[s.matrix].tape != nullptr;
  if constexpr (is_linear_step<Step>) {
    if (!is_spoilt_) trace_step(s, *this);
  } else if constexpr (std::is_same_v<Step, step::Fill>) {
    write_rows(s.row, s.rows, s.value);
  } else if constexpr (std::is_same_v<Step, step::GatherMetric>) {
    for (int i = 0; i < step::Metric::rows_per_point; ++i) write_rows(s.row + i, 1, s.metrics[i]);
  } else if constexpr (std::is_same_v<Step, NodeStep>) {
    const NodeTrace& node = traces_.try_emplace(s.node.tracer.get(), s.node, 0.0).first->second;
    const NodeTrace::Context context{of_instant(PointCode::time), of_instant(PointCode::varied_parameter),
                                     [&](const Traced& x) { return is_finite(x); }};
    trace_step(
        s, [&](std::vector<TracedDual> duals) { return node.replay(tape_, std::move(duals), context); },
        of_instant(PointCode::first_weight + static_cast<int>(s.call.weighing)), *this);
  }
}

bool Stretch::take(const Plan::Step& step) {
  const int points = points_of(step.action).value();
  if (points_ == 0) points_ = points;
  if (points != 0 && points != points_) return false;
  live_rows_ = std::max(live_rows_, step.live_rows);
  std::visit([this](const auto& s) { trace(s); }, step.action);
  return !is_spoilt_;
}

Traced Stretch::input(const Place& place, bool is_finite) {
  const auto [found, is_new] = input_numbers_.try_emplace({place.memory, place.row, place.is_uniform}, inputs_.size());
  if (is_new) {
    inputs_.push_back(place);
    is_input_finite_.push_back(is_finite);
  }
  return tape_.append({Operation::input, {}, static_cast<std::uint64_t>(found->second), {}, !place.is_uniform});
}

Traced Stretch::entry_of(const double* table) {
  const int row = static_cast<int>(table_.size());
  for (int q = 0; q < points_; ++q) table_.push_back(Pack{} + table[q]);
  return input({Memory::table, false, row}, true);
}

Traced Stretch::operator[](const step::PointFactor& factor) {
  const bool is_uniform = factor.stride == 0 && points_ > 1;
  const int row = factor.row, count = is_uniform ? 1 : points_;
  if (const auto after = written_.lower_bound(row + count); after != written_.begin()) {
    if (const auto& [first, last] = *std::prev(after); first + last.count > row) {
      const bool is_constant = last.value.tape == nullptr;
      is_spoilt_ |= is_constant ? first > row || first + last.count < row + count : first != row || is_uniform;
      return last.value;
    }
  }
  const Foreknown* known = before_.at(row);
  if (known->constant &&
      std::all_of(known, known + count, [&](const Foreknown& k) { return k.constant == known->constant; }))
    return *known->constant;
  return input({is_uniform ? Memory::temporary : Memory::scratch, is_uniform, row}, !known->may_be_infinite);
}

/// The machine takes a few points at a time. So a value may take the rows of an input, but no others among them.
void Stretch::write_rows(int row, int count, const Traced& value) {
  if (count == 0) return;
  if (value.tape != nullptr) {
    const auto is_any = [&](Memory memory, int first, int end) {
      return input_numbers_.lower_bound({memory, first, false}) != input_numbers_.lower_bound({memory, end, false});
    };
    is_spoilt_ |= is_any(Memory::temporary, row, row + count) || is_any(Memory::scratch, row - count + 1, row) ||
                  is_any(Memory::scratch, row + 1, row + count);
  }
  for (auto after = written_.lower_bound(row + count); after != written_.begin();) {
    const auto [first, old] = *std::prev(after);
    if (first + old.count <= row) break;
    after = written_.erase(std::prev(after));
    const int below = row - first, above = first + old.count - (row + count);
    is_spoilt_ |= old.value.tape != nullptr && (below > 0 || above > 0);
    if (above > 0) after = written_.emplace(row + count, Written{above, old.value}).first;
    if (below > 0) written_.emplace(first, Written{below, old.value});
  }
  written_.emplace(row, Written{count, value});
}

/// Polynomials of finite numbers are taken to be so.
bool Stretch::is_finite(const Traced& x) {
  static const std::set<Operation> polynomial{Operation::negate, Operation::add, Operation::multiply,
                                              Operation::strict_add, Operation::strict_multiply};
  for (int e = static_cast<int>(is_entry_finite_.size()); e < tape_.size(); ++e) {
    const Tape::Entry& entry = tape_[e];
    const Operation op = entry.operation;
    const bool is_polynomial =
        polynomial.count(op) > 0 && std::all_of(entry.operands.begin(), entry.operands.end(),
                                                [&](int operand) { return is_entry_finite_[operand]; });
    is_entry_finite_.push_back(op == Operation::constant ? std::isfinite(entry.number())
                               : op == Operation::input  ? bool(is_input_finite_[entry.bits])
                                                         : is_polynomial);
  }
  return x.tape == nullptr ? std::isfinite(x.number) : bool(is_entry_finite_[x.entry]);
}

void Stretch::update(ByRow<Foreknown>& rows) {
  for (const auto& [row, written] : written_) {
    const Traced& value = written.value;
    rows.set(row, written.count,
             {value.tape == nullptr ? std::optional(value.number) : std::nullopt, !is_finite(value)});
  }
}

Stretch::Finished Stretch::finish(ByRow<char>& is_live) {
  Finished finished{{}, {}, live_rows_};
  PointFormula formula{tape_, inputs_, {}};
  for (const auto& [row, written] : written_) {
    const char *first = is_live.at(row), *end = first + written.count;
    if (written.value.tape != nullptr && std::find(first, end, 1) != end)
      formula.outputs.push_back({written.value.entry, {Memory::scratch, false, row}});
    for (const char* next = first; written.value.tape == nullptr && (next = std::find(next, end, 1)) != end;) {
      const char* start = std::exchange(next, std::find(next, end, 0));
      add_fill({row + int(start - first), int(next - start), written.value.number}, finished.fills);
    }
    is_live.set(row, written.count, 0);
  }
  for (const auto& [row, value] : stores_)
    formula.outputs.push_back({tape_.entry_of(value), {Memory::stored, false, row}});
  if (formula.outputs.empty()) return finished;

  WrittenCode written = write_point_code(formula, live_rows_);
  for (const Place& place : written.inputs) {
    if (place.memory == Memory::stored) written.code.stored_lines.push_back(place.row);
    if (place.memory == Memory::scratch || place.memory == Memory::temporary)
      is_live.set(place.row, place.is_uniform ? 1 : points_, 1);
  }
  for (const auto& store : stores_) written.code.stored_lines.push_back(store.first);
  written.code.points = points_;
  written.code.table = std::move(table_);
  finished.formula = step_of(std::move(written.code));
  finished.end_of_rows = written.end_of_temporaries;
  return finished;
}

}  // namespace larmor
