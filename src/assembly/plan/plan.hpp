#pragma once

#include <variant>

#include "larmor/detail/assembly/plan/steps.hpp"
#include "larmor/detail/core/table.hpp"

namespace larmor {

/// A node, with the rows of its ports.
struct NodeStep {
  Node node;
  std::vector<Slot> slots;
  NodeCall call;
  bool differentiated;
};

/// The first of some rows, and the distance from one component of them to the next.
struct ComponentRows {
  int first, stride;
};

/// to[component][j][i] = sum over k of matrix[j][k] from[component][k][i], for i < inner; or `outer` such blocks side
/// by side.
struct Contraction {
  Table matrix;
  int components, outer, inner;
  ComponentRows from, to;
  bool adds;
};

template <class... Steps>
std::variant<Steps..., NodeStep> any_of_steps(TypeList<Steps...>);

/// The steps that a batch of cells is taken through. The host can read all of it, but for arrays as large as the mesh.
///
/// Scratch is counted in rows. Those from -lasting_rows up to 0 last to the end; those from 0 up to passing_rows are a
/// stack.
struct Plan {
  using Action = decltype(any_of_steps(EngineSteps{}));

  struct Step {
    Action action;
    int kept_rows;                            ///< The passing rows that have stayed in use since the step before.
    int live_rows;                            ///< Those in use now.
    std::vector<Contraction> contractions{};  ///< What the lines of a Contract spell out.
  };

  /// A small array on the host that steps point to.
  struct Table {
    const void* data;
    std::size_t bytes;
    std::shared_ptr<const void> owner;
  };

  std::string label;
  std::vector<Step> steps{};
  std::vector<Table> tables{};
  std::vector<std::shared_ptr<void>> arrays{};  ///< Those on the device that it owns.
  int lasting_rows = 0, passing_rows = 0;
  int repetitions = 1;
  /// Of the domain's quadrature: all its points, and those of one layer across the last axis, or 0 if it is no grid.
  int cell_points = 1, layer_points = 0;
  bool has_turned_faces = true;  ///< Whether any cell lies otherwise than its neighbour.
};

/// Writes a plan and hands out its scratch.
class PlanBuilder {
 public:
  /// Frees the passing rows that were handed out during its life.
  class Scope {
   public:
    explicit Scope(PlanBuilder& builder) : builder_(builder), top_(builder.top_) {}
    Scope(const Scope&) = delete;
    Scope& operator=(const Scope&) = delete;
    ~Scope() { builder_.kept_ = std::min(builder_.kept_, builder_.top_ = top_); }

   private:
    PlanBuilder& builder_;
    int top_;
  };

  explicit PlanBuilder(std::string label) : plan_{std::move(label)} {}

  int lasting(int rows) { return -(plan_.lasting_rows += rows); }
  int passing(int rows) {
    plan_.passing_rows = std::max(plan_.passing_rows, top_ += rows);
    return top_ - rows;
  }
  int zeros(int rows) {
    const int row = passing(rows);
    add(step::Fill{row, rows, 0.0});
    return row;
  }

  void add(Plan::Action action, std::vector<Contraction> contractions = {}) {
    plan_.steps.push_back({std::move(action), std::exchange(kept_, top_), top_, std::move(contractions)});
  }

  /// The steps that `plan` adds must leave nothing in lasting rows.
  template <class Body>
  void add_unless_covered(const step::RecentFaces& recent, const Body& plan) {
    const std::size_t place = plan_.steps.size();
    add(step::SkipCovered{recent, 0});
    plan();
    std::get<step::SkipCovered>(plan_.steps[place].action).distance = static_cast<int>(plan_.steps.size() - 1 - place);
  }

  void store(const std::vector<step::Store::Move>& moves, int points) {
    add(step::Store{table(moves), static_cast<int>(moves.size()), points});
  }

  /// A copy for steps to point to.
  template <class T>
  const T* table(const std::vector<T>& values) {
    const auto owner = std::make_shared<const std::vector<T>>(values);
    plan_.tables.push_back({owner->data(), owner->size() * sizeof(T), owner});
    return owner->data();
  }
  template <class T>
  T* keep(const DeviceArray<T>& array) {
    plan_.arrays.push_back(std::make_shared<DeviceArray<T>>(array));
    return array.data();
  }

  Plan finish(int repetitions = 1) {
    plan_.repetitions = repetitions;
    return std::move(plan_);
  }

 protected:
  Plan plan_;

 private:
  int top_ = 0, kept_ = 0;
};

}  // namespace larmor
