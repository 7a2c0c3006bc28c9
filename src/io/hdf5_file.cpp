#include "io/hdf5_file.hpp"

#include <fcntl.h>
#include <hdf5.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <filesystem>
#include <utility>

#include "io/open_file.hpp"

namespace larmor {
namespace {

constexpr hsize_t entries_in_chunk = 1 << 13;

using Extent = std::array<hsize_t, 2>;

template <class Result>
Result checked(Result result) {
  if (result >= 0) return result;
  std::string reason;
  const auto keep_innermost = [](unsigned depth, const H5E_error2_t* error, void* kept) -> herr_t {
    if (depth == 0) *static_cast<std::string*>(kept) = error->desc;
    return 0;
  };
  H5Ewalk2(H5E_DEFAULT, H5E_WALK_UPWARD, keep_innermost, &reason);
  throw std::runtime_error(reason);
}

/// Any of HDF5's objects.
class Hdf5Object {
 public:
  explicit Hdf5Object(hid_t id) : id_(checked(id)) {}
  Hdf5Object(const Hdf5Object&) = delete;
  Hdf5Object& operator=(const Hdf5Object&) = delete;
  ~Hdf5Object() { H5Idec_ref(id_); }

  operator hid_t() const { return id_; }

 private:
  hid_t id_;
};

hid_t open_file(const std::string& path, bool creates) {
  H5Eset_auto2(H5E_DEFAULT, nullptr, nullptr);
  const Hdf5Object access(H5Pcreate(H5P_FILE_ACCESS));
  checked(H5Pset_libver_bounds(access, H5F_LIBVER_V110, H5F_LIBVER_V110));
  checked(H5Pset_file_locking(access, false, true));  // Parallel file systems often have no locks.
  checked(H5Pset_cache(access, 0, 0, 0, 0));          // A write that fails then says so itself.
  return checked(!creates ? H5Fopen(path.c_str(), H5F_ACC_RDONLY, access)
                          : H5Fcreate(path.c_str(), H5F_ACC_TRUNC, H5P_DEFAULT, access));
}

/// Where the file system has no fallocate, glibc reads and writes each block, and other C libraries decline.
void take_room(const std::string& path, std::size_t bytes) {
  const OpenFile file(open(path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666));
  const int error = file < 0 ? errno : posix_fallocate(file, 0, static_cast<off_t>(bytes));
  if (error != 0 && error != EOPNOTSUPP && error != EINVAL) throw std::runtime_error(std::strerror(error));
}

hid_t add_dataset(hid_t file, const std::string& name, hid_t type, const Extent& size) {
  const Hdf5Object space(H5Screate_simple(2, size.data(), nullptr));
  const Hdf5Object creation(H5Pcreate(H5P_DATASET_CREATE));
  const Extent chunk{std::clamp<hsize_t>(entries_in_chunk / size[1], 1, size[0]), size[1]};
  checked(H5Pset_chunk(creation, 2, chunk.data()));
  checked(H5Pset_fletcher32(creation));
  return checked(H5Dcreate2(file, name.c_str(), type, space, H5P_DEFAULT, creation, H5P_DEFAULT));
}

/// Some rows of a table, in the file and in memory.
struct Rows {
  Rows(hid_t file, const std::string& name, hsize_t first, const Extent& size)
      : dataset(H5Dopen2(file, name.c_str(), H5P_DEFAULT)),
        in_file(H5Dget_space(dataset)),
        in_memory(H5Screate_simple(2, size.data(), nullptr)) {
    if (H5Sget_simple_extent_ndims(in_file) != 2) throw std::runtime_error(name + " is no table");
    checked(H5Sselect_hyperslab(in_file, H5S_SELECT_SET, Extent{first, 0}.data(), nullptr, size.data(), nullptr));
  }

  Hdf5Object dataset, in_file, in_memory;
};

}  // namespace

Hdf5File::Hdf5File(std::string path) : path_(std::move(path)), id_(open_file(path_, false)) {}

Hdf5File::Hdf5File(std::string path, std::size_t bytes, std::size_t parts) : path_(std::move(path)) {
  const std::size_t room = bytes + bytes / 100 + (parts + 1) * entries_in_chunk * sizeof(double);
  take_room(path_, room);
  id_ = open_file(path_, true);
  take_room(path_, room);  // HDF5 has emptied the file.
}

Hdf5File::~Hdf5File() {
  if (id_ >= 0) H5Fclose(id_);
}

void Hdf5File::close() {
  hsize_t size = 0;
  checked(H5Fflush(id_, H5F_SCOPE_LOCAL));
  checked(H5Fget_filesize(id_, &size));
  checked(H5Fclose(std::exchange(id_, -1)));
  std::filesystem::resize_file(path_, size);
}

void Hdf5File::write_text(const std::string& name, const std::string& content) const {
  const Hdf5Object type(H5Tcopy(H5T_C_S1));
  checked(H5Tset_size(type, content.size() + 1));
  const Hdf5Object dataset(add_dataset(id_, name, type, {1, 1}));
  checked(H5Dwrite(dataset, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, content.c_str()));
}

std::string Hdf5File::read_text(const std::string& name) const {
  const Rows rows(id_, name, 0, {1, 1});
  const Hdf5Object type(H5Tcopy(H5T_C_S1));
  std::vector<char> content(H5Tget_size(Hdf5Object(H5Dget_type(rows.dataset))) + 1);
  checked(H5Tset_size(type, content.size()));
  checked(H5Dread(rows.dataset, type, rows.in_memory, rows.in_file, H5P_DEFAULT, content.data()));
  return content.data();
}

void Hdf5File::add_table(const std::string& name, std::int64_t rows, int width) const {
  const Hdf5Object dataset(add_dataset(id_, name, H5T_IEEE_F64LE, {hsize_t(rows), hsize_t(width)}));
}

void Hdf5File::write_rows(const std::string& name, std::int64_t first, int width,
                          const std::vector<double>& values) const {
  if (values.empty()) return;
  const Rows rows(id_, name, first, {values.size() / width, hsize_t(width)});
  checked(H5Dwrite(rows.dataset, H5T_NATIVE_DOUBLE, rows.in_memory, rows.in_file, H5P_DEFAULT, values.data()));
}

std::vector<double> Hdf5File::read_rows(const std::string& name, std::int64_t first, std::int64_t count,
                                        int width) const {
  if (count == 0) return {};
  const Rows rows(id_, name, first, {hsize_t(count), hsize_t(width)});
  std::vector<double> values(count * width);
  checked(H5Dread(rows.dataset, H5T_NATIVE_DOUBLE, rows.in_memory, rows.in_file, H5P_DEFAULT, values.data()));
  return values;
}

}  // namespace larmor
