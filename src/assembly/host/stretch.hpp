#pragma once

#include <map>
#include <optional>

#include "assembly/host/point_code.hpp"
#include "assembly/plan/point_formulas.hpp"

namespace larmor {

/// Something for each row of a plan's scratch.
template <class Item>
class ByRow {
 public:
  explicit ByRow(const Plan& plan) : first_(-plan.lasting_rows), items_(plan.lasting_rows + plan.passing_rows) {}

  Item* at(int row) { return items_.data() + (row - first_); }
  const Item* at(int row) const { return items_.data() + (row - first_); }
  void set(int row, int count, const Item& item) { std::fill_n(at(row), count, item); }

 private:
  int first_;
  std::vector<Item> items_;
};

/// What is known of a row before a program runs.
struct Foreknown {
  std::optional<double> constant{};
  bool may_be_infinite = false;  ///< Even if the state is finite.
};

using NodeTraces = std::map<const Tracer*, NodeTrace>;

/// Consecutive steps that work at each point by itself, as one formula. Rows pass between them without memory,
/// constants are folded, and what nobody reads is dropped. Nodes in C++ stay out, since the compiler has done better
/// for them.
class Stretch final : PointRows {
 public:
  Stretch(const ByRow<Foreknown>& before, NodeTraces& traces);

  /// The points of a step that can be in a stretch. They are 0 for one that only sets constants.
  static std::optional<int> points_of(const Plan::Action& action);

  /// False if it is better left out, or its rows do not line up with those of the steps before. The stretch is then
  /// spoilt.
  bool take(const Plan::Step& step);
  void update(ByRow<Foreknown>& rows);

  struct Finished {
    std::optional<OwnedStep> formula;
    std::vector<step::Fill> fills;  ///< They follow that.
    int end_of_rows;
  };
  /// Takes `is_live` from what later steps read to what these and the later ones do.
  Finished finish(ByRow<char>& is_live);

 private:
  using Place = PointCode::Place;

  /// Consecutive rows that the stretch has written: a constant, or a value for each point.
  struct Written {
    int count;
    Traced value;
  };

  Traced operator[](const step::PointFactor& factor) override;
  void write(int row, const Traced& value) override { write_rows(row, points_, value); }
  Traced stored(int row) override { return input({PointCode::Memory::stored, false, row}, false); }
  void store(int row, const Traced& value) override { stores_.emplace_back(row, value); }
  Traced entry_of(const double* table) override;

  template <class Step>
  void trace(const Step& s);
  Traced input(const Place& place, bool is_finite);
  void write_rows(int row, int count, const Traced& value);
  bool is_finite(const Traced& x);

  const ByRow<Foreknown>& before_;
  NodeTraces& traces_;
  int points_ = 0, live_rows_ = 0;
  bool is_spoilt_ = false;
  Tape tape_;
  std::vector<Place> inputs_;
  std::vector<bool> is_input_finite_, is_entry_finite_;
  std::map<std::tuple<PointCode::Memory, int, bool>, int> input_numbers_;
  std::map<int, Written> written_;
  std::vector<std::pair<int, Traced>> stores_;
  std::vector<Pack> table_;
};

}  // namespace larmor
