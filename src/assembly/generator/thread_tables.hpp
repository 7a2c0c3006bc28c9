#pragma once

#include <climits>
#include <map>
#include <string>
#include <vector>

namespace larmor {

/// An integer for each thread of a crew.
struct PerThread {
  static constexpr int idle = INT_MIN;  ///< The thread has no part in this.
  std::vector<int> values;

  /// Items are dealt to the threads in turn. These are the items of one round, or wave.
  static PerThread wave(int crew, int items, int number);
  static int waves(int crew, int items) { return (items + crew - 1) / crew; }

  int size() const { return static_cast<int>(values.size()); }
  bool is_active(int thread) const { return values[thread] != idle; }
  bool is_uniform() const;
  /// That of the first active thread.
  int first() const;

  template <class Function>
  PerThread map(const Function& function) const {
    PerThread result = *this;
    for (int& value : result.values) value = value == idle ? idle : function(value);
    return result;
  }
  PerThread operator+(int offset) const {
    return map([offset](int value) { return value + offset; });
  }
  PerThread operator*(int factor) const {
    return map([factor](int value) { return value * factor; });
  }
};

/// Gives code by which the thread `t` finds its own of some numbers. An idle thread gets one that is safe to use.
class ThreadTables {
 public:
  /// A sum whose last term is constant, so that an instruction can take that as its offset.
  std::string integer(const PerThread& numbers);
  std::string real(const std::vector<double>& numbers);
  /// The same from the row of the kernel's repetition.
  std::string integer_by_repetition(const std::vector<PerThread>& rows);
  static std::string is_active(const PerThread& numbers);

  const std::vector<int>& integers() const { return integers_.values; }
  const std::vector<double>& reals() const { return reals_.values; }

 private:
  template <class T>
  struct Pool {
    std::vector<T> values;
    std::map<std::vector<T>, std::size_t> places;

    std::size_t place_of(const std::vector<T>& row) {
      const auto [entry, is_new] = places.try_emplace(row, values.size());
      if (is_new) values.insert(values.end(), row.begin(), row.end());
      return entry->second;
    }
  };

  Pool<int> integers_;
  Pool<double> reals_;
};

}  // namespace larmor
