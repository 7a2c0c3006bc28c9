#include "app/read_mesh.hpp"

#include "app/keys.hpp"
#include "io/mesh_files.hpp"
#include "larmor/detail/core/error.hpp"
#include "mesh/box.hpp"
#include "mesh/distribute.hpp"
#include "mesh/flaws.hpp"
#include "mesh/from_arrays.hpp"

namespace larmor {
namespace {

constexpr int most_cells_along_axis = 1'000'000'000;

std::vector<Seam> read_seams(const Section& mesh) {
  std::vector<Seam> seams;
  Names seen;
  for (const std::string& word : mesh.words("Periodic")) {
    if (contains(seen, lower_case(word))) continue;
    seen.push_back(lower_case(word));
    const std::size_t colon = word.find(':');
    seams.push_back({place_among({axis_names.begin(), axis_names.end()}, word), trimmed(word.substr(0, colon)),
                     trimmed(word.substr(colon + 1))});
    if (!seams.back().axis && (colon == std::string::npos || mesh.has("Cells")))
      mesh.refuse("Periodic",
                  text("'", word, "' is none of the axes x, y and z, nor two sides of a file as first:second"));
    if (seams.size() > 3) mesh.refuse("Periodic", "expected at most three");
  }
  return seams;
}

void refuse_missing_axes(const Section& mesh, int dimension) {
  for (const Seam& seam : read_seams(mesh)) {
    if (seam.axis.value_or(0) >= dimension) mesh.refuse("Periodic", text("the mesh has no axis '", seam.first, "'"));
  }
  for (int d = dimension; d < 3; ++d) {
    if (mesh.has(component_name("Map", d))) mesh.refuse(component_name("Map", d), "the mesh does not have this axis");
  }
}

MeshPlan plan_box(const Section& mesh) {
  Box box{mesh.integers("Cells", 1, most_cells_along_axis)};
  const int dimension = static_cast<int>(box.cells.size());
  if (dimension < 1 || dimension > 3) mesh.refuse("Cells", "expected one, two or three numbers");
  box.simplex = mesh.choice("Cell Type", {"tensor", "simplex"}) == "simplex";
  box.lower = read_position(mesh, "Lower", dimension);
  box.upper = read_position(mesh, "Upper", dimension);
  for (const Seam& seam : read_seams(mesh)) box.periodic.at(seam.axis.value()) = true;
  Names counts;
  for (int d = 0; d < dimension; ++d) {
    if (box.upper[d] <= box.lower[d]) mesh.refuse("Upper", text("it must be above Lower along ", axis_names.at(d)));
    counts.push_back(text(box.cells[d]));
  }
  if (box.shape().simplex) counts.emplace_back(dimension == 2 ? "2" : "6");
  return {box.shape(),
          box.cell_count(),
          box.sides(),
          {},
          joined(counts, " x "),
          "",
          [box](const Communicator& comm) { return make_box_mesh(comm, box); },
          mesh.where(),
          mesh.where("Cells"),
          {box.lower, box.upper}};
}

void move_nodes(Mesh& mesh, const std::function<Position(const Position&)>& map) {
  const std::vector<int> before = handedness(mesh);
  std::transform(mesh.nodes.begin(), mesh.nodes.end(), mesh.nodes.begin(), map);
  const std::vector<int> after = handedness(mesh);
  const auto cell = static_cast<int>(std::mismatch(before.begin(), before.end(), after.begin()).first - before.begin());
  const std::string turned = mesh.comm.first_of(cell < mesh.cells() ? cell_name(mesh, cell) : "");
  if (!turned.empty()) throw InputError(text("after the map, ", turned, " is inverted, flat or not finite"));
}

}  // namespace

Position read_position(const Section& section, const std::string& key, std::size_t dimension) {
  const std::vector<double> values = section.reals(key);
  if (values.size() < dimension || values.size() > 3) {
    section.refuse(key, text("expected ", dimension, " coordinates, as the mesh has dimensions, not ", values.size()));
  }
  Position position{};
  std::copy(values.begin(), values.end(), position.begin());
  return position;
}

MeshPlan read_given_mesh(const Section& list, const Communicator& comm, const std::optional<MeshArrays>& arrays) {
  const Section mesh = checked(list, "Mesh");
  if (!mesh.has("File") && !arrays) return {};
  for (const char* key : {"Cells", "Lower", "Upper", "Cell Type"}) {
    if (mesh.has(key))
      mesh.refuse(key, text("this is for a box, and the mesh comes from ", arrays ? "the program" : "a File"));
  }
  if (arrays && mesh.has("File")) mesh.refuse("File", "the mesh comes from the program");
  const std::string path = arrays ? "the program's mesh" : mesh.path("File");
  const std::string key = arrays ? "" : "File";
  const std::vector<Seam> seams = read_seams(mesh);
  const auto whole = std::make_shared<ImportedMesh>();
  try {
    *whole = arrays ? import_arrays(comm, *arrays, seams) : read_mesh_file(comm, path, seams);
  } catch (const InputError& error) {
    mesh.refuse(key, error.what());
  }
  const double cells = comm.sum(whole->mesh.cells());
  Bounds bounds = bounds_of(whole->mesh.nodes.data(), whole->mesh.nodes.size());
  for (int d = 0; d < 3; ++d) {
    bounds.lower[d] = comm.min(bounds.lower[d]);
    bounds.upper[d] = comm.max(bounds.upper[d]);
  }
  return {whole->mesh.shape,
          cells,
          whole->mesh.side_parts,
          whole->regions,
          text(std::llround(cells)),
          whole->remark,
          [whole](const Communicator& ranks) { return distribute(ranks, whole->mesh, whole->owners); },
          text(mesh.where(key), ": ", path),
          mesh.where(key),
          bounds};
}

void finish_mesh(const Section& list, const Vocabulary& vocabulary, MeshPlan& plan) {
  const Section mesh = with_defaults(list, "Mesh");
  if (!plan.build) plan = plan_box(mesh);
  refuse_missing_axes(mesh, plan.shape.dimension);
  auto map = vocabulary.read_vector(mesh, "Map", Dependence::coordinates);
  if (!map) return;
  for (int d = 0; d < 3; ++d) {
    if (!mesh.has(component_name("Map", d))) map->at(d) = Expression::parse(axis_names.at(d));
  }
  const auto move = vocabulary.as_function(*map);
  plan.bounds = {move(plan.bounds.lower), move(plan.bounds.upper)};
  plan.build = [build = plan.build, move](const Communicator& comm) {
    Mesh cells = build(comm);
    move_nodes(cells, move);
    return cells;
  };
}

}  // namespace larmor
