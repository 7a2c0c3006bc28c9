#pragma once

#include "physics/plasma.hpp"

namespace larmor {

/// All blocks of a deck.
struct Physics : Plasma {
  KernelPtr kernel;
  std::vector<ScalarBlock> scalars;
  std::vector<PoissonBlock> potentials;
  std::vector<CompiledBlock> compiled;

  /// The scalars that users get: n, u and p of each fluid, E and B, each scalar's u, then each phi and q.
  Names outputs() const;
  /// Other scalars that expressions can read: each fluid's T, then J and the charge density.
  Names derived() const;
};

/// The kernel that knows every built-in node.
KernelPtr builtin_kernel();

/// Wires the blocks' nodes into fields, closures and terms.
Model make_model(const Physics& physics, const DomainPtr& domain);

/// The term whose cell sum is that of the wave speed times the squared jump, over the faces.
Term roughness(const ScalarBlock& scalar);

}  // namespace larmor
