#include "solvers/linear/preconditioner_ladder.hpp"

#include <algorithm>

#include "solvers/algebra/sparse_lu.hpp"

namespace larmor {

std::vector<Rung> preconditioner_ladder(const Layout& layout, const std::vector<Term>& terms,
                                        const SolverSettings& settings) {
  using Kind = PreconditionerKind;
  if (settings.preconditioner) return {{*settings.preconditioner, 0}};
  if (!settings.muelu.is_null()) return {{Kind::condensed_multigrid, 0}};

  std::vector<FieldPtr> weak_fields;
  std::copy_if(layout.fields().begin(), layout.fields().end(), std::back_inserter(weak_fields),
               [](const FieldPtr& field) { return !field->strong; });
  const auto has_term = [&](const auto& passes) { return std::any_of(terms.begin(), terms.end(), passes); };
  const bool has_strong_fields = weak_fields.size() < layout.fields().size();
  const bool transports = has_term([](const Term& term) { return term.is_transport(); });
  const bool has_flow = has_term([](const Term& term) { return term.nature == Nature::flow; });
  if (weak_fields.empty() && !transports) return {{Kind::condensed_lu, 0}};

  // The factors are on the host, and one rank gathers every right side.
  constexpr int most_ranks = 16;
  const Mesh& mesh = layout.domain()->mesh;
  const auto is_fastest = [&](const LuWork& work) {
    return mesh.dimension() == 1 ? work.is_affordable() : work.is_cheap() && !on_gpu && mesh.comm.size() <= most_ranks;
  };
  const LuWork whole(layout), condensed(Layout(layout.domain(), weak_fields));
  if (is_fastest(whole) && (!has_strong_fields || has_flow || settings.is_steady)) return {{Kind::lu, 0}};

  std::vector<Rung> ladder;
  if (!is_fastest(condensed)) {
    if (has_strong_fields && !transports) ladder.push_back({Kind::condensed_multigrid, 3});
    if (!has_strong_fields || transports) ladder.push_back({Kind::condensed_multigrid, 8});
  }
  if (has_strong_fields && (is_fastest(condensed) || !transports)) {
    const bool factors = is_fastest(condensed) || (mesh.dimension() == 2 && condensed.is_affordable() && !on_gpu);
    ladder.push_back({factors ? Kind::condensed_lu : Kind::condensed_gmres, is_fastest(whole) ? 4.0 : 8.0});
  }
  if (whole.is_affordable()) ladder.push_back({Kind::lu, 0});
  return ladder;
}

}  // namespace larmor
