#include "io/checkpoint_file.hpp"

#include <unordered_map>

#include "core/failure.hpp"
#include "io/output_files.hpp"
#include "mesh/cell_map.hpp"
#include "mesh/flaws.hpp"

namespace larmor {
namespace {

const std::string format_name = "Larmor checkpoint";
const std::string description_name = "description";
const std::string numbers_name = "cell numbers";
const std::string marks_name = "cell marks";
const std::string outer_faces_name = "faces on sides";

/// For each cell a mean of its nodes with weights that all differ, so that it tells their order too.
CellTable marks_of(const Mesh& mesh) {
  const std::size_t nodes = mesh.nodes_per_cell();
  const double total = 0.5 * static_cast<double>(nodes * (nodes + 1));
  CellTable marks{3, std::vector<double>(std::size_t{3} * mesh.owned_cells)};
  for (std::size_t use = 0; use < mesh.owned_cells * nodes; ++use) {
    for (std::size_t d = 0; d < 3; ++d)
      marks.values[use / nodes * 3 + d] += static_cast<double>(use % nodes + 1) / total * mesh.nodes[use][d];
  }
  return marks;
}

/// For each cell, a bit for each face that has no neighbour.
CellTable outer_faces_of(const Mesh& mesh) {
  CellTable bits{1, std::vector<double>(mesh.owned_cells)};
  for (int cell = 0; cell < mesh.owned_cells; ++cell) {
    for (int face = 0; face < mesh.shape.faces(); ++face)
      bits.values[cell] += mesh.side(cell, face) == Mesh::no_side ? 0 : 1 << face;
  }
  return bits;
}

/// A cell's number, and its place among some rank's cells or rows.
struct Whereabouts {
  std::int64_t number;
  int rank, place;
};

/// Sends each number to the rank that keeps the list for it.
template <class Number>
std::vector<Whereabouts> post(const Communicator& comm, const Number* numbers, std::size_t count) {
  std::vector<std::vector<Whereabouts>> outgoing(comm.size());
  for (std::size_t i = 0; i < count; ++i) {
    const auto number = static_cast<std::int64_t>(numbers[i]);
    outgoing[std::uint64_t(number) % comm.size()].push_back({number, comm.rank(), static_cast<int>(i)});
  }
  std::vector<Whereabouts> all;
  for (const auto& part : comm.exchange(outgoing)) all.insert(all.end(), part.begin(), part.end());
  return all;
}

}  // namespace

void write_checkpoint_file(const std::filesystem::path& path, const Mesh& mesh, Json description,
                           std::map<std::string, CellTable> tables) {
  const Communicator& comm = mesh.comm;
  const std::int64_t cells = std::llround(comm.sum(mesh.owned_cells));
  description.update(
      {{"format", format_name}, {"version", checkpoint_version}, {"cells", cells}, {"shape", mesh.shape.name()}});
  tables[numbers_name] = {1, {mesh.cell_ids.begin(), mesh.cell_ids.begin() + mesh.owned_cells}};
  tables[marks_name] = marks_of(mesh);
  tables[outer_faces_name] = outer_faces_of(mesh);

  // After a failure the root still takes what the others send.
  std::optional<Hdf5File> file;
  std::string failure;
  const auto attempt = [&](const auto& work) {
    try {
      if (comm.is_root() && failure.empty()) work();
    } catch (const std::runtime_error& error) {
      failure = text("cannot write ", path.string(), ", so the one before stays: ", error.what());
    }
  };
  const std::string json = description.dump(2) + "\n";
  std::size_t bytes = json.size();
  for (const auto& entry : tables) bytes += cells * entry.second.width * sizeof(double);
  attempt([&] { file.emplace(draft_of(path), bytes, tables.size()).write_text(description_name, json); });
  for (const auto& entry : tables) {
    const std::string& name = entry.first;
    const int width = entry.second.width;
    std::int64_t next = 0;
    attempt([&] { file.value().add_table(name, cells, width); });
    comm.stream_to_root(entry.second.values, [&](const std::vector<double>& values) {
      attempt([&] { file.value().write_rows(name, next, width, values); });
      next += static_cast<std::int64_t>(values.size()) / width;
    });
  }
  attempt([&] {
    file.value().close();
    commit_draft(path);
  });
  file.reset();
  std::error_code ignored;
  if (!failure.empty()) std::filesystem::remove(draft_of(path), ignored);
  if (failure = comm.first_of(failure); !failure.empty()) throw Failure(Reason::write_failed, failure);
}

CheckpointFile::CheckpointFile(const Communicator& comm, std::string path) : comm_(comm), path_(std::move(path)) {
  if (comm.on_root([&] { return std::filesystem::exists(path_) ? "" : "missing"; }) == "missing")
    refuse("does not exist. Start the run without --restart, and with a Checkpoint Interval or a Wall Time");
  const auto is_known = [this] { return version_ >= 1 && version_ <= checkpoint_version; };
  reading([&] {
    description_ = Json::parse(file_.emplace(path_).read_text(description_name));
    if (description_.at("format") != format_name) throw std::runtime_error("its format has another name");
    version_ = description_.at("version").get<int>();
    if (is_known()) cells_ = description_.at("cells").get<std::int64_t>();
  });
  if (!is_known())
    refuse(text("is of version ", version_, ", and this Larmor reads versions 1 to ", checkpoint_version));
}

void CheckpointFile::refuse(const std::string& why) const {
  throw InputError(text("the checkpoint ", path_, " ", why));
}

void CheckpointFile::reading(const std::function<void()>& work) const {
  try {
    comm_.together<InputError>(work);
  } catch (const InputError& error) {
    refuse(text("is damaged, or is not Larmor's: ", error.what()));
  }
}

std::vector<double> CheckpointFile::my_rows(const std::string& name, int width) const {
  const std::int64_t first = cells_ * comm_.rank() / comm_.size();
  const std::int64_t end = cells_ * (comm_.rank() + 1) / comm_.size();
  std::vector<double> values;
  reading([&] { values = file_.value().read_rows(name, first, end - first, width); });
  return values;
}

void CheckpointFile::match(const Mesh& mesh) {
  const std::string other = "is from another mesh: ";
  const std::int64_t cells = std::llround(comm_.sum(mesh.owned_cells));
  if (const std::string shape = description_.value("shape", ""); cells != cells_ || shape != mesh.shape.name())
    refuse(text(other, "it has ", cells_, " ", shape, ", and the deck's Mesh ", cells, " ", mesh.shape.name()));

  const std::vector<double> numbers = my_rows(numbers_name, 1);
  std::unordered_map<std::int64_t, Whereabouts> rows;
  for (const Whereabouts& row : post(comm_, numbers.data(), numbers.size())) rows[row.number] = row;
  std::vector<std::vector<std::array<int, 3>>> orders(comm_.size());
  std::string missing;
  for (const Whereabouts& cell : post(comm_, mesh.cell_ids.data(), mesh.owned_cells)) {
    const auto row = rows.find(cell.number);
    if (row == rows.end()) missing = text("it has no cell ", cell.number);
    if (row != rows.end()) orders[row->second.rank].push_back({row->second.place, cell.rank, cell.place});
  }
  if (missing = comm_.first_of(missing); !missing.empty()) refuse(other + missing);
  rows_for_.assign(comm_.size(), {});
  std::vector<std::vector<int>> cells_for(comm_.size());
  for (const auto& part : comm_.exchange(orders)) {
    for (const auto [row, rank, cell] : part) {
      rows_for_[rank].push_back(row);
      cells_for[rank].push_back(cell);
    }
  }
  cells_from_ = comm_.exchange(cells_for);

  const std::vector<double> saved = table(marks_name, 3);
  const std::vector<double> marks = marks_of(mesh).values;
  const std::size_t nodes = mesh.nodes_per_cell();
  std::string moved;
  for (std::size_t i = 0; i < marks.size() && moved.empty(); ++i) {
    const auto [lower, upper] = bounds_of(&mesh.nodes[i / 3 * nodes], nodes);
    if (std::abs(saved[i] - marks[i]) > 1e-6 * (upper[i % 3] - lower[i % 3]))
      moved = cell_name(mesh, static_cast<int>(i / 3)) + " has other nodes there";
  }
  if (moved = comm_.first_of(moved); !moved.empty()) refuse(other + moved);
  if (version_ >= 2 && comm_.max(table(outer_faces_name, 1) == outer_faces_of(mesh).values ? 0 : 1) > 0)
    refuse(other + "its cells are joined in another way. Mesh/Periodic cannot change at a restart");
}

std::vector<double> CheckpointFile::table(const std::string& name, int width) const {
  const std::vector<double> rows = my_rows(name, width);
  std::vector<std::vector<double>> parts(comm_.size());
  std::size_t cells = 0;
  for (int rank = 0; rank < comm_.size(); ++rank) {
    for (const std::size_t row : rows_for_[rank])
      std::copy_n(&rows[row * width], width, std::back_inserter(parts[rank]));
    cells += cells_from_[rank].size();
  }
  parts = comm_.exchange(parts);
  std::vector<double> values(cells * width);
  for (int rank = 0; rank < comm_.size(); ++rank) {
    for (std::size_t i = 0; i < cells_from_[rank].size(); ++i)
      std::copy_n(&parts[rank][i * width], width, &values[std::size_t(cells_from_[rank][i]) * width]);
  }
  return values;
}

}  // namespace larmor
