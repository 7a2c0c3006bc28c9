#include <Tpetra_Details_Behavior.hpp>
#include <Tpetra_Distributor.hpp>

#include "core/trilinos.hpp"

namespace larmor {
namespace {

/// Tpetra takes this from how it was built, or from TPETRA_ASSUME_GPU_AWARE_MPI (before 13.4, ..._CUDA_AWARE_MPI).
bool is_mpi_on_device() {
#if TRILINOS_MAJOR_MINOR_VERSION < 130400
  return on_gpu && Tpetra::Details::Behavior::assumeMpiIsCudaAware();
#else
  return on_gpu && Tpetra::Details::Behavior::assumeMpiIsGPUAware();
#endif
}

/// Memory that both kernels and MPI can reach.
struct MessageBuffer {
#if defined(KOKKOS_ENABLE_CUDA)
  using SharedSpace = Kokkos::CudaHostPinnedSpace;
#elif defined(KOKKOS_ENABLE_HIP)
  using SharedSpace = Kokkos::Experimental::HIPHostPinnedSpace;
#else
  using SharedSpace = Kokkos::HostSpace;
#endif
  DeviceArray<double> on_device{};
  Kokkos::View<double*, SharedSpace> on_host{};
  std::size_t size = 0;

  double* data() const { return is_mpi_on_device() ? on_device.data() : on_host.data(); }
  void resize(std::size_t count) {
    size = count;
    if (count <= std::max(on_device.size(), on_host.size())) return;
    ExecutionSpace().fence();  // A kernel may still read the old one.
    is_mpi_on_device() ? Kokkos::realloc(on_device, count) : Kokkos::realloc(on_host, count);
  }
};

/// The columns of an entry stay together.
void pack(const Array& x, const DeviceArray<int>& places, MessageBuffer& buffer) {
  const int columns = column_count(x);
  buffer.resize(places.size() * columns);
  for (int column = 0; column < columns; ++column) {
    const double* from = read(x, column);
    double* to = buffer.data() + column;
    Kokkos::parallel_for(
        "larmor::pack", range_over(places), KOKKOS_LAMBDA(std::ptrdiff_t i) { to[i * columns] = from[places(i)]; });
  }
}

void unpack(const MessageBuffer& buffer, const DeviceArray<int>& places, bool adds, Array& x) {
  const int columns = column_count(x);
  for (int column = 0; column < columns; ++column) {
    const double* from = buffer.data() + column;
    double* to = write(x, column);
    Kokkos::parallel_for(
        "larmor::unpack", range_over(places), KOKKOS_LAMBDA(std::ptrdiff_t i) {
          if (adds) {
            add_shared(to[places(i)], from[i * columns]);
          } else {
            to[places(i)] = from[i * columns];
          }
        });
  }
}

}  // namespace

/// Tpetra's own packing takes several times as long as the messages, and lets nothing run beside them.
struct Halo::Messages {
  DeviceArray<int> owned_places, copy_places;
  MessageBuffer of_owned{}, of_copies{};

  /// A GPU only queues `meanwhile`, so it goes first: a send may block.
  template <class Post, class Wait>
  static void exchange(MessageBuffer& from, MessageBuffer& to, const Post& post, const Wait& wait,
                       const std::function<void()>& meanwhile) {
    ExecutionSpace().fence();
    if (meanwhile && on_gpu) meanwhile();
    if (is_mpi_on_device()) {  // NOLINT(bugprone-branch-clone): alike without a GPU
      post(DeviceArray<const double>(from.data(), from.size), DeviceArray<double>(to.data(), to.size));
    } else {
      post(Kokkos::View<const double*, Kokkos::HostSpace>(from.data(), from.size),
           Kokkos::View<double*, Kokkos::HostSpace>(to.data(), to.size));
    }
    if (meanwhile && !on_gpu) meanwhile();
    wait();
  }
};

Halo::Halo(const MapPtr& owned, const MapPtr& copies) {
  if (copies->getGlobalNumElements() == 0) return;
  import_ = Teuchos::rcp(new Tpetra::Import<>(owned, copies));
  const int kept = static_cast<int>(import_->getNumSameIDs() + import_->getNumPermuteIDs() > 0);
  int any_kept = 0;
  Teuchos::reduceAll(*owned->getComm(), Teuchos::REDUCE_MAX, kept, Teuchos::outArg(any_kept));
  if (any_kept != 0) return;
  // A CPU works while its messages are under way, and Tpetra's default is a send that blocks.
  if (!on_gpu) {
    const auto options = Teuchos::parameterList();
    options->set("Send type", "Isend");
    import_->getDistributor().setParameterList(options);
  }
  messages_ = std::make_shared<Messages>(
      Messages{to_device("places of what is copied", Teuchos::createVector(import_->getExportLIDs())),
               to_device("places of copies", Teuchos::createVector(import_->getRemoteLIDs()))});
}

void Halo::fetch(const Array& owned, Array& copies, const std::function<void()>& meanwhile) const {
  if (!messages_) {
    if (!import_.is_null()) copies.doImport(owned, *import_, Tpetra::INSERT);
    if (meanwhile) meanwhile();
    return;
  }
  Tpetra::Distributor& distributor = import_->getDistributor();
  const int columns = column_count(owned);
  pack(owned, messages_->owned_places, messages_->of_owned);
  messages_->of_copies.resize(messages_->copy_places.size() * columns);
  Messages::exchange(
      messages_->of_owned, messages_->of_copies,
      [&](const auto& from, const auto& to) { distributor.doPosts(from, columns, to); }, [&] { distributor.doWaits(); },
      meanwhile);
  unpack(messages_->of_copies, messages_->copy_places, false, copies);
}

void Halo::add_to_owners(const Array& copies, Array& owned) const {
  if (!messages_) {
    if (!import_.is_null()) owned.doExport(copies, *import_, Tpetra::ADD);
    return;
  }
  Tpetra::Distributor& distributor = import_->getDistributor();
  const int columns = column_count(owned);
  pack(copies, messages_->copy_places, messages_->of_copies);
  messages_->of_owned.resize(messages_->owned_places.size() * columns);
  Messages::exchange(
      messages_->of_copies, messages_->of_owned,
      [&](const auto& from, const auto& to) { distributor.doReversePosts(from, columns, to); },
      [&] { distributor.doReverseWaits(); }, {});
  unpack(messages_->of_owned, messages_->owned_places, true, owned);
}

MatrixPtr Halo::fetch_rows(const Matrix& matrix) const {
  if (import_.is_null()) return {};
  auto rows = Teuchos::rcp(new Matrix(import_->getTargetMap(), matrix.getColMap(), matrix.getGlobalMaxNumRowEntries()));
  rows->doImport(matrix, *import_, Tpetra::INSERT);
  rows->fillComplete(matrix.getDomainMap(), matrix.getRangeMap());
  return rows;
}

}  // namespace larmor
