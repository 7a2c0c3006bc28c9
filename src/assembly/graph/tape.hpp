#pragma once

#include <cstdint>
#include <functional>
#include <stdexcept>
#include <string>
#include <unordered_map>
#include <vector>

#include "larmor/detail/assembly/graph/traced.hpp"

namespace larmor {

/// Why a node has no formula that a kernel could be generated from.
struct Untraceable : std::runtime_error {
  using runtime_error::runtime_error;
};

/// Expressions, each after its operands and each once. Constants are folded as it grows.
class Tape {
 public:
  struct Entry {
    Operation operation;
    std::vector<int> operands{};
    std::uint64_t bits = 0;  ///< The value of a constant or a parameter; the number of an input or an exchange.
    std::string text{};      ///< Code, in which $0, $1 ... are the operands; or the type of a parameter.
    bool varies = false;     ///< From thread to thread. Appending an entry sets this if an operand does.

    double number() const;
    bool operator==(const Entry& other) const {
      return operation == other.operation && bits == other.bits && operands == other.operands && text == other.text;
    }
  };

  Tape() = default;
  Tape(const Tape&) = delete;  // Its numbers point to it.
  Tape& operator=(const Tape&) = delete;
  ~Tape() = default;

  int size() const { return static_cast<int>(entries_.size()); }
  const Entry& operator[](int entry) const { return entries_[entry]; }
  /// A constant comes as a plain number.
  Traced value(int entry);
  int entry_of(const Traced& x);

  Traced append(Entry entry);
  Traced input(int number) { return append({Operation::input, {}, static_cast<std::uint64_t>(number)}); }
  Traced code(std::string text, const std::vector<Traced>& operands = {}, bool varies = false);
  /// These two stay out of a kernel's text, which then serves every mesh.
  Traced integer(int value) { return append({Operation::parameter, {}, static_cast<std::uint64_t>(value), "int"}); }
  Traced address(const std::string& type, const void* pointer);

  /// Called with each entry that is appended, whether it is new or not.
  std::function<void(int)> on_append{};
  /// Answers a comparison.
  std::function<bool(int)> on_decision{};

 private:
  struct Hash {
    std::size_t operator()(const Entry& entry) const;
  };

  int place(Entry entry);

  std::vector<Entry> entries_;
  std::unordered_map<Entry, int, Hash> places_;
};

inline bool is_number(const Traced& x, double number) { return x.tape == nullptr && x.number == number; }
inline bool are_the_same(const Traced& a, const Traced& b) {
  return a.tape == b.tape && (a.tape == nullptr ? a.number == b.number : a.entry == b.entry);
}

/// How the operation is written in a kernel, with $0, $1 ... for its operands.
std::string code_of(Operation operation);
/// What it does to numbers. It ignores the operands that it does not have.
using Arithmetic = double (*)(double, double, double);
Arithmetic arithmetic_of(Operation operation);

}  // namespace larmor
