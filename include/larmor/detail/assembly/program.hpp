#pragma once

#include <memory>

#include "larmor/detail/assembly/node.hpp"
#include "larmor/detail/assembly/steps_basis.hpp"
#include "larmor/detail/assembly/steps_dofs.hpp"
#include "larmor/detail/assembly/steps_faces.hpp"
#include "larmor/detail/assembly/steps_geometry.hpp"
#include "larmor/detail/assembly/steps_stored.hpp"

namespace larmor {

using EngineSteps =
    TypeList<step::Contract, step::Fill, step::Transform, step::Scale, step::GatherL2, step::Gather, step::ScatterL2,
             step::Scatter, step::Multiply, step::FaceMeasure, step::CellMeasure, step::ComputeMetric,
             step::GatherCoordinates, step::GatherRegion, step::InverseWidth, step::Seed, step::Insert, step::Store,
             step::Summarise, step::Resample, step::GatherMetric, step::PullBack, step::SkipCovered, step::KeepFlux,
             step::RecallFlux, step::ClearAtBoundary>;

/// Stands before each step's struct in a program's code.
struct alignas(8) StepHeader {
  int type;  ///< A place in EngineSteps, which the plain nodes follow, and then the differentiated ones.
  int size;  ///< In bytes, with this header.
};

/// Stands between the header and the struct of a node.
struct NodeCall {
  int points;
  Weighing weighing;
};

/// The cells of a sweep, and the data that their batches keep.
struct Workset {
  int count = 0;
  DeviceArray<int> list{};  ///< If empty, the first `count` cells.
  DeviceArray<double> stored{};
  int stored_rows = 0;  ///< For each batch.

  void allocate(int rows) {
    stored_rows = rows;
    stored = DeviceArray<double>("stored at points", std::size_t(batches_of(count)) * rows * lanes);
  }
  /// The place in `stored` of a row of the i-th cell.
  std::size_t place(int i, int row) const { return (std::size_t(i / lanes) * stored_rows + row) * lanes + i % lanes; }
};

struct Program;

/// The one kernel, compiled for some list of node types (kernel.hpp).
class Kernel {
 public:
  virtual ~Kernel() = default;
  virtual int step_type(const Node& node, bool differentiated) const = 0;
  virtual void launch(const Program& program, const Workset& cells, const Arguments& arguments) const = 0;
};

using KernelPtr = std::shared_ptr<const Kernel>;

/// The steps that the kernel takes each batch through, planned on the host.
struct Program {
  std::string label;
  KernelPtr kernel;
  DeviceArray<unsigned char> code{};
  std::vector<std::shared_ptr<void>> tables{};  ///< Keeps alive what the steps and the nodes point to.
  int lasting_rows = 0;                         ///< Scratch rows from -lasting_rows up to passing_rows.
  int passing_rows = 0;
  int points = 1;  ///< Of the largest site.
  int repetitions = 1;

  void run(const Workset& cells, const Arguments& arguments) const {
    if (cells.count > 0) kernel->launch(*this, cells, arguments);
  }
};

/// Writes a program and hands out its scratch.
class ProgramBuilder {
 public:
  /// Frees the passing rows that were handed out during its life.
  class Scope {
   public:
    explicit Scope(ProgramBuilder& builder) : builder_(builder), top_(builder.top_) {}
    Scope(const Scope&) = delete;
    Scope& operator=(const Scope&) = delete;
    ~Scope() { builder_.top_ = top_; }

   private:
    ProgramBuilder& builder_;
    int top_;
  };

  ProgramBuilder(const std::string& label, KernelPtr kernel) : program_{"larmor::" + label, std::move(kernel)} {}

  int lasting(int rows) { return -(program_.lasting_rows += rows); }
  int passing(int rows) {
    program_.passing_rows = std::max(program_.passing_rows, top_ += rows);
    return top_ - rows;
  }
  int zeros(int rows) {
    const int row = passing(rows);
    add(step::Fill{row, rows, 0.0});
    return row;
  }

  template <class Step>
  void add(const Step& step) {
    append(place_in<Step>(EngineSteps{}), bytes_of(step));
  }

  void add(const Node& node, const std::vector<Slot>& slots, const NodeCall& call, bool differentiated) {
    Bytes bytes = bytes_of(call);
    const Bytes bound = node.bind(slots);
    bytes.insert(bytes.end(), bound.begin(), bound.end());
    append(program_.kernel->step_type(node, differentiated), bytes);
    program_.tables.push_back(std::make_shared<decltype(node.bind)>(node.bind));
  }

  /// The steps that `plan` adds must leave nothing in lasting rows.
  template <class Plan>
  void add_unless_covered(const step::RecentFaces& recent, const Plan& plan) {
    add(step::SkipCovered{recent, 0});
    const std::size_t place = last_step_;
    plan();
    const step::SkipCovered skip{recent, static_cast<int>(last_step_ - place)};
    std::memcpy(&code_[place + sizeof(StepHeader)], &skip, sizeof skip);
  }

  void store(const std::vector<step::Store::Move>& moves, int points) {
    add(step::Store{table(moves), static_cast<int>(moves.size()), points});
  }

  /// A copy on the device that lives as long as the program.
  template <class T>
  const T* table(const std::vector<T>& values) {
    return keep(to_device("table", values));
  }
  template <class T>
  T* keep(const DeviceArray<T>& array) {
    program_.tables.push_back(std::make_shared<DeviceArray<T>>(array));
    return array.data();
  }

  void expect_points(int points) { program_.points = std::max(program_.points, points); }

  Program finish(int repetitions = 1) {
    program_.code = to_device("program", code_);
    program_.repetitions = repetitions;
    return std::move(program_);
  }

 private:
  template <class Step, class First, class... Rest>
  static constexpr int place_in(TypeList<First, Rest...> /*list*/) {
    if constexpr (std::is_same_v<Step, First>) {
      return 0;
    } else {
      return 1 + place_in<Step>(TypeList<Rest...>{});
    }
  }

  void append(int type, Bytes step) {
    step.resize((step.size() + alignof(double) - 1) / alignof(double) * alignof(double));
    const Bytes header = bytes_of(StepHeader{type, static_cast<int>(sizeof(StepHeader) + step.size())});
    last_step_ = code_.size();
    code_.insert(code_.end(), header.begin(), header.end());
    code_.insert(code_.end(), step.begin(), step.end());
  }

  Program program_;
  Bytes code_;
  std::size_t last_step_ = 0;  ///< Its place in the code.
  int top_ = 0;
};

}  // namespace larmor
