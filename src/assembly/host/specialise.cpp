#include "assembly/host/specialise.hpp"

#include <set>

#include "assembly/host/cell_nodes.hpp"
#include "assembly/host/fixed_contractions.hpp"
#include "assembly/host/shared_unknowns.hpp"
#include "assembly/host/stretch.hpp"
#include "assembly/plan/footprint.hpp"

namespace larmor {
namespace {

/// A stretch, or else one step.
struct Piece {
  std::size_t first;
  std::unique_ptr<Stretch> stretch;
};

/// The numbers of the steps that follow those which may be skipped.
std::set<std::size_t> ends_of_skips(const Plan& plan) {
  std::set<std::size_t> ends;
  for (std::size_t number = 0; number < plan.steps.size(); ++number) {
    if (const auto* skip = std::get_if<step::SkipCovered>(&plan.steps[number].action))
      ends.insert(number + 1 + skip->distance);
  }
  return ends;
}

/// Goes forward, with what is known of each row.
std::vector<Piece> pieces_of(const Plan& plan, const std::set<std::size_t>& ends_of_skips, ByRow<Foreknown>& known,
                             NodeTraces& traces) {
  std::vector<Piece> pieces;
  for (std::size_t first = 0, end = 0; first < plan.steps.size(); first = end) {
    if (ends_of_skips.count(first) > 0) known.set(0, plan.passing_rows, {std::nullopt, true});
    const Plan::Step& step = plan.steps[first];
    auto stretch = std::make_unique<Stretch>(known, traces);
    const auto goes_on = [&] {
      return end < plan.steps.size() && (end == first || ends_of_skips.count(end) == 0) &&
             Stretch::points_of(plan.steps[end].action);
    };
    while (goes_on() && stretch->take(plan.steps[end])) ++end;
    if (end == first) {
      for (const auto& [kind, row, count] : footprint_of(step, plan.repetitions)) {
        if (kind == Access::writes || kind == Access::changes)
          known.set(row, count, {std::nullopt, std::holds_alternative<NodeStep>(step.action)});
      }
      pieces.push_back({end++, nullptr});
      continue;
    }
    if (goes_on()) {
      stretch = std::make_unique<Stretch>(known, traces);
      for (std::size_t number = first; number < end; ++number) stretch->take(plan.steps[number]);
    }
    stretch->update(known);
    pieces.push_back({first, std::move(stretch)});
  }
  return pieces;
}

std::variant<Plan::Action, OwnedStep> fastest_for(const Plan::Step& step) {
  if (const auto* gather = std::get_if<step::Gather>(&step.action)) return step_of(*gather);
  if (const auto* scatter = std::get_if<step::Scatter>(&step.action)) return step_of(*scatter);
  if (const auto* gather = std::get_if<step::GatherCoordinates>(&step.action)) {
    if (const auto transposed = transposed_coordinates(*gather)) return *transposed;
  }
  if (std::holds_alternative<step::Contract>(step.action)) {
    if (const auto fixed = fixed_contractions(step.contractions)) return *fixed;
  }
  return step.action;
}

/// Of the three steps up to `last`.
std::optional<OwnedStep> joined_contractions(const Plan& plan, std::size_t last,
                                             const std::set<std::size_t>& ends_of_skips, const ByRow<char>& is_live) {
  if (last < 2 || ends_of_skips.count(last) + ends_of_skips.count(last - 1) > 0) return std::nullopt;
  std::array<const Contraction*, 3> passes{};
  for (std::size_t k = 0; k < passes.size(); ++k) {
    const std::vector<Contraction>& contractions = plan.steps[last - 2 + k].contractions;
    if (contractions.size() != 1) return std::nullopt;
    const Contraction& c = *(passes.at(k) = contractions.data());
    const char* live = is_live.at(c.to.first);
    if (k < 2 && std::any_of(live, live + Offset{c.outer} * c.matrix.rows * c.inner, [](char is) { return is != 0; }))
      return std::nullopt;
  }
  return product_in_registers(passes);
}

/// Takes the rows that are read after a step to those that are read from it on.
void go_back_over(const Plan::Step& step, int repetitions, ByRow<char>& is_live) {
  const std::vector<Access> accesses = footprint_of(step, repetitions);
  for (auto access = accesses.rbegin(); access != accesses.rend(); ++access) {
    if (access->kind != Access::stored) is_live.set(access->row, access->count, access->kind == Access::writes ? 0 : 1);
  }
}

}  // namespace

/// Goes backward, with the rows that are still to be read.
ProgramSteps specialise(const Plan& plan) {
  const std::set<std::size_t> ends = ends_of_skips(plan);
  ByRow<Foreknown> known(plan);
  NodeTraces traces;
  const std::vector<Piece> pieces = pieces_of(plan, ends, known, traces);
  ProgramSteps result{{}, plan.passing_rows};
  ByRow<char> is_live(plan), is_live_after_skip(plan);
  std::size_t steps_after_skip = 0;
  for (auto piece = pieces.rbegin(); piece != pieces.rend(); ++piece) {
    const Plan::Step& step = plan.steps[piece->first];
    if (piece->stretch) {
      const auto [formula, fills, end_of_rows] = piece->stretch->finish(is_live);
      for (const step::Fill& fill : fills) result.steps.emplace_back(Plan::Action(fill));
      if (formula) result.steps.emplace_back(*formula);
      result.passing_rows = std::max(result.passing_rows, end_of_rows);
    } else if (const auto* skip = std::get_if<step::SkipCovered>(&step.action)) {
      const int distance = skip->distance == 0 ? 0 : static_cast<int>(result.steps.size() - steps_after_skip);
      result.steps.emplace_back(Plan::Action(step::SkipCovered{skip->recent, distance}));
      for (int row = -plan.lasting_rows; row < plan.passing_rows; ++row)
        *is_live.at(row) = std::max(*is_live.at(row), *is_live_after_skip.at(row));
    } else {
      const std::optional<OwnedStep> joined = joined_contractions(plan, piece->first, ends, is_live);
      result.steps.push_back(joined ? *joined : fastest_for(step));
      go_back_over(step, plan.repetitions, is_live);
      for (int more = joined ? 2 : 0; more > 0; --more)
        go_back_over(plan.steps[(++piece)->first], plan.repetitions, is_live);
    }
    if (ends.count(piece->first) > 0) {
      steps_after_skip = result.steps.size();
      is_live_after_skip = is_live;
    }
  }
  std::reverse(result.steps.begin(), result.steps.end());
  return result;
}

}  // namespace larmor
