#include "assembly/plan/validation.hpp"

#include <stdexcept>

#include "assembly/plan/footprint.hpp"
#include "larmor/detail/core/error.hpp"

namespace larmor {
namespace {

/// What the steps so far have left in scratch.
class Validator {
 public:
  explicit Validator(const Plan& plan) : plan_(plan), is_set_(plan.lasting_rows + plan.passing_rows) {}

  void take(std::size_t number) {
    const Plan::Step& step = plan_.steps[number_ = number];
    if (step.kept_rows < live_rows_) std::fill(place_of(step.kept_rows), place_of(live_rows_), false);
    live_rows_ = step.live_rows;
    if (const auto* call = std::get_if<NodeStep>(&step.action);
        call != nullptr && call->slots.size() != call->node.ports.size())
      refuse("has not one slot for each port");
    if (const auto* skip = std::get_if<step::SkipCovered>(&step.action);
        skip != nullptr && number + skip->distance >= plan_.steps.size())
      refuse("skips past the end");
    for (const auto& [kind, row, count] : footprint_of(step, plan_.repetitions))
      kind == Access::stored ? use_stored(row, count) : kind == Access::writes ? write(row, count) : read(row, count);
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
  void use_stored(int row, int count) {
    if (row < 0) refuse(text("uses stored row ", row));
    stored_rows_ = std::max(stored_rows_, row + count);
  }

  const Plan& plan_;
  std::vector<char> is_set_;
  std::size_t number_ = 0;
  int live_rows_ = 0, stored_rows_ = 0;
};

}  // namespace

int validate(const Plan& plan) {
  Validator validator(plan);
  for (std::size_t number = 0; number < plan.steps.size(); ++number) validator.take(number);
  return validator.stored_rows();
}

}  // namespace larmor
