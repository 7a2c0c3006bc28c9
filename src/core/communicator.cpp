#include "larmor/detail/core/communicator.hpp"

#include "core/failure.hpp"

namespace larmor {
namespace {

constexpr int tag = 7001;

}  // namespace

Communicator::Communicator(MPI_Comm comm) : comm_(comm) {
  MPI_Comm_rank(comm, &rank_);
  MPI_Comm_size(comm, &size_);
}

Communicator Communicator::owning(MPI_Comm comm) {
  Communicator result(comm);
  result.owner_ = std::shared_ptr<void>(nullptr, [comm](void* /*nothing*/) mutable {
    int has_ended = 0;
    MPI_Finalized(&has_ended);
    if (has_ended == 0) MPI_Comm_free(&comm);
  });
  return result;
}

Communicator Communicator::duplicate() const {
  MPI_Comm copy = MPI_COMM_NULL;
  MPI_Comm_dup(comm_, &copy);
  return owning(copy);
}

Communicator Communicator::on_node() const {
  MPI_Comm node = MPI_COMM_NULL;
  MPI_Comm_split_type(comm_, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node);
  return owning(node);
}

void Communicator::sum(double* values, std::size_t count) const {
  MPI_Allreduce(MPI_IN_PLACE, values, static_cast<int>(count), MPI_DOUBLE, MPI_SUM, comm_);
}

double Communicator::sum(double value) const {
  sum(&value, 1);
  return value;
}

double Communicator::max(double value) const {
  MPI_Allreduce(MPI_IN_PLACE, &value, 1, MPI_DOUBLE, MPI_MAX, comm_);
  return value;
}

void Communicator::max(std::vector<double>& values) const {
  MPI_Allreduce(MPI_IN_PLACE, values.data(), static_cast<int>(values.size()), MPI_DOUBLE, MPI_MAX, comm_);
}

void Communicator::min(std::vector<std::int64_t>& values) const {
  MPI_Allreduce(MPI_IN_PLACE, values.data(), static_cast<int>(values.size()), MPI_INT64_T, MPI_MIN, comm_);
}

std::vector<std::int64_t> Communicator::gather(std::int64_t value) const {
  std::vector<std::int64_t> values(size_);
  MPI_Allgather(&value, 1, MPI_INT64_T, values.data(), 1, MPI_INT64_T, comm_);
  return values;
}

void Communicator::exchange(const std::vector<std::pair<const void*, std::size_t>>& outgoing, int item_bytes,
                            const std::function<void*(int, int)>& make_room) const {
  std::vector<int> sent(size_);
  std::vector<int> received(size_);
  for (int rank = 0; rank < size_; ++rank) sent[rank] = static_cast<int>(outgoing[rank].second);
  MPI_Alltoall(sent.data(), 1, MPI_INT, received.data(), 1, MPI_INT, comm_);
  MPI_Datatype item = MPI_DATATYPE_NULL;
  MPI_Type_contiguous(item_bytes, MPI_BYTE, &item);
  MPI_Type_commit(&item);
  std::vector<MPI_Request> requests;
  for (int rank = 0; rank < size_; ++rank) {
    if (const int count = received[rank]; count > 0)
      MPI_Irecv(make_room(rank, count), count, item, rank, tag, comm_, &requests.emplace_back());
    if (sent[rank] > 0) MPI_Isend(outgoing[rank].first, sent[rank], item, rank, tag, comm_, &requests.emplace_back());
  }
  MPI_Waitall(static_cast<int>(requests.size()), requests.data(), MPI_STATUSES_IGNORE);
  MPI_Type_free(&item);
}

void Communicator::stream_to_root(const std::vector<double>& values,
                                  const std::function<void(const std::vector<double>&)>& take) const {
  const std::vector<std::int64_t> counts = gather(static_cast<std::int64_t>(values.size()));
  if (!is_root()) {
    MPI_Ssend(values.data(), static_cast<int>(values.size()), MPI_DOUBLE, 0, tag, comm_);
    return;
  }
  take(values);
  for (int rank = 1; rank < size_; ++rank) {
    std::vector<double> theirs(counts[rank]);
    MPI_Recv(theirs.data(), static_cast<int>(theirs.size()), MPI_DOUBLE, rank, tag, comm_, MPI_STATUS_IGNORE);
    take(theirs);
  }
}

void Communicator::broadcast(std::string& message, int from) const {
  int length = static_cast<int>(message.size());
  MPI_Bcast(&length, 1, MPI_INT, from, comm_);
  message.resize(length);
  MPI_Bcast(message.data(), length, MPI_CHAR, from, comm_);
}

std::string Communicator::on_root(const std::function<std::string()>& work) const {
  enum Outcome : char { done = 'd', bad_input = 'i', failed = 'f' };
  std::string message;
  try {
    if (is_root()) message = work() + char{done};
  } catch (const InputError& error) {
    message = std::string(error.what()) + char{bad_input};
  } catch (const Failure& failure) {
    message = failure.cause + char{failed};
  } catch (const std::exception& error) {
    message = std::string(error.what()) + char{failed};
  }
  broadcast(message, 0);
  const char outcome = message.back();
  message.pop_back();
  if (outcome == bad_input) throw InputError(message);
  if (outcome == failed) throw Failure(Reason::write_failed, message);
  return message;
}

std::string Communicator::first_of(std::string message) const {
  const int first = static_cast<int>(min(message.empty() ? size_ : rank_));
  if (first < size_) broadcast(message, first);
  return message;
}

}  // namespace larmor
