#pragma once

#include <mpi.h>

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <vector>

namespace larmor {

/// The few collective operations that Larmor needs beyond Tpetra's.
class Communicator {
 public:
  /// It borrows the MPI communicator.
  explicit Communicator(MPI_Comm comm = MPI_COMM_WORLD);

  /// The same ranks, whose messages cannot meet those of this one. The last copy frees it.
  Communicator duplicate() const;
  /// Likewise, for the ranks that share memory with this rank.
  Communicator on_node() const;

  MPI_Comm raw() const { return comm_; }
  int rank() const { return rank_; }
  int size() const { return size_; }
  bool is_root() const { return rank_ == 0; }

  void sum(double* values, std::size_t count) const;
  double sum(double value) const;
  double max(double value) const;
  double min(double value) const { return -max(-value); }
  void max(std::vector<double>& values) const;
  void min(std::vector<std::int64_t>& values) const;

  /// Every rank's value, by rank.
  std::vector<std::int64_t> gather(std::int64_t value) const;

  /// Sends each rank its list, and returns the list that each has sent here.
  template <class T>
  std::vector<std::vector<T>> exchange(const std::vector<std::vector<T>>& outgoing) const {
    std::vector<std::vector<T>> incoming(size_);
    std::vector<std::pair<const void*, std::size_t>> lists(size_);
    for (int rank = 0; rank < size_; ++rank) lists[rank] = {outgoing[rank].data(), outgoing[rank].size()};
    exchange(lists, sizeof(T), [&](int rank, int count) {
      incoming[rank].resize(count);
      return incoming[rank].data();
    });
    return incoming;
  }

  /// On the root, the lists of all ranks end to end.
  template <class T>
  std::vector<T> join_on_root(const std::vector<T>& values) const {
    if (size_ == 1) return values;
    std::vector<std::vector<T>> outgoing(size_);
    outgoing.front() = values;
    std::vector<T> joined;
    for (const std::vector<T>& list : exchange(outgoing)) joined.insert(joined.end(), list.begin(), list.end());
    return joined;
  }

  /// Hands the root every rank's values in turn, so that it never holds them all. `take` must not throw.
  void stream_to_root(const std::vector<double>& values,
                      const std::function<void(const std::vector<double>&)>& take) const;

  /// Runs `work` with files on the root alone, and hands every rank the text that it returns or the error that it
  /// throws.
  std::string on_root(const std::function<std::string()>& work) const;

  /// Runs `work` on every rank. If it throws on any, all throw an error of this type with the first message.
  template <class Error>
  void together(const std::function<void()>& work) const {
    std::string message;
    try {
      work();
    } catch (const std::exception& error) {
      message = error.what();
    }
    if (message = first_of(message); !message.empty()) throw Error(message);
  }

  /// The message of the lowest rank that has one.
  std::string first_of(std::string message) const;

 private:
  static Communicator owning(MPI_Comm comm);
  void exchange(const std::vector<std::pair<const void*, std::size_t>>& outgoing, int item_bytes,
                const std::function<void*(int, int)>& make_room) const;
  void broadcast(std::string& message, int from) const;

  MPI_Comm comm_;
  std::shared_ptr<void> owner_;
  int rank_ = 0;
  int size_ = 1;
};

}  // namespace larmor
