#pragma once

#include "assembly/graph/tape.hpp"
#include "larmor/detail/assembly/graph/node.hpp"

namespace larmor {

/// A traced number with its derivative in one direction.
struct TracedDual {
  Traced value, tangent;
};

/// What a node computes, on all paths through it, as expressions of the components that it reads.
class NodeTrace {
 public:
  /// What a formula may depend on beside those.
  struct Context {
    Traced time, varied_parameter;
    /// If given, it tells derivatives that cannot be 0 times infinity, and so need no guard.
    std::function<bool(const Traced&)> is_finite{};
  };

  /// Throws an Untraceable that names the node.
  NodeTrace(const Node& node, double time);

  /// If so, its constants and even its shape hold for that time alone.
  bool has_read_time() const { return has_read_time_; }
  std::vector<double> constants() const;
  /// Whether the two differ in the values of their constants at most.
  bool has_the_shape_of(const NodeTrace& other) const;
  int size() const { return tape_.size(); }

  /// Writes it on another tape, by the forward mode of differentiation. `components` are those of all ports in turn.
  /// Those that it gives come back in their places, without a weight. `constants` stand in for its own, unless empty.
  std::vector<TracedDual> replay(Tape& tape, std::vector<TracedDual> components, const Context& context,
                                 const std::vector<Traced>& constants = {}) const;

 private:
  Tape tape_;
  std::vector<int> results_;  ///< For each component.
  std::vector<bool> is_needed_;
  bool has_read_time_ = false;
};

}  // namespace larmor
