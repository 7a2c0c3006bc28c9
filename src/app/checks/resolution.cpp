#include "app/checks/resolution.hpp"

#include <iomanip>
#include <unordered_set>

#include "assembly/monitor.hpp"
#include "larmor/detail/core/error.hpp"
#include "mesh/cell_map.hpp"

namespace larmor {
namespace {

/// How far a hexahedron is from a parallelepiped: the largest change of an edge across it, relative to the edge.
double distortion(const Mesh& mesh, int cell, const std::vector<NodeWeights>& at_corners) {
  const auto centre = map_point(mesh, cell, at_corners.back()).tangents;
  double largest = 0;
  for (int corner = 0; corner < mesh.shape.corners(); ++corner) {
    const auto tangents = map_point(mesh, cell, at_corners[corner]).tangents;
    for (int axis = 0; axis < 3; ++axis)
      largest = std::max(largest, length(tangents[axis] - centre[axis]) / length(centre[axis]));
  }
  return largest;
}

/// The lowest elements of HCurl and HDiv hold no constants there (Falk, Gatto and Monk, 2011).
void refuse_twisted_hexahedra(const Problem& problem, const Domain& domain) {
  constexpr double most_distortion = 0.2;
  const Mesh& mesh = domain.mesh;
  const bool has_vector_elements = problem.physics.maxwell || !problem.physics.potentials.empty();
  if (problem.order > 1 || mesh.dimension() < 3 || mesh.shape.simplex || !has_vector_elements) return;
  std::vector<NodeWeights> at_corners;
  at_corners.reserve(mesh.shape.corners() + 1);
  for (int corner = 0; corner < mesh.shape.corners(); ++corner)
    at_corners.push_back(mesh.weights_at(mesh.shape.corner(corner)));
  at_corners.push_back(mesh.weights_at(mesh.shape.centre()));
  double sum = 0;
  for (int cell = 0; cell < mesh.owned_cells; ++cell) sum += std::pow(distortion(mesh, cell, at_corners), 2);
  const double typical = std::sqrt(mesh.comm.sum(sum) / problem.mesh.cells);
  if (typical <= most_distortion) return;
  throw InputError(text(problem.mesh.where, ": opposite edges of these hexahedra differ by about ",
                        std::setprecision(2), 200 * typical,
                        "%, and on such cells vector fields of Order 1 do not converge. Use Order 2, or tetrahedra"));
}

/// How much of a body the nodes see.
enum class Presence { none, thin, thick };

/// It is thick if it fills all cells around some vertex. Face fluxes carry fluid through a body that is thinner.
Presence presence_of(const Equations& equations, const SolidBlock& solid, double time) {
  const Mesh& mesh = equations.model.domain->mesh;
  const std::string level_set = quantity::of(solid.name, "level set");
  Monitor monitor(equations.model, equations.layout, {{level_set, Summary::smallest}, {level_set, Summary::largest}});
  monitor.measure(time, *equations.layout->make_array());
  if (!(monitor(level_set, Summary::smallest) < 0)) return Presence::none;
  std::vector<std::int64_t> is_filled(mesh.cells());
  const std::vector<double> highest = monitor.by_cell(1);
  std::transform(highest.begin(), highest.end(), is_filled.begin(), [](double value) { return value < 0 ? 1 : 0; });
  mesh.share(is_filled, 1);
  std::unordered_set<std::int64_t> wetted;
  for (std::size_t use = 0; use < mesh.corners.size(); ++use) {
    if (is_filled[use / mesh.shape.corners()] == 0) wetted.insert(mesh.corners[use].vertex);
  }
  const bool has_core =
      std::any_of(mesh.corners.begin(), mesh.corners.begin() + std::ptrdiff_t{mesh.owned_cells} * mesh.shape.corners(),
                  [&](const Corner& corner) { return wetted.count(corner.vertex) == 0; });
  return mesh.comm.max(has_core ? 1 : 0) > 0 ? Presence::thick : Presence::thin;
}

/// A body that moves may be outside the mesh for a time.
void refuse_thin_solid(const Problem& problem, const Equations& equations, const SolidBlock& solid) {
  const int times = problem.time.drives_equations ? 9 : 1;
  Presence best = Presence::none;
  for (int k = 0; k < times && best != Presence::thick; ++k)
    best = std::max(best, presence_of(equations, solid, problem.time.end * k / 8));
  if (best == Presence::thick) return;
  const auto level_set = std::find_if(problem.coefficients.begin(), problem.coefficients.end(), [&](const auto& given) {
    return given.name == quantity::of(solid.name, "level set");
  });
  throw InputError(text(level_set->where,
                        best == Presence::none
                            ? ": it is negative at no node of the mesh, so the body would do nothing"
                            : ": the body is nowhere two whole cells thick, so fluid would pass through it",
                        ". Make it thicker, or refine the mesh"));
}

}  // namespace

void refuse_what_the_mesh_cannot_resolve(const Problem& problem, const Equations& equations) {
  refuse_twisted_hexahedra(problem, *equations.model.domain);
  for (const SolidBlock& solid : problem.physics.solids) {
    if (equations.treatment(quantity::of(solid.name, "penalty")) != Treatment::off)
      refuse_thin_solid(problem, equations, solid);
  }
}

}  // namespace larmor
