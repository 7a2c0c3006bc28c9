#pragma once

#include "assembly/backend/kernel_store.hpp"
#include "larmor/detail/assembly/backend/program.hpp"

namespace larmor {

/// Runs a plan by a kernel of its own, once that is worth generating and has been compiled.
class GeneratedProgram {
 public:
  explicit GeneratedProgram(Plan plan) : plan_(std::move(plan)) {}

  /// False if the interpreter must do it.
  bool run(const Workset& cells, const Arguments& arguments);

 private:
  const Toolchain::Launcher* launcher(KernelStore& store, const Workset& cells, double time);
  void generate_for(KernelStore& store, double time);
  bool follow_time(double time);
  void launch(const Toolchain::Launcher& launcher, const Workset& cells, const Arguments& arguments);

  Plan plan_;
  double interpreted_seconds_ = 0;  ///< An estimate.
  bool has_failed_ = false;
  double time_ = 0;  ///< Of the traces of the timed nodes.
  GeneratedKernel kernel_;
  DeviceArray<int> integers_;
  DeviceArray<double> reals_;
  std::shared_ptr<KernelStore::Entry> entry_;
};

}  // namespace larmor
