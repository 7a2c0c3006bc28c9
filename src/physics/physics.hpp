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

/// The names of a scalar in L2, of the sum of its terms' fluxes, and of the sum of their wave speeds.
struct ScalarTransportNames {
  explicit ScalarTransportNames(const ScalarBlock& scalar)
      : u(quantity::of(scalar.name, "u")), flux("whole flux of " + u), speed("whole speed of " + u) {}

  std::string u, flux, speed;
};

/// Adds the closures for those sums. Every term of the block must have a flux.
ScalarTransportNames define_transport(Model& model, const ScalarBlock& scalar);

}  // namespace larmor
