#include "assembly/host/point_code.hpp"

#include <map>

namespace larmor {
namespace {

/// An entry that only one other uses stays in the accumulator, or is a part of that one's instruction. The rest are
/// kept in memory. Each of those ends a chain of instructions.
class CodeWriter {
 public:
  CodeWriter(const PointFormula& formula, int first_temporary)
      : formula_(formula), tape_(formula.tape), values_(tape_.size()), result_{{}, {}, first_temporary} {
    result_.code.constants.push_back(Pack{});  // For operands that are not there.
    for (const auto& [entry, place] : formula.outputs) {
      values_[entry].outputs.push_back(place);
      values_[entry].uses += 2;
    }
    for (int e = tape_.size() - 1; e >= 0; --e) {
      for (const int operand : tape_[e].operands) values_[operand].uses += values_[e].uses > 0 ? 1 : 0;
    }
    for (int e = tape_.size() - 1; e >= 0; --e) {
      if (values_[e].uses > 0) is_leaf(e) ? place_leaf(e) : choose_chain(e);
    }
  }

  WrittenCode write() {
    for (int e = 0; e < tape_.size(); ++e) {
      if (values_[e].uses > 0 && !values_[e].is_inlined) write_chain(e);
    }
    for (const auto& [from, to] : late_copies_)
      result_.code.at_points.insert(result_.code.at_points.end(), {{Op::load, from}, {Op::store, to}});
    return std::move(result_);
  }

 private:
  using Op = PointCode::Op;
  using Place = PointCode::Place;
  using Memory = PointCode::Memory;

  struct Value {
    int uses = 0;  ///< Still to come. An output has more than will.
    bool is_inlined = false;
    int chained = -1;  ///< Which of its operands is in the accumulator before it.
    Place place{};
    bool has_temporary = false;
    std::vector<Place> outputs{};
  };

  bool is_leaf(int e) const { return tape_[e].operation < Operation::negate; }
  /// Once a product is on the tape, it no longer matters that it was strict.
  Operation kind(int e) const {
    return tape_[e].operation == Operation::strict_multiply ? Operation::multiply : tape_[e].operation;
  }
  bool is(int e, Operation operation) const { return kind(e) == operation; }
  bool can_inline(int e, int user) const {
    return values_[e].uses == 1 && !is_leaf(e) && tape_[e].varies == tape_[user].varies;
  }

  void place_leaf(int e) {
    Place& place = values_[e].place;
    if (is(e, Operation::constant)) {
      place.row = static_cast<int>(result_.code.constants.size());
      result_.code.constants.push_back(make_pack([&](int) { return tape_[e].number(); }));
    } else if (place = formula_.inputs[tape_[e].bits]; place.memory != Memory::constants) {
      result_.inputs.push_back(place);
      if (place.memory == Memory::scratch) inputs_by_row_[place.row] = e;
    }
  }

  /// Entries that have been taken into a sum's instruction start no chain.
  void choose_chain(int e) {
    const std::vector<int>& operands = tape_[e].operands;
    if (values_[e].chained == part_of_summand) return;
    const auto length = [&](int k) { return can_inline(operands[k], e) ? is_summand(operands[k]) ? 1 : 2 : 0; };
    const bool commutes = is(e, Operation::add) || is(e, Operation::strict_add) || is(e, Operation::multiply);
    const int k = values_[e].chained = commutes && length(1) > length(0) ? 1 : 0;
    values_[operands[k]].is_inlined = length(k) > 0;
    if (!is(e, Operation::add)) return;
    for (int part = operands[1 - k], user = e; can_inline(part, user);
         user = std::exchange(part, tape_[part].operands[0])) {
      if (!is(part, Operation::negate) && !is(part, Operation::multiply)) break;
      values_[part].is_inlined = true;
      values_[part].chained = part_of_summand;
      if (is(part, Operation::multiply)) break;
    }
  }

  /// Whether one instruction could add it to the accumulator.
  bool is_summand(int e) const {
    if (is(e, Operation::negate) && can_inline(tape_[e].operands[0], e)) e = tape_[e].operands[0];
    const std::vector<int>& operands = tape_[e].operands;
    return (is(e, Operation::negate) || is(e, Operation::multiply)) &&
           std::none_of(operands.begin(), operands.end(), [&](int operand) { return can_inline(operand, e); });
  }

