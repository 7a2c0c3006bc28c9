#include "solvers/linear/preconditioner_ladder.hpp"

#include <algorithm>

#include "solvers/algebra/krylov.hpp"
#include "solvers/algebra/lu_cost.hpp"

namespace larmor {
namespace {

using Kind = PreconditionerKind;

/// Iterations for each digit, beyond which a cheap or a costly successor pays.
constexpr double slow = 3, very_slow = 8;

/// Factors are on the host, and one rank gathers every right side. A banded matrix makes up for both.
bool lu_is_fastest(const LuCost& cost, const Mesh& mesh) {
  constexpr int most_ranks = 16;
  return mesh.dimension() == 1 ? cost.is_affordable() : cost.is_cheap() && !on_gpu && mesh.comm.size() <= most_ranks;
}

std::vector<FieldPtr> weak_fields_of(const Layout& layout) {
  std::vector<FieldPtr> fields;
  std::copy_if(layout.fields().begin(), layout.fields().end(), std::back_inserter(fields),
               [](const FieldPtr& field) { return !field->strong; });
  return fields;
}

}  // namespace

std::vector<Rung> preconditioner_ladder(const Layout& layout, const std::vector<Term>& terms,
                                        const SolverSettings& settings) {
  if (settings.preconditioner) return {{*settings.preconditioner}};
  if (!settings.muelu.is_null()) return {{Kind::condensed_multigrid}};

  const Mesh& mesh = layout.domain()->mesh;
  const Layout weak(layout.domain(), weak_fields_of(layout));
  const bool has_strong_fields = weak.fields().size() < layout.fields().size();
  const bool transports = std::any_of(terms.begin(), terms.end(), [](const Term& term) { return term.is_transport(); });
  const bool has_flow = std::any_of(terms.begin(), terms.end(), [](const Term& t) { return t.nature == Nature::flow; });
  if (weak.fields().empty() && !transports) return {{Kind::condensed_lu}};
  const LuCost whole(layout), schur(weak);
  // In 3D the factors of subdomains are large, and pay only where nothing else converges.
  const auto schwarz = mesh.dimension() < 3 || has_flow ? std::optional(Kind::schwarz) : std::nullopt;
  const auto nested = Krylov::is_flexible(settings.belos) ? std::optional(Kind::condensed_gmres) : std::nullopt;
  const Rung lu{Kind::lu, 0, schwarz};
  const bool has_l2 =
      std::any_of(layout.fields().begin(), layout.fields().end(), [](const FieldPtr& field) { return field->is_l2(); });
  if (lu_is_fastest(whole, mesh) && (!has_strong_fields || has_flow || (settings.is_steady && has_l2))) return {lu};

  std::vector<Rung> ladder;
  const double slow_against_lu = lu_is_fastest(whole, mesh) ? slow : very_slow;
  if (has_strong_fields && lu_is_fastest(schur, mesh)) {
    ladder = {{Kind::condensed_lu, slow_against_lu, nested}};
  } else if (!has_strong_fields || transports) {
    ladder = {{Kind::condensed_multigrid, slow_against_lu}};
  } else if (mesh.dimension() == 2 && schur.is_affordable() && !on_gpu) {
    ladder = {{Kind::condensed_multigrid, slow}, {Kind::condensed_lu, very_slow, nested}};
  } else if (nested) {
    ladder = {{Kind::condensed_multigrid, slow}, {*nested, very_slow}};
  } else {
    ladder = {{Kind::condensed_multigrid, very_slow}};
  }
  if (whole.is_affordable()) {
    ladder.push_back(lu);
  } else if (schwarz) {
    ladder.push_back({*schwarz});
  }
  return ladder;
}

std::size_t strike_out(std::size_t rung, std::vector<Rung>& ladder) {
  std::vector<Rung> others;
  if (rung == 0) others.push_back({Kind::condensed_multigrid, very_slow});
  if (const auto other = ladder.at(rung).if_too_large) others.push_back({*other, very_slow});
  ladder.insert(ladder.erase(ladder.begin() + static_cast<std::ptrdiff_t>(rung)), others.begin(), others.end());
  return std::min(rung, ladder.size() - 1);
}

}  // namespace larmor
