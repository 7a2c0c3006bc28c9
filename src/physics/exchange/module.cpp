#include "physics/exchange/module.hpp"

#include "module/machinery.hpp"
#include "physics/exchange/description.hpp"
#include "physics/exchange/rate_tables.hpp"
#include "physics/exchange/read_exchanges.hpp"
#include "physics/exchange/thin_solids.hpp"
#include "physics/exchange/wiring.hpp"
#include "physics/fluid/module.hpp"

namespace larmor {

std::vector<KeyList> ExchangeModule::keys() const { return exchange_keys(); }

void ExchangeModule::outline(const Section& /*list*/, const std::vector<BlockOutline>& blocks, Physics& /*physics*/) {
  for (const BlockOutline& block : blocks) {
    if (block.type == "Collisions") collisions.push_back({block.name});
    if (block.type == "Reaction") reactions.push_back({block.name});
    if (block.type == "Solid") solids.push_back({block.name});
  }
}

void ExchangeModule::read(const DeckReader& deck) {
  std::vector<FluidBlock>& fluids = deck.problem.physics.get<FluidModule>().fluids;
  for (CollisionBlock& block : collisions) read_collisions(deck, fluids, block);
  for (ReactionBlock& block : reactions) read_reaction(deck, fluids, block);
  for (SolidBlock& block : solids) read_solid(deck, fluids, block);
  for (FluidBlock& fluid : fluids) {
    fluid.may_be_driven |= !solids.empty();
    fluid.reacts = !reactions.empty();
    fluid.may_evolve |= fluid.reacts || !collisions.empty();
  }
}

void ExchangeModule::complete(const DeckReader& deck) {
  for (const ReactionBlock& reaction : reactions) {
    if (std::vector<double> peaks = peaks_of(reaction); !peaks.empty())
      deck.problem.time.thresholds.push_back({reaction.rate, std::move(peaks)});
  }
}

void ExchangeModule::declare(const Builder& builder) const {
  const std::vector<FluidBlock>& fluids = builder.problem.physics.get<FluidModule>().fluids;
  for (const CollisionBlock& block : collisions) add_collisions(builder.model, block, fluids);
  for (const ReactionBlock& block : reactions) add_reaction(builder.model, block, fluids);
  for (const SolidBlock& block : solids) {
    add_solid(builder.model, block, fluids);
    builder.traits.external_terms.push_back(quantity::of(block.name, "penalty"));
  }
}

void ExchangeModule::equip(const Problem& problem, const Equations& equations, Machinery& machinery) const {
  for (const SolidBlock& solid : solids) {
    if (equations.has_active(quantity::of(solid.name, "penalty")))
      machinery.extensions.mesh_checks.emplace_back([&] { refuse_thin_solid(problem, equations, solid); });
  }
  std::vector<const ReactionBlock*> tables;
  for (const ReactionBlock& reaction : reactions) {
    if (reaction.table_rates.size() > 1 && equations.has_active(quantity::of(reaction.name, "reaction")))
      tables.push_back(&reaction);
  }
  if (!tables.empty()) machinery.extensions.checks.push_back(std::make_shared<TableRangeCheck>(equations, tables));
}

std::shared_ptr<Module> ExchangeDescription::make() { return std::make_shared<ExchangeModule>(); }

}  // namespace larmor