  void write_chain(int last) {
    code_ = tape_[last].varies ? &result_.code.at_points : &result_.code.once;
    if (!is_leaf(last)) {
      std::vector<int> chain{last};
      while (values_[chained_of(chain.back())].is_inlined) chain.push_back(chained_of(chain.back()));
      if (const std::vector<int>& operands = tape_[chain.back()].operands; is(chain.back(), Operation::multiply)) {
        write_product(Op::product, operands);
        chain.pop_back();
      } else {
        code_->push_back({Op::load, use(chained_of(chain.back()))});
      }
      std::for_each(chain.rbegin(), chain.rend(), [&](int e) { write_operation(e); });
    } else if (is(last, Operation::input) && values_[last].place.memory == Memory::constants) {
      code_->push_back({Op::instant, values_[last].place});
    } else if (values_[last].outputs.empty()) {
      return;
    } else {
      code_->push_back({Op::load, values_[last].place});
    }
    keep(last);
  }

  int chained_of(int e) const { return tape_[e].operands[values_[e].chained]; }

  void write_product(Op op, const std::vector<int>& factors) {
    const Place a = use(factors[0]), b = use(factors[1]);
    code_->push_back({op, b.is_uniform ? b : a, b.is_uniform ? a : b});
  }

  void write_operation(int e) {
    static const std::map<Operation, Op> direct{{Operation::negate, Op::negate},
                                                {Operation::strict_add, Op::add},
                                                {Operation::multiply, Op::multiply},
                                                {Operation::divide, Op::divide},
                                                {Operation::less, Op::less},
                                                {Operation::less_or_equal, Op::less_or_equal},
                                                {Operation::equal, Op::equal},
                                                {Operation::choose, Op::choose},
                                                {Operation::reciprocal, Op::reciprocal},
                                                {Operation::abs, Op::absolute},
                                                {Operation::sqrt, Op::root}};
    std::vector<int> others = tape_[e].operands;
    others.erase(others.begin() + values_[e].chained);
    if (is(e, Operation::add)) return write_summand(others[0]);
    const Place a = others.empty() ? Place{} : use(others[0]);
    if (const auto found = direct.find(kind(e)); found != direct.end())
      return code_->push_back({found->second, a, others.size() > 1 ? use(others[1]) : Place{}});
    code_->push_back({Op::function, a, {}, arithmetic_of(kind(e))});
  }

  void write_summand(int e) {
    const bool subtracts = values_[e].is_inlined && is(e, Operation::negate);
    if (subtracts) e = tape_[e].operands[0];
    if (values_[e].is_inlined)
      return write_product(subtracts ? Op::subtract_product : Op::add_product, tape_[e].operands);
    code_->push_back({subtracts ? Op::subtract : Op::add, use(e)});
  }

  /// Temporaries are only written between chains, so one can be freed before its last instruction.
  Place use(int e) {
    Value& value = values_[e];
    if (--value.uses == 0 && value.has_temporary && tape_[e].varies) free_rows_.push_back(value.place.row);
    return value.place;
  }

  Place temporary(bool varies) {
    Place place{Memory::temporary, !varies, result_.end_of_temporaries};
    if (varies && !free_rows_.empty()) {
      place.row = free_rows_.back();
      free_rows_.pop_back();
    } else {
      result_.end_of_temporaries += varies ? PointCode::widest : 1;
    }
    return place;
  }

  /// Whether an input that lies there is still to be read.
  bool is_taken(const Place& place) const {
    const auto found = inputs_by_row_.find(place.row);
    return place.memory == Memory::scratch && found != inputs_by_row_.end() && values_[found->second].uses > 0;
  }

  /// Stores the accumulator: in its outputs where those are free already, and else in a temporary.
  void keep(int e) {
    Value& value = values_[e];
    const auto is_late = [&](const Place& place) { return !tape_[e].varies || is_taken(place); };
    const bool needs_temporary =
        value.outputs.empty() || std::any_of(value.outputs.begin(), value.outputs.end(), is_late);
    const Place kept = needs_temporary ? temporary(tape_[e].varies) : value.outputs.front();
    if (needs_temporary) code_->push_back({Op::store, kept});
    for (const Place& place : value.outputs)
      is_late(place) ? void(late_copies_.emplace_back(kept, place)) : code_->push_back({Op::store, place});
    value.place = kept;
    value.has_temporary = needs_temporary;
  }

  static constexpr int part_of_summand = -2;

  const PointFormula& formula_;
  const Tape& tape_;
  std::vector<Value> values_;
  WrittenCode result_;
  std::vector<PointCode::Instruction>* code_ = nullptr;
  std::map<int, int> inputs_by_row_;
  std::vector<int> free_rows_;
  std::vector<std::pair<Place, Place>> late_copies_;
};

}  // namespace

WrittenCode write_point_code(const PointFormula& formula, int first_temporary) {
  return CodeWriter(formula, first_temporary).write();
}

}  // namespace larmor
