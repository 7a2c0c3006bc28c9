#pragma once

#include <optional>

#include "assembly/generator/thread_tables.hpp"
#include "assembly/graph/tape.hpp"

namespace larmor {

/// What the threads of a crew do for one cell, with no scratch: each entry of the tape is a register of every thread.
///
/// It follows where each row of a plan's scratch would be. A thread that reads a row which it wrote itself gets that
/// register. Only what passes between threads becomes an exchange, through shared memory.
class CrewProgram {
 public:
  /// An entry of the tape in one thread.
  struct Place {
    int entry, thread;
    bool operator<(const Place& other) const { return std::pair(entry, thread) < std::pair(other.entry, other.thread); }
  };
  /// A write to main memory. It follows at once on the entry that it writes.
  struct Effect {
    Tape::Entry statement;
    int after;
  };
  /// Entries are computed in this order: a run of steps at points takes each wave through all of its steps.
  using Phase = std::pair<int, int>;
  /// Finds values where they are wanted, given their numbers: each thread loads its own from main memory.
  using Source = std::function<Traced(const PerThread&)>;

  CrewProgram(int threads, int lasting_rows, int passing_rows);

  Traced read(const PerThread& rows);
  /// What one thread has of a value, for all.
  Traced from_thread(const Traced& value, int thread);
  void write(const PerThread& rows, const Traced& value);
  void fill(int row, int count, const Traced& uniform);
  /// `is_cheap` if it is no more than a load.
  void supply(int row, int count, Source source, bool is_cheap = true);
  /// The source of just these rows, if it is a cheap one.
  std::optional<Source> cheap_source(int row, int count) const;
  /// Takes rows from their sources once, for threads that would each read all of them.
  void settle(int row, int count);
  /// Waves that take the rows from the threads which hold them. Each has the places of its rows in the list.
  std::vector<PerThread> as_they_lie(const std::vector<int>& rows) const;

  /// The statement has the value as $0, and then the other operands.
  void add_effect(const PerThread& active, const std::string& statement, const Traced& value,
                  const std::vector<Traced>& operands = {});

  /// `pointer[offsets]`
  Traced load(const Traced& pointer, const PerThread& offsets);
  /// `table[places]`, of a table on the host.
  Traced coefficients(const double* table, const PerThread& places);

  const int crew;
  Tape tape;
  ThreadTables tables;
  Phase phase{0, 0};  ///< Of what is appended now.
  std::vector<Phase> phases;
  std::vector<std::vector<Place>> exchanges;  ///< What each thread takes; an entry of -1 for nothing.
  std::vector<Effect> effects;

 private:
  /// An entry and a thread, or a source and a number.
  struct Holder {
    bool is_source = false;
    int which = 0, index = 0;
  };
  struct Supplier {
    Source source;
    int count;
    bool is_cheap;
  };

  Holder& holder(int row) { return rows_.at(lasting_rows_ + row); }
  const Holder& holder(int row) const { return rows_.at(lasting_rows_ + row); }
  Place place_of(int row);
  Traced exchange(std::vector<Place> places);

  int lasting_rows_;
  std::vector<Holder> rows_;
  std::vector<Supplier> suppliers_;
  std::map<std::vector<Place>, std::size_t> exchange_numbers_;
};

}  // namespace larmor
