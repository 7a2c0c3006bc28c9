#include "core/failure.hpp"

#include <array>

namespace larmor {
namespace {

struct Explanation {
  const char *name, *advice;
};

/// In the order of Reason.
constexpr std::array<Explanation, 19> explanations{
    {{"not_finite",
      "Look for a solution that grows without bound, or for an expression that is undefined there. Beside a jump a "
      "field undershoots, so a root or a power of it needs abs or max"},
     {"not_positive", "A finer mesh may resolve the flow there"},
     {"coefficient_out_of_range", "Bound its expression, as with max(..., 0)"},
     {"table_out_of_range", "Check the units of the argument, or extend the table"},
     {"net_source", "Subtract the mean of the source, or prescribe the potential on a side"},
     {"net_charge", "Balance it by another fluid's source, or carry it in with a Current"},
     {"newton_failed", "The equations may have no solution near this state"},
     {"linear_solve_failed", "Look for a coefficient that is 0 or negative, or that jumps by many decades"},
     {"too_anisotropic", "Lower that ratio, or widen the cells along the strong direction"},
     {"unstable", "Look for a Wave Speed that is too low, or for a diffusion coefficient that is negative"},
     {"step_too_short", "The solution may blow up at this time"},
     {"lost_decay", "Give the scalar a Size under which its errors do not matter"},
     {"energy_gain", "Use a finer mesh at the front"},
     {"front_failed", "Use a finer mesh at the front, or a lower CFL"},
     {"no_derivative", "Resolve it with a finer mesh, or set Shock Capturing to false"},
     {"no_steady_state", "Try other initial conditions, or give the deck a Time list"},
     {"under_floor", "Floors act only between steps. Lower the floor, or give the deck a Time list"},
     {"write_failed", "Check the folder's permissions and the space on its disk"},
     {"wrong_benchmark", "Run the tests on this build"}}};

const Explanation& explanation_of(Reason reason) { return explanations.at(static_cast<std::size_t>(reason)); }

std::string or_general(const std::string& advice, Reason reason) {
  return advice.empty() ? explanation_of(reason).advice : advice;
}

}  // namespace

const char* name_of(Reason reason) { return explanation_of(reason).name; }

Failure::Failure(Reason reason, const std::string& cause, const std::string& advice)
    : RunError(text(cause, ". ", or_general(advice, reason), " [", name_of(reason), "]")),
      reason(reason),
      cause(cause),
      advice(or_general(advice, reason)) {}

}  // namespace larmor
