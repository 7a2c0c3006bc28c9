#pragma once

#include <Teuchos_RCP.hpp>
#include <cstdint>
#include <functional>
#include <optional>

#include "core/timers.hpp"
#include "larmor/detail/core/names.hpp"

namespace Teuchos {
class ParameterList;
}

namespace larmor {

/// Parameters that go to a Trilinos package as they are, over Larmor's defaults. Null for none.
using PassThrough = Teuchos::RCP<const Teuchos::ParameterList>;

enum class PreconditionerKind { condensed_multigrid, condensed_gmres, condensed_lu, lu, schwarz };
/// As decks and summaries give them, in that order.
inline const Names preconditioner_names{"condensed multigrid", "condensed GMRES", "condensed LU", "LU", "Schwarz"};
inline const std::string& name_of(PreconditionerKind kind) { return preconditioner_names.at(static_cast<int>(kind)); }

struct SolverSettings {
  double nonlinear_tolerance = 1e-6;
  std::optional<double> linear_tolerance{};  ///< Chosen for each Newton step, if not given.
  bool assembled_jacobian = false;
  std::optional<PreconditionerKind> preconditioner{};  ///< Chosen from the problem, if not given.
  bool is_steady = false;
  PassThrough belos{};
  PassThrough muelu{};
  /// Hears after each Newton step what share of the first residual is left.
  std::function<void(double)> observe{};
  /// Called on all ranks in each linear iteration. It may throw to end the solve.
  std::function<void()> poll{};
};

/// The work done so far.
struct Work {
  std::int64_t nonlinear_iterations = 0;
  std::int64_t linear_solves = 0;
  std::int64_t linear_iterations = 0;
  std::int64_t multigrid_cycles = 0;
  std::int64_t preconditioner_builds = 0;
  std::int64_t mass_solves = 0;
  std::int64_t mass_iterations = 0;
  Timers seconds;
  Names preconditioners;  ///< In the order of their first use.
};

/// The counts with the names that files give them.
inline constexpr std::pair<const char*, std::int64_t Work::*> work_counts[] = {
    {"nonlinear_iterations", &Work::nonlinear_iterations},
    {"linear_solves", &Work::linear_solves},
    {"linear_iterations", &Work::linear_iterations},
    {"multigrid_cycles", &Work::multigrid_cycles},
    {"preconditioner_builds", &Work::preconditioner_builds},
    {"mass_solves", &Work::mass_solves},
    {"mass_iterations", &Work::mass_iterations}};

}  // namespace larmor
