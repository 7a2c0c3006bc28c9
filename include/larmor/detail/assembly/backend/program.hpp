#pragma once

#include <memory>

#include "larmor/detail/assembly/plan/steps.hpp"

namespace larmor {

/// Stands before each step's struct in a program's code.
struct alignas(8) StepHeader {
  static constexpr int host_step = -1;

  int type;  ///< A place in EngineSteps, which the plain nodes follow, and then the differentiated ones.
  int size;  ///< In bytes, with this header.
};

/// The cells of a sweep, and the data that their batches keep.
struct Workset {
  int count = 0;
  DeviceArray<int> list{};  ///< If empty, the first `count` cells.
  DeviceArray<double> stored{};
  int stored_rows = 0;  ///< For each batch.

  /// Without the ghosts, which come last.
  Workset owned_part(int owned_cells) const;
  void allocate(int rows) {
    stored_rows = rows;
    stored = DeviceArray<double>("stored at points", std::size_t(batches_of(count)) * rows * lanes);
  }
  /// The place in `stored` of a row of the i-th cell.
  std::size_t place(int i, int row) const { return (std::size_t(i / lanes) * stored_rows + row) * lanes + i % lanes; }
};

struct Program;
class GeneratedProgram;

/// The one kernel, compiled for some list of node types (kernel.hpp).
class Kernel {
 public:
  virtual ~Kernel() = default;
  virtual int step_type(const Node& node, bool differentiated) const = 0;
  virtual void launch(const Program& program, const Workset& cells, const Arguments& arguments) const = 0;
};

using KernelPtr = std::shared_ptr<const Kernel>;

/// A plan as the kernel reads it. The struct of a node follows a NodeCall.
struct Program {
  std::string label;
  KernelPtr kernel;
  DeviceArray<unsigned char> code{}, tables{};
  std::vector<std::shared_ptr<void>> kept{};  ///< All else that the steps and the nodes point to.
  int lasting_rows = 0;                       ///< Scratch rows from -lasting_rows up to passing_rows.
  int passing_rows = 0;
  int stored_rows = 0;  ///< That it uses.
  int repetitions = 1;
  std::shared_ptr<GeneratedProgram> generated{};  ///< Where kernels can be generated.

  void run(const Workset& cells, const Arguments& arguments) const;
};

}  // namespace larmor
