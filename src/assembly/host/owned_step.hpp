#pragma once

#include <memory>

#include "larmor/detail/assembly/plan/batch.hpp"

namespace larmor {

/// A HostStep with the data that it points to.
struct OwnedStep {
  HostStep step;
  std::shared_ptr<void> owner;

  /// Of a struct that takes a batch. All that it calls is inlined, so that its loops are vectorised.
  template <class Step>
  static OwnedStep of(Step step) {
    const auto data = std::make_shared<Step>(std::move(step));
    return {{run<Step>, data.get()}, data};
  }

 private:
  template <class Step>
  __attribute__((flatten)) static void run(const void* data, const Batch& batch) {
    (*static_cast<const Step*>(data))(batch);
  }
};

}  // namespace larmor
